import pickle
from fractions import Fraction

import numpy as np
import pytest

import gamesolve
from gamesolve.formats import csv_games
from tests.support import DATA, needs_data

MATRIX = [[1.5, -2, 30], [0, 0.25, -3]]
ACTIONS = (("coopère", "stay out"), ("left", "middle", "right"))
CLEAN = ",left,middle,right\ncoopère,1.5,-2,30\nstay out,0,0.25,-3\n"
PAIRS = [[[3, 0], [4, 1]], [[3, 4], [0, -1]]]
LONG = "A,B,payoff_A,payoff_B\nu,l,3,3\nd,r,1,-1\nu,r,0,4\nd,l,4,0\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,,,\n\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ",\t"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Payoffs; in euros,,,\n" + CLEAN,
        "Table 1, revised\nExported,2024\n\n" + CLEAN,
        "# made by a script, version 2\n" + CLEAN + "# the end",
        ",,Column player,\n" + CLEAN,
        "action" + CLEAN,
        "Payoff matrix" + CLEAN,
        "Table 1, 2024, revised\n" + CLEAN,
        CLEAN[1:],
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "          left  middle  right\ncoopère    1.5      -2     30\nstay out     0    0.25   -3",
        '"left" "middle" "right"\n"coopère" 1.5 -2 30\n"stay out" 0 0.25 -3',
    ],
)
def test_a_matrix_as_it_is_really_saved(read, content):
    game = read("g.CSV", content)
    assert (game.payoffs[0].tolist(), game.actions, game.type) == (MATRIX, ACTIONS, "zero-sum")


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1.5,-2,30\n0,0.25,-3", "12", "123"),
        ("My game,,\n1.5,-2,30\n0,0.25,-3", "12", "123"),
        ("My little zero-sum game here\n\n 1.5   -2 30\n 0.0 0.25 -3", "12", "123"),
        ("1,5  -2  30\n0  0,25  -3", "12", "123"),
        ("Mine\na,1.5,-2,30\nb,0,0.25,-3", "ab", "123"),
        ("Firm 1  1.5  -2  30\nFirm 2  0  0.25  -3", ["Firm 1", "Firm 2"], "123"),
        ("x,y,z\n1.5,-2,30\n0,0.25,-3", "12", "xyz"),
        ("a,1.5,-2,30\nb,0,0.25,-3", "ab", "123"),
        (",0,1,2\n0,1.5,-2,30\n1,0,0.25,-3", "01", "012"),
        (",2,4,8\n3,1.5,-2,30\n5,0,0.25,-3", "35", "248"),
        ('"","V","W","X"\n"1",1.5,-2,30\n"2",0,0.25,-3', "12", "VWX"),
        ('"1","2","3"\n"1",1.5,-2,30\n"2",0,0.25,-3', "12", "123"),
        ("price,2,4,8\n3,1.5,-2,30\n5,0,0.25,-3", "35", "248"),
        ("bid,1,2,3\n1,1.5,-2,30\n2,0,0.25,-3", "12", "123"),
    ],
)
def test_margins_are_optional_and_may_be_numbers(read, text, rows, columns):
    game = read("g.csv", text)
    assert (game.payoffs[0].tolist(), game.actions) == (MATRIX, (tuple(rows), tuple(columns)))


@pytest.mark.parametrize(
    "text",
    [
        '"3,3","0,4"\n"4,0","1,-1"',
        "(3, 3),(0, 4)\n(4, 0),(1, -1)",
        "(3, 3) (0, 4)\n(4, 0) (1, -1)",
        "3|3,0|4\n4 | 0,1|-1",
        "3, 3;0, 4\n4, 0;1, -1",
        "1,2\n3|3,0|4\n4|0,1|-1",
        "3,0|3;0|4\n4|0;1|-1,0",
    ],
)
def test_cells_of_pairs(read, text):
    assert read("g.csv", text).payoffs.tolist() == PAIRS


