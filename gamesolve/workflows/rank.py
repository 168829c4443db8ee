"""The way in to `rank`, for the command line and for Python."""

from collections.abc import Sequence
from functools import partial
from os import PathLike, fspath
from typing import Annotated, Any

from gamesolve.model.options import Option, TimeLimit, Timing
from gamesolve.model.ranking import Ranking, Scores, TableKind
from gamesolve.model.run import Observer
from gamesolve.solvers.command import checked_options, parameters_of
from gamesolve.workflows.commands import perform


def rank(
    table: Any,
    *,
    rows: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    kind: Annotated[
        TableKind | None,
        Option(
            "What a cell is: the row's win rate or margin against the column, or its score on a "
            "task. Default: told from the names and the numbers, where that is clear."
        ),
    ] = None,
    raw: Annotated[
        bool, Option("Take no log-odds of win rates, and do not rescale each task's scores.")
    ] = False,
    time_limit: TimeLimit = None,
    timing: Timing = False,
    observer: Observer | None = None,
) -> Ranking:
    """Rate the agents of a CSV file, a data frame, or an array with `rows` and `columns` named."""
    from gamesolve.solvers.zero_sum.nash_averaging import nash_averages

    asked = {"kind": kind, "raw": raw, "time_limit": time_limit}
    recorded = checked_options(asked, PARAMETERS, "rank") | {"tol": 1e-9, "seed": 0}
    work = partial(nash_averages, _scores(table, rows, columns), kind=kind, raw=raw)
    return perform("rank", work, recorded, timing=timing, observer=observer)


PARAMETERS = parameters_of(rank)


def _scores(table: Any, rows: Sequence[str] | None, columns: Sequence[str] | None) -> Scores:
    if isinstance(table, str | PathLike):
        from gamesolve.formats.scores import load_scores

        table = load_scores(fspath(table))
    own: tuple[Any, Any] = None, None
    name = "table"
    if isinstance(table, Scores):
        table, own, name = table.values, (table.rows, table.columns), table.name
    elif hasattr(table, "columns") and hasattr(table, "index"):
        own = table.index, table.columns
    return Scores(
        table, own[0] if rows is None else rows, own[1] if columns is None else columns, name
    )
