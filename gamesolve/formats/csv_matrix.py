"""A CSV matrix: a row for each action of player 1, and a column for each of player 2."""

import re
from typing import NamedTuple

import numpy as np

from gamesolve.formats.csv_cells import Row, Sheet, check_widths
from gamesolve.formats.csv_margins import Edges, Margins, find_margins, with_lone_header
from gamesolve.formats.csv_values import read_numbers, read_values
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError
from gamesolve.numerics.rationals import Rationals

SUMMARY_LABEL = re.compile(r"(grand )?totals?|sum|mean|average", re.I)


class Matrix(NamedTuple):
    values: Rationals  # with a last axis of two where the cells are pairs
    margins: Margins


def read_matrix(sheet: Sheet, settings: Settings) -> Matrix:
    first, *below = rows = with_lone_header(sheet, settings)
    if below and len(first.cells) != len(below[0].cells) - 1:
        check_widths(below, len(first.cells))
    check_widths(below, len((below or [first])[0].cells))
    margins = find_margins(Edges(first, rows[-1], below), settings)
    body = rows if margins.columns is None else below
    check_widths(body, len(body[0].cells), ", or --row-labels if the corner cell is left out")
    columns = range(int(margins.rows is not None), sheet.width)
    if margins.columns is not None and len(margins.columns) != len(columns):
        check_widths(below, len(first.cells))
    return Matrix(read_body(body, columns, sheet.delimiter, settings), margins)


def read_body(rows: list[Row], columns: range, delimiter: str, settings: Settings) -> Rationals:
    if settings.cells is None and settings.second:
        return read_numbers(rows, columns, delimiter)
    return read_values(rows, columns, delimiter, settings.cells)


def check_no_totals(matrix: Matrix) -> None:
    """A spreadsheet's last row or column of sums would pass for an action."""
    for axis, labels in enumerate(matrix.margins[:2]):
        if labels and len(labels) > 2 and SUMMARY_LABEL.fullmatch(labels[-1]):
            lines = np.moveaxis(matrix.values.floats, axis, 0)
            summaries = (lines[:-1].sum(axis=0), lines[:-1].mean(axis=0))
            if any(np.allclose(lines[-1], summary, rtol=0.01) for summary in summaries):
                raise InputError(
                    f"the {('row', 'column')[axis]} '{labels[-1]}' sums up the others",
                    "Remove it, or rename it if it is an action",
                )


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
