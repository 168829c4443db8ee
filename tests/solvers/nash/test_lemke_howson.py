from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import gamesolve
from gamesolve import Game
from gamesolve.generators import generate
from gamesolve.model.run import Observer
from gamesolve.solvers.nash.lemke_howson import pivots
from tests.support import as_set, bundled, exact_set, reference_cases, tied_payoffs


def solve(game, **options):
    return gamesolve.solve(game, "lemke-howson", **options)


def fell_back(result):
    return any("exact numbers" in note for note in result.notes)


def test_label_two_takes_four_pivots():
    result = solve(bundled("three-by-two"), label=2, trace=True)
    assert exact_set(result) == as_set([[["2/3", "1/3", 0], ["1/3", "2/3"]]])
    assert (result.stats["iterations"], result.complete) == (4, False)
    steps = result.to_dict()["trace"]
    assert [(step["dropped"], step["picked_up"]) for step in steps] == [
        ("2 (middle)", "5 (right)"),
        ("5 (right)", "1 (top)"),
        ("1 (top)", "4 (left)"),
        ("4 (left)", "2 (middle)"),
    ]
    assert as_set([[result.trace[2]["x"], result.trace[2]["y"]]]) == as_set(
        [[["2/3", "1/3", 0], [0, 1]]]
    )


def test_pivots_give_both_strategies():
    steps = list(pivots(bundled("three-by-two"), 3))
    assert [(step.player, step.dropped, step.picked_up) for step in steps] == [(0, 3, 4), (1, 4, 3)]
    assert [[s.tolist() for s in step.strategies] for step in steps] == [
        [[0, 0, 1], [0, 0]],
        [[0, 0, 1], [1, 0]],
    ]


@pytest.mark.parametrize("case", reference_cases("extreme_equilibria"))
def test_every_label_reaches_a_listed_equilibrium_at_any_scale(case):
    payoffs = np.array(case["payoffs"], dtype=object)
    payoffs = np.vectorize(Fraction, otypes=[object])(payoffs)
    game, listed = Game(payoffs), as_set(case["extreme_equilibria"])
    row, column = payoffs
    changed = [Game([row * 10**15, column + 10**9]), Game([row + 10**9, column / 10**15])]
    for label in range(1, sum(game.shape) + 1):
        found = exact_set(solve(game, label=label))
        assert len(found & listed) == 1
        assert all(exact_set(solve(other, label=label)) == found for other in changed)
        assert solve(changed[label % 2], label=label, exact=False).status == "solved"


@given(tied_payoffs())
def test_all_is_the_same_in_floats_and_holds_every_label(payoffs):
    game = Game(payoffs)
    exact, floats = solve(game, all=True), solve(game, all=True, exact=False)
    assert exact_set(exact) <= exact_set(gamesolve.solve(game, "support-enum"))
    assert exact_set(solve(game)) <= exact_set(exact)
    assert not exact.complete
    assert all(equilibrium.exact is None for equilibrium in floats.equilibria)
    points = [
        sorted(np.concatenate(e.strategies).round(9).tolist() for e in result.equilibria)
        for result in (exact, floats)
    ]
    assert points[0] == points[1]


def test_all_goes_on_from_each_equilibrium():
    game = bundled("three-by-two")
    direct = set().union(*(exact_set(solve(game, label=label)) for label in range(1, 6)))
    beyond = as_set([[[0, "1/3", "2/3"], ["2/3", "1/3"]]])
    assert exact_set(solve(game, all=True)) - direct == beyond


def test_all_misses_equilibria_that_no_path_reaches():
    matrix = np.array([[0, 3, 0], [2, 2, 0], [3, 0, 1]])
    game = Game([matrix, matrix.T])
    assert exact_set(solve(game, all=True)) == as_set([[[0, 0, 1], [0, 0, 1]]])
    assert len(gamesolve.solve(game, "support-enum").equilibria) == 3


