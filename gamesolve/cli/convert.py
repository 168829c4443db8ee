"""The `convert` command."""

from os.path import splitext
from typing import Annotated, Any, Literal

import typer

from gamesolve.cli.console import write_games
from gamesolve.cli.options import READING, GameFile, OutputFile, given, with_reading_options
from gamesolve.formats.reading import files_read, load, load_all
from gamesolve.formats.writing import file_content, format_for, normal_form
from gamesolve.model.errors import InputError
from gamesolve.model.game import AnyGame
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
    target = to or _target_for(path)
    games = load_all(game, **reading) if target == "jsonl" else [load(game, **reading)]
    write_games(path, files_read([game], reading), (_content(each, target) for each in games))


def _target_for(path: str | None) -> str:
    if path is None:
        return "yaml"
    return _TABLE_EXTENSIONS.get(splitext(path)[1].lower()) or format_for(path)


def _content(game: AnyGame, target: str) -> str | bytes:
    return _TABLES[target](normal_form(game)) if target in _TABLES else file_content(game, target)
