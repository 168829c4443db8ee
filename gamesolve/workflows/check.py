"""Solve games again, and compare the answers with saved ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gamesolve.formats.atomic import write_atomically
from gamesolve.formats.reading import EXTENSIONS, load
from gamesolve.formats.results import Saved, read_result, reading_to_record, recorded_reading
from gamesolve.model.errors import InputError
from gamesolve.model.game import AnyGame
from gamesolve.model.report import Report
from gamesolve.model.run import Observer
from gamesolve.output.checks import Outcome
from gamesolve.output.json_text import laid_out
from gamesolve.solvers.command import checked_options, parameters_of
from gamesolve.workflows.commands import solve
from gamesolve.workflows.differences import Comparison, is_exhaustive
from gamesolve.workflows.spreading import Spread

EXPECTED_SUFFIX = ".expected.json"
_GAME_SUFFIXES = EXTENSIONS.keys() - {".txt"}  # notes beside a game are no second game

Pair = tuple[str, str]  # the paths of a game and of its expected result


def pairs_in(paths: list[str]) -> list[Pair]:
    """From GAME EXPECTED.json, or from folders and games that have expected results beside them."""
    if len(paths) == 2 and not Path(paths[0]).is_dir() and _is_result(Path(paths[1])):
        return [(paths[0], paths[1])]
    pairs: list[Pair] = []
    for path in map(Path, paths):
        found = list(_pairs_below(path)) if path.is_dir() else [(str(path), str(_beside(path)))]
        if not found:
            raise InputError(
                f"no file here is named <game>{EXPECTED_SUFFIX}",
                f"Save one: gamesolve nash GAME.yaml -o GAME{EXPECTED_SUFFIX}",
                file=str(path),
            )
        pairs += found
    return pairs


def check_unshared(pairs: list[Pair]) -> None:
    """Updating a result from two games would leave it wrong for one."""
    owners: dict[str, str] = {}
    for game, expected in pairs:
        if (owner := owners.setdefault(expected, game)) != game:
            problem = f"{owner} and {game} share this result"
            raise InputError(problem, "Name the game to update it from", file=expected)


def _is_result(path: Path) -> bool:
    """A JSON file with no expected result beside it is taken to be one."""
    return path.suffix.lower() not in EXTENSIONS.keys() - {".json"} and not (
        path.is_dir() or _beside(path).exists()
    )


def _beside(game: Path) -> Path:
    return game.with_name(game.stem + EXPECTED_SUFFIX)


def _pairs_below(folder: Path) -> Iterator[Pair]:
    files = sorted(folder.rglob("*"))
    games: dict[Path, list[Path]] = {}
    for file in files:
        if file.suffix.lower() in _GAME_SUFFIXES:
            games.setdefault(_beside(file), []).append(file)
    for file in files:
        if file.name.endswith(EXPECTED_SUFFIX):
            # A result whose game has gone is reported as a missing file.
            lost = file.with_name(file.name.removesuffix(EXPECTED_SUFFIX) + ".yaml")
            yield from ((str(game), str(file)) for game in games.get(file, [lost]))


def load_as_recorded(path: str, saved: Saved, reading: Mapping[str, Any]) -> AnyGame:
    """The game, read with the options that the result recorded, unless `reading` gives others."""
    options = recorded_reading(path, saved) | dict(reading)
    game: AnyGame = load(path, **checked_options(options, parameters_of(load), "reading"))
    return game


@dataclass(frozen=True)
class Checker:
    reading: Mapping[str, Any]
    tol: float | None = None
    update: bool = False

    def check(self, pair: Pair, observer: Observer) -> Outcome:
        path, expected = pair
        try:
            new = self.update and not Path(expected).exists()
            saved = {"method": "nash"} if new else read_result(expected)
            game = load_as_recorded(path, saved, self.reading)
            report = _solve_again(game, saved, observer)
            if report.stopped == "interrupted":
                return Outcome(path, expected, "error", ("interrupted",))
            if self.update:
                return self._rewrite(pair, saved, report)
            found = Comparison(report.game, saved, report.to_dict(), self.tol).differences()
            return Outcome(path, expected, "failed" if found else "passed", tuple(found))
        except InputError as error:
            error.file = error.file or expected
            return Outcome(path, expected, "error", (str(error),))

    def _rewrite(self, pair: Pair, saved: Saved, report: Report) -> Outcome:
        path, expected = pair
        reading = saved.get("reading", {}) | reading_to_record(path, self.reading)
        document = replace(report, reading=reading).to_dict()
        if document == saved:
            return Outcome(path, expected, "passed")
        if loss := _loss(saved, document):
            advice = f"not updated: {loss}. To replace it all the same, delete {expected}"
            return Outcome(path, expected, "failed", (advice,))
        try:
            changes = Comparison(report.game, saved, document, self.tol).differences()
        except InputError:  # an update is also the cure for a damaged result
            changes = []
        write_atomically(expected, laid_out(document) + "\n", [path])
        return Outcome(path, expected, "updated", tuple(changes))


def _loss(saved: Saved, fresh: Saved) -> str:
    """Why the fresh result should not take the place of the saved one, if there is a reason."""
    old, new = saved.get("game", {}), fresh["game"]
    if all(key in old and old[key] != new.get(key) for key in ("name", "actions")):
        return f"the saved result is of another game, {old['name']}"
    if saved.get("status") == "solved" and fresh.get("status") != "solved":
        return "the saved answer is solved, and the new one is partial"
    if is_exhaustive(saved) and not is_exhaustive(fresh):
        return "the saved list is complete, and the new one is not proven so"
    return ""


def _solve_again(game: AnyGame, saved: Saved, observer: Observer) -> Report:
    options = saved.get("options", {})
    if not isinstance(saved.get("method"), str):
        raise InputError("the result names no method to run", "Give a file that a solver wrote")
    # A saved result must not be able to open a connection or write a file.
    if options.keys() & {"observer", *Spread._fields}:
        problem = "the result's options include jobs, cluster or checkpoint"
        raise InputError(problem, "Give a file that a solver wrote")
    report: Report = solve(game, saved["method"], observer=observer, **options)
    return report
