import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import gamesolve
from gamesolve.model.run import Observer
from gamesolve.model.stochastic import StochasticGame
from gamesolve.output.views import stochastic as view
from gamesolve.solvers.stochastic import general_sum, zero_sum
from tests.shell import cli
from tests.stochastic_reference import assert_equilibrium, big_match, game_of, random_arrays
from tests.support import GAMES, bundled

SEEDS = st.integers(0, 10**6)


def zero_sum_arrays(seed, states, **options):
    payoffs, transitions = random_arrays(seed, states, 2, **options)
    return [np.array([u[0], -u[0]]) for u in payoffs], transitions


@pytest.mark.parametrize("method", [None, "newton", "shapley", "value-iteration", "homotopy"])
def test_the_big_match_is_worth_five(method):
    entry = gamesolve.solve(bundled("big-match"), method=method).to_dict()["equilibria"][0]
    assert entry["exact"]["states"]["play"] == {
        "strategies": [["1/11", "10/11"], ["1/2", "1/2"]],
        "values": ["5", "-5"],
    }
    assert entry["payoffs"] == entry["states"]["play"]["values"] == [5, -5]
    assert entry["states"]["won"]["values"] == [10, -10]


@pytest.mark.parametrize("discount", [0, 0.5, 0.999, 0.99999, 0.9999999])
def test_the_big_match_at_any_discount_in_floats(discount):
    result = gamesolve.solve(big_match(discount), exact=False)
    assert result.status == "solved"
    assert result.equilibria[0].exact is None
    assert result.details["value"] == pytest.approx(0.5 / (1 - discount), rel=1e-8)


@pytest.mark.parametrize(("unit", "offset"), [(1e-15, 0), (1e15, 0), (1, 10**15), (0, 3)])
def test_size_and_offset_do_not_matter(unit, offset):
    found = gamesolve.solve(big_match(0.9, unit=unit, offset=offset)).equilibria[0]
    assert found.exact.payoffs[0] == 5 * Fraction(str(unit)) + 10 * offset


def test_a_finite_big_match_stops_with_chance_one_over_the_stages_left_plus_one():
    result = gamesolve.solve(big_match(1, horizon=4))
    stages = result.to_dict()["equilibria"][0]["exact"]["stages"]
    assert [stage["1"]["strategies"][0][0] for stage in stages] == ["1/5", "1/4", "1/3", "1/2"]
    assert [stage["1"]["values"][0] for stage in stages] == ["2", "3/2", "1", "1/2"]


@pytest.mark.parametrize("name", ["rps", "shapley", "prisoners-dilemma", "three-pennies"])
def test_one_state_gives_a_stage_equilibrium(name):
    stage = bundled(name)
    found = gamesolve.solve(StochasticGame([stage.numbers], [[1]], 0.75)).equilibria[0].exact
    verdict = gamesolve.verify(stage, found.strategies, tol=0)
    assert verdict.passed
    assert list(found.payoffs) == [4 * player.payoff for player in verdict.judgements[0].players]


def test_an_equilibrium_in_which_one_player_mixes_alone():
    """Zinkevich, Greenwald and Littman's game, on which value iteration cycles."""
    payoffs = [[[[1], [0]], [[0], [3]]], [[[3, 0]], [[1, 0]]]]
    transitions = [[[[1, 0]], [[0, 1]]], [[[0, 1], [1, 0]]]]
    result = gamesolve.solve(StochasticGame(payoffs, transitions, 0.75))
    states = result.to_dict()["equilibria"][0]["exact"]["states"]
    assert states["1"]["strategies"][0] == ["1/3", "2/3"]
    assert states["2"]["strategies"][1] == ["7/12", "5/12"]


@settings(max_examples=25)
@given(SEEDS, st.integers(1, 5), st.integers(1, 3), st.sampled_from([None, 1]), st.booleans())
def test_random_games(seed, states, players, highest, is_finite):
    arrays = random_arrays(seed, states, players, highest=highest, successors=2)
    game = game_of(*arrays, horizon=3 if is_finite else None)
    assert_equilibrium(*arrays, gamesolve.solve(game))


