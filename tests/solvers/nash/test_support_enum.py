from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, NotApplicable, solve
from gamesolve.generators import generate
from gamesolve.model.run import Observer
from tests.enumeration_support import (
    brute_force,
    components_of,
    connected,
    maximal_convex_sets,
    screened,
)
from tests.support import as_set, bundled, exact_set, reference_cases, tied_payoffs

either_route = pytest.mark.parametrize("floats", [False, True], ids=["exact", "screened"])


def listed(game, floats=False, **options):
    with screened(floats):
        result = solve(game, "support-enum", **options)
    assert result.complete
    return result


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rps", [[["1/3"] * 3] * 2]),
        ("bach-stravinsky", [[[1, 0]] * 2, [[0, 1]] * 2, [["2/3", "1/3"], ["1/3", "2/3"]]]),
        (
            "three-by-two",
            [
                [[0, 0, 1], [1, 0]],
                [["2/3", "1/3", 0], ["1/3", "2/3"]],
                [[0, "1/3", "2/3"], ["2/3", "1/3"]],
            ],
        ),
    ],
)
def test_textbook_games(name, expected):
    assert exact_set(listed(bundled(name))) == as_set(expected)


@either_route
@pytest.mark.parametrize("case", reference_cases("extreme_equilibria"))
def test_reference_games_at_any_scale(case, floats):
    first, second = np.vectorize(Fraction, otypes=[object])(np.array(case["payoffs"], dtype=object))
    for payoffs in [first, second], [first * 10**15, second + 10**9], [first, second / 10**15]:
        assert exact_set(listed(Game(payoffs), floats)) == as_set(case["extreme_equilibria"])


@either_route
@given(tied_payoffs(), st.sampled_from(["as drawn", "zero-sum", "huge penalty", "near ties"]))
def test_tied_games_match_brute_force(floats, payoffs, twist):
    if twist == "zero-sum":
        payoffs[1] = -payoffs[0]
    elif twist == "huge penalty":
        payoffs[:, 0, 0] = -(10**15)
    elif twist == "near ties":
        payoffs = payoffs * 10**17 + payoffs[::-1, ::-1]
    result, expected = listed(Game(payoffs), floats), brute_force(payoffs.tolist())
    assert exact_set(result) == expected
    assert components_of(result) == connected(maximal_convex_sets(expected))


@pytest.mark.parametrize("values", [(0, 1, 2), (0, 0.1234567, 0.7654321), range(900)], ids=len)
@pytest.mark.parametrize("shape", [(8, 8), (4, 14)], ids=str)
def test_floats_discard_nothing(values, shape):
    game = Game(np.random.default_rng(1).choice(values, (2, *shape)))
    assert listed(game, floats=True).to_dict() == listed(game, floats=False).to_dict()


@either_route
@pytest.mark.parametrize(("size", "count"), [(6, 75), (8, 383)])
def test_many_equilibria_on_ill_conditioned_polytopes(floats, size, count):
    assert len(exact_set(listed(generate("many-equilibria", size), floats))) == count


@either_route
def test_a_game_of_indifference_is_one_convex_set(floats):
    result = listed(Game(np.zeros((2, 20, 20))), floats)
    assert len(exact_set(result)) == 400
    assert result.components == ((tuple(range(400)),),)


def test_isolated_equilibria_are_components_of_their_own():
    result = listed(Game([np.eye(8), np.eye(8)]), floats=True)
    assert result.components == tuple(((k,),) for k in range(255))


def test_a_zero_sum_game_needs_no_branching():
    result = listed(generate("blotto", 5, 3), max_iterations=1)
    assert len(result.components) == 1
    assert {equilibrium.exact.payoffs[0] for equilibrium in result.equilibria} == {0}


@either_route
def test_an_iteration_limit_returns_what_was_found(floats):
    game = Game([np.eye(6), np.eye(6)])
    whole = listed(game, floats, max_iterations=10**6)
    with screened(floats):
        result = solve(game, "support-enum", max_iterations=100)
    assert (result.status, result.stopped, result.exit_code) == ("partial", "iteration limit", 3)
    assert (result.complete, result.components, result.stats) == (False, None, {"iterations": 100})
    assert set() < exact_set(result) < exact_set(whole)
    assert listed(game, floats, max_iterations=whole.stats["iterations"]).complete


def test_an_interrupt_returns_what_was_found():
    def interrupt_once_some_are_found(message):
        observer.interrupted = not message.endswith(" 0 equilibria")

    observer = Observer(interrupt_once_some_are_found)
    result = solve(Game([np.eye(30), np.eye(30)]), "support-enum", observer=observer)
    assert (result.exit_code, result.complete) == (130, False)
    assert result.equilibria


def test_the_trace_names_the_supports_tried():
    steps = listed(bundled("bach-stravinsky"), trace=True).trace
    assert (steps[0]["played"], steps[0]["outcome"]) == ("-; -", "split")
    assert sorted(step["played"] for step in steps if step["outcome"] == "equilibrium") == [
        "Bach, Stravinsky; Bach, Stravinsky",
        "Bach; Bach",
        "Stravinsky; Stravinsky",
    ]


def test_floats_take_over_when_the_trace_is_full():
    game = Game([np.eye(10), np.eye(10)])
    assert len(exact_set(listed(game, floats=True, trace=True))) == 1023


@pytest.mark.parametrize("method", ["support-enum", "nash"])
def test_three_players_are_listed_too(method):
    result = solve(bundled("three-pennies"), method)
    assert result.complete
    assert exact_set(result) == as_set([[["1/2", "1/2"]] * 3])


@pytest.mark.parametrize("shape", [(501, 500), (2, 10_001)])
def test_a_game_past_the_limits_is_refused(shape):
    with pytest.raises(NotApplicable, match="nash --one"):
        solve(Game(np.zeros((2, *shape))), "support-enum")


@pytest.mark.parametrize("options", [{"all": True}, {"objective": "fair"}])
def test_a_search_that_is_stopped_at_once_still_hands_over_an_equilibrium(options):
    game = Game([np.eye(3), 1 - np.eye(3)])
    result = solve(game, "nash", observer=Observer(interrupted=True), **options)
    assert (result.exit_code, result.complete) == (130, False)
    (found,) = result.equilibria
    assert found.strategies[0].tolist() == found.strategies[1].tolist() == [1 / 3] * 3
