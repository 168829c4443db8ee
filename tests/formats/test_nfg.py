from fractions import Fraction

import numpy as np
import pytest

import gamesolve
from tests.support import DATA, reference_cases

HEAD = 'NFG 1 R "t" { "A" "B" } '


@pytest.mark.parametrize("case", reference_cases("file"))
def test_real_gambit_files(case):
    game = gamesolve.load(DATA / "nfg" / case["file"])
    expected = np.vectorize(Fraction, otypes=[object])(np.array(case["payoffs"], dtype=object))
    assert game.numbers.fractions().tolist() == expected.tolist()


@pytest.mark.parametrize("strategies", ["{ 3 2 }", '{{"1" "2" "3"}{"1" "2"}} "a\n{ comment"'])
@pytest.mark.parametrize(
    "body",
    ["1 2 3 4 0 0 1 2 1/2 6 7 8.5", '{ {"}" 1, 2} {"" 3 4} {"" .5,6} {"\\"" 7 8.5,} } 1 2 0 1 3 4'],
)
def test_either_style_of_strategies_with_either_body(read, strategies, body):
    game = read("g.nfg", f"{HEAD}{strategies}\n{body}")
    assert game.payoffs.tolist() == [[[1, 1], [3, 0.5], [0, 7]], [[2, 2], [4, 6], [0, 8.5]]]


def test_empty_and_repeated_labels_are_made_unique(read):
    game = read("g.nfg", 'NFG 1 D "" { "" "" } { { "" "1" } { "a\\"" "a\\"" } } 0 0 0 0 0 0 0 0')
    assert (game.name, game.players) == ("g", ("P1", "P2"))
    assert game.actions == (("1_", "1"), ('a"', 'a"_2'))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('EFG 2 R "t"', "line 1, column 1"),
        (HEAD + "{ 1 2 }\n1 2 3", "needs 4 payoffs, not 3"),
        (HEAD + "{ 1 1 }\n1 2 3", "line 2, column 5: the game needs 2 payoffs, not 3"),
        (HEAD + "{ 1 1 }\n1 nan", "line 2, column 3"),
        (HEAD + "{ 1 }\n1", "strategies for 1 players"),
        (HEAD + "{ 0 1 }", "no actions"),
        (HEAD + "{ 99999999 99999999 } 1", "cells"),
        (HEAD + "{ 9999 9999 } { } 0", "outcome numbers"),
        (HEAD + '{ 1 1 } {\n{ "" 1 } } 1', "line 2, column 1: this outcome has 1 payoffs"),
        (HEAD + '{ 1 1 } {\n{ "" 1 x } } 1', "line 2"),
        (HEAD + '{ 1 1 } { { "" 1 2 } } 2', "no outcome '2'"),
        ('NFG 1 R "t" { "A', "in quotes"),
    ],
)
def test_bad_files_get_a_place_and_a_fix(refusal, text, expected):
    assert expected in refusal("g.nfg", text)
