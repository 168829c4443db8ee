"""A CSV matrix: a row for each action of player 1, and a column for each of player 2."""

import csv
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from gamesolve.formats.csv_cells import Row, Sheet, check_widths, find_delimiter, split_lines
from gamesolve.formats.csv_margins import Edges, Margins, find_margins
from gamesolve.formats.csv_values import read_numbers, read_values
from gamesolve.formats.numbers import Precision, exact_values, precision_of
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError
from gamesolve.model.limits import check_size
from gamesolve.numerics.rationals import Positions, Rationals

_LARGE_TEXT = 400_000
_WIDER_THAN_LONG_FILES = 64


class Matrix(NamedTuple):
    values: Rationals  # with a last axis of two where the cells are pairs
    margins: Margins


def read_matrix(sheet: Sheet, settings: Settings) -> Matrix:
    first, *below = sheet.rows
    if below and len(first.cells) != len(below[0].cells) - 1:
        check_widths(below, len(first.cells))
    check_widths(below, len((below or [first])[0].cells))
    margins = find_margins(Edges(first, sheet.rows[-1], below), settings)
    body = sheet.rows if margins.columns is None else below
    check_widths(body, len(body[0].cells))
    columns = range(int(margins.rows is not None), sheet.width)
    if margins.columns is not None and len(margins.columns) != len(columns):
        check_widths(below, len(first.cells))
    if settings.cells is None and settings.second:
        return Matrix(read_numbers(body, columns, sheet.delimiter), margins)
    return Matrix(read_values(body, columns, sheet.delimiter, settings.cells), margins)


def read_large_matrix(text: str, settings: Settings) -> Matrix | None:
    """A large, tidy matrix of decimals, without an object per cell. None for any other file."""
    if len(text) < _LARGE_TEXT or settings.layout == "long" or settings.cells == "pairs":
        return None
    lines = split_lines(text)
    while lines and not lines[-1].strip():
        lines.pop()
    delimiter = find_delimiter(lines)
    if len(lines) < 3 or lines[-1].count(delimiter) < _WIDER_THAN_LONG_FILES:
        return None
    try:
        return _read_tidy(lines, None if delimiter == " " else delimiter, settings)
    except (ValueError, IndexError, csv.Error):  # the general reader copes, or says what is wrong
        return None


def _read_tidy(lines: list[str], delimiter: str | None, settings: Settings) -> Matrix | None:
    first, last = (Row(0, _cells(line, delimiter)) for line in (lines[0], lines[-1]))
    mark = delimiter or r"\s"
    first_cell = re.compile(rf' *+(?:"[^"]*+"|[^"{mark}]*+){mark}')
    starts = [match[0] if (match := first_cell.match(line)) else "" for line in lines]
    below = [Row(0, _cells(start, delimiter)[:1]) for start in starts[1:]]
    if first.cells[0].startswith("# ") or not all(first.cells[1:]):
        return None
    margins = find_margins(Edges(first, last, below), settings)
    if margins.rows is not None:
        lines = [line[len(start) :] for line, start in zip(lines, starts, strict=True)]
    body = lines if margins.columns is None else lines[1:]
    check_size((len(body), len(last.cells) - (margins.rows is not None)))
    values = _decimals(body, delimiter)
    if values is None or len(values.floats) != len(body):
        return None
    fits = margins.columns is None or len(margins.columns) == values.shape[1]
    return Matrix(values, margins) if fits else None


def _cells(line: str, delimiter: str | None) -> list[str]:
    text = line if delimiter else line.strip()
    cells = next(csv.reader([text], delimiter=delimiter or " ", skipinitialspace=True, strict=True))
    return [cell if cell[:1] == "'" else cell.strip() for cell in cells]


def _decimals(lines: list[str], delimiter: str | None) -> Rationals | None:
    read = partial(np.loadtxt, lines, delimiter=delimiter, comments=None, ndmin=2)
    if not any("." in line or "e" in line or "E" in line for line in lines):
        return Rationals.of(read(dtype=np.int64))
    precisions = set(map(precision_of, lines))
    if Precision.UNKNOWN in precisions:
        return None
    floats = read(dtype=np.float64)
    floats += 0.0  # no negative zero
    exact = Precision.LONG not in precisions
    return Rationals(floats, None if exact else partial(_from_lines, lines, delimiter))


def _from_lines(
    lines: list[str], delimiter: str | None, positions: Positions
) -> Sequence[Fraction]:
    rows, columns = (axis.tolist() for axis in positions)
    texts, current, cells = [""] * len(rows), -1, list[str]()
    for index in np.argsort(positions[0], kind="stable").tolist():
        if rows[index] != current:
            current = rows[index]
            cells = lines[current].split(delimiter)
        texts[index] = cells[columns[index]]
    return exact_values(texts)


def aligned(second: Matrix, first: Matrix) -> Rationals:
    """Player 2's matrix, with its rows and columns in the order of player 1's."""
    if second.values.shape != first.values.shape:
        own, other = ("x".join(map(str, matrix.values.shape)) for matrix in (second, first))
        raise InputError(
            f"this matrix is {own}, but the first is {other}",
            "In both, the rows are player 1's actions and a cell is one number",
        )
    orders = []
    for axis, (own_labels, wanted) in enumerate(
        zip(second.margins[:2], first.margins[:2], strict=True)
    ):
        if own_labels is None or wanted is None:
            orders.append(list(range(first.values.shape[axis])))
            continue
        position = {label: k for k, label in enumerate(own_labels)}
        if missing := [label for label in wanted if label not in position]:
            raise InputError(
                f"this matrix has no {('row', 'column')[axis]} '{missing[0]}'",
                "Label both alike: in both, the rows are player 1's actions",
            )
        orders.append([position[label] for label in wanted])
    unmoved = all(order == sorted(order) for order in orders)
    return second.values if unmoved else second.values[np.ix_(*orders)]
