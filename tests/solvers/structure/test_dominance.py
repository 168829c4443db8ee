import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve import Game, generate, solve
from tests.shell import cli
from tests.structure_reference import check_reduction, dominates, games, rows_of
from tests.support import bundled


def against_nobody(rows):
    """Only the first player has anything to remove."""
    rows = np.array(rows, dtype=object)
    return Game([rows, 0 * rows])


@given(games(most_actions=5), st.booleans(), st.booleans())
def test_rounds_and_dominant_actions_follow_the_definition(game, weak, mixed):
    report = check_reduction(game, weak, mixed)
    expected = []
    for player, size in enumerate(game.shape):
        rows = rows_of(game, player)
        for action in range(size if size > 1 else 0):
            others = np.delete(rows, action, 0)
            if all(dominates(rows[action], other, True) for other in others):
                strict = all(dominates(rows[action], other, False) for other in others)
                expected.append((player, action, "strict" if strict else "weak"))
    assert [(d.player, d.action, d.strength) for d in report.dominant] == expected


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_rows_at_and_just_below_the_average_of_two_others(seed, weak):
    random = np.random.default_rng(seed)
    base = 2 * random.integers(0, 5, (5, 5))
    middles = (base + np.roll(base, 1, 0)) // 2 - (random.random((5, 5)) < 0.3 * seed + 0.2)
    report = check_reduction(against_nobody(np.vstack([base, middles, base[:1]])), weak, True)
    assert not weak or any(len(removal.by) > 1 for removal in report.removals)


@pytest.mark.parametrize(
    ("last", "strictly", "weakly"),
    [
        ([1, 1], False, False),
        ([1 - Fraction(1, 10**40), 1], True, True),
        ([1 + Fraction(1, 10**40), 1], False, False),
    ],
)
def test_a_margin_far_below_rounding_decides(last, strictly, weakly):
    game = against_nobody([[2, 0], [0, 2], last])
    assert bool(solve(game, "dominance").removals) == strictly
    assert bool(solve(game, "dominance", weak=True).removals) == weakly


def test_the_only_weakly_dominating_mixture_is_found_however_little_it_gains():
    tiny = Fraction(1, 10**30)
    game = against_nobody([[3, 0, 1], [0, 3, -2 + tiny], [2, 1, 0]])
    assert not solve(game, "dominance").removals
    (removal,) = solve(game, "dominance", weak=True).removals
    assert (removal.action, removal.by) == (2, {0: Fraction(2, 3), 1: Fraction(1, 3)})


def test_planted_mixtures_in_a_large_game_of_floats():
    payoffs = np.random.default_rng(0).random((2, 40, 40))
    payoffs[0, 35:] = payoffs[0, :15].reshape(5, 3, 40).mean(axis=1) - 1e-3
    game = Game(payoffs)
    report, rows = solve(game, "dominance"), rows_of(game, 0)
    assert report.remaining == (tuple(range(35)), tuple(range(40)))
    for removal in report.removals:
        assert all(sum(w * rows[a] for a, w in removal.by.items()) > rows[removal.action])
    assert not solve(game, "dominance", pure=True).removals


def test_mixtures_unravel_the_travellers_dilemma_where_no_single_claim_does():
    own, other = np.indices((8, 8))
    payoffs = np.minimum(own, other) + 2 * np.sign(other - own)
    game = Game([payoffs, payoffs.T])
    assert check_reduction(game, weak=False, mixed=True).remaining == ((0,), (0,))
    assert not solve(game, "dominance", pure=True).removals


@pytest.mark.parametrize("values", [(4, 3), (3, 5, 2)])
def test_bidding_ones_value_is_dominant_at_the_second_price_only(values):
    second = solve(generate("auction", *values, price="second"), "dominance", weak=True)
    assert [(d.action, d.strength) for d in second.dominant] == [(v, "weak") for v in values]
    assert second.remaining == tuple((value,) for value in values)
    first = solve(generate("auction", *values, price="first"), "dominance", weak=True)
    assert all(d.action != values[d.player] for d in first.dominant)
    assert {(r.player, r.action) for r in first.removals if r.round == 1} >= {*enumerate(values)}


def test_a_limit_on_rounds_is_partial_only_if_more_would_follow():
    game = bundled("entry")
    cut = solve(game, "dominance", weak=True, max_iterations=1)
    assert (cut.exit_code, cut.solvable, cut.remaining) == (3, None, ((0, 1), (1,)))
    assert solve(game, "dominance", weak=True, max_iterations=2).exit_code == 0


def test_the_reduced_game_is_written_but_never_over_the_input(workspace):
    text = "costs: {a: [[1, 9], [1/3, 5]], b: [[2, 2], [1, 1]]}\nplayers: [a, b]"
    (workspace / "g.yaml").write_text(text)
    outcome = cli("dominance", "g.yaml", "--reduced", "left.json", "--json")
    assert json.loads(outcome.out)["remaining"] == [["2"], ["1", "2"]]
    left = gamesolve.load("left.json")
    assert left.sense == "cost"
    assert (-left.numbers.fractions()).tolist() == [[[Fraction(1, 3), 5]], [[1, 1]]]
    assert cli("dominance", "g.yaml", "--reduced", "g.yaml").code == 2
    assert (workspace / "g.yaml").read_text() == text
    assert cli("nash", "g.yaml", "--reduced", "x.yaml").code == 2


def test_the_table_says_that_order_matters_for_weak_dominance(workspace):
    assert "order of removal matters" in " ".join(
        cli("dominance", "games/entry.yaml", "--weak").out.split()
    )
