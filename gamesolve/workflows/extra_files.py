"""The files that a command writes beside its report."""

from collections.abc import Sequence
from typing import Annotated

from gamesolve.formats.atomic import write_atomically
from gamesolve.model.options import Option
from gamesolve.model.reduction import Reduction
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.output.csv_text import as_csv, history_rows
from gamesolve.solvers.command import Command, Parameter, parameters_of


def save_extras(
    report: Report,
    *,
    inputs: Sequence[str],
    history: Annotated[
        str | None,
        Option("Write the gap and the strategies at log-spaced rounds.", metavar="FILE.csv"),
    ] = None,
    reduced: Annotated[
        str | None,
        Option("Write the game that is left, in the format of the extension.", metavar="FILE"),
    ] = None,
) -> None:
    if history and isinstance(report, Result):
        write_atomically(history, as_csv(history_rows(report)), inputs)
    if reduced and isinstance(report, Reduction):
        from gamesolve.formats.writing import save

        save(report.reduced, reduced, inputs=inputs)


def extra_parameters(variants: Sequence[Command]) -> dict[str, Parameter]:
    offered = {name for variant in variants for name in variant.extras}
    return {name: p for name, p in parameters_of(save_extras).items() if name in offered}
