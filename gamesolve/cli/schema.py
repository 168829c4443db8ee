"""The `schema` command."""

from importlib.resources import files
from typing import Annotated, Literal

import typer

from gamesolve.cli.console import writing
from gamesolve.cli.options import OutputFile


def schema(
    of: Annotated[Literal["game", "result"], typer.Argument(help="Which schema.")] = "result",
    output: OutputFile = None,
) -> None:
    """Print the JSON Schema of game files or of results.

    $ gamesolve schema game
    $ gamesolve schema result
    """
    with writing(output, []) as write:
        write((files("gamesolve.formats") / "schemas" / f"{of}.json").read_text(encoding="utf-8"))