@settings(max_examples=8)
@given(SEEDS, st.sampled_from([None, 1]))
def test_all_methods_agree_on_zero_sum_values(seed, highest):
    arrays = zero_sum_arrays(seed, 4, highest=highest, successors=2)
    values = []
    for method in ("newton", "shapley", "homotopy"):
        result = gamesolve.solve(game_of(*arrays, 0.7), method=method, exact=False)
        assert_equilibrium(*arrays, result)
        values.append(result.equilibria[0].values)
    assert np.ptp(values, axis=0).max() < 1e-8


def test_safe_steps_converge_alone(monkeypatch):
    monkeypatch.setattr(zero_sum, "_PATIENCE", 0)
    monkeypatch.setattr(zero_sum, "_SAFE_STEP_EVERY", 1)
    arrays = zero_sum_arrays(1, 8, successors=1)
    result = gamesolve.solve(game_of(*arrays), trace=True, exact=False)
    assert {step["by"] for step in result.trace} == {"start", "Hoffman-Karp"}
    assert_equilibrium(*arrays, result)


def test_a_short_cut_settles_what_value_iteration_leaves(monkeypatch):
    monkeypatch.setattr(general_sum, "_MOST_SWEEPS", 1)
    monkeypatch.setattr(general_sum, "_FEWEST_STATES_FOR_SHORT_CUTS", 0)
    monkeypatch.setattr(general_sum, "_CALMING_SWEEPS", 5)
    monkeypatch.setattr(general_sum, "_WANDERING_SWEEPS_PER_STATE", 0)
    arrays = random_arrays(0, 12, 2, successors=2)
    result = gamesolve.solve(game_of(*arrays), trace=True, exact=False)
    assert (result.trace[-1]["step"], result.trace[-1]["share_of_the_way"]) == ("short cut", 1)
    assert_equilibrium(*arrays, result)


@pytest.mark.parametrize("seed", range(3))
def test_a_huge_penalty_hides_nothing(seed):
    payoffs, transitions = random_arrays(seed, 6, 2)
    max(payoffs, key=lambda u: min(u.shape))[:, 0, 0] = -1e15
    game = game_of(payoffs, transitions)
    result = gamesolve.solve(game)
    assert (game.kind, result.status) == ("general-sum", "solved")
    assert result.equilibria[0].regret_bound < 1e-8


def test_one_player_matches_the_best_of_all_policies():
    payoffs, transitions = random_arrays(5, 5, 1)
    values = [
        np.linalg.solve(
            np.eye(5) - 0.9 * np.array([p[a] for p, a in zip(transitions, plan, strict=True)]),
            [u[0][a] for u, a in zip(payoffs, plan, strict=True)],
        )
        for plan in product(*(range(len(p)) for p in transitions))
    ]
    result = gamesolve.solve(game_of(payoffs, transitions))
    assert result.details["algorithm"] == "policy-iteration"
    assert result.equilibria[0].values[0, 0] == pytest.approx(np.max(values, axis=0))


def test_a_long_corridor_in_sparse_form():
    size = 800
    payoffs = np.zeros((size, 2))
    payoffs[:, 0], payoffs[-1] = 1e-6, 1
    targets = np.column_stack([np.arange(size), np.minimum(np.arange(size) + 1, size - 1)])
    moves = sparse.csr_matrix((np.ones(2 * size), targets.ravel(), np.arange(2 * size + 1)))
    result = gamesolve.solve(StochasticGame(payoffs, moves, 0.999, start=0))
    assert result.details["value"] == pytest.approx(1000 * 0.999 ** (size - 1))
    assert result.stats["iterations"] < 60


def test_a_potential_serves_only_where_the_transitions_cooperate():
    dilemma = np.array([[[3, 0], [4, 1]], [[3, 4], [0, 1]]])
    blind = gamesolve.solve(game_of([dilemma, 2 * dilemma], [[0.5, 0.5], [1, 0]]))
    assert blind.details["algorithm"] == "potential"
    assert blind.equilibria[0].policy.tolist() == [[0, 1] * 4]
    # Only cooperation leads to a state that is good for one player and dreadful for the other.
    payoffs = [dilemma, np.array([[[40]], [[-10]]])]
    transitions = [np.array([[[0, 1], [1, 0]], [[1, 0], [1, 0]]]), np.array([[[0, 1]]])]
    result = gamesolve.solve(game_of(payoffs, transitions), method="potential")
    assert result.details["algorithm"] == "homotopy"
    assert "no equilibrium" in result.notes[0]
    assert_equilibrium(payoffs, transitions, result)


