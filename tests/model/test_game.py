from fractions import Fraction

import numpy as np
import pytest

from gamesolve import Game, InputError

A = np.array([[3, 0], [4, 1]])
P = np.random.default_rng(0).random((6, 6))


@pytest.mark.parametrize(
    ("payoffs", "expected"),
    [
        (A, "zero-sum"),
        ([A, 5 - A], "constant-sum"),
        ([P, 1 - P], "constant-sum"),
        ([A * 1e-15, A * -1e-15], "zero-sum"),
        ([A + 10**18, 10**18 - A], "constant-sum"),
        ([A, A], "team"),
        ([A, A.T], "symmetric"),
        ([A + 10**18, A.T + 10**18], "symmetric"),
        ([A * 1e-15, A.T * 1e15], "general"),
        ([P, 1 - P + 1e-9 * np.eye(6)], "general"),
        ([[[1, 0, 0], [0, 2, -1e17]], [[0, 1, 0], [2, 0, 1e17]]], "general"),
    ],
)
def test_type(payoffs, expected):
    assert Game(payoffs).type == expected


def test_one_huge_penalty_does_not_inflate_the_payoff_scale():
    payoffs = np.array([[-1, -1, -1], [0, 0, 0], [-1, -1, -10000]])
    assert Game([payoffs, payoffs]).scales[0] == pytest.approx(4)


def test_a_huge_term_that_the_others_control_does_not_inflate_the_payoff_scale():
    payoffs = A.astype(object) + np.array([10**30, -(10**30)])
    assert Game([payoffs, A]).scales[0] == 4


def test_the_payoff_scale_is_at_most_the_range():
    assert Game([[1, -1], [-1, 1]]).scales == (2, 2)


def test_costs_are_held_negated_and_restricting_keeps_them_exact():
    game = Game([A * Fraction(1, 3), A], sense="cost").restricted([[1], [0, 1]])
    assert game.numbers[0].fractions().tolist() == [[Fraction(-4, 3), Fraction(-1, 3)]]
    assert (game.sense, game.actions) == ("cost", (("2",), ("1", "2")))


def test_the_callers_array_is_neither_shared_nor_frozen():
    payoffs = np.zeros((2, 2, 2))
    game = Game(payoffs)
    payoffs[0, 0, 0] = 1
    assert not game.payoffs.any()


@pytest.mark.parametrize(
    ("payoffs", "labels", "message"),
    [
        ([[1, 2], [3]], {}, "ragged"),
        ([A, np.zeros((2, 3))], {}, "ragged"),
        ([["1", "x"]], {}, "not all numbers"),
        ([[1, None]], {}, "out of range"),
        ([[1, float("nan")]], {}, r"cell \(1, 2\)"),
        ([A, A, A], {}, r"shape \(3, 2, 2\)"),
        ([[]], {}, "no actions"),
        (A, {"players": ["a", "b", "c"]}, "3 names for the 2 players"),
        (A, {"actions": [["x", "x"], ["y", "z"]]}, "'x' names two"),
    ],
)
def test_bad_games_are_refused(payoffs, labels, message):
    with pytest.raises(InputError, match=message):
        Game(payoffs, **labels)
