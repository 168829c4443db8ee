"""The `generate` command."""

import inspect
from typing import Annotated, Any, Literal

import typer

from gamesolve import generators
from gamesolve.cli.console import style_for, write_games, writing
from gamesolve.cli.options import OutputFile, given, with_options
from gamesolve.formats.writing import file_content, format_for
from gamesolve.model.errors import InputError
from gamesolve.output.blocks import Paragraph, Table
from gamesolve.output.rendering import as_text
from gamesolve.solvers.command import parameters_of

GameFormat = Literal["yaml", "json", "jsonl", "csv", "tsv", "long-csv", "nfg", "npy"]

_FAMILY_OPTIONS = {
    name: parameter
    for family in generators.FAMILIES.values()
    for name, parameter in parameters_of(family.function).items()
}


@with_options(_FAMILY_OPTIONS.values(), "Families")
def generate(
    family: Annotated[
        str | None, typer.Argument(metavar="FAMILY", help="Leave it out to list the families.")
    ] = None,
    sizes: Annotated[
        list[int] | None,
        typer.Argument(metavar="SIZE...", help="Such as each player's number of actions."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seed for every random choice.")] = 0,
    count: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write N games as jsonl, with seeds counting up."),
    ] = None,
    to: Annotated[
        GameFormat | None,
        typer.Option("--to", "--format", help="Default: by the output's extension, or else yaml."),
    ] = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Write a game of a known family: random, Blotto, poker, auctions, soccer and more.

    $ gamesolve generate
    $ gamesolve generate zero-sum 50 50 | gamesolve lp -
    $ gamesolve generate random 3 3 --high 2 --seed 7 --to nfg
    """
    path = None if output == "-" else output
    if family is None:
        with writing(path, []) as write:
            write(_list_of_families(path))
        return
    target = to or (format_for(path) if path else "jsonl" if count else "yaml")
    if count and target != "jsonl":
        raise InputError(f"{target} holds one game", "With --count, write jsonl")
    options = given(keywords, _FAMILY_OPTIONS)
    games = (
        generators.generate(family, *sizes or (), seed=seed + number, **options)
        for number in range(count or 1)
    )
    write_games(path, [], (file_content(game, target) for game in games))


def _list_of_families(path: str | None) -> str:
    rows = [
        [name, family.sizes, (inspect.getdoc(family.function) or "").removesuffix(".")]
        for name, family in generators.FAMILIES.items()
    ]
    hint = Paragraph("To solve one: gamesolve generate blotto 5 3 | gamesolve nash -")
    return as_text([Table(["Family", "Sizes", "Game"], rows), hint], style_for(None, False, path))
