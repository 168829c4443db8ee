from fractions import Fraction

import pytest

import gamesolve
from tests.support import bundled

BRAESS, COMMUTE = bundled("braess"), bundled("commute")
WEST = "lake > docks > centre=342, lake road+old bridge=158"


@pytest.mark.parametrize(
    "claim",
    ["top=2000,bottom=2000", "drivers: Top = 2e3, bottom=2_000", "2000,2000,0", [(2000, 2000, 0)]],
)
def test_an_even_split_loses_to_the_shortcut(claim):
    verdict = gamesolve.verify(BRAESS, claim)
    [drivers] = verdict.judgements[0].players
    assert not verdict.passed
    assert (drivers.payoff, drivers.regret) == (65, Fraction(2499, 100))
    assert drivers.deviation == {"top": "shortcut"}


def test_equilibria_pass():
    east = "hills>bridge>centre=233,ring road=167"
    assert gamesolve.verify(BRAESS, "shortcut").passed
    assert gamesolve.verify(COMMUTE, f"{east}; {WEST}").passed
    assert gamesolve.verify(COMMUTE, f"west: {WEST}; east: {east}").passed


@pytest.mark.parametrize(
    ("game", "claim", "message"),
    [
        (BRAESS, "top=2000", "add up to 2,000"),
        (BRAESS, "top=1/2,bottom=1/2", "not shares"),
        (BRAESS, "top=4001,bottom=-1", "'-1' is no count"),
        (BRAESS, "top=2000,top=2000", "named twice"),
        (BRAESS, "tpo=4000", "Use 'top'"),
        (BRAESS, "top;top", "each of 1"),
        (BRAESS, "top,bottom", "cannot be read"),
        (BRAESS, 7, "each of 1"),
        (COMMUTE, f"west: {WEST}", "no routes are given for east"),
        (COMMUTE, f"hills>docks>centre; {WEST}", "no edge runs from 'hills' to 'docks'"),
        (COMMUTE, f"hills>center; {WEST}", "Use 'centre'"),
        (COMMUTE, f"hill road+tunnel; {WEST}", "no path from 'hills' to 'centre'"),
        (COMMUTE, f"hills>bridge; {WEST}", "no path from 'hills' to 'centre'"),
        (COMMUTE, f"motorway; {WEST}", "'motorway' is no edge"),
    ],
)
def test_bad_claims_are_refused(game, claim, message):
    with pytest.raises(gamesolve.InputError, match=message):
        gamesolve.verify(game, claim)


@pytest.mark.parametrize(
    ("field", "value", "objection"),
    [("loads", {"s-v": 3999}, "4,000 on s-v"), ("strategies", [[0.5, 0, 0.5]], "do not match")],
)
def test_a_saved_result_must_agree_with_itself(field, value, objection):
    saved = gamesolve.solve(BRAESS).to_dict()
    saved["equilibria"][0][field] = value
    verdict = gamesolve.verify(BRAESS, saved)
    assert not verdict.passed
    assert objection in verdict.judgements[0].objection


def test_a_saved_result_needs_its_routes():
    saved = gamesolve.solve(COMMUTE).to_dict()
    del saved["equilibria"][0]["routes"]
    with pytest.raises(gamesolve.InputError, match="lacks the field 'routes'"):
        gamesolve.verify(COMMUTE, saved)
