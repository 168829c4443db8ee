import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.shell import cli
from tests.support import GAMES

COORDINATION = [[[2, 2], [0, 0]], [[0, 0], [1, 1]]]


def write_game(table, path="game.json"):
    Path(path).write_text(json.dumps({"table": table}))


def check_after_change(before, after, *solver, options=()):
    write_game(before)
    cli(solver[0], "game.json", *solver[1:], "-o", "saved.json")
    write_game(after)
    return cli("check", "game.json", "saved.json", *options)


def test_every_bundled_game_gives_its_saved_answer():
    outcome = cli("check", GAMES)
    games = [path for path in GAMES.iterdir() if not path.name.endswith(".expected.json")]
    assert outcome.code == 0, outcome.out
    assert f"{len(games)} passed, 0 failed" in outcome.out


@pytest.mark.parametrize(
    "solver", ["nash", "nash --float", "pure", "ce", "mwu", "fp --iterations 7"]
)
def test_an_unchanged_game_passes(solver, workspace):
    assert check_after_change(COORDINATION, COORDINATION, *solver.split()).code == 0


def test_complete_sets_are_compared_whole(workspace):
    one = [[[2, 2], [2, 0]], [[0, 0], [1, 1]]]
    outcome = check_after_change(one, COORDINATION, "nash")
    assert outcome.code == 1
    assert "new: Row plays 2; Column plays 2" in outcome.out
    assert "new: Row plays 1: 1/3, 2: 2/3" in outcome.out
    assert "missing: Row plays 2" in check_after_change(COORDINATION, one, "pure").out


def test_exact_answers_are_compared_exactly_unless_a_tolerance_is_given(workspace):
    nudged = [[["2.000000000001", 2], [0, 0]], [[0, 0], [1, 1]]]
    assert check_after_change(COORDINATION, nudged, "nash").code == 1
    assert check_after_change(COORDINATION, nudged, "nash", options=["--tol", 1e-9]).code == 0


def test_another_equally_valid_answer_is_no_failure(workspace):
    write_game(COORDINATION)
    for label in (1, 2):
        saved = json.loads(cli("lemke-howson", "game.json", "--label", label, "--json").out)
        saved["options"]["label"] = 3 - label
        Path("saved.json").write_text(json.dumps(saved))
        assert cli("check", "game.json", "saved.json").code == 0


def test_a_saved_answer_that_holds_but_is_not_the_optimum_fails(workspace):
    outcome = check_after_change(COORDINATION, [[[2, 2], [0, 0]], [[0, 0], [5, 5]]], "ce")
    assert outcome.code == 1
    assert "the objective was 4 and is now 10" in outcome.out


def test_a_changed_value_fails_though_the_strategies_hold(workspace):
    outcome = check_after_change([[[1, -1]]], [[[2, -2]]], "lp")
    assert outcome.code == 1
    assert "was 1 and is now 2" in outcome.out


def test_a_folder_is_checked_reported_and_updated(workspace):
    Path("suite").mkdir()
    for name in ("kept", "changed"):
        write_game(COORDINATION, f"suite/{name}.json")
        cli("lemke-howson", f"suite/{name}.json", "-o", f"suite/{name}.expected.json")
    write_game([[[0, 0], [0, 1]], [[1, 0], [1, 1]]], "suite/changed.json")

    assert cli("check", "suite", "--junit", "report.xml").code == 1
    cases = ElementTree.parse("report.xml").iter("testcase")
    assert [case.find("failure") is not None for case in cases] == [True, False]

    assert "1 passed, 0 failed, 1 updated" in cli("check", "suite", "--update").out
    assert json.loads(Path("suite/changed.expected.json").read_text())["method"] == "lemke-howson"
    assert cli("check", "suite").code == 0


def test_reading_options_are_recorded_and_used_again(workspace):
    Path("suite").mkdir()
    Path("suite/a.csv").write_text("2,0\n0,1.5\n")
    Path("suite/b.csv").write_text("1.5,0\n0,2\n")
    cli("nash", "suite/a.csv", "--second", "suite/b.csv", "-o", "suite/a.expected.json")
    Path("suite").rename("moved")
    assert cli("check", "moved").code == 0


def test_having_nothing_to_check_is_an_error(workspace):
    Path("empty").mkdir()
    assert cli("check", "empty").code == 2
    Path("games/rps.yaml").unlink()
    outcome = cli("check", "games")
    assert outcome.code == 2
    assert "ERROR   games/rps.yaml" in outcome.out


@pytest.mark.parametrize("field", ["payoffs", "value"])
def test_a_wrong_decimal_fails_though_the_fraction_is_right(field, workspace):
    saved = json.loads(cli("lp", "games/rps.yaml", "--json").out)
    if field == "value":
        saved["value"] = 1.0
    else:
        saved["equilibria"][0]["payoffs"] = [1.0, -1.0]
    Path("saved.json").write_text(json.dumps(saved))
    outcome = cli("check", "games/rps.yaml", "saved.json")
    assert outcome.code == 1
    assert "was 1 and is now 0" in outcome.out


@pytest.mark.parametrize(
    ("command", "edit", "reason"),
    [
        ("nash games/chicken.yaml", {}, "another game"),
        ("fp games/three-by-two.yaml --iterations 2", {"status": "solved"}, "partial"),
        ("lemke-howson games/three-by-two.yaml", {"complete": True}, "not proven"),
    ],
)
def test_an_update_never_saves_something_worse(command, edit, reason, workspace):
    text = json.dumps(json.loads(cli(*command.split(), "--json").out) | edit)
    Path("saved.json").write_text(text)
    outcome = cli("check", "games/three-by-two.yaml", "saved.json", "--update")
    assert (outcome.code, Path("saved.json").read_text()) == (1, text)
    assert reason in outcome.out


def test_a_result_that_two_games_share_is_not_updated_from_both(workspace):
    Path("games/rps.csv").write_text("1,0\n0,1\n")
    outcome = cli("check", "games", "--update")
    assert outcome.code == 2
    assert "share this result" in outcome.err


def test_a_saved_number_past_the_limit_is_refused(workspace):
    saved = json.loads(Path("games/rps.expected.json").read_text())
    saved["equilibria"][0]["exact"]["strategies"][0][0] = "1" * 300_000 + "/" + "3" * 300_000
    outcome = cli("verify", "games/rps.yaml", "-", stdin=json.dumps(saved))
    assert outcome.code == 2
    assert "200,000 digits" in outcome.err


def test_times_are_not_compared(workspace):
    cli("compare", "games/rps.yaml", "--iterations", 5, "--timing", "-o", "saved.json")
    assert "seconds" in Path("saved.json").read_text()
    assert cli("check", "games/rps.yaml", "saved.json").code == 0
