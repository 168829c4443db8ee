import numpy as np
import pytest
from hypothesis import given

import gamesolve
from gamesolve.numerics.markov import chain, linearised, transitions
from gamesolve.numerics.markov.bimatrix import solve_small_bimatrix
from gamesolve.numerics.markov.linearised import System
from gamesolve.numerics.markov.logit import MarkovLogit
from tests.stochastic_reference import game_of, random_arrays
from tests.support import tied_payoffs


@given(tied_payoffs())
def test_small_bimatrix_games_cold_and_warm(payoffs):
    first, second = payoffs.astype(float)
    used, strategies = np.zeros(sum(first.shape), bool), np.zeros(sum(first.shape))
    for matrices in ((first, second), (first, second), (-first, second)):
        assert solve_small_bimatrix(*matrices, used, strategies, 1)
        row, column = np.split(strategies, [len(first)])
        assert (row.sum(), column.sum()) == pytest.approx((1, 1))
        assert (matrices[0] @ column).max() <= row @ matrices[0] @ column + 1e-12
        assert (row @ matrices[1]).max() <= row @ matrices[1] @ column + 1e-12


@pytest.mark.parametrize("successors", [1, 3])
def test_sparse_chains_match_dense_ones(successors, monkeypatch):
    arena = gamesolve.generate("stochastic", 60, 1, successors=successors, discount=0.999).arena
    dense = arena.values(arena.layout.uniform())
    monkeypatch.setattr(chain, "MOST_DENSE_STATES", 0)
    assert arena.values(arena.layout.uniform()) == pytest.approx(dense, abs=1e-9)


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_structured_newton_step_matches_finite_differences(is_sparse, monkeypatch):
    monkeypatch.setattr(linearised, "_MOST_DENSE_UNKNOWNS", 0 if is_sparse else 100)
    arena = game_of(*random_arrays(0, 4, 3)).arena
    layout, random = arena.layout, np.random.default_rng(0)
    logit = MarkovLogit(System(arena), random.normal(size=layout.slots))
    point = logit.start() + 0.1 * random.random(len(logit.start()))
    leaders = layout.leaders(point[: layout.slots])

    def residual(at):
        logs, values = at[: layout.slots], at[layout.slots : -1].reshape(3, -1)
        policy, blocks = np.exp(logs), layout.slot_blocks
        earned = layout.action_values(policy, arena.stage_payoffs(values))
        scores = logs - logit.bias - at[-1] * earned
        rows = scores - scores[leaders][blocks]
        rows[leaders] = np.bincount(blocks, policy) - 1
        return np.append(rows, np.bincount(blocks, policy * earned).reshape(-1, 3).T - values)

    nudges = 1e-6 * np.eye(len(point))
    jacobian = np.array([residual(point + h) - residual(point - h) for h in nudges]).T / 2e-6
    normal = random.normal(size=len(point))
    corrector = logit.curve(None).corrector
    found, matrix = corrector(point, normal), np.vstack([jacobian, normal])
    assert matrix @ found.step == pytest.approx(np.append(-residual(point), 0), abs=1e-5)
    assert matrix @ found.tangent == pytest.approx(np.eye(len(point))[-1], abs=1e-5)
    assert is_sparse or found.orientation() == -corrector(point, -normal).orientation() != 0


@pytest.mark.parametrize("rows_at_once", [1, 5, 1000])
def test_mixed_transitions_do_not_depend_on_how_many_rows_go_at_once(monkeypatch, rows_at_once):
    monkeypatch.setattr(transitions, "_ROWS_AT_ONCE", rows_at_once)
    arena = gamesolve.generate("stochastic", 7, 2, 3, seed=0).arena
    values = np.random.default_rng(0).random(7)
    mixed = arena.play(arena.layout.uniform()).of(arena.transitions)
    by_cell = arena.transitions.expected(values)
    assert mixed.expected(values) == pytest.approx(by_cell.reshape(7, 6).mean(axis=1))
