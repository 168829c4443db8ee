from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from gamesolve import Game, solve, verify
from tests.structure_reference import games, rows_of
from tests.support import bundled

THIRD = Fraction(1, 3)


def test_bach_or_stravinsky():
    result = solve(bundled("bach-stravinsky"), "minimax")
    exact = result.equilibria[0].exact
    assert result.concept == "maximin"
    assert [list(s) for s in exact.strategies] == [[THIRD, 2 * THIRD], [2 * THIRD, THIRD]]
    assert exact.payoffs == (2 * THIRD, 2 * THIRD)


@given(games())
def test_the_guarantee_holds_and_the_threat_shows_that_none_is_better(game):
    result = solve(game, "minimax")
    exact, payoffs = result.equilibria[0].exact, game.numbers.fractions()
    for player, threat in enumerate(result.to_dict()["equilibria"][0]["threats"]):
        level = game.sign * exact.payoffs[player]
        assert min(exact.strategies[player] @ rows_of(game, player)) == level
        replies = sum(
            Fraction(cell["exact_probability"])
            * payoffs[player][
                tuple(slice(None) if a is None else int(a) - 1 for a in cell["actions"])
            ]
            for cell in threat
        )
        assert max(replies) == level
    assert verify(game, result).passed


@given(games())
def test_floats_find_the_same_guarantees(game):
    exact, rough = (solve(game, "minimax", exact=e) for e in (True, False))
    assert (rough.status, rough.equilibria[0].exact) == ("solved", None)
    pairs = zip(exact.equilibria[0].payoffs, rough.equilibria[0].payoffs, game.scales, strict=True)
    for expected, found, scale in pairs:
        assert found == pytest.approx(expected, rel=1e-15, abs=1e-9 * scale)


def test_verify_refuses_an_equilibrium_that_is_not_safe():
    game = bundled("bach-stravinsky")
    (judgement,) = verify(game, "2/3,1/3; 2/3,1/3", concept="maximin").judgements
    assert not judgement.passed
    assert [(p.payoff, p.regret) for p in judgement.players] == [(THIRD, THIRD), (2 * THIRD, 0)]


def test_a_saved_answer_in_floats_passes_until_it_is_changed():
    game = Game(np.random.default_rng(0).random((3, 9, 8, 7)))
    saved = solve(game, "minimax", exact=False).to_dict()
    assert verify(game, saved).passed
    strategy = saved["equilibria"][0]["strategies"][2]
    strategy[:] = [(1 - 1e-6) * p + 1e-6 * (k == 0) for k, p in enumerate(strategy)]
    assert not verify(game, saved).passed