def with_hidden_differences(size):
    """A game played in the 20th decimal, behind a column and a row that set the scale."""
    core = generate("random", size, size, seed=3).numbers.fractions()
    payoffs = 1 + core / 10**24
    payoffs[0, -1, :] = payoffs[1, :, -1] = 0
    payoffs[0, : size // 2 : 2, :] = payoffs[1, :, : size // 2 : 2] = 0
    payoffs[0, 1 : size // 2 : 2, :] = payoffs[1, :, 1 : size // 2 : 2] = -1
    return Game(payoffs)


def test_differences_that_floats_cannot_see_are_settled_exactly():
    game = with_hidden_differences(18)
    result = solve(game, label=12)
    *_, last = path = list(pivots(game, 12))
    assert fell_back(result)
    assert exact_set(result) == as_set([last.strategies])
    assert result.details["path_length"] == len(path)
    for options in ({}, {"all": True}):
        result = solve(game, **options)
        assert result.status == "solved"
        assert exact_set(result)


def test_near_ties_on_a_long_path_give_floats_unless_fractions_are_demanded():
    game = Game(generate("blotto", 20, 3).payoffs * 0.1 + 0.3)
    result = solve(game, label=1)
    assert (result.status, result.equilibria[0].exact) == ("solved", None)
    assert "--exact" in result.notes[-1]
    limit = result.stats["iterations"] + 10
    assert fell_back(solve(game, label=1, exact=True, max_iterations=limit))


def test_a_long_path_that_floats_lose_is_followed_exactly():
    game = generate("long-path", 14)
    result = solve(game, label=21, exact=False, tol=0)
    assert fell_back(result)
    assert result.status == "solved"
    assert result.details == solve(game, label=21).details


def test_racing_beats_a_long_path():
    game = generate("random", 300, 300, seed=5)
    raced = solve(game)
    assert raced.stats["iterations"] < 200
    assert solve(game, label=1, max_iterations=200).status == "partial"
    assert exact_set(solve(game, label=raced.details["label"])) == exact_set(raced)


def test_racing_goes_past_the_first_label_and_traces_the_winner():
    game = generate("covariance", 40, 40, rho=-0.5)
    result = solve(game, trace=True)
    assert result.stats["paths"] > 1
    assert len(result.trace) == result.details["path_length"]
    assert result.trace[0]["dropped"] == result.trace[-1]["picked_up"]
    assert result.to_dict() == solve(game, trace=True).to_dict()


def test_large_supports_are_exact_on_request():
    game = generate("sgc", 34)
    uniform = (Fraction(1, 67),) * 67 + (0,) * 68
    (default,) = solve(game).equilibria
    assert default.exact is None
    assert default.strategies[0] == pytest.approx(uniform)
    assert exact_set(solve(game, exact=True)) == {(uniform, uniform)}


@pytest.mark.parametrize("options", [{}, {"label": 1}, {"all": True}, {"exact": False}])
@pytest.mark.parametrize("limit", [1, 2, 7])
def test_the_iteration_limit_is_kept(options, limit):
    result = solve(generate("long-path", 6), max_iterations=limit, **options)
    assert (result.status, result.exit_code, result.stats["iterations"]) == ("partial", 3, limit)
    assert len(result.equilibria) == (limit > 1)


def test_all_keeps_what_it_found_before_a_limit():
    result = solve(bundled("three-by-two"), all=True, max_iterations=8)
    assert (result.status, len(exact_set(result))) == ("partial", 2)


def test_an_interrupt_stops_the_path():
    observer = Observer()
    observer.on_progress = lambda text: setattr(observer, "interrupted", text.startswith("5 "))
    result = solve(generate("long-path", 8), observer=observer)
    assert (result.exit_code, result.stats["iterations"]) == (130, 5)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("three-pennies", {}, "Use nash"),
        ("three-by-two", {"label": 6}, "1 to 5"),
        ("three-by-two", {"label": 1, "all": True}, "no --label"),
    ],
)
def test_bad_requests_are_refused(name, options, message):
    with pytest.raises(gamesolve.InputError, match=message):
        solve(bundled(name), **options)
