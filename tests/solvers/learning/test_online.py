import json
import re

import numpy as np
import pytest

from gamesolve import InputError
from gamesolve.workflows.online import online
from tests.shell import cli

TRAP = [[0.5, 0]] + [[0, 1], [1, 0]] * 2000
LEARNERS = ["ftl", "ftpl", "mwu", "oso", "swap", "exp3"]


def test_following_the_leader_falls_into_the_trap():
    assert online(TRAP, "ftl").final.external == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("learner", LEARNERS[1:])
def test_the_others_do_not(learner):
    final = online(TRAP, learner).final
    assert abs(final.external) < 0.03


@pytest.mark.parametrize("learner", LEARNERS[1:])
def test_regret_stays_within_its_bound(learner):
    random = np.random.default_rng(0)
    losses = random.random((3000, 5)) < [0.5, 0.6, 0.4, 0.45, 0.9]
    final = online(losses, learner).final
    assert final.best_action == 2
    assert final.external <= final.external_bound < 0.11
    assert final.external - 1e-12 <= final.swap <= (final.swap_bound or 1)


def test_the_regrets_are_those_of_the_play():
    losses = np.random.default_rng(1).random((9, 3))
    history = online(losses, "mwu").history
    plays = np.array([point.last for point in history])
    weights = np.exp(-2 * np.sqrt(np.log(3) / 9) * losses[:8].sum(axis=0))
    assert plays[8] == pytest.approx(weights / weights.sum())
    suffered = (plays * losses).sum()
    assert 9 * history[-1].external == pytest.approx(suffered - losses.sum(axis=0).min())
    assert 9 * history[-1].swap == pytest.approx(suffered - (plays.T @ losses).min(axis=1).sum())


def test_exp3_sees_only_the_loss_that_it_drew():
    losses = np.random.default_rng(2).random((10, 4))
    plays = np.array([point.last for point in online(losses, "exp3").history])
    hidden = np.where(plays == 1, losses, 1 - losses)
    assert [point.last.tolist() for point in online(hidden, "exp3").history] == plays.tolist()


def test_other_ranges_scale_the_regret_and_its_bound():
    plain, moved = (online(rows).final for rows in (TRAP, np.array(TRAP) * 100 - 7))
    assert moved.loss == pytest.approx(100 * plain.loss - 7)
    assert moved.external == pytest.approx(100 * plain.external)
    assert moved.external_bound == pytest.approx(100 * plain.external_bound)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("losses", [[[3]], [[5, 5]] * 3, [[0, 0]] * 3])
def test_without_a_choice_there_is_no_regret(learner, losses):
    assert online(losses, learner).final.external == pytest.approx(0)


@pytest.mark.parametrize("losses", [[], [1, 2], [[1], [1, 2]], [[np.nan]], [["x"]]])
def test_bad_arrays_are_refused(losses):
    with pytest.raises(InputError):
        online(losses)


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("0,1\n1/2,0\n0,1\n", ["1", "2"]),
        ("bus;train\n0;1\n0,5;0\n0;1\n", ["bus", "train"]),
        ("round,bus,train\n1,0,1\n2,.5,0\n3,0,1\n", ["bus", "train"]),
        (",0,1\n0,0,1\n1,.5,0\n2,0,1\n", ["0", "1"]),
    ],
)
def test_the_command_reads_csv(text, actions):
    outcome = cli("online", "-", "--learner", "ftl", "--json", stdin=text)
    report = json.loads(outcome.out)
    assert report["game"] == {"name": "stdin", "actions": actions, "rounds": 3}
    assert (report["loss"], report["external_regret"]) == pytest.approx((1 / 6, 0))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("0,1\n1\n0,1\n", "line 2"),
        ("0,x\n1,0\n", "line 1, column 2"),
        ("0,1\n1,nan\n", "line 2, column 2"),
        ("a,a\n1,0\n", "different names"),
        ("a,b\n", "no losses"),
        ("", "empty"),
    ],
)
def test_the_command_places_bad_input(text, complaint):
    outcome = cli("online", "-", stdin=text)
    assert outcome.code == 2
    assert complaint in outcome.err


def test_the_command_writes_a_history_but_never_over_its_input(workspace):
    (workspace / "losses.csv").write_text("a,b\n0,1\n1,0\n")
    assert cli("online", "losses.csv", "--history", "history.csv").code == 0
    header, first, _ = (workspace / "history.csv").read_text().splitlines()
    assert header == "round,gap,swap_regret,bound,average:a,average:b,last:a,last:b"
    assert first.startswith("1,0.5,0.5,")
    assert cli("online", "losses.csv", "--history", "losses.csv").code == 2
    assert (workspace / "losses.csv").read_text() == "a,b\n0,1\n1,0\n"


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("t,a,b\n1,0,1\n2,1,0\n10,0,1\n", ["a", "b"]),
        ("date,a,b\n2020-01-01,0,1\n2020-01-02,1,0\n", ["a", "b"]),
        ("t,h\n0,1\n1,0\n0,1\n", ["t", "h"]),
    ],
)
def test_a_clock_is_no_action(text, actions):
    report = json.loads(cli("online", "-", "--json", stdin=text).out)
    assert report["game"]["actions"] == actions


@pytest.mark.parametrize("command", ["online", "rank"])
@pytest.mark.parametrize("text", [b'a,b\n"1,200",3\n4,5\n', b"a,b\n\x81,\0\n"])
def test_errors_suggest_only_options_that_exist(workspace, command, text):
    (workspace / "table.csv").write_bytes(text)
    outcome, offered = cli(command, "table.csv"), cli(command, "--help").out
    assert outcome.code == 2
    assert all(option in offered for option in re.findall(r"--[a-z-]+", outcome.err))
