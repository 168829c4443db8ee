"""Whether the first row and the first column of a CSV matrix hold labels or payoffs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gamesolve.formats.csv_cells import Row, Sheet, is_name, is_payoff, unguarded
from gamesolve.formats.numbers import NUMBER, quoted
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError

_CORNER = re.compile(
    r"|.*\\.*|unnamed: 0|index|(row )?(actions?|strateg(y|ies)|labels?)", re.I | re.S
)
_NUMBER = re.compile(NUMBER)
_LONE_COLUMN_IN_R = ("V1", "X1", "x")


class Margins(NamedTuple):
    """The labels around a matrix, where it has them."""

    rows: list[str] | None
    columns: list[str] | None
    players: list[str] | None


class Edges(NamedTuple):
    """What the decision needs of a table: two whole rows, and the start of every other."""

    first: Row
    last: Row
    below: Sequence[Row]  # every row but the first

    @property
    def side(self) -> list[str]:
        return [row.cells[0] for row in self.below]

    @property
    def width(self) -> int:
        return len(self.last.cells)


def find_margins(edges: Edges, settings: Settings) -> Margins:
    first = edges.first
    if _lacks_corner(edges, settings):
        first = Row(first.line, ["", *first.cells], first.first_column - 1)
        edges = edges._replace(first=first)
    header = _has_header(edges) if settings.header is None else settings.header
    labels = _has_labels(edges, header) if settings.labels is None else settings.labels
    if (header and not edges.below) or (labels and edges.width == 1):
        raise InputError("there are labels but no payoffs", "Add rows of numbers", first.place())
    body = edges.below if header else [first, *edges.below]
    corner = [name.strip() for name in unguarded(first.cells[0]).split("\\")]
    named = header and labels and len(corner) == len(set(corner) - {""}) == 2
    top = range(int(labels), len(first.cells))
    return Margins(
        rows=_labels([(row, 0) for row in body]) if labels else None,
        columns=_labels([(first, column) for column in top]) if header else None,
        players=corner if named else None,
    )


def with_lone_header(sheet: Sheet, settings: Settings) -> list[Row]:
    """The rows. A word over two columns is a title, or R's name for one column after labels."""
    title, rows = sheet.title, sheet.rows
    if not title or len(title.cells) > 1 or title.line + 1 < rows[0].line or sheet.width != 2:
        return rows
    if False in (settings.header, settings.labels) or not all(map(is_payoff, rows[0].cells)):
        return rows
    if title.cells[0] in _LONE_COLUMN_IN_R or settings.labels:
        return [Row(title.line, ["", *title.cells], 0), *rows]
    if " " not in title.cells[0] and len(rows) > 1 and _counts([row.cells[0] for row in rows]):
        raise _unclear_labels(rows[0])
    return rows


def _lacks_corner(edges: Edges, settings: Settings) -> bool:
    """R and aligned text leave out the cell above the labels."""
    top = edges.first.cells
    if len(top) != edges.width - 1 or False in (settings.header, settings.labels):
        return False
    if settings.labels or top == edges.side:
        return True
    if any(map(is_name, edges.side)):
        return settings.header or not is_name(top[0]) or is_name(top[-1])
    if not _counts(edges.side):
        return False
    return settings.header or all(map(is_name, top)) or (_counts(top) and top[0] == edges.side[0])


def _has_header(edges: Edges) -> bool:
    corner, *top = edges.first.cells
    side = edges.side
    if not side:
        return is_name(edges.first.cells[-1])
    if not top and not (corner == "0" and _whole_beside_floats([corner], side)):
        return is_name(corner)
    if not top:
        raise _unclear_numbering(edges.first)
    if not corner and not any(map(is_name, [*top, *side])):
        return _has_numbers_as_labels(edges)
    if _CORNER.fullmatch(corner) and (corner or not all(map(_is_pair, top))):
        return True
    labelled = any(map(is_name, side))
    if all(map(is_name, top)) and (labelled or not is_payoff(corner)):
        return True
    if not any(map(_is_pair, edges.first.cells)) and all(map(_is_plain_pair, edges.last.cells[1:])):
        return True
    if any(map(is_name, top)):
        if top == side or (labelled and all(is_name(cell) or cell.isalpha() for cell in top)):
            return True
        odd = next(k for k, cell in enumerate(top, 1) if is_name(cell))
        raise _unclear_header(edges.first, odd)
    if is_name(corner) and not labelled:
        is_word = len(corner) > 2 and corner[0].isalpha()
        in_order = _rises if is_word else _counts
        if len(top) > 1 and (top == side or (in_order(top) and in_order(side))):
            return True
        raise _unclear_header(edges.first, 0)
    if _may_number_columns(top if labelled else edges.first.cells, edges):
        raise _unclear_numbering(edges.first)
    return False


