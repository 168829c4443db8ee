"""Many games through one command: an answer for each, in order, whatever happens to the others."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gamesolve.formats.reading import pending_games
from gamesolve.formats.results import reading_to_record
from gamesolve.model.errors import InputError
from gamesolve.model.game import AnyGame
from gamesolve.model.report import SCHEMA, Report
from gamesolve.model.run import Observer
from gamesolve.output.rendering import Style, as_json, render
from gamesolve.workflows.commands import solve
from gamesolve.workflows.interrupts import stopping_gently

Pending = tuple[str, Callable[[], AnyGame]]  # where a game is, and the call that parses it

# From best to worst. Bad input outranks a limit, since it needs a person.
_SEVERITY = (0, 1, 3, 2, 130)


@dataclass(frozen=True)
class Answer:
    text: str
    exit_code: int
    error: str = ""


@dataclass(frozen=True)
class Request:
    method: str
    options: Mapping[str, Any]
    reading: Mapping[str, Any]
    style: Style
    save_extras: Callable[[Report], None] | None = None
    check_extras: Callable[[str, AnyGame], None] | None = None
    folder: str = field(default_factory=os.getcwd)  # a remote worker has another

    def answer(self, pending: Pending, observer: Observer) -> Answer:
        source, read = pending
        try:
            game = read()
            if self.check_extras:
                self.check_extras(self.method, game)
            with stopping_gently():
                report = solve(game, self.method, observer=observer, **self.options)
            if self.reading:
                report = replace(report, reading=self._recorded_reading(source))
            if self.save_extras:
                self.save_extras(report)
            return Answer(render(report, self.style), report.exit_code)
        except InputError as error:
            error.file = error.file or source
            return self._refusal(source, str(error))
        except MemoryError:
            return self._refusal(source, f"{source}: there is not enough memory for this game.")

    def _recorded_reading(self, source: str) -> dict[str, Any]:
        reading = dict(self.reading)
        if "second" in reading:
            reading["second"] = os.path.join(self.folder, reading["second"])
        return reading_to_record(os.path.join(self.folder, source), reading)

    def _refusal(self, source: str, message: str) -> Answer:
        line = {"schema": SCHEMA, "source": source, "error": message}
        in_stream = self.style.stream and self.style.format == "json"
        return Answer(as_json(line, self.style) if in_stream else "", 2, message)


def games_in(paths: Iterable[str], reading: Mapping[str, Any]) -> Iterator[Pending]:
    """Every game in the files. A file that cannot be opened counts as one bad game."""
    for path in paths:
        yield from pending_games(path, **reading)


def worse(first: int, second: int) -> int:
    return max(first, second, key=_SEVERITY.index)
