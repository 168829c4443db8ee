"""--plot on the command line: its files and its refusals."""

import json
import subprocess
import sys
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import matplotlib
import pytest

from gamesolve.workflows.commands import COMMANDS
from gamesolve.workflows.extra_files import extra_parameters
from tests.shell import cli

pytestmark = pytest.mark.usefixtures("workspace")


@pytest.mark.parametrize(
    ("name", "magic"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_files_are_the_same_whatever_the_date_and_the_users_settings(name, magic, monkeypatch):
    files = []
    for moment, width in (("0", 1), ("999999999", 9)):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", moment)
        with matplotlib.rc_context({"axes.linewidth": width, "savefig.bbox": "tight"}):
            assert cli("nash", "games/chicken.yaml", "--plot", name).code == 0
        files.append(Path(name).read_bytes())
    assert files[0].startswith(magic)
    assert files[0] == files[1]


def test_another_process_draws_the_same_bytes_without_pyplot():
    outcome = cli("ce", "games/coarse.yaml", "--plot", "here.svg")
    assert outcome == cli("ce", "games/coarse.yaml")
    script = (
        "import sys, gamesolve; from gamesolve.workflows.plots import plot\n"
        "result = gamesolve.solve(gamesolve.load('games/coarse.yaml'), 'ce')\n"
        "assert 'matplotlib' not in sys.modules\n"
        "plot(result, 'there.svg'); assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path("here.svg").read_bytes() == Path("there.svg").read_bytes()


@pytest.mark.parametrize("command", ["nash", "lemke-howson", "qre", "fp --iterations 5"])
def test_labels_stay_text(command):
    actions = ["$\\bad{$", "_<b>&\x1b"]
    game = {"name": "$a^$", "actions": actions, "table": [[[2, 1], [0, 0]], [[0, 0], [1, 2]]]}
    Path("g.json").write_text(json.dumps(game))
    assert cli(*command.split(), "g.json", "--plot", "a.svg").code == 0
    text = " ".join(ElementTree.parse("a.svg").getroot().itertext())
    assert "$a^$: " in text
    assert "$\\bad{$" in text
    assert "_<b>&\\x1b" in text or command.startswith("fp")


def test_letters_that_the_font_lacks_get_one_notice():
    Path("g.json").write_text('{"actions": ["協力", "裏切"], "payoffs": [[1, 0], [0, 1]]}')
    assert cli("nash", "g.json", "--plot", "a.png").err.count("An .svg file keeps them") == 1


def test_a_bad_extension_is_refused_before_the_game_is_read():
    outcome = cli("nash", "missing.yaml", "--plot", "a.jpg")
    assert (outcome.code, outcome.out) == (2, "")
    assert "End the name in .png, .svg or .pdf" in outcome.err


def test_so_is_the_lack_of_matplotlib():
    with mock.patch.dict(sys.modules, matplotlib=None):
        outcome = cli("nash", "missing.yaml", "--plot", "a.png")
    assert outcome.code == 2
    assert "gamesolve[plot]" in outcome.err


@pytest.mark.parametrize(
    ("command", "game", "message"),
    [
        ("ce", "games/three-pennies.yaml", "two players and up to 400 cells"),
        ("ce", "wide.csv", "this is a 1x401 zero-sum game"),
        ("lemke-howson", "wide.csv", "in games up to 3x3"),
        ("nash", "games/big-match.yaml", "no picture of a stochastic game"),
    ],
)
def test_a_picture_that_does_not_apply_leaves_the_file_alone(command, game, message):
    Path("wide.csv").write_text(",".join(["1"] * 401))
    Path("a.svg").write_text("old")
    with mock.patch("gamesolve.workflows.batch.solve", side_effect=AssertionError):
        outcome = cli(command, game, "--plot", "a.svg")
    assert (outcome.code, Path("a.svg").read_text()) == (2, "old")
    assert message in outcome.err


def test_a_folder_that_does_not_exist():
    outcome = cli("nash", "games/chicken.yaml", "--plot", "nowhere/a.svg")
    assert outcome.code == 2
    assert "cannot write it" in outcome.err


def test_whatever_offers_a_history_offers_a_plot():
    offers = [extra_parameters(list(variants.values())) for variants in COMMANDS.values()]
    assert {"plot" in offer for offer in offers if "history" in offer} == {True}
