import json
from fractions import Fraction
from importlib.resources import files

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve.model.congestion import CongestionGame
from tests.congestion_reference import small_games
from tests.support import GAMES

BRAESS, COMMUTE = ((GAMES / f"{name}.yaml").read_text() for name in ("braess", "commute"))
RING = "to: centre, cost: 26"


def load(tmp_path, text):
    (tmp_path / "game.yaml").write_text(text)
    return gamesolve.load(tmp_path / "game.yaml")


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "message"),
    [
        (BRAESS, "[s-v, v-t]", "[s-v, v-tt]", 13, "no resource 'v-tt'. Use 'v-t'"),
        (BRAESS, "[s-v, v-t]", "[s-v, s-v]", 13, "used twice"),
        (BRAESS, "[s-v, v-t]", "s-v", 13, "a list is needed"),
        (BRAESS, "v-t: 45", "v-t: {by_load: [1, 2]}", 5, "stops at load 2, and 4,000"),
        (BRAESS, "v-t: 45", "v-t: [1, 2]", 5, "a list alone"),
        (BRAESS, "v-t: 45", "v-t: slow", 5, "not a number"),
        (BRAESS, "v-t: 45", "v-t: {}", 5, "needs one cost"),
        (BRAESS, "v-t: 45", "v-t: {cost: 1, by_load: [1]}", 5, "needs one cost"),
        (BRAESS, "v-t: 45", "v-t: {polynomial: []}", 5, "empty"),
        (BRAESS, "v-t: 45", "v-t: {polynomal: [1]}", 5, "Use 'polynomial'"),
        (BRAESS, "v-t: 45", f"v-t: {{polynomial: {[1] * 18}}}", 5, "at most 16"),
        (BRAESS, "v-t: 45", "v-t: 1e299", 5, "total cost may pass"),
        (BRAESS, "v-t: 45", "s-v: 45", 5, "repeated"),
        (BRAESS, "4000", "2.5", 11, "whole number"),
        (BRAESS, "4000", "0", 11, "whole number"),
        (BRAESS, "4000", "1e13", 11, "1,000,000,000,000"),
        (BRAESS, "count: 4000", "source: s", 11, "two kinds of routes"),
        (COMMUTE, RING, "to: centre, cost: -1", 5, "negative at load 1"),
        (COMMUTE, RING, "to: centre, cost: {polynomial: [99, -20, 1]}", 5, "negative at load 10"),
        (COMMUTE, RING, "to: centre, cost: {by_load: [1]}", 5, "and 400 players"),
        (COMMUTE, RING, "cost: 26", 5, "'to' is missing"),
        (COMMUTE, RING, "to: hills, cost: 26", 5, "both 'hills'"),
        (COMMUTE, f"from: hills, {RING}", "cost: 26", 5, "no 'from' and 'to'"),
        (
            COMMUTE,
            "hills, sink: centre",
            "hills, sink: lake",
            12,
            "no route from 'hills' to 'lake'",
        ),
        (COMMUTE, "hills, sink: centre", "hills, sink: center", 12, "Use 'centre'"),
        (COMMUTE, ", source: hills, sink: centre", "", 12, "has no routes"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_have_a_place_and_a_fix(tmp_path, text, old, new, line, message):
    assert old in text
    with pytest.raises(gamesolve.InputError, match=message) as caught:
        load(tmp_path, text.replace(old, new))
    assert caught.value.place.startswith(f"line {line},")
    assert caught.value.fix


def test_by_load_need_only_cover_those_who_can_use_the_edge(tmp_path):
    game = load(tmp_path, COMMUTE.replace(RING, f"to: centre, cost: {{by_load: {[26] * 400}}}"))
    assert gamesolve.solve(game).equilibria[0].details["loads"]["ring road"] == 167


def test_python_numbers_are_exact():
    game = CongestionGame(
        {1: {"by_load": np.array([0.1, 0.2])}, 2: Fraction(1, 3)},
        {"pair": {"count": np.int64(2), "strategies": {"both": (1, 2)}}},
    )
    assert gamesolve.solve(game).equilibria[0].exact.payoffs == (Fraction(8, 15),)


@pytest.mark.parametrize(
    ("resources", "populations", "message"),
    [
        ({}, {}, "no resources"),
        ({"a": 1}, [], "no populations"),
        ({"a": float("nan")}, {}, "resources.a: a finite number"),
        ({"a": [1, 2]}, {}, "a finite number"),
        ({"a": {"cost": {"linear": 1}}}, {}, "unknown key 'linear'"),
        ({1: 1, "1": 2}, {}, "repeated"),
        ({"a": 1}, {"p": 3}, "is a mapping"),
        ({"a": 1}, {"p": {"source": "s", "sink": "t"}}, "no network"),
        ({"a": 1}, {"p": {"strategies": {"s": "a"}}}, "a list is needed"),
        (
            {k: Fraction(1, 10**1900 + k) for k in range(1, 9)},
            {"p": {"strategies": {"s": [1]}}},
            "common denominator",
        ),
    ],
)
def test_the_constructor_refuses_bad_parts(resources, populations, message):
    with pytest.raises(gamesolve.InputError, match=message):
        CongestionGame(resources, populations)


@given(spec=small_games(), format=st.sampled_from(("yaml", "json", "jsonl")))
def test_a_written_game_reads_back_exactly(tmp_path, spec, format):
    game, path = CongestionGame(*spec, name="no: £1"), tmp_path / f"game.{format}"
    gamesolve.save(game, path)
    [copy] = gamesolve.load_all(path)
    assert (copy.name, copy.resources, copy.populations) == (
        game.name,
        game.resources,
        game.populations,
    )


def test_other_formats_hold_the_expanded_form(tmp_path):
    pair = {"count": 2, "strategies": {"a": ["a"], "b": ["b"]}}
    game = CongestionGame({"a": {"by_load": [1, 3]}, "b": Fraction(5, 2)}, {"p": pair})
    gamesolve.save(game, tmp_path / "game.nfg")
    assert gamesolve.load(tmp_path / "game.nfg").payoffs[0].tolist() == [[-3, -1], [-2.5, -2.5]]
    with pytest.raises(gamesolve.NotApplicable, match=r"too large.*YAML"):
        gamesolve.save(gamesolve.load(GAMES / "braess.yaml"), tmp_path / "large.nfg")


@pytest.mark.parametrize("cost", [Fraction(1, 8), Fraction(1, 3), Fraction(10**16 + 1, 10)])
def test_the_expanded_form_is_exact(cost):
    game = CongestionGame({"a": cost}, {"p": {"strategies": {"a": ["a"]}}})
    assert game.normal_form().numbers.fractions().tolist() == [[-cost]]


@pytest.mark.parametrize("name", ["braess", "commute"])
def test_the_schema_knows_congestion_games(tmp_path, name):
    schema = json.loads((files("gamesolve.formats") / "schemas" / "game.json").read_text())
    gamesolve.save(gamesolve.load(GAMES / f"{name}.yaml"), tmp_path / "game.json")
    text = (tmp_path / "game.json").read_text()
    jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(text.replace("polynomial", "polynom")), schema)


@pytest.mark.parametrize("line", ["", "type: routing"])
def test_a_missing_or_wrong_type_is_named(tmp_path, line):
    text = (GAMES / "braess.yaml").read_text().replace("type: congestion", line)
    with pytest.raises(gamesolve.InputError, match="Write 'type: congestion'"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("cost", "strategies", "fix"),
    [("x/100", "{a: [a]}", "polynomial"), ("1", "[[a]]", "no names")],
)
def test_common_slips_are_shown_the_spelling(tmp_path, cost, strategies, fix):
    lines = f"resources: {{a: {cost}}}\npopulations: {{p: {{strategies: {strategies}}}}}"
    with pytest.raises(gamesolve.InputError, match=fix):
        load(tmp_path, f"type: congestion\n{lines}")
