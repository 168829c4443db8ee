from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, solve
from tests.potential_games import potential_payoffs
from tests.structure_reference import (
    DISGUISES,
    game_of,
    games,
    has_potential,
    switched,
)
from tests.support import bundled


def check_potential(game, **options):
    document = solve(game, "potential", **options).to_dict()
    stated = game.sign * game.numbers.fractions()
    if document["is_potential"]:
        values = np.vectorize(Fraction, otypes=[object])(document["exact_potential"])
        for player, payoffs in enumerate(stated):
            assert not np.diff(payoffs - values, axis=player).any()
        assert document["potential"] == values.astype(float).tolist()
        return True
    cells = [tuple(int(label) - 1 for label in move["profile"]) for move in document["cycle"]]
    total = 0
    for move, cell, following in zip(document["cycle"], cells, cells[1:] + cells[:1], strict=True):
        player = game.player_index(move["player"])
        assert switched(cell, player, int(move["to"]) - 1) == following
        gain = game.sign * (stated[player][following] - stated[player][cell])
        assert gain == Fraction(move["exact_gain"])
        total += gain
    assert len(set(cells)) == 4
    assert total == Fraction(document["exact_cycle_gain"]) > 0
    return False


@given(games(values=(0, 1)))
def test_the_certificate_holds_and_agrees_with_all_squares(game):
    assert check_potential(game) == has_potential(game)


@pytest.mark.parametrize(("factor", "shift"), DISGUISES)
@pytest.mark.parametrize("shape", [(3, 4), (2, 3, 2), (2, 2, 2, 2)])
def test_one_changed_payoff_anywhere_spoils_a_potential(shape, factor, shift):
    random = np.random.default_rng(0)
    payoffs = potential_payoffs(shape, lambda size: random.integers(9, size=size)).astype(object)
    assert check_potential(game_of(payoffs * factor + shift, sense="cost"))
    for place in random.choice(payoffs.size, 6):
        changed = payoffs.copy()
        changed.flat[place] += 1
        assert not check_potential(game_of(changed * factor + shift))


def test_rounding_is_excused_and_declared_unless_exactness_is_asked_for():
    game = Game(potential_payoffs((5, 6), np.random.default_rng(0).random))
    report = solve(game, "potential")
    assert report.exists
    assert report.details["exact_potential"] is None
    for player in (0, 1):
        misses = np.ptp(game.payoffs[player] - report.details["potential"], axis=player)
        assert misses.max() <= report.details["error"] < 1e-13
    assert not check_potential(game, exact=True)


def exact_parts(game):
    parts = solve(game, "decompose").parts
    return [parts[name].exact for name in ("potential", "harmonic", "nonstrategic")]


@given(games())
def test_the_parts_have_the_properties_that_define_them(game):
    potential, harmonic, rest = exact_parts(game)
    stated = game.sign * game.numbers.fractions()
    assert (potential + harmonic + rest == stated).all()
    assert has_potential(game_of(potential))
    assert not sum(size * part for size, part in zip(game.shape, harmonic, strict=True)).any()
    for player in range(len(game.shape)):
        assert not np.any(potential[player].sum(axis=player))
        assert not np.any(harmonic[player].sum(axis=player))
        assert not np.diff(rest[player], axis=player).any()
    whole = sum(size * (own * own).sum() for size, own in zip(game.shape, stated, strict=True))
    assert sum(part.square for part in solve(game, "decompose").parts.values()) == whole


@given(games(), st.sampled_from(["potential", "harmonic", "nonstrategic"]))
def test_floats_agree_with_fractions(game, name):
    exact, rough = (solve(game, "decompose", exact=e).parts[name] for e in (True, False))
    assert rough.exact is None
    assert rough.norm == pytest.approx(exact.norm, rel=1e-12, abs=0)
    assert np.abs(rough.payoffs - exact.payoffs).max() <= 1e-12 * exact.norm


def test_known_decompositions():
    assert not exact_parts(bundled("rps"))[0].any()
    assert solve(bundled("shapley"), "decompose").share("harmonic", True) == Fraction(3, 4)
    common = np.random.default_rng(0).random((30, 20, 25))
    team = solve(Game([common] * 3), "decompose")
    assert not team.exact
    assert team.parts["harmonic"].norm == 0 < team.parts["potential"].norm


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_norms_survive_the_ends_of_the_float_range(unit, exact):
    report = solve(Game(np.array([[unit, -unit], [-unit, unit]])), "decompose", exact=exact)
    assert report.parts["harmonic"].norm == pytest.approx(4 * unit, rel=1e-14, abs=0)
