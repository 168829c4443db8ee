import hashlib
import json
from pathlib import Path

import pytest

import gamesolve
from gamesolve.generators import generate
from gamesolve.model.run import Observer
from gamesolve.numerics.enumeration import meter
from gamesolve.solvers.nash import shared_batches, shared_subtrees
from tests.scale_support import saved_game, split_finely, start, until
from tests.shell import cli

TWO, THREE = "games/chicken.yaml", "games/three-pennies.yaml"


def enumerate_with(checkpoint, game=TWO, *more):
    return cli("support-enum", game, "--json", "--checkpoint", checkpoint, *more)


def forge(path, **changes):
    """Change the state, and make the digest fit."""
    document = json.loads(Path(path).read_text())
    del document["sha256"]
    document["state"] |= changes
    digest = hashlib.sha256(json.dumps(document, separators=(",", ":")).encode()).hexdigest()
    Path(path).write_text(json.dumps(document | {"sha256": digest}, separators=(",", ":")))


def record_parts(monkeypatch, after_each):
    for module in (shared_subtrees, shared_batches):

        def search(*arguments, original=module._search, **keywords):
            done = original(*arguments, **keywords)
            after_each()
            return done

        monkeypatch.setattr(module, "_search", search)


@pytest.mark.parametrize(
    ("sizes", "high"), [((9, 9), 999), ((7, 7), 1), ((3, 3, 3), 99), ((2, 2, 3), 1)]
)
def test_many_interrupted_runs_add_up_to_one(sizes, high, tmp_path, monkeypatch):
    game, path, observer = generate("random", *sizes, high=high), tmp_path / "c", Observer()
    whole = gamesolve.solve(game, "support-enum").to_dict()
    split_finely(monkeypatch)
    monkeypatch.setattr(meter, "_WORK_BETWEEN_POLLS", 300)
    record_parts(monkeypatch, lambda: setattr(observer, "interrupted", True))
    results = []
    while not results or results[-1].stopped:
        observer.interrupted = False
        results.append(gamesolve.solve(game, "support-enum", checkpoint=path, observer=observer))
        assert len(results) < 500
    assert len(results) > 2
    assert not any(result.complete for result in results[:-1])
    assert results[-1].to_dict() == whole


@pytest.mark.parametrize("game", [TWO, THREE])
def test_a_finished_search_is_not_done_again(game, workspace, monkeypatch):
    first = enumerate_with("c", game)
    record_parts(monkeypatch, lambda: pytest.fail("searched again"))
    assert enumerate_with("c", game) == first == cli("support-enum", game, "--json")


def test_a_killed_search_resumes_on_other_cores(workspace):
    game = saved_game("g.json", 5, 5, 4)
    hasty = "from gamesolve.workflows import checkpoints as c; c.SECONDS_BETWEEN_SAVES = 0"
    with start("support-enum", game, "--checkpoint", "c", prelude=hasty) as process:
        until(lambda: Path("c").exists() and json.loads(Path("c").read_text())["state"]["findings"])
        process.kill()
    assert process.returncode == -9
    assert enumerate_with("c", game, "--jobs", 2) == cli("support-enum", game, "--json")


def test_a_stop_while_resuming_loses_nothing(workspace):
    enumerate_with("c")
    before = Path("c").read_bytes()
    assert enumerate_with("c", TWO, "--time-limit", 1e-9).code == 3
    assert Path("c").read_bytes() == before


def assert_refused(words, path, *arguments):
    before = Path(path).read_bytes()
    outcome = enumerate_with(path, *arguments)
    assert (outcome.code, outcome.out, Path(path).read_bytes()) == (2, "", before)
    assert words in outcome.err


@pytest.mark.parametrize("other", ["games/rps.yaml", THREE, "dominated.json"])
def test_a_checkpoint_of_another_game_is_refused(other, workspace):
    gamesolve.save(gamesolve.Game([[[[1]], [[0]]]] * 3), "dominated.json")
    enumerate_with("c")
    assert_refused("another game", "c", other)


def test_a_checkpoint_of_another_search_is_refused(workspace):
    cli("nash", TWO, "--all", "--forbid", "Row:dare", "--checkpoint", "two")
    assert_refused("other options", "two")
    enumerate_with("three", THREE, "--exact")
    assert_refused("other options", "three", THREE)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-30], "damaged"),
        (lambda text: text.replace('"leaves":["', '"leaves":["0'), "damaged"),
        (lambda text: text.replace('"version":"', '"version":"9'), "from gamesolve 9"),
        (lambda text: "", "not a checkpoint"),
        (lambda text: "my notes", "not a checkpoint"),
    ],
)
def test_a_spoilt_file_is_refused_and_kept(spoil, words, workspace):
    enumerate_with("c")
    Path("c").write_text(spoil(Path("c").read_text()))
    assert_refused(words, "c")


@pytest.mark.parametrize(
    "state",
    [{"leaves": ["1 1"]}, {"leaves": ["f f"]}, {"leaves": [3]}, {"pending": ["-1 0"]}],
)
def test_a_false_leaf_is_caught_despite_its_digest(state, workspace):
    enumerate_with("c")
    forge("c")
    assert enumerate_with("c").code == 0
    forge("c", **state)
    assert_refused("damaged", "c")


@pytest.mark.parametrize("strategy", [["1/1", "0/1"], [1.0, 0.0], [0.7, 0.7], ["1/0", "0/1"], []])
def test_a_false_point_is_never_shown(strategy, workspace):
    enumerate_with("c", THREE)
    (finding,) = json.loads(Path("c").read_text())["state"]["findings"]
    forge("c", findings=[finding | {"points": [[strategy] * 3]}])
    outcome = enumerate_with("c", THREE)
    assert outcome.code == 2 or json.loads(outcome.out)["equilibria"] == []
    assert outcome.code


def test_the_input_is_never_overwritten(workspace):
    assert_refused("not a checkpoint", TWO)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (f"support-enum {TWO} --checkpoint games", "not a checkpoint"),
        (f"support-enum {TWO} --checkpoint -", "not a checkpoint"),
        (f"support-enum {TWO} --checkpoint no/folder", "cannot write"),
        (f"support-enum {TWO} --checkpoint c -o ./c", "overwrite the checkpoint"),
        (f"support-enum {TWO} {THREE} --checkpoint c", "one game at a time"),
        (f"support-enum {TWO} --checkpoint c --trace", "unbroken"),
        (f"nash {TWO} --checkpoint c", "nash --all"),
    ],
)
def test_bad_usage_writes_nothing(arguments, words, workspace):
    outcome = cli(*arguments.split())
    assert (outcome.code, words in outcome.err) == (2, True)
    assert [path.name for path in workspace.iterdir()] == ["games"]
