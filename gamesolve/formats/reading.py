"""From a path to games."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import PathLike, fspath
from os.path import basename, isfile, splitext
from typing import Annotated, Any, BinaryIO, Literal, get_args

from gamesolve.formats.documents import read_json_line
from gamesolve.formats.settings import CellKind, Layout, MatrixType, Settings
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import AnyGame
from gamesolve.model.options import Option
from gamesolve.model.targets import function_at

InputFormat = Literal["yaml", "json", "jsonl", "csv", "tsv", "nfg", "npy"]

EXTENSIONS = {f".{name}": name for name in get_args(InputFormat)} | {
    ".yml": "yaml",
    ".ndjson": "jsonl",
    ".txt": "csv",
}
# "module:function" in this package, imported on first use and called with bytes and Settings.
_READERS = {
    "yaml or json": "documents:read_yaml_or_json",
    "yaml": "documents:read_yaml",
    "json": "documents:read_json",
    "csv": "csv_games:read_csv",
    "tsv": "csv_games:read_csv",
    "nfg": "nfg:read_nfg",
    "npy": "npy:read_npy",
}
_CHOICES = {
    "input_format": get_args(InputFormat),
    "type": get_args(MatrixType),
    "layout": get_args(Layout),
    "cells": get_args(CellKind),
    "aggregate": ("mean",),
}


def load(
    path: str | PathLike[str],
    *,
    input_format: Annotated[
        InputFormat | None, Option("The file's format. Default: by its extension.")
    ] = None,
    type: Annotated[
        MatrixType | None, Option("The game that a single matrix means. Default: zero-sum.")
    ] = None,
    second: Annotated[
        str | None, Option("CSV: player 2's matrix, in the same orientation.", metavar="FILE")
    ] = None,
    layout: Annotated[Layout | None, Option("CSV: a matrix, or a row per action profile.")] = None,
    aggregate: Annotated[
        Literal["mean"] | None, Option("Long CSV: average the rows of a repeated profile.")
    ] = None,
    header: Annotated[
        bool | None, Option("CSV: whether the first row holds names.", ("--header/--no-header",))
    ] = None,
    labels: Annotated[
        bool | None,
        Option("CSV: whether the first column holds names.", ("--row-labels/--no-row-labels",)),
    ] = None,
    cells: Annotated[
        CellKind | None, Option("CSV: whether 3,5 is one number or two payoffs.")
    ] = None,
    encoding: Annotated[
        str | None, Option("The text encoding, such as latin-2.", metavar="NAME")
    ] = None,
    discount: Annotated[
        float | None, Option("Stochastic games: the discount, in place of the file's.", metavar="X")
    ] = None,
    horizon: Annotated[
        int | None, Option("Stochastic games: the stages, in place of the file's.", metavar="N")
    ] = None,
) -> Any:
    """The game in a file, or on standard input for "-"."""
    pending = pending_games(
        path,
        input_format=input_format,
        type=type,
        second=second and fspath(second),
        layout=layout,
        aggregate=aggregate,
        header=header,
        labels=labels,
        cells=cells,
        encoding=encoding,
        discount=discount,
        horizon=horizon,
    )
    (_, parse), *others = islice(pending, 2)
    if others:
        fix = "Give a file with one game; in Python, use load_all"
        raise InputError("there are several games", fix, file=_shown(fspath(path)))
    return parse()


def load_all(path: str | PathLike[str], **options: Any) -> Iterator[Any]:
    """Each game of a .jsonl file in turn, or the one game of another file."""
    return (parse() for _, parse in pending_games(path, **options))


def pending_games(
    path: str | PathLike[str], **options: Any
) -> Iterator[tuple[str, Callable[[], AnyGame]]]:
    """For each game in a file, where it is and a picklable call that parses it.

    There is at least one. Every error is raised by a call, so a bad game fails alone.
    """
    path = fspath(path)
    try:
        with naming(path):
            kind, settings = _settings(path, **options)
            if kind == "jsonl":
                yield from _pending_lines(path, settings)
            else:
                yield path, _PendingFile(path, kind, settings)
    except InputError as error:
        yield path, partial(_raise, error)


@dataclass(frozen=True)
class _PendingFile:
    path: str
    kind: str
    settings: Settings

    def __call__(self) -> AnyGame:
        return _parse_file(self.path, None, self.kind, self.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled, it takes its content along: a worker may not see this process's files."""
        try:
            if self.settings.second:
                return partial, (next, iter([self()]))
            data = read_bytes(self.path)
            return partial, (_parse_file, self.path, data, self.kind, self.settings)
        except InputError as error:
            return partial, (_raise, error)


