"""The `games` command."""

from pathlib import Path
from typing import Annotated

import typer

from gamesolve.cli.console import style_for, write_games, writing
from gamesolve.cli.options import OutputFile
from gamesolve.formats.reading import load
from gamesolve.formats.writing import save
from gamesolve.model.errors import InputError, suggestion
from gamesolve.output.blocks import Paragraph, Table
from gamesolve.output.rendering import as_text


def games(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The game to print.")] = None,
    output: OutputFile = None,
) -> None:
    """List the bundled games, or print one.

    $ gamesolve games
    $ gamesolve games rps | gamesolve nash -
    """
    files = _bundled_files()
    if name is None:
        loaded = {key: load(path) for key, path in files.items()}
        rows = [[key, game.name, game.headline()] for key, game in loaded.items()]
        hint = Paragraph("To solve one: gamesolve games rps | gamesolve nash -")
        table = Table(["Name", "Game", "Kind"], rows)
        with writing(output, []) as write:
            write(as_text([table, hint], style_for(None, False, output)))
    elif not (path := files.get(name.lower().removesuffix(".yaml"))):
        raise InputError(f"no bundled game is named '{name}'", suggestion(name, files))
    elif output in (None, "-") or Path(str(output)).suffix in ("", path.suffix):
        write_games(output, [], [path.read_text(encoding="utf-8")])
    else:
        save(load(path), str(output))


def _bundled_files() -> dict[str, Path]:
    """A wheel holds the games inside the package, and a checkout holds them beside it."""
    package = Path(__file__).parent.parent
    folder = package / "games" if (package / "games").is_dir() else package.parent / "games"
    return {
        path.stem if path.suffix == ".yaml" else path.name: path
        for path in sorted(folder.iterdir())
        if path.suffix in (".yaml", ".csv", ".nfg")
    }
