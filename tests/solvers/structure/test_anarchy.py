from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

from gamesolve import Game, InputError, solve
from gamesolve.output.rendering import Style, render
from tests.structure_reference import games
from tests.support import bundled


def prices(game, **options):
    concepts = solve(game, "poa", **options).to_dict()["concepts"]
    return {
        kind: tuple(found[f"price_of_{name}"] for name in ("stability", "anarchy"))
        for kind, found in concepts.items()
    }


def test_chicken():
    found = {
        kind: [p["exact_ratio"] for p in pair] for kind, pair in prices(bundled("chicken")).items()
    }
    assert found == {
        "pure": ["4/3", "4/3"],
        "nash": ["9/7", "4/3"],
        "ce": ["8/7", "5/3"],
        "cce": ["8/7", "5/3"],
    }


@settings(max_examples=40)
@given(games(most_actions=3))
def test_totals_are_those_that_the_solvers_give(game):
    report = solve(game, "poa")
    assert game.sign * report.optimum.value == game.numbers.fractions().sum(axis=0).max()
    for found in report.extremes:
        if found.kind == "pure" or (found.kind == "nash" and len(game.shape) == 2):
            points = solve(game, found.kind).equilibria
        elif found.kind != "nash":
            points = [
                solve(game, found.kind, objective=o).equilibria[0] for o in ("welfare", "worst")
            ]
        else:
            continue
        totals = sorted(sum(point.exact.payoffs) for point in points)[:: game.sign]
        assert found.exists == bool(totals)
        if totals:
            assert (found.worst.value, found.best.value) == (totals[0], totals[-1])
            assert found.worst.proven
            assert found.best.proven


@pytest.mark.parametrize(
    ("shift", "sense", "ratio", "infinite"),
    [
        (0, "payoff", "3", False),
        (-1, "payoff", None, True),
        (-2, "payoff", None, False),
        (-4, "payoff", None, False),
        (-4, "cost", "3", False),
        (-3, "cost", None, True),
        (-2, "cost", None, False),
    ],
)
def test_a_ratio_needs_signs_that_give_it_a_meaning(shift, sense, ratio, infinite):
    payoffs = bundled("prisoners-dilemma").payoffs + shift
    for pair in prices(Game(-payoffs if sense == "cost" else payoffs, sense=sense)).values():
        for price in pair:
            assert (price["exact_ratio"], price["infinite"], price["loss"]) == (ratio, infinite, 4)


def test_an_unfinished_search_gives_bounds_which_prove_settles():
    # Too wide for `nash` to list, though its extra actions are never played.
    payoffs = np.full((2, 2, 900), -1)
    payoffs[:, :, :2] = bundled("chicken").payoffs
    game = Game(payoffs)
    stability, anarchy = prices(game, concept=["nash"])["nash"]
    assert (stability["bound"], anarchy["bound"]) == ("upper", "lower")
    assert Fraction(stability["exact_ratio"]) >= Fraction(9, 7)
    assert ">= 4/3" in render(solve(game, "poa", concept=["nash"]), Style())
    proven = prices(game, concept=["nash"], prove=True)["nash"]
    assert [(p["exact_ratio"], p["bound"]) for p in proven] == [("9/7", None), ("4/3", None)]


def test_an_unknown_concept_is_refused():
    with pytest.raises(InputError, match="Use 'pure'"):
        solve(bundled("rps"), "poa", concept=["pur"])
