"""The `verify` command."""

import os
from typing import Annotated, Any, Literal

import typer

from gamesolve.cli.console import progress, style_for, writing
from gamesolve.cli.options import (
    READING,
    AsJson,
    GameFile,
    OutputFile,
    OutputFormat,
    SavedTolerance,
    given,
    with_reading_options,
)
from gamesolve.formats.reading import files_read
from gamesolve.formats.results import read_result, recorded_reading
from gamesolve.model.errors import InputError
from gamesolve.output.rendering import render
from gamesolve.workflows.check import load_as_recorded
from gamesolve.workflows.verify import verify as judge


@with_reading_options
def verify(
    file: GameFile,
    claim: Annotated[
        list[str],
        typer.Argument(
            metavar="RESULT.json|PROFILE",
            help="A saved result (- for standard input), or a profile.",
        ),
    ],
    concept: Annotated[
        Literal["nash", "ce", "cce", "maximin", "qre"] | None,
        typer.Option("--concept", "--as", help="Default: the result's own, or nash."),
    ] = None,
    tol: SavedTolerance = None,
    json: AsJson = False,
    format: OutputFormat = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Say whether a result or a profile is an equilibrium, and who would deviate. Exit 1 if not.

    $ gamesolve verify games/bach-stravinsky.yaml "2/3,1/3; 1/3,2/3"
    $ gamesolve verify games/traffic-light.yaml "stop,go=1/2; go,stop=1/2" --concept ce
    $ gamesolve nash games/rps.yaml --json | gamesolve verify games/rps.yaml -
    """
    text, reading = "; ".join(claim), given(keywords, READING)
    saved = read_result(text) if _names_a_file(text) else None
    with progress(f"verify {file}"):
        game = load_as_recorded(file, saved or {}, reading)
        try:
            verdict = judge(game, saved or text, concept=concept, tol=tol)
        except InputError as error:
            error.file = error.file or (text if saved else "")
            raise
    inputs = files_read([file, text], recorded_reading(file, saved or {}) | reading)
    with writing(output, inputs) as write:
        write(render(verdict, style_for(format, json, output)))
    raise typer.Exit(verdict.exit_code)


def _names_a_file(text: str) -> bool:
    is_file = os.path.exists(text) and not os.path.isdir(text)
    return text == "-" or text.lower().endswith(".json") or is_file