def _has_numbers_as_labels(edges: Edges) -> bool:
    """Below an empty corner: an export from pandas or R, or else the first payoff is missing."""
    top, side = edges.first.cells[1:], edges.side
    if all(map(_is_plain_pair, top)):
        return False
    if set(top) == set(side) or (_rises(top) and _rises(side) and len(top + side) > 2):
        return True
    if all(map(_is_plain_pair, edges.last.cells[1:])) or (_counts(top) and _counts(side)):
        return True
    raise InputError(
        "the first cell is empty",
        "Fill it in, or give --header if the first row and column hold labels",
        edges.first.place(0),
    )


def _rises(cells: Sequence[str]) -> bool:
    if not all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in cells):
        return False
    values = [float(cell.replace(",", ".")) for cell in cells]
    return values == sorted(set(values))


def _may_number_columns(top: list[str], edges: Edges) -> bool:
    if len(top) > 1 and _whole_beside_floats(top, edges.last.cells[-len(top) :]):
        return True
    if len(top) < 2 or not _counts(top):
        return False
    if len(edges.below) == len(top):
        return top[0] == "0" or len(top) > 2
    if len(edges.below) + 1 != len(top) and top[0] == "0" and len(top) > 2:
        return True
    return all("." in cell for cell in edges.last.cells[-len(top) :])


def _may_number_rows(side: list[str], edges: Edges, header: bool) -> bool:
    if len(side) > 1 and _whole_beside_floats(side, edges.last.cells[1:]):
        return True
    if len(side) < 2 or not _counts(side):
        return False
    if len(side) == edges.width - 1:
        return header or len(side) > 2
    return len(side) != edges.width and side[0] == "0" and len(side) > 2


def _whole_beside_floats(edge: list[str], payoffs: list[str]) -> bool:
    """Programs write 3.0 among floats, so rising numbers without a point may well be labels."""
    if not (all(map(str.isdecimal, edge)) and _rises(edge) and all("." in p for p in payoffs)):
        return False
    return len(edge) > 2 or any(cell.endswith(".0") for cell in payoffs)


def _has_labels(edges: Edges, header: bool) -> bool:
    corner, *top = edges.first.cells
    rows = edges.below if header else [edges.first, *edges.below]
    side = [row.cells[0] for row in rows]
    if not top:
        return False
    if header and (_CORNER.fullmatch(corner) or top == side):
        return True
    names = sum(map(is_name, side))
    if names and all(is_name(cell) or cell.isalpha() for cell in side):
        return True
    if all(map(_is_plain_pair, edges.last.cells[1:])) and not any(map(_is_pair, side)):
        return True
    if names:
        odd = next(row for row in rows if is_name(row.cells[0]))
        raise InputError(
            f"{quoted(odd.cells[0])} is not a number",
            "Correct it, or give --row-labels if the first column holds names",
            odd.place(0),
        )
    if header and is_name(corner) and not any(map(is_name, top)):
        return True
    if _may_number_rows(side, edges, header):
        raise _unclear_labels(rows[0])
    return False


def _unclear_labels(first: Row) -> InputError:
    problem = "the first column could be payoffs, or numbers for the rows"
    return InputError(problem, "Give --row-labels or --no-row-labels", first.place(0))


def _unclear_numbering(first: Row) -> InputError:
    problem = "the first row could be payoffs, or numbers for the columns"
    return InputError(problem, "Give --header or --no-header", first.place())


def _unclear_header(first: Row, column: int) -> InputError:
    return InputError(
        f"{quoted(first.cells[column])} is not a number",
        "Correct it, or give --header if the first row holds names",
        first.place(column),
    )


def _counts(cells: Sequence[str]) -> bool:
    """Whether they read 0, 1, 2... or 1, 2, 3..."""
    start = int(cells[0] == "1")
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _is_pair(cell: str) -> bool:
    return is_payoff(cell) and not _NUMBER.fullmatch(cell)


def _is_plain_pair(cell: str) -> bool:
    """A pair that cannot be a number with a decimal comma."""
    return _is_pair(cell) and bool(re.search(r"[|(\[]|,[ -]", cell))


def _labels(cells: Sequence[tuple[Row, int]]) -> list[str]:
    labels: dict[str, None] = {}
    for row, column in cells:
        cell = row.cells[column]
        if cell == "Unnamed: 0":
            fix = "Remove the column, or read the file with index_col=0 before saving it"
            raise InputError("this is an old index that pandas kept", fix, row.place(column))
        if not cell or unguarded(cell) in labels:
            problem = f"the label {quoted(cell)} is repeated" if cell else "a label is empty"
            raise InputError(problem, "Give each action a name of its own", row.place(column))
        labels[unguarded(cell)] = None
    return list(labels)
