"""The file that lets an enumeration resume: JSON, with digests of the game and of its content."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from gamesolve.formats.atomic import atomic_writer
from gamesolve.formats.reading import naming
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.version import VERSION

State = TypeVar("State")

SCHEMA = 1
SECONDS_BETWEEN_SAVES = 1.0
_MOST_TIME_SAVING = 0.02
_FORMAT = "gamesolve checkpoint"
_OPENING = f'{{"format":"{_FORMAT}",'.encode()
_AFRESH = "Name another file, or delete this one to start afresh"


class CheckpointFile:
    def __init__(self, path: str | os.PathLike[str], game: Game) -> None:
        self._path, self._game = os.fspath(path), game
        self._search: dict[str, Any] = {}
        self._state: Callable[[], Any] | None = None
        self._due = 0.0
        self._warned = False
        self._saved = self._read() if self._exists() else None

    def load(self, search: Mapping[str, Any], parse: Callable[[Any], State]) -> State | None:
        self._search = dict(search)
        if self._saved is None:
            return None
        with self._parsing():
            if self._saved["search"] != search:
                raise self._refusal("the checkpoint is of a search with other options")
            return parse(self._saved["state"])

    def follow(self, state: Callable[[], Any]) -> None:
        self._write(state())  # a file that cannot be written is refused before the work begins
        self._state = state

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        """A disk that fills up must not cost the answer as well."""
        try:
            if self._state:
                self._write(self._state())
        except InputError as error:
            if not self._warned:
                logging.getLogger("gamesolve").warning("note: progress is not saved: %s", error)
            self._warned = True

    def damage(self) -> InputError:
        return self._refusal("the checkpoint is damaged")

    @cached_property
    def _fingerprint(self) -> str:
        """Of the exact payoffs. Names and the file's format play no part in a search."""
        integers, denominator = self._game.integers
        numbers = [*integers.shape, denominator, *integers.ravel().tolist()]
        return _digest(",".join(map(hex, numbers)))

    def _read(self) -> dict[str, Any]:
        with naming(self._path), self._parsing():
            document: dict[str, Any] = json.loads(Path(self._path).read_bytes())
            if (document["schema"], document["version"]) != (SCHEMA, VERSION):
                raise self._refusal(f"the checkpoint is from gamesolve {document['version']}")
            if document.pop("sha256") != _digest(_compact(document)):
                raise self.damage()
            if document["game"] != self._fingerprint:
                raise self._refusal("the checkpoint is of another game")
        return document

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            raise self.damage() from None

    def _write(self, state: Any) -> None:
        started = time.monotonic()
        self._due = started + SECONDS_BETWEEN_SAVES
        self._exists()  # something else may have taken its place
        header = {"format": _FORMAT, "schema": SCHEMA, "version": VERSION}
        content = _compact(
            header | {"game": self._fingerprint, "search": self._search, "state": state}
        )
        with atomic_writer(self._path) as stream:
            stream.write(f'{content[:-1]},"sha256":"{_digest(content)}"}}\n'.encode())
            stream.flush()
            os.fsync(stream.fileno())
        self._due = max(self._due, started + (time.monotonic() - started) / _MOST_TIME_SAVING)

    def _exists(self) -> bool:
        """Whether there is a checkpoint. Anything else in its place is refused."""
        target = Path(self._path)
        with naming(self._path):
            if self._path != "-" and not target.exists():
                return False
            if target.is_file():
                with target.open("rb") as stream:
                    if stream.read(len(_OPENING)) == _OPENING:
                        return True
        fix = "Name a new file for --checkpoint"
        raise InputError("this is not a checkpoint, so it is left as it is", fix, file=self._path)

    def _refusal(self, problem: str) -> InputError:
        return InputError(problem, _AFRESH, file=self._path)


def _compact(document: Mapping[str, Any]) -> str:
    return json.dumps(document, separators=(",", ":"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