def files_read(paths: Iterable[str], options: Mapping[str, Any]) -> list[str]:
    return [*paths, *filter(None, [options.get("second")])]


def holds_game(path: str) -> bool:
    """Whether this is a file of games. A table of results can pass for one, so no CSV counts."""
    if not isfile(path) or EXTENSIONS.get(splitext(path)[1].lower(), "csv") in ("csv", "tsv"):
        return False
    try:
        next(load_all(path))
    except InputError:
        return False
    return True


def format_of(path: str, input_format: str | None = None) -> str:
    """The name of the format in which a path is read."""
    extension = splitext(path)[1].lower()
    if input_format or not extension:
        return input_format or "yaml or json"
    if extension not in EXTENSIONS:
        raise InputError(
            f"the extension {extension} names no format of games",
            f"Use {', '.join(f'.{name}' for name in get_args(InputFormat))}, or --input-format; "
            "save a spreadsheet as CSV",
        )
    return str(EXTENSIONS[extension])


def read_bytes(path: str) -> bytes:
    """All of a file that is not blank, or of standard input for "-"."""
    with naming(path), _opened(path) as stream:
        data = stream.read()
        if not data or data.isspace():
            raise InputError("the file is empty", "Give one with content")
        return data


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Whatever goes wrong in reading the file becomes an InputError that names it."""
    try:
        yield
    except InputError as error:
        error.file = error.file or _shown(path)
        raise
    except OSError as error:
        problem = (error.strerror or "it cannot be read").lower()
        raise InputError(problem, "Check the path", file=_shown(path)) from None
    except UnicodeError as error:
        place = f"byte {error.start + 1}" if isinstance(error, UnicodeDecodeError) else ""
        problem = f"this is not {getattr(error, 'encoding', 'valid')} text"
        fix = "Name its encoding, such as --encoding cp1252"
        raise InputError(problem, fix, place, _shown(path)) from None


def _settings(path: str, **options: Any) -> tuple[str, Settings]:
    for name, choices in _CHOICES.items():
        if (value := options.get(name)) not in (None, *choices):
            problem = f"--{name.replace('_', '-')} cannot be '{value}'"
            raise InputError(problem, suggestion(str(value), choices))
    kind = format_of(path, options.pop("input_format", None))
    stem = "stdin" if path == "-" else splitext(basename(path))[0]
    settings = Settings(name=stem.encode(errors="replace").decode(), **options)
    if settings.second and kind not in ("csv", "tsv"):
        raise InputError("--second is for CSV matrices", "Give both players' payoffs in this file")
    try:
        "".encode(settings.encoding or "utf-8")
    except LookupError:
        problem = f"unknown encoding '{settings.encoding}'"
        raise InputError(problem, "Use a name such as utf-8, cp1250 or shift-jis") from None
    return kind, settings


def _pending_lines(path: str, settings: Settings) -> Iterator[tuple[str, Callable[[], AnyGame]]]:
    empty = True
    with _opened(path) as stream:
        # A line with bad bytes must not end the stream, so they are refused where they are used.
        lines = io.TextIOWrapper(stream, settings.encoding or "utf-8-sig", "surrogateescape")
        try:
            for number, line in enumerate(lines, 1):
                if not line.isspace():
                    empty = False
                    parse = partial(_parse_line, path, line.rstrip(), number, settings)
                    yield f"{path}:{number}", parse
        finally:
            if not stream.closed:
                lines.detach()  # or it would close standard input
    if empty:
        raise InputError("the file is empty", "Write a JSON game on each line")


def _parse_file(path: str, data: bytes | None, kind: str, settings: Settings) -> AnyGame:
    read = function_at("gamesolve.formats", _READERS[kind])
    with naming(path):
        return _with_rules(read(data or read_bytes(path), settings), settings)


def _parse_line(path: str, line: str, number: int, settings: Settings) -> AnyGame:
    try:
        return _with_rules(read_json_line(line, number, settings), settings)
    except InputError as error:
        error.file = _shown(path)
        raise


def _with_rules(game: AnyGame, settings: Settings) -> AnyGame:
    if settings.discount is None and settings.horizon is None:
        return game
    from gamesolve.model.stochastic import StochasticGame

    if not isinstance(game, StochasticGame):
        raise InputError("--discount and --horizon are for stochastic games", "Leave them out")
    return game.with_rules(settings.discount, settings.horizon)


def _raise(error: InputError) -> AnyGame:
    raise error


def _opened(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")


def _shown(path: str) -> str:
    return "standard input" if path == "-" else path
