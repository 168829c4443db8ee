"""From a table of win rates or scores to the zero-sum game that Nash averaging solves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gamesolve.formats.csv_cells import is_name
from gamesolve.model.errors import InputError
from gamesolve.model.ranking import Scores, TableKind
from gamesolve.numerics.arrays import Bools, Floats

# Two agents' rates against each other that sum to within this of 1 are taken for win rates.
_SLIGHT = 0.1 + 1e-9
_NEAREST_TO_CERTAIN = 0.01
# Rates are rounded to this many places, so that the rounding of floats does not tell copies apart.
_PLACES = 14
_WHICH_KIND = "Give --kind win-rates, --kind margins or --kind tasks"


@dataclass(frozen=True, eq=False)
class Advantages:
    """What each agent earns against each task, or (antisymmetric) against each other agent."""

    kind: TableKind
    matrix: Floats
    agents: Sequence[str]
    columns: Sequence[str]
    unit: str
    notes: list[str]


def advantages(scores: Scores, kind: TableKind | None, raw: bool) -> Advantages:
    kind = kind or _kind_of(scores)
    if kind == "tasks":
        return _of_tasks(scores, raw)
    agents, table = _head_to_head(scores)
    notes = [f"Read as each row's {kind.replace('-', ' ')} against each column."]
    if np.isnan(table.diagonal()).all():
        notes.append("The blank diagonal counts as a draw.")
    elif (table.diagonal() != _even(table, kind)).any():
        notes.append("The diagonal was ignored, and counts as a draw.")
    np.fill_diagonal(table, np.nan)
    if kind == "margins":
        return Advantages(kind, _mirrored(table, agents, notes), agents, agents, "margins", notes)
    if (whole := 2 * _even(table, kind)) == 100:
        notes.append("The rates are percentages.")
    _refuse_any((table < 0) | (table > whole), agents, agents, "is no win rate", _WHICH_KIND)
    matrix = _mirrored(table / whole - 0.5, agents, notes).round(_PLACES)
    if raw:
        return Advantages(kind, matrix, agents, agents, "win rate less 1/2", notes)
    return Advantages(kind, _log_odds(matrix, notes), agents, agents, "log-odds", notes)


def _kind_of(scores: Scores) -> TableKind:
    """Names say whether the columns are agents, and the numbers must not say otherwise."""
    rows, columns = scores.rows or (), _column_names(scores)
    same_names = bool(rows) and set(rows) == set(columns)
    if not same_names and (shared := [n for n in rows if n in columns and is_name(n)]):
        odd = next(name for name in (*rows, *columns) if name not in rows or name not in columns)
        raise InputError(
            f"'{shared[0]}' names both a row and a column, but '{odd}' does not",
            "Give every agent a row and a column, or give --kind tasks",
        )
    if scores.values.shape[0] != scores.values.shape[1]:
        return "tasks"
    other_names = bool(rows and columns) and not same_names
    paired = _paired_kind(scores.values if other_names else _head_to_head(scores)[1])
    if other_names and paired is None:
        return "tasks"
    if other_names or paired is None:
        why = (
            "its numbers pair off like win rates, but its rows and columns have other names"
            if other_names
            else "it is square, but its mirrored cells do not sum to about 1"
        )
        raise InputError(f"the columns could be opponents or tasks: {why}", _WHICH_KIND)
    return paired


def _column_names(scores: Scores) -> Sequence[str]:
    """Spelled as the rows are, where the two differ only in letter case."""
    rows, columns = {name.casefold(): name for name in scores.rows or ()}, scores.columns or ()
    if len(rows) == len(columns) and rows.keys() == {name.casefold() for name in columns}:
        return [rows[name.casefold()] for name in columns]
    return columns


def _paired_kind(table: Floats) -> TableKind | None:
    table = np.where(np.eye(len(table), dtype=bool), np.nan, table)
    known, sums = table[~np.isnan(table)], table + table.T
    sums = sums[~np.isnan(sums)]
    if (known < 0).any():
        return "margins" if (np.abs(sums) <= _SLIGHT * np.abs(known).max()).all() else None
    whole = 2 * _even(table, "win-rates")
    fits = (known <= whole).all() and (np.abs(sums / whole - 1) <= _SLIGHT).all()
    return "win-rates" if fits else None


def _even(table: Floats, kind: TableKind) -> float:
    """The entry for a draw."""
    if kind == "margins":
        return 0.0
    return 50.0 if (table[~np.eye(len(table), dtype=bool)] > 1).any() else 0.5


def _head_to_head(scores: Scores) -> tuple[Sequence[str], Floats]:
    """The agents, and a copy of the table with its columns in the order of its rows."""
    height, width = scores.values.shape
    if height != width:
        raise InputError(
            f"the table has {height} rows and {width} columns",
            "Give every agent a row and a column, or give --kind tasks",
        )
    agents = scores.rows or scores.columns or _numbered(height)
    places = {name: place for place, name in enumerate(_column_names(scores) or agents)}
    if places.keys().isdisjoint(agents):
        return agents, scores.values.copy()
    if missing := [name for name in agents if name not in places]:
        raise InputError(f"'{missing[0]}' has a row but no column", "Name rows and columns alike")
    return agents, scores.values[:, [places[name] for name in agents]]


def _mirrored(leads: Floats, agents: Sequence[str], notes: list[str]) -> Floats:
    """The antisymmetric matrix nearest to `leads`, whose blanks their mirror images fill."""
    blank = np.isnan(leads)
    if (lone := blank & ~blank.T).any():
        notes.append(f"Blanks were filled from the opposite cell ({lone.sum():,} of them).")
    leads = np.nan_to_num(np.where(blank, -leads.T, leads))
    mismatch = np.abs(leads + leads.T)
    if mismatch.max() > 1e-12 * np.abs(leads).max():
        first, second = divmod(int(mismatch.argmax()), len(agents))
        notes.append(
            f"Opposite cells disagree by up to {mismatch.max():.3g} ({agents[first]} and "
            f"{agents[second]}); each pair was averaged."
        )
    matrix = (leads - leads.T) / 2
    # A copy of an agent has the agent's blank diagonal too.
    copy_of = np.unique(matrix + 0.0, axis=0, return_inverse=True)[1]
    unknown = blank & blank.T & (copy_of[:, None] != copy_of)
    _refuse_any(unknown, agents, agents, "is blank both ways", "Fill it in, or leave an agent out")
    return matrix


def _log_odds(leads: Floats, notes: list[str]) -> Floats:
    """A sure win counts as less sure than it is, but as surer than any other win."""
    sizes = np.abs(leads)
    if (sure := sizes == 0.5).any():
        doubt = min(_NEAREST_TO_CERTAIN, (0.5 - sizes[~sure].max()) / 2)
        sizes[sure] = 0.5 - doubt
        notes.append(f"Rates of 0 and 1 count as {doubt:.3g} and {1 - doubt:.15g}.")
    return np.asarray(np.sign(leads) * 2 * np.arctanh(2 * sizes))


def _of_tasks(scores: Scores, raw: bool) -> Advantages:
    table = scores.values
    agents, tasks = scores.rows or _numbered(len(table)), scores.columns or _numbered(len(table.T))
    _refuse_any(np.isnan(table), agents, tasks, "is blank", "Give each agent a score on each task")
    notes = ["Read as each row's score on each task; higher is better."]
    lowest, spans = table.min(axis=0), np.ptp(table, axis=0)
    if raw or not spans.any():
        return Advantages("tasks", table, agents, tasks, "scores", notes)
    notes.append("Each task's scores were rescaled to run from 0 to 1.")
    if flat := [task for task, span in zip(tasks, spans, strict=True) if not span]:
        notes.append(f"Left out, since all agents score alike: {', '.join(flat)}.")
    kept = np.flatnonzero(spans)
    matrix = ((table - lowest)[:, kept] / spans[kept]).round(_PLACES)
    return Advantages("tasks", matrix, agents, [tasks[k] for k in kept], "rescaled scores", notes)


def _numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _refuse_any(
    cells: Bools, rows: Sequence[str], columns: Sequence[str], problem: str, fix: str
) -> None:
    if cells.any():
        row, column = np.argwhere(cells)[0]
        raise InputError(f"the cell of '{rows[row]}' and '{columns[column]}' {problem}", fix)
