"""The `simulate` command."""

from typing import Annotated, Any

import typer

from gamesolve.cli.console import progress, style_for, writing
from gamesolve.cli.options import (
    READING,
    AsJson,
    GameFile,
    OutputFile,
    OutputFormat,
    given,
    with_options,
    with_reading_options,
)
from gamesolve.formats.results import read_result
from gamesolve.output.rendering import render
from gamesolve.solvers.command import parameters_of
from gamesolve.workflows.check import load_as_recorded
from gamesolve.workflows.interrupts import OBSERVER, stopping_gently
from gamesolve.workflows.simulate import simulate as play

_OPTIONS = parameters_of(play)


@with_reading_options
@with_options(_OPTIONS.values())
def simulate(
    file: GameFile,
    result: Annotated[
        str, typer.Argument(metavar="RESULT.json", help="A saved result; - is standard input.")
    ],
    json: AsJson = False,
    format: OutputFormat = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Play a stochastic game's saved result, and compare the sampled returns with its values.

    $ gamesolve nash games/big-match.yaml --json | gamesolve simulate games/big-match.yaml -
    """
    saved = read_result(result)
    with progress(f"simulate {file}"):
        game = load_as_recorded(file, saved, given(keywords, READING))
        with stopping_gently():
            report = play(game, saved, observer=OBSERVER, **given(keywords, _OPTIONS))
    with writing(output, [file, result]) as write:
        write(render(report, style_for(format, json, output)))
    raise typer.Exit(report.exit_code)
