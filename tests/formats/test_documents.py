import json
from fractions import Fraction
from importlib.resources import files

import jsonschema
import pytest
import yaml

from gamesolve import InputError
from gamesolve.formats.writing import dumps
from tests.support import GAMES, bundled

PAYOFFS = [[[3, 0], [4, 1]], [[3, 4], [0, 1]]]
SCHEMA = json.loads((files("gamesolve.formats") / "schemas" / "game.json").read_text())
LOWER_CASE = [
    "players: [X, Y]\npayoffs: {Y: [[3, 4], [0, 1]], X: [[3, 0], [4, 1]]}",
    "payoffs: {column: [[3, 4], [0, 1]], row: [[3, 0], [4, 1]]}",
    "payoffs: {B: [[3, 4], [0, 1]], A: [[3, 0], [4, 1]]}",
    "payoffs: {firm 2: [[3, 4], [0, 1]], firm 1: [[3, 0], [4, 1]]}",
    "table: [[[3,3],[0,4]], [[4,0],[1,1]]]  # a comment",
    "table: [[(3, 3), (0, 4)], [(4,0), (1,1)]]",
    "table:\n - (3, 3) (0, 4)\n - (4, 0), (1, 1)",
    "table:\n - - 3, 3\n   - 0|4\n - - [4, 0]\n   - (1 1)",
    'payoffs: [["3, 3", "0, 4"], ["4, 0", "1, 1"]]',
    "type: symmetric\npayoffs: [[&r 3, 0], [8/2, 1.0]]",
    "type: symmetric\ntable: [[[&r 3, *r], [0, 4]], [[4, 0], [1, 1]]]",
    "---\n<<: {type: team, payoffs: [[3, 0], [4, 1]]}\ntype: symmetric\n---\n",
]


@pytest.mark.parametrize(
    "text", [*LOWER_CASE, "Strategies: [c, d]\nTYPE: Symmetric\nPayoffs: [[3, 0], [4, 1]]"]
)
def test_every_spelling_gives_the_same_game(read, text):
    assert read("g.YML", text).payoffs.tolist() == PAYOFFS


def test_one_matrix_is_zero_sum_or_of_the_type_given(read):
    text = "payoffs: [[1, 2, 3]]"
    assert read("g.yaml", text).payoffs.tolist() == [[[1, 2, 3]], [[-1, -2, -3]]]
    assert read("g.yaml", text, type="team").payoffs.tolist() == [[[1, 2, 3]]] * 2
    assert read("g.yaml", text + "\nplayers: [Solo]").shape == (3,)


def test_bare_lists_are_read_by_shape_and_then_by_the_actions(read):
    tensors = read("g.json", '{"payoffs": [[[1, 2, 3]], [[4, 5, 6]]]}')
    assert tensors.payoffs.tolist() == [[[1, 2, 3]], [[4, 5, 6]]]
    cells = read("g.json", '{"payoffs": [[[1, 4], [2, 5], [3, 6]]]}')
    assert cells.payoffs.tolist() == tensors.payoffs.tolist()
    both = "payoffs: [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]\n"
    assert read("g.yaml", both + "actions: [[a, b], [x, y, z]]").payoffs[1, 0, 2] == 6
    assert read("g.yaml", both + "actions: [[a, b, c], [x, y]]").payoffs[1, 0, 1] == 8


@pytest.mark.parametrize("key", ["payoffs", "costs"])
def test_both_spellings_offered_for_an_ambiguous_list_load(read, key):
    with pytest.raises(InputError) as caught:
        read("g.yaml", f"{key}: {PAYOFFS}")
    by_player, by_cell = (read("g.yaml", text) for text in caught.value.fix.split("'")[1::2])
    assert (by_player.sign * by_player.payoffs).tolist() == PAYOFFS
    assert (by_cell.sign * by_cell.payoffs).tolist() == [[[3, 4], [3, 0]], [[0, 1], [4, 1]]]


def test_costs_are_minimised(read):
    game = read("g.yaml", "type: team\ncosts: [[1, 2]]")
    assert (game.sense, game.payoffs.tolist()) == ("cost", [[[-1, -2]]] * 2)