@pytest.mark.parametrize(
    ("text", "flag", "option", "readings"),
    [
        ("3,5;1,5", "--cells", "cells", {"numbers": [[3.5, 1.5]], "pairs": [[3, 1]]}),
        ('"3,5",2', "--cells", "cells", {"numbers": [[3.5, 2]]}),
        ("0,1\n5,6\n7,8", "--no-header", "header",
         {True: [[5, 6], [7, 8]], False: [[0, 1], [5, 6], [7, 8]]}),
        ("10,20\n3.0,-1.5", "--no-header", "header",
         {True: [[3, -1.5]], False: [[10, 20], [3, -1.5]]}),
        ("0\n1.0\n2.5", "--no-header", "header", {True: [[1], [2.5]], False: [[0], [1], [2.5]]}),
        ("0,3.0\n1,2.0", "--row-labels", "labels", {True: [[3], [2]], False: [[0, 3], [1, 2]]}),
        ("0,7\n1,9\n2,4", "--row-labels", "labels",
         {True: [[7], [9], [4]], False: [[0, 7], [1, 9], [2, 4]]}),
        ("profit\n1,5\n2,7", "--row-labels", "labels", {True: [[5], [7]], False: [[1, 5], [2, 7]]}),
        ("10,20\n30,5,6\n40,7,8", "--row-labels", "labels", {True: [[5, 6], [7, 8]]}),
        ("3,5 1,5", "--cells", "cells", {"numbers": [[3.5, 1.5]], "pairs": [[3, 1]]}),
        ("1.200;800", "--cells", "cells", {"numbers": [[1.2, 800]]}),
        (",-2\n5,6", "--header", "header", {True: [[6]]}),
        ("n,a,b\n1,5,6\n2,7,8", "--row-labels", "labels",
         {True: [[5, 6], [7, 8]], False: [[1, 5, 6], [2, 7, 8]]}),
        ("a,b,u,v\n0,0,5,6\n0,1,7,8\n1,0,1,2\n1,1,3,4", "--layout", "layout",
         {"long": [[5, 7], [1, 3]],
          "matrix": [[0, 0, 5, 6], [0, 1, 7, 8], [1, 0, 1, 2], [1, 1, 3, 4]]}),
    ],
)  # fmt: skip
def test_two_readings_are_refused_until_an_option_decides(
    read, refusal, text, flag, option, readings
):
    assert flag in refusal("g.csv", text)
    for choice, matrix in readings.items():
        assert read("g.csv", text, **{option: choice}).payoffs[0].tolist() == matrix


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",,\n,,", "no table"),
        ("a,b", "no payoffs"),
        ("PK\3\4\0\0\1,\2\n1", "not text"),
        ("1,2,3\n4,5\n6,7,8", "line 2: the first row has 3 cells, but this has 2"),
        ("5,2\n4,5,6\n6,7,8", "line 2: the first row has 2 cells, but this has 3"),
        ("1,2\n\n3,", "line 3, column 2: a number is missing"),
        ("NaN,NaN\n1,2", "line 1, column 1: 'NaN' is not a number"),
        ("1,x,3\n4,5,6", "line 1, column 2: 'x'"),
        ("1,x\n3,4", "line 1, column 2: 'x'"),
        ("1,2\nx,4", "line 2, column 1: 'x'"),
        ("x,2\n3,4", "line 1, column 1: 'x'"),
        ("a,,\nb,1,2\nc,3,4", "line 1"),
        (",x,y\na,,\nb,1,2", "line 2, column 2"),
        (",x,x\na,1,2", "line 1, column 3: the label 'x' is repeated"),
        ("3|3,4\n1|1,2|2", "line 1, column 2: '4' is not a pair"),
        ('"1,000","2,500"', "thousands"),
        ("1.200;0,5", "thousands"),
        (",Unnamed: 0,0,1\n0,0,3,4\n1,1,5,6", "line 1, column 2: this is an old index"),
        ("1 500,2 500\n3 500,4 500", "'4 500' is not a number"),
        ("x,y\n5,2,3\n4,5,6", "line 2: the first row has 2 cells, but this has 3"),
        (",x,y\na,1,2\nb,3,4\nTotal,4,6", "'Total' sums up"),
        (LONG.replace("u,r,0,4\n", ""), "('u', 'r') has no row"),
        (LONG + "u,l,5,5", "line 6: the profile ('u', 'l') is also on line 2"),
        (LONG.replace("0,4", "0,"), "line 4, column 4"),
        (LONG.replace("payoff_B", "payoff_C"), "line 1, column 4"),
    ],
)
def test_bad_files_get_a_place_and_a_fix(refusal, text, expected):
    assert expected in refusal("g.csv", text)


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        LONG.replace("payoff_A", "PAYOFF_a"),
        "Results\n\n" + LONG.replace(",", ";").replace(";3;3", ";3,0;3"),
        "payoff_B,A,note,payoff_A,B\n3,u,,3,l\n4,u,odd,0,r\n0,d,,4,l\n-1,d,,1,r",
        ",A,B,payoff_A,payoff_B\n0,u,l,3,3\n1,u,r,0,4\n2,d,l,4,0\n3,d,r,1,-1",
        LONG.replace(",", " "),
    ],
)
def test_long_files(read, text):
    game = read("g.csv", text)
    assert (game.players, game.actions) == (("A", "B"), (("u", "d"), ("l", "r")))
    assert game.payoffs.tolist() == PAIRS


@pytest.mark.parametrize("text", ["V1\n1,5\n2,7", '"V1"\n"1" 5\n"2" 7', "V1\n1;5\n2;7"])
def test_one_column_from_r(read, text):
    game = read("g.csv", text)
    assert (game.payoffs[0].tolist(), game.actions) == ([[5], [7]], (("1", "2"), ("V1",)))


def test_trials_are_averaged_exactly(read):
    game = read("g.csv", LONG + "u,l,0.1,0\nu,l,0,1", aggregate="mean")
    assert game.numbers[:, 0, 0].fractions().tolist() == [Fraction(31, 30), Fraction(4, 3)]
    assert game.numbers[:, 1, 1].fractions().tolist() == [1, -1]


