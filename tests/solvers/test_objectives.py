from fractions import Fraction

import pytest

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.solvers.objectives import parse_objective

PAYOFFS = Game([[[1]], [[2]]], players=["Ann", "a:b"])
COSTS = Game([[[1]], [[2]]], sense="cost")


@pytest.mark.parametrize(
    ("game", "text", "weights", "note"),
    [
        (PAYOFFS, "welfare", (1, 1), "The highest welfare is 5/2."),
        (PAYOFFS, "Worst", (-1, -1), "The lowest welfare is 5/2."),
        (PAYOFFS, "fair", None, "The highest payoff of the worst-off player is 1/2."),
        (PAYOFFS, "player:ann", (1, 0), "The highest payoff of Ann is 1/2."),
        (PAYOFFS, "player:a:b", (0, 1), "The highest payoff of a:b is 2."),
        (COSTS, "welfare", (1, 1), "The lowest total cost is 5/2."),
        (COSTS, "worst", (-1, -1), "The highest total cost is 5/2."),
        (COSTS, "fair", None, "The lowest cost of the worst-off player is 2."),
    ],
)
def test_a_goal_has_weights_and_a_value(game, text, weights, note):
    goal = parse_objective(text, game)
    assert goal.weights == weights
    assert goal.note(game, goal.value(game, [Fraction(1, 2), Fraction(2)])) == note


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("welfar", "'welfare'"),
        ("player", "'player:Ann'"),
        ("player:Anne", "'Ann'"),
        ("fair:Ann", "'player:Ann'"),
        ("entropy", "welfare, worst, fair"),
    ],
)
def test_an_unknown_objective_gets_a_fix(text, fix):
    with pytest.raises(InputError, match=fix):
        parse_objective(text, PAYOFFS)
