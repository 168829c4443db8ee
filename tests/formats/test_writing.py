import json
import math
from fractions import Fraction

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve.formats.writing import dumps, save
from tests.shell import cli
from tests.support import GAMES

AWKWARD = ["yes", "010", "1", "0", "=SUM(A1)", "'=x", "%", "a & b", "[red]", "-1", "3,5", "a;b",
           '"', "é", " x ", "# 1", "#1", "NaN", "(1", "2)", "a\tb", "a\nb", "<<", "a: b", "a\\b",
           "payoff_y", "x", "X", "Total", "3|4", "\x85", "😀", "sep=;", "index", "-"]  # fmt: skip
NUMBERS = st.sampled_from([0, 1, 2, -1, 0.1, 1e-20, 1e22, Fraction(1, 3), 2**53 + 1, 0.1 + 0.2])


@st.composite
def games(draw, senses=("payoff", "cost")):
    def labels(count):
        return draw(st.lists(st.sampled_from(AWKWARD), min_size=count, max_size=count, unique=True))

    shape = [draw(st.integers(1, 3)) for _ in range(draw(st.sampled_from([1, 2, 2, 2, 3])))]
    size = len(shape) * math.prod(shape)
    numbers = np.array(draw(st.lists(NUMBERS, min_size=size, max_size=size)), dtype=object)
    numbers = numbers.reshape(len(shape), *shape)
    if len(shape) == 2 and draw(st.booleans()):
        numbers[1] = -numbers[0]
    return gamesolve.Game(
        numbers,
        players=labels(len(shape)),
        actions=[labels(count) for count in shape],
        sense=draw(st.sampled_from(senses)),
    )


@pytest.mark.parametrize("format", ["yaml", "json", "jsonl", "csv", "tsv", "long-csv", "nfg"])
@given(data=st.data())
def test_a_written_game_reads_back_exactly(tmp_path, format, data):
    game = data.draw(games(["payoff"]) if format == "nfg" else games())
    path = tmp_path / f"game.{format.removeprefix('long-')}"
    save(game, path, format)
    again = gamesolve.load(path)
    assert again.to_dict() == game.to_dict()
    assert again.numbers.fractions().tolist() == game.numbers.fractions().tolist()


def test_other_readers_see_labels_as_text():
    game = gamesolve.Game(np.ones((len(AWKWARD), 1)), actions=[AWKWARD, ["no"]])
    assert yaml.safe_load(dumps(game, "yaml"))["actions"] == [AWKWARD, ["no"]]
    assert json.loads(dumps(game, "json"))["actions"] == [AWKWARD, ["no"]]
    assert "\n'=SUM(A1),1\n" in dumps(game, "csv")


def test_nfg_labels_are_those_that_gambit_takes():
    game = gamesolve.Game([[1, 2]], actions=[["é 5%"], [" a  b", "c\\"]])
    assert '{ { "%C3%A9 5%25" } { "%20a%20 b" "c%5C" } }' in dumps(game, "nfg")


def test_npy_says_when_it_rounds(tmp_path):
    source, target = tmp_path / "g.yaml", tmp_path / "g.npy"
    for payoffs, notice in [("0.1, 2", ""), ("9007199254740993, 2", ""), ("1/3, 2", "rounded")]:
        source.write_text(f"payoffs: [[{payoffs}]]")
        outcome = cli("convert", source, target)
        assert (outcome.code, bool(outcome.err)) == (0, bool(notice))
        assert notice in outcome.err
        assert gamesolve.load(target).numbers.equals(gamesolve.load(source).numbers) == (not notice)


def test_costs_become_payoffs_with_a_notice():
    outcome = cli("convert", "-", "--to", "nfg", stdin="type: team\ncosts: [[1, 2]]")
    assert outcome.out.endswith("-1 -1\n-2 -2\n")
    assert "signs turned" in outcome.err


def test_convert_leaves_files_alone_when_it_fails(tmp_path):
    source, target = tmp_path / "g.yaml", tmp_path / "g.json"
    source.write_text("payoffs: [[1]] # mine")
    assert cli("convert", source, "-o", source).code == 2
    assert source.read_text() == "payoffs: [[1]] # mine"
    target.write_text("old")
    assert cli("convert", "-", target, stdin="payoffs: [[x]]").code == 2
    assert target.read_text() == "old"


def test_tables_keep_labels_as_text():
    game = 'actions: [["[a]"], ["5% & $_", "x|y"]]\npayoffs: [[1/3, 0.5]]'
    latex = cli("convert", "-", "--to", "latex", stdin=game).out
    assert r"& 5\% \& \$\_ & x\textbar{}y \\" in latex
    assert r"{[}a] & $1/3, -1/3$ & $0.5, -0.5$ \\" in latex
    markdown = cli("convert", "-", "--to", "markdown", stdin=game).out
    assert r"| 5% \& \$\_ | x\|y |" in markdown
    assert r"| \[a\] | 1/3, -1/3 | 0.5, -0.5 |" in markdown


def test_show_marks_best_responses():
    rows = [line.split() for line in cli("show", GAMES / "entry.yaml").out.splitlines()]
    assert ["stay", "out", "0*,", "2*", "0,", "2*"] in rows
    assert ["enter", "-1,", "-1", "1*,", "1*"] in rows
    shown = json.loads(cli("show", "-", "--json", stdin="type: team\ncosts: [[1/3, 2]]").out)
    assert shown["exact"]["payoffs"] == [[["1/3", "2"]]] * 2
    assert shown["best_responses"] == [[[True, True]], [[True, False]]]


def test_show_cuts_a_large_game_to_the_screen():
    text = dumps(gamesolve.Game(np.arange(1600).reshape(40, 40)), "json")
    cut = cli("show", "-", stdin=text).out
    assert "24 of 40 rows" in " ".join(cut.split())
    assert max(map(len, cut.splitlines())) <= 80
    assert "1599*" in cli("show", "-", "--full", stdin=text).out
