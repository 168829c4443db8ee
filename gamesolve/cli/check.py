"""The `check` command."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Any

import typer

from gamesolve.cli.console import writing
from gamesolve.cli.jobs import each
from gamesolve.cli.options import (
    READING,
    AsJson,
    SavedTolerance,
    given,
    with_options,
    with_reading_options,
)
from gamesolve.formats.reading import files_read
from gamesolve.output.checks import junit_xml, outcome_text, summary_text
from gamesolve.output.json_text import one_line
from gamesolve.workflows.check import Checker, check_unshared, pairs_in
from gamesolve.workflows.commands import SHARED_PARAMETERS
from gamesolve.workflows.interrupts import OBSERVER
from gamesolve.workflows.remote_check import SolvingOn
from gamesolve.workflows.spreading import Spread

_SPREADING = {name: SHARED_PARAMETERS[name] for name in ("jobs", "cluster")}


@with_reading_options
@with_options(_SPREADING.values(), "Run")
def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME EXPECTED.json | DIR",
            help="A game and its saved result, or folders with a <stem>.expected.json per game.",
        ),
    ],
    tol: SavedTolerance = None,
    update: Annotated[bool, typer.Option("--update", help="Rewrite the saved results.")] = False,
    junit: Annotated[str | None, typer.Option(metavar="FILE", help="Write a JUnit report.")] = None,
    json: AsJson = False,
    **keywords: Any,
) -> None:
    """Solve games again and compare with saved results. Exit 1 on a difference.

    $ gamesolve check games/rps.yaml games/rps.expected.json
    $ gamesolve check games --junit report.xml
    """
    if tol is not None:
        SHARED_PARAMETERS["tol"].check(tol)
    pairs, reading = pairs_in(paths), given(keywords, READING)
    if update:
        check_unshared(pairs)
    outcomes = []
    spread = Spread(**given(keywords, _SPREADING))
    work = Checker(reading, tol, update).check
    for outcome in each("check", work, pairs, spread, SolvingOn if spread.cluster else None):
        if OBSERVER.interrupted:
            break
        outcomes.append(outcome)
        _write(one_line(asdict(outcome)) + "\n" if json else outcome_text(outcome))
    if OBSERVER.interrupted:
        raise typer.Exit(130)
    if not json:
        _write(summary_text(outcomes))
    if junit:
        _write(junit_xml(outcomes), junit, files_read(chain(*pairs), reading))
    raise typer.Exit(max(outcome.exit_code for outcome in outcomes))


def _write(text: str, output: str | None = None, inputs: Iterable[str] = ()) -> None:
    """One piece at a time, so that a closed pipe does not end the checking."""
    with writing(output, inputs) as write:
        write(text)
