"""Win rates or task scores from a CSV file, in which cells may be blank."""

import re
from os.path import basename, splitext

import numpy as np

from gamesolve.formats.csv_cells import Row, Sheet, check_widths, is_name, read_sheet
from gamesolve.formats.csv_margins import Edges, find_margins
from gamesolve.formats.csv_matrix import Matrix, check_no_totals
from gamesolve.formats.csv_values import read_numbers
from gamesolve.formats.reading import naming, read_bytes
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.ranking import Scores

_BLANK = re.compile(r"nan|#?n/?a|null|none|x|[-?*.\N{EN DASH}\N{EM DASH}]*", re.I)
# Under such a heading, numbers are names.
_AGENT_COLUMN = re.compile(
    r"(agent|model|player|policy|run|checkpoint|step|seed)s?([ _]?(name|id))?|name|id", re.I
)
# Before the names, such a column only numbers the rows.
_NUMBERING = re.compile(r"|#|no\.?|rank(ing)?|pos(ition)?|place|index|id|unnamed: 0", re.I)


def load_scores(
    path: str, header: bool | None = None, labels: bool | None = None, encoding: str | None = None
) -> Scores:
    with naming(path):
        sheet = _without_empty_columns(read_sheet(decode(read_bytes(path), encoding)))
        if False not in (header, labels) and (moved := _with_names_first(sheet)):
            sheet, header, labels = moved, True, True
        if _is_bare_with_blank_diagonal(sheet):
            header, labels = bool(header), bool(labels)
        first, *below = sheet.rows
        if labels is None and _AGENT_COLUMN.fullmatch(first.cells[0]):
            header, labels = header is not False, True
        width = len(first.cells)
        # A header may lack the cell above the labels.
        check_widths(below, width + bool(below and len(below[0].cells) == width + 1))
        edges = Edges(first, sheet.rows[-1], below)
        margins = find_margins(edges, Settings(header=header, labels=labels))
        body = sheet.rows[margins.columns is not None :]
        check_widths(body, len(body[0].cells))
        columns = range(margins.rows is not None, sheet.width)
        blank = np.array([[_is_blank(row.cells[c]) for c in columns] for row in body])
        filled = [row._replace(cells=_with_zeros(row)) for row in body]
        matrix = Matrix(read_numbers(filled, columns, sheet.delimiter), margins)
        check_no_totals(matrix)
        stem = "stdin" if path == "-" else splitext(basename(path))[0]
        values = np.where(blank, np.nan, matrix.values.floats)
        return Scores(values, margins.rows, margins.columns, stem.encode(errors="replace").decode())


def _without_empty_columns(sheet: Sheet) -> Sheet:
    """Below a header, a column with no name and no cells only parts the others."""
    top = sheet.rows[0].cells
    if not any(map(is_name, top[1:])) or any(len(row.cells) != len(top) for row in sheet.rows):
        return sheet
    kept = [k for k in range(len(top)) if any(row.cells[k] for row in sheet.rows)]
    rows = [row._replace(cells=[row.cells[k] for k in kept]) for row in sheet.rows]
    return sheet._replace(rows=rows)


def _with_names_first(sheet: Sheet) -> Sheet | None:
    """Where the only column of names is not the first, as in a leaderboard."""
    top, *below = rows = sheet.rows
    if not below or any(len(row.cells) != len(top.cells) for row in below):
        return None
    cells = [[row.cells[k] for row in rows] for k in range(len(top.cells))]
    named = [k for k, own in enumerate(cells) if all(map(_is_word, own))]
    if len(named) != 1 or named == [0] or any(map(_is_word, cells[0][1:])):
        return None
    before = [k for k in range(named[0]) if not _NUMBERING.fullmatch(top.cells[k])]
    order = [*named, *before, *range(named[0] + 1, len(cells))]
    return sheet._replace(rows=[r._replace(cells=[r.cells[k] for k in order]) for r in rows])


def _is_blank(cell: str) -> bool:
    return not cell[-1:].isdigit() and bool(_BLANK.fullmatch(cell))


def _is_word(cell: str) -> bool:
    return is_name(cell) and not _is_blank(cell)


def _with_zeros(row: Row) -> list[str]:
    return ["0" if _is_blank(cell) else cell for cell in row.cells]


def _is_bare_with_blank_diagonal(sheet: Sheet) -> bool:
    """Whether an empty first cell is the first agent against itself, and no corner."""
    rows = [row.cells for row in sheet.rows]
    if any(len(cells) != len(rows) or not _is_blank(cells[k]) for k, cells in enumerate(rows)):
        return False
    top, side = rows[0][1:], [cells[0] for cells in rows[1:]]
    numbered = set(top) == set(side) and all(cell.isdecimal() for cell in top)
    return not numbered and not any(map(_is_word, top + side))
