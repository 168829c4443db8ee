"""Assemble the commands, and turn every way of ending into an exit code."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from gamesolve.cli.console import complain, set_up_streams
from gamesolve.cli.game_command import game_command
from gamesolve.model.errors import InputError
from gamesolve.model.version import VERSION
from gamesolve.workflows.commands import COMMANDS
from gamesolve.workflows.interrupts import catch_interrupts

# Commands with arguments of their own, by group. Each is `gamesolve.cli.<name>.<name>`.
_OTHER_COMMANDS = {
    "rank": "Solve zero-sum games",
    "online": "Watch players learn",
    "verify": "Check an answer",
    "check": "Check an answer",
    "simulate": "Check an answer",
    "games": "Work with game files",
    "generate": "Work with game files",
    "convert": "Work with game files",
    "schema": "Work with game files",
}


def main() -> None:
    set_up_streams()
    catch_interrupts()
    try:
        build_app(sys.argv[1:2])(prog_name="gamesolve")
    except InputError as error:
        complain(str(error))
        sys.exit(2)
    except OSError as error:
        complain(str(InputError(str(error.strerror), "Check the path", file=error.filename or "")))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def build_app(first_argument: list[str]) -> typer.Typer:
    """Where the first argument names a command, only that one is imported."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(epilog="Example: gamesolve games rps | gamesolve nash -")(_root)
    names = [*COMMANDS, *_OTHER_COMMANDS]
    for name in [name for name in first_argument if name in names] or names:
        if name in COMMANDS:
            variants = sorted(COMMANDS[name].values(), key=lambda variant: variant.form != "normal")
            _register(app, name, game_command(variants), variants[0].group)
        else:
            function = getattr(import_module(f"gamesolve.cli.{name}"), name)
            _register(app, name, function, _OTHER_COMMANDS[name])
    return app


def _register(app: typer.Typer, name: str, function: Callable[..., Any], group: str) -> None:
    lines = inspect.cleandoc(function.__doc__ or "").replace("[", r"\[").splitlines()
    prose = "\n".join(line for line in lines if not line.startswith("$ ")).strip()
    paragraphs = [paragraph.replace("\n", " ") for paragraph in prose.split("\n\n")]
    examples = [line for line in lines if line.startswith("$ ")]
    app.command(
        name,
        help="\n\n".join(paragraphs),
        epilog="\n\n".join(["Examples:", *examples]),
        rich_help_panel=group,
    )(function)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gamesolve {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Verified equilibria of games, exact where they can be."""
