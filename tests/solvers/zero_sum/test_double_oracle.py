from fractions import Fraction

import numpy as np
import pytest

from gamesolve import Game, InputError, solve
from gamesolve.numerics.matrix_game.basis import Effort
from gamesolve.numerics.rationals import Rationals
from gamesolve.solvers.zero_sum.restricted import RestrictedGame
from tests.matrix_games import families
from tests.support import bundled


def test_from_rock_it_adds_paper_then_scissors_and_stops():
    result = solve(bundled("rps"), "do", start="rock,rock", trace=True)
    assert [
        (step["lower"], step["upper"], step["rows_added"], step["columns_added"])
        for step in result.trace
    ] == [(-1, 1, ["paper"], ["paper"]), (-1, 1, ["scissors"], ["scissors"]), (0, 0, [], [])]


def test_the_start_gives_the_first_restricted_game():
    steps = solve(bundled("rps"), "do", start="1/2,0,1/2; paper").to_dict()["steps"]
    assert steps[0] == {"size": [2, 1], "lower": -1, "upper": 1}
    with pytest.raises(InputError, match="lizard"):
        solve(bundled("rps"), "do", start="lizard,rock")


def test_it_goes_on_while_one_player_can_gain():
    result = solve(Game([[0, -1], [-1, 1]]), "do", trace=True)
    assert (result.trace[0]["rows_added"], result.trace[0]["columns_added"]) == ([], ["2"])
    assert result.details["exact_value"] == "-1/3"


@pytest.mark.parametrize("sense", ["payoff", "cost"])
def test_every_step_brackets_the_value_and_only_the_last_closes(sense):
    game = Game(families(150)["normal"], sense=sense)
    true = solve(game, "lp").details["value"]
    *earlier, last = solve(game, "do").details["steps"]
    assert all(step["lower"] < true < step["upper"] for step in earlier)
    assert (last["lower"], last["upper"]) == pytest.approx((true, true))
    assert len(earlier) < 50


def test_small_supports_leave_most_actions_unseen():
    assert max(solve(Game(families(400)["skill"]), "do").details["actions_found"]) < 32


class HideAndSeek:
    """The first player hides on the integers up to 10^12, and wins the squared distance."""

    END = 10**12

    def payoffs(self, rows, columns):
        return Rationals.of(np.array([[(r - c) ** 2 for c in columns] for r in rows], dtype=object))

    def best_replies(self, player, opposing, weights, count):
        mean = sum(action * weight for action, weight in zip(opposing, weights, strict=True))
        return [round(mean) if player else self.END * (2 * mean < self.END)]


def test_a_game_too_large_to_write_down():
    *_, last = RestrictedGame(HideAndSeek(), [[7], [7]], Effort()).steps(True, lambda: 0.0)
    assert last.lower == last.upper == Fraction(HideAndSeek.END, 2) ** 2
    assert last.mixtures[1].actions == [HideAndSeek.END // 2]
