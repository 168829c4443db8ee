from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, InputError, solve
from tests.structure_reference import games, rows_of
from tests.support import bundled


@given(games(), st.data())
def test_the_set_is_that_of_the_definition(game, data):
    weights = [
        data.draw(st.lists(st.integers(0, 2), min_size=size, max_size=size).filter(any))
        for size in game.shape
    ]
    profile = [np.array([Fraction(w, sum(own)) for w in own]) for own in weights]
    for found in solve(game, "best-response", against=profile).responses:
        others = profile[: found.player] + profile[found.player + 1 :]
        values = rows_of(game, found.player) @ np.ravel(reduce(np.multiply.outer, others, 1))
        assert found.best == tuple(np.flatnonzero(values == max(values)))
        assert found.payoffs == tuple(game.sign * values)
        assert found.is_played == (values @ profile[found.player] == max(values))


def test_a_tie_that_floats_miss_is_found_in_a_large_game():
    payoffs = np.random.default_rng(0).random((150, 150))
    payoffs[3] += 1
    payoffs[[7, 9]] = payoffs[3, ::-1]
    payoffs[9, 0] = np.nextafter(payoffs[9, 0], 0)
    assert solve(Game(payoffs), "best-response", against="uniform").responses[0].best == (3, 7)


@pytest.mark.parametrize(
    ("name", "player", "against", "best"),
    [
        ("entry", "Entrant", "fight", (0,)),
        ("entry", "Entrant", "enter,share", (1,)),
        ("three-by-two", "Column", "1/3,2/3,0", (1,)),
        ("entry", "Entrant", "fight=1/2,share=1/2", (0, 1)),
        ("three-pennies", "B", "heads,tails", (1,)),
        ("three-pennies", "B", "1,0; 0,1", (1,)),
    ],
)
def test_one_players_own_strategy_may_be_left_out(name, player, against, best):
    (found,) = solve(bundled(name), "best-response", against=against, player=player).responses
    assert found.best == best


def test_a_missing_profile_is_refused():
    with pytest.raises(InputError, match="--against"):
        solve(bundled("rps"), "best-response")
