"""The `online` command."""

from typing import Annotated, Any

import typer

from gamesolve.cli.console import progress, style_for, writing
from gamesolve.cli.options import READING, AsJson, OutputFile, OutputFormat, given, with_options
from gamesolve.formats.atomic import write_atomically
from gamesolve.formats.losses import load_losses
from gamesolve.output.csv_text import as_csv
from gamesolve.output.rendering import render
from gamesolve.output.views.online import history_rows
from gamesolve.workflows.interrupts import OBSERVER, stopping_gently
from gamesolve.workflows.online import PARAMETERS
from gamesolve.workflows.online import online as learn


@with_options([READING["header"], READING["encoding"]], "Reading the file")
@with_options(PARAMETERS.values())
def online(
    file: Annotated[
        str,
        typer.Argument(
            metavar="LOSSES.csv", help="A row a round, a column an action; - is standard input."
        ),
    ],
    history: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.csv",
            help="Write the regrets and the strategies at log-spaced rounds.",
            rich_help_panel="Output",
        ),
    ] = None,
    json: AsJson = False,
    format: OutputFormat = None,
    output: OutputFile = None,
    **keywords: Any,
) -> None:
    """Run one learner against a sequence of losses, and show its regret beside the known bound.

    $ printf '1/2,0\\n0,1\\n1,0\\n0,1\\n1,0\\n' | gamesolve online - --learner ftl
    """
    options = given(keywords, PARAMETERS)
    with progress(f"online {file}"):
        losses = load_losses(file, keywords["header"], keywords["encoding"])
        with stopping_gently():
            report = learn(losses, observer=OBSERVER, **options)
    shown = render(report, style_for(format, json, output))
    if history:
        write_atomically(history, as_csv(history_rows(report)), [file])
    with writing(output, [file]) as write:
        write(shown)
    raise typer.Exit(report.exit_code)