def test_the_grid_games_have_their_known_equilibria():
    first, second = (gamesolve.solve(gamesolve.generate("grid", k)).equilibria[0] for k in (1, 2))
    discount = Fraction(99, 100)
    assert first.exact.payoffs == (100 * discount**3,) * 2
    assert sorted(second.exact.payoffs) == [50 * discount**2, 100 * discount**2]


def test_soccer_is_fair_and_the_ball_is_worth_having():
    game = gamesolve.generate("soccer")
    found = gamesolve.solve(game).equilibria[0]
    assert (len(game.states), game.kind, found.accepted) == (760, "zero-sum", True)
    values = dict(zip(game.states, found.values[0, 0], strict=True))
    assert values["d3-b2-A"] == pytest.approx(-values["d3-b2-B"])
    assert values["d3-b2-A"] > 0
    assert values["a2-e4-A"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("family", "method", "advice"),
    [
        ("stochastic", "shapley", "value-iteration"),
        ("stochastic", "potential", "value-iteration"),
        ("stochastic-zero-sum", "policy-iteration", "newton"),
        ("stochastic-team", "backward-induction", "policy-iteration"),
    ],
)
def test_a_method_that_does_not_fit_names_one_that_does(family, method, advice):
    with pytest.raises(gamesolve.NotApplicable, match=advice):
        gamesolve.solve(gamesolve.generate(family, 2, 2, 2), method=method)


@pytest.mark.parametrize("method", ["newton", "shapley", "value-iteration", "homotopy"])
def test_limits_give_a_partial_answer(method):
    game = game_of(*zero_sum_arrays(3, 8))
    limited = gamesolve.solve(game, method=method, max_iterations=1, tol=0, exact=False)
    assert (limited.status, limited.exit_code, limited.stats["iterations"]) == ("partial", 3, 1)
    stopped = gamesolve.solve(game, method=method, observer=Observer(interrupted=True))
    assert (stopped.exit_code, len(stopped.equilibria)) == (130, 1)


def test_tables_are_brief_and_json_is_whole():
    text = cli("generate", "stochastic-team", 30, 2, 2).out
    assert "Showing 12 of 30 states" in cli("nash", "-", stdin=text).out
    document = json.loads(cli("nash", "-", "--json", stdin=text).out)
    assert (document["game"]["type"], document["concept"]) == ("stochastic", "markov-perfect")
    assert len(document["equilibria"][0]["states"]) == 30


def test_rows_for_csv():
    rows = view.csv_rows(gamesolve.solve(bundled("big-match")))
    assert len(rows) == 9
    assert rows[2][3:] == ["play", "Row", "go", 10 / 11, 5]


def test_commands_for_one_table_point_to_nash():
    outcome = cli("lp", GAMES / "big-match.yaml")
    assert outcome.code == 2
    assert "nash" in outcome.err


def test_a_large_general_sum_game_settles():
    game = gamesolve.generate("stochastic", 400, 4, 4, seed=1, discount=0.95)
    assert gamesolve.solve(game, "nash", max_iterations=5000).status == "solved"


def test_forbidden_actions_need_no_full_solver(monkeypatch):
    monkeypatch.setattr("gamesolve.solvers.stochastic.stage_games.stage_strategies", None)
    random = np.random.default_rng(0)
    payoffs = random.integers(0, 100, (20, 3, 3)).astype(float)
    moves = np.eye(20)[random.integers(0, 20, (20, 3, 3))]
    payoffs[:, 0] = -1e12
    penalised, plain = (
        gamesolve.solve(gamesolve.StochasticGame(*arrays, 0.9), "nash", exact=False).equilibria[0]
        for arrays in ((payoffs, moves), (payoffs[:, 1:], moves[:, 1:]))
    )
    assert penalised.values == pytest.approx(plain.values, abs=1e-7)
