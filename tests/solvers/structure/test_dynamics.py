from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, InputError, solve
from tests.potential_games import potential_payoffs
from tests.structure_reference import games, has_potential, switched
from tests.support import bundled

RULES = ["max-gain", "round-robin", "random"]


def best_gains(payoffs, cell):
    return [max(own[switched(cell, p, slice(None))]) - own[cell] for p, own in enumerate(payoffs)]


@given(games(values=(0, 5)), st.sampled_from(RULES))
def test_each_move_follows_the_rule_and_the_ending_is_true(game, rule):
    report, payoffs = solve(game, "brd", rule=rule), game.numbers.fractions()
    cells, turn, level = [(0,) * len(payoffs)], 0, report.first_potential
    assert (level is not None) == has_potential(game)
    for move in report.moves:
        player, gains = game.player_index(move.player), best_gains(payoffs, cells[-1])
        cells.append(switched(cells[-1], player, int(move.after) - 1))
        assert move.gain == gains[player] == payoffs[player][cells[-1]] - payoffs[player][cells[-2]]
        waiting = [p % len(gains) for p in range(turn, turn + len(gains)) if gains[p % len(gains)]]
        allowed = {"max-gain": [gains.index(max(gains))], "round-robin": waiting[:1]}
        assert player in allowed.get(rule, waiting)
        if level is not None:
            level += game.sign * move.gain
        assert move.potential == level
        turn = player + 1
    assert tuple(s.argmax() for s in report.equilibria[0].strategies) == cells[-1]
    if any(best_gains(payoffs, cells[-1])):
        assert (report.ending, report.status) == ("cycle", "partial")
        assert cells[-1] == cells[-1 - report.cycle_length]
    else:
        assert (report.ending, report.status) == ("equilibrium", "solved")


@pytest.mark.parametrize("rule", RULES)
def test_shapleys_game_cycles_through_six_profiles(rule):
    report = solve(bundled("shapley"), "brd", rule=rule)
    assert (report.ending, report.cycle_length, report.exit_code) == ("cycle", 6, 0)


def test_random_moves_that_return_but_can_escape_are_no_cycle():
    # Two players match pennies until the third, who always wants to, ends the game.
    payoffs = np.zeros((3, 2, 2, 2), dtype=int)
    payoffs[0, :, :, 0], payoffs[1, :, :, 0], payoffs[2, :, :, 1] = (
        2 * np.eye(2),
        2 - 2 * np.eye(2),
        1,
    )
    reports = [solve(Game(payoffs), "brd", rule="random", seed=seed) for seed in range(100)]
    assert {report.ending for report in reports} == {"equilibrium"}
    assert max(report.steps for report in reports) > 5
    assert solve(Game(payoffs), "brd").ending == "cycle"


def test_epsilon_and_limits():
    game = Game([[[0, 0], [Fraction(1, 10), 0]], [[0, 0], [0, 1]]])
    content = solve(game, "brd", epsilon=0.1)
    assert (content.ending, content.steps, content.exit_code) == ("epsilon-equilibrium", 0, 0)
    assert solve(game, "brd", epsilon=0.09).steps == 2
    cut = solve(game, "brd", max_iterations=1)
    assert (cut.ending, cut.stopped, cut.exit_code) == ("stopped", "iteration limit", 3)
    assert solve(game, "brd", max_iterations=2).status == "solved"
    assert solve(game, "brd", start="2,2").steps == 0
    with pytest.raises(InputError, match="one action per player"):
        solve(game, "brd", start="uniform")


def test_a_potential_in_floats_rises_by_each_gain():
    report = solve(Game(potential_payoffs((9, 9, 9), np.random.default_rng(0).random)), "brd")
    assert report.steps
    assert report.last_potential == pytest.approx(float(sum(move.gain for move in report.moves)))
