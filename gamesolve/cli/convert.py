"""The `convert` command."""

import sys
from collections.abc import Iterator
from os.path import splitext
from typing import Annotated, Any, Literal

import typer

from gamesolve.cli.console import writing
from gamesolve.cli.options import READING, GameFile, OutputFile, given, with_reading_options
from gamesolve.formats.atomic import write_atomically
from gamesolve.formats.reading import load, load_all
from gamesolve.formats.writing import dumps, format_for, normal_form, to_bytes
from gamesolve.model.errors import InputError
from gamesolve.output.payoff_table import as_latex, as_markdown

Target = Literal[
    "yaml", "json", "jsonl", "csv", "tsv", "long-csv", "nfg", "npy", "markdown", "latex"
]

_TABLES = {"markdown": as_markdown, "latex": as_latex}
_TABLE_EXTENSIONS = {".md": "markdown", ".tex": "latex"}


@with_reading_options
def convert(
    game: GameFile,
    destination: Annotated[
        str | None, typer.Argument(metavar="[OUTPUT]", help="The file to write; the same as -o.")
    ] = None,
    to: Annotated[
        Target | None,
        typer.Option("--to", "--format", help="Default: by the output's extension, or else yaml."),
    ] = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Write a game in another format, exactly, or as a Markdown or LaTeX table.

    Where a format cannot hold all of a game, a notice says what is lost.

    $ gamesolve convert games/chicken.yaml --to nfg
    $ gamesolve convert games/chicken.yaml --to latex
    """
    if destination and output:
        raise InputError("there are two output files", "Convert one game to one file at a time")
    path = None if (destination or output) in (None, "-") else destination or output
    reading = given(keywords, READING)
    inputs = [game, *filter(None, [reading.get("second")])]
    target = to or _target_for(path)
    if target != "npy":
        with writing(path, inputs) as write:
            for text in _texts(game, reading, target):
                write(text)
    elif path:
        write_atomically(path, to_bytes(load(game, **reading), target), inputs)
    elif sys.stdout.isatty():
        raise InputError(".npy is not text", "Name an output file")
    else:
        sys.stdout.buffer.write(to_bytes(load(game, **reading), target))


def _target_for(path: str | None) -> str:
    if path is None:
        return "yaml"
    return _TABLE_EXTENSIONS.get(splitext(path)[1].lower()) or format_for(path)


def _texts(source: str, reading: dict[str, Any], target: str) -> Iterator[str]:
    games = load_all(source, **reading) if target == "jsonl" else [load(source, **reading)]
    for game in games:
        yield _TABLES[target](normal_form(game)) if target in _TABLES else dumps(game, target)