def test_labels_stay_as_typed(read):
    game = read(
        "bids.yaml", "actions: [[yes, 010, 1:30, 1.10], [null]]\npayoffs: [[1],[2],[3],[4]]"
    )
    assert (game.name, game.actions) == ("bids", (("yes", "010", "1:30", "1.10"), ("null",)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["g.json", "g.yaml", "g"])
def test_json_is_exact_in_any_unicode(read, name, encoding):
    text = '{"name": "é", "payoffs": [[0.1, "1/3", 1e-3, 0.10000000000000001]]}'
    game = read(name, text.encode(encoding))
    assert game.name == "é"
    exact = ["1/10", "1/3", "1/1000", "0.10000000000000001"]
    assert game.numbers[0].fractions().tolist() == [list(map(Fraction, exact))]


def test_another_encoding_has_to_be_named(read, refusal):
    data = "name: café\npayoffs: [[1]]".encode("cp1252")
    assert "--encoding" in refusal("g.yaml", data)
    assert read("g.yaml", data, encoding="cp1252").name == "café"


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}, *a{k}]\n" for k in range(60))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "empty"),
        ("# nothing", "only comments"),
        ("[[1, 2]]", "mapping"),
        ("name: x", "no payoffs"),
        ("name: x\npayofs: [[1]]", "line 2, column 1: unknown key 'payofs'. Use 'payoffs'"),
        ("table: [[1]]\nname: x\ntable: [[2]]", "line 3, column 1: the key 'table' is repeated"),
        ("actions: [a]\nStrategies: [a]\ntable: [[1]]", "line 2, column 1: the key 'actions'"),
        ("table: [[1]]\ncosts: [[1]]", "both"),
        ("table:\n - [3,3, 0,4]\n - [4,0, 1,1]", "cells are single numbers"),
        ("payoffs:\n - [1, 2]\n - [3]", "line 3, column 4 (payoffs[2])"),
        ("payoffs:\n - [1, 2]\n - [3, .nan]", "line 3, column 8 (payoffs[2][2]): '.nan' is not"),
        ("payoffs: [[1, [2]]]", "line 1, column 15"),
        ("payoffs: [[1 2], [3 4]]", "'1 2' is not a number"),
        ("payoffs: [[]]", "empty"),
        ("payoffs: [[1e999999999]]", "out of range"),
        ("actions: [a, b, c]\npayoffs: [[1, 2], [3, 4]]", "3 names for the 2 actions"),
        ("actions: [a, a]\npayoffs: [[1, 2], [3, 4]]", "line 1, column 10 (actions): the name 'a'"),
        ("players: [a, b, c]\npayoffs: [[1]]", "for 2 players, but 3 are named"),
        ("payoffs: {Ann: [[1]], Bob: [[2]]}", "players: [Ann, Bob]"),
        ("players: [Ann, Bob]\npayoffs: {Ann: [[1]], Bbo: [[2]]}", "Use 'Bob'"),
        ("players: [Ann, Bob]\npayoffs: {Ann: [[1]]}", "'Bob' has no entry"),
        ("payoffs: {A: [[1, 2]], B: [[1], [2]]}", "this is 2x1, but A's is 1x2"),
        ("type: symmetric\npayoffs: [[1, 2]]", "square"),
        ("type: zero-sum\ntable: [[[1, 2]]]", "are not zero-sum"),
        ("type: symetric\npayoffs: [[1]]", "Use 'symmetric'"),
        ("payoffs: [[1]\nname: x", "line 2, column 1: this is not valid YAML"),
        ("payoffs: [[1]]\n---\npayoffs: [[2]]", "second document"),
        ("payoffs: &a [*a]", "no finished anchor"),
        pytest.param("payoffs: " + "[" * 70 + "]" * 70, "nested over 64", id="nesting"),
        pytest.param(BOMB, "aliases expand", id="aliases"),
    ],
)
def test_bad_yaml_gets_a_place_and_a_fix(refusal, text, expected):
    assert expected in refusal("g.yaml", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"payoffs":\n [[1, NaN]]}', "line 2, column 7"),
        ('{"payoffs": [[1, null]]}', "not null"),
        ('{"payoffs": [[true]]}', "not true"),
        ('{"payoffs": [[1]], "payoffs": [[2]]}', "column 20: the key 'payoffs' is repeated"),
        ('{"payoffs": [[1]],\n}', "not valid JSON"),
        ('{"name": "\\ud800", "payoffs": [[1]]}', "Unicode"),
        ('{"payoffs": [[1]]}\n{"payoffs": [[1]]}', "--input-format jsonl"),
        pytest.param('{"payoffs": ' + "[" * 100_000, "nested", id="nesting"),
    ],
)
def test_bad_json_gets_a_place_and_a_fix(refusal, text, expected):
    assert expected in refusal("g.json", text)


def test_the_schema_accepts_real_files():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    texts = [path.read_text() for path in GAMES.glob("*.yaml")]
    for text in [*texts, dumps(bundled("three-pennies"), "json"), *LOWER_CASE[:-1]]:
        validator.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    ["name: x", "payofs: [[1]]", "table: [[x]]", "table: [[1]]\ncosts: [[1]]", "table: []",
     "table: [[1]]\ntype: other", "type: congestion", "type: stochastic"],
)  # fmt: skip
def test_the_schema_refuses_what_the_reader_does(refusal, text):
    refusal("g.yaml", text)
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(text))