def test_a_player_without_payoffs_is_not_averaged_away(read, refusal):
    text = "A,B,payoff_A\nu,l,3\nu,r,0\nd,l,4\nd,r,1"
    assert "'B' may be a player" in refusal("g.csv", text, aggregate="mean")
    assert read("g.csv", text, type="symmetric").payoffs[1].tolist() == [[3, 4], [0, 1]]


def test_the_second_matrix_is_aligned_by_label(read, refusal, tmp_path):
    first, second = ",l,r\nu,3,0\nd,4,1", tmp_path / "second.csv"
    second.write_text(",r,l\nd,-1,0\nu,4,3")
    assert read("g.csv", first, second=second).payoffs.tolist() == PAIRS
    second.write_text(",u,d\nl,3,0\nr,4,-1")
    assert "second.csv: this matrix has no row 'u'" in refusal("g.csv", first, second=second)


def large_lines(spell, delimiter, labelled):
    values = np.random.default_rng(0).integers(-(10**6), 10**6, (70, 80)).tolist()
    rows = [[spell(value) for value in row] for row in values]
    if labelled:
        rows = [["", *map(str, range(80))], *([f'"é, {k}"', *row] for k, row in enumerate(rows))]
    return [delimiter.join(row) for row in rows]


@pytest.mark.parametrize(
    ("spell", "delimiter", "labelled"),
    [
        (str, ",", False),
        (lambda value: str(value * 10**12 + 1), ";", True),
        (lambda value: f"{value / 1000}", "\t", True),
        (lambda value: f"{value / 7:.18e}", " ", False),
        (lambda value: f"{value / 7:.18e}", ",", True),
        (lambda value: f"{value / 1000}".replace(".", ","), ";", True),
        (lambda value: f"({value / 7:.18f}, {value % 9})", ",", False),
        (lambda value: f'"{value},{value % 9}"', ",", True),
        (lambda value: f"{value}|{-value / 8}", "\t", True),
    ],
)
@pytest.mark.parametrize(("title", "empty_columns"), [("", 0), ("Profits, 2024\r\n\r\n", 2)])
def test_the_fast_reader_agrees_with_the_general_one(
    read, monkeypatch, spell, delimiter, labelled, title, empty_columns
):
    end = delimiter * empty_columns + "\r\n"
    text = title + end.join(large_lines(spell, delimiter, labelled)) + end * 2
    general = read("g.csv", text)
    monkeypatch.setattr("gamesolve.formats.csv_large._LARGE_FILE", 0)
    monkeypatch.delattr(csv_games, "read_sheet")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        fast = pickle.loads(pickle.dumps(read("g.csv", text.encode(encoding))))
        assert fast.actions == general.actions
        assert np.array_equal(fast.payoffs, general.payoffs)
        assert fast.numbers[:, ::-9].equals(general.numbers[:, ::-9])


@pytest.mark.parametrize("bad", ["nan", "", "1e-999", "1_0", "1,2"])
def test_the_fast_reader_lets_no_bad_cell_through(refusal, monkeypatch, bad):
    monkeypatch.setattr("gamesolve.formats.csv_large._LARGE_FILE", 0)
    lines = large_lines(lambda value: f"{value / 1000}", ",", False)
    lines[30] = lines[30].rpartition(",")[0] + f",{bad}"
    assert "line 31" in refusal("g.csv", "\n".join(lines))


@pytest.mark.parametrize(
    ("cell", "bad"),
    [("(1, 2)", bad) for bad in ("(1, 2, 3)", "(1, )", "1", "4(1, 2)", "(1; 2; 3)")]
    + [("1,05", bad) for bad in ("1,", "1.200", "1,2,3", "(1, 2)")],
)
def test_the_fast_reader_lets_no_bad_pair_or_comma_through(refusal, monkeypatch, cell, bad):
    monkeypatch.setattr("gamesolve.formats.csv_large._LARGE_FILE", 0)
    lines = large_lines(lambda _: cell, "\t", False)
    lines[30] = lines[30].removesuffix(cell) + bad
    assert "line 31" in refusal("g.csv", "\n".join(lines))


@pytest.mark.parametrize("padding", range(4))
def test_the_fast_reader_keeps_one_long_number_exact(read, monkeypatch, padding):
    monkeypatch.setattr("gamesolve.formats.csv_large._LARGE_FILE", 0)
    lines = large_lines(lambda value: f"{value / 1000}", ",", False)
    lines[-1] = lines[-1].rpartition(",")[0] + "," + " " * padding + "9007199254740993"
    assert read("g.csv", "\n".join(lines)).numbers[0, -1, -1:].fractions() == 2**53 + 1


@needs_data
def test_real_meta_games():
    paths = sorted((DATA / "metagames").glob("*.csv"))
    assert paths
    for path in paths:
        assert np.array_equal(gamesolve.load(path).payoffs[0], np.loadtxt(path, delimiter=","))
