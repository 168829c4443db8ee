"""The `rank` command."""

from typing import Annotated, Any

import typer

from gamesolve.cli.console import progress, style_for, writing
from gamesolve.cli.options import READING, AsJson, OutputFile, OutputFormat, given, with_options
from gamesolve.formats.reading import naming
from gamesolve.formats.scores import load_scores
from gamesolve.output.rendering import render
from gamesolve.workflows.interrupts import OBSERVER, stopping_gently
from gamesolve.workflows.rank import PARAMETERS
from gamesolve.workflows.rank import rank as rate

_READING = {name: READING[name] for name in ("header", "labels", "encoding")}


@with_options(_READING.values(), "Reading the file")
@with_options(PARAMETERS.values())
def rank(
    file: Annotated[
        str,
        typer.Argument(
            metavar="TABLE.csv",
            help="A row an agent, a column an opponent or a task; - is standard input.",
        ),
    ],
    json: AsJson = False,
    format: OutputFormat = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Rate agents from their win rates or their scores on tasks, by Nash averaging.

    Copies of an agent or a task change no rating.

    $ printf ',a,b,c\\na,,0.7,0.4\\nb,0.3,,0.8\\nc,0.6,0.2,\\n' | gamesolve rank -
    """
    options = given(keywords, PARAMETERS)
    with progress(f"rank {file}"):
        scores = load_scores(file, **given(keywords, _READING))
        with stopping_gently(), naming(file):
            report = rate(scores, observer=OBSERVER, **options)
    shown = render(report, style_for(format, json, output))
    with writing(output, [file]) as write:
        write(shown)
    raise typer.Exit(report.exit_code)
