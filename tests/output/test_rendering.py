import csv
import io
import json
from fractions import Fraction

import numpy as np
import pytest
from rich.cells import cell_len

from gamesolve import Game, solve
from gamesolve.output import json_text, text
from gamesolve.output.rendering import Style, render
from tests.support import bundled

AWKWARD = Game(
    [np.eye(2), np.eye(2)],
    name="a|b\x1b[2J",
    players=["[red]", "=SUM(A1)"],
    actions=[["\x1b[31mup", "-1"], ["@x\ny", "*b*"]],
)


def shown(game, method, format="table", **options):
    return render(solve(game, method, **options), Style(format))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(-21, 2), "-21/2"),
        (Fraction(10**15), "1000000000000000"),
        (Fraction(123456789, 987654321), "0.125"),
        (Fraction(1, 10**15), "1e-15"),
        (Fraction(3 * 10**9 + 1, 3), "1000000000.333"),
        (-0.0, "0"),
        (2000.0, "2000"),
    ],
)
def test_fractions_are_shown_only_where_short(value, expected):
    assert text.number(value) == expected


def test_the_table_says_what_was_proven():
    assert "All 3 Nash equilibria. Exact and verified." in shown(bundled("bach-stravinsky"), "nash")
    assert "The only Nash equilibrium." in shown(bundled("rps"), "nash")
    assert "One Nash equilibrium; there may be more." in shown(bundled("rps"), "lemke-howson")
    assert "No pure Nash equilibrium exists." in shown(bundled("rps"), "pure")
    assert "This is no Nash equilibrium" in shown(bundled("rps"), "fp", iterations=2, start="rock")


def test_a_continuum_is_shown_as_a_set():
    table = shown(bundled("entry"), "nash")
    assert "any mix of #1, #3" in table
    assert "All 3 extreme Nash equilibria." in table


def test_a_large_game_shows_its_likeliest_actions_within_80_columns():
    labels = [f"行动 number {k}" for k in range(90)]
    table = shown(Game(np.eye(90), actions=[labels, labels]), "lp")
    assert max(map(cell_len, table.splitlines())) <= 80
    assert table.count("and 66 less likely") == 2


def test_labels_stay_text_in_a_table():
    table = shown(AWKWARD, "nash")
    assert "\x1b" not in table
    assert all(label in table for label in ["[red]", r"\x1b[31mup", r"@x\ny"])


def test_labels_stay_text_in_markdown():
    page = shown(AWKWARD, "nash", "markdown")
    assert all(label in page for label in [r"a\|b", r"\[red\]", r"\*b\*"])


def test_labels_stay_text_in_csv():
    rows = list(csv.DictReader(io.StringIO(shown(AWKWARD, "pure", "csv"))))
    assert {row["player"] for row in rows} == {"[red]", "'=SUM(A1)"}
    assert {row["action"] for row in rows} == {r"\x1b[31mup", "-1", r"'@x\ny", "*b*"}


def test_csv_gives_a_joint_distribution_cell_by_cell():
    rows = csv.DictReader(io.StringIO(shown(bundled("traffic-light"), "ce", "csv")))
    assert [(row["cell"], row["action"], row["exact"]) for row in rows] == [
        ("1", "stop", "1/2"),
        ("1", "go", "1/2"),
        ("2", "go", "1/2"),
        ("2", "stop", "1/2"),
    ]


def test_gambit_lines_never_call_a_partial_answer_an_equilibrium():
    lines = shown(bundled("bach-stravinsky"), "nash", "gambit").splitlines()
    assert lines == ["NE,1,0,1,0", "NE,0,1,0,1", "NE,2/3,1/3,1/3,2/3"]
    assert shown(bundled("rps"), "fp", "gambit", iterations=1, start="rock").startswith("partial,")


def test_laid_out_json_is_the_same_document():
    document = solve(AWKWARD, "nash", trace=True).to_dict()
    assert json.loads(json_text.laid_out(document)) == document
