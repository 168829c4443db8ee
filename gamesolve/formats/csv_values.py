"""The payoffs in CSV cells: numbers, perhaps with decimal commas, or pairs."""

import re
from collections.abc import Callable, Sequence

from gamesolve.formats.csv_cells import Row
from gamesolve.formats.numbers import BadNumber, parse_numbers, quoted
from gamesolve.formats.settings import CellKind
from gamesolve.model.errors import InputError
from gamesolve.numerics.rationals import Rationals

_DECIMAL_COMMA = re.compile(r"[^\d\s(\[]?\d+,\d+(?:[eE][-+]?\d+)?\s?%?")
_THOUSANDS = re.compile(r"\D?[1-9]\d{0,2},\d{3}")
_POINT_THOUSANDS = re.compile(r"\D?[1-9]\d{0,2}\.\d{3}")
_LEADING_ZERO = re.compile(r",0\d")


def read_values(
    rows: Sequence[Row], columns: Sequence[int], delimiter: str, kind: CellKind | None
) -> Rationals:
    """Those columns of the rows: a matrix of numbers, or with a last axis of two for pairs."""
    cells = [row.cells[column] for row in rows for column in columns]
    shape = (len(rows), len(columns))

    def place(index: int) -> str:
        return rows[index // len(columns)].place(columns[index % len(columns)])

    joined = "".join(cells)
    if kind is None and any(mark in joined for mark in ",|(["):
        kind = _kind_of(cells, delimiter, place)
    elif kind is None and delimiter == ";":
        _check_points(cells, place)
    try:
        if kind == "pairs":
            halves = [half for k, cell in enumerate(cells) for half in _pair(cell, k, place)]
            return parse_numbers(halves, (*shape, 2))
        return parse_numbers(_with_points(cells, place) if "," in joined else cells, shape)
    except BadNumber as error:
        error.place = place(error.index // 2 if kind == "pairs" else error.index)
        raise


def read_numbers(rows: Sequence[Row], columns: Sequence[int], delimiter: str) -> Rationals:
    """Those columns of the rows, where a cell can only be one number."""
    commas = [(row, column) for row in rows for column in columns if "," in row.cells[column]]
    if commas and delimiter != ";" and all(_THOUSANDS.fullmatch(r.cells[c]) for r, c in commas):
        row, column = commas[0]
        raise _thousands(row.cells[column], row.place(column), "write decimals with a point")
    return read_values(rows, columns, delimiter, "numbers")


def _kind_of(cells: list[str], delimiter: str, place: Callable[[int], str]) -> CellKind:
    marked = [k for k, cell in enumerate(cells) if re.search(r"[,|(\[]", cell)]
    unclear = [k for k in marked if _DECIMAL_COMMA.fullmatch(cells[k])]
    if len(unclear) < len(marked):
        decimals = any(_LEADING_ZERO.search(cells[k]) for k in unclear)
        return "pairs" if 2 * len(marked) > len(cells) and not decimals else "numbers"
    example, where = cells[marked[0]], place(marked[0])
    if delimiter != ";" and all(_THOUSANDS.fullmatch(cells[k]) for k in marked):
        raise _thousands(example, where, "give --cells numbers (decimals) or --cells pairs")
    may_be_pairs = len(marked) == sum(map(bool, cells)) and not any(
        _LEADING_ZERO.search(cell) for cell in cells
    )
    if may_be_pairs and delimiter == ",":
        return "pairs"
    if may_be_pairs or (delimiter == "," and not any(map(_LEADING_ZERO.search, cells))):
        raise InputError(
            f"{quoted(example)} could be one number with a decimal comma, or two payoffs",
            "Give --cells numbers or --cells pairs",
            where,
        )
    return "numbers"


def _check_points(cells: list[str], place: Callable[[int], str]) -> None:
    """Where 800 has no decimals, 1.200 has none either: it is how German Excel writes 1200."""
    pointed = [k for k, cell in enumerate(cells) if "." in cell]
    if len(pointed) < len(cells) and all(_POINT_THOUSANDS.fullmatch(cells[k]) for k in pointed):
        for index in (k for k in pointed if cells[k].endswith("0")):
            raise InputError(
                f"the point in {quoted(cells[index])} could mark thousands or decimals",
                "Remove thousands separators, or give --cells numbers (decimals)",
                place(index),
            )


def _thousands(cell: str, place: str, otherwise: str) -> InputError:
    return InputError(
        f"the comma in {quoted(cell)} could mark thousands or decimals",
        f"Remove thousands separators, or {otherwise}",
        place,
    )


def _with_points(cells: list[str], place: Callable[[int], str]) -> list[str]:
    for index, cell in enumerate(cells):
        if _POINT_THOUSANDS.fullmatch(cell):
            raise InputError(
                f"among decimal commas, the point in {quoted(cell)} could mark thousands",
                "Remove thousands separators, and use one decimal mark",
                place(index),
            )
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]


def _pair(cell: str, index: int, place: Callable[[int], str]) -> list[str]:
    inside = cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]") else cell
    mark = next((mark for mark in "|;," if mark in inside), None)
    halves = inside.split(mark)
    if len(halves) != 2:
        raise InputError(
            f"{quoted(cell)} is not a pair of payoffs" if cell else "the cell is empty",
            "Write every cell like (3, 4) or 3|4, or every cell as one number",
            place(index),
        )
    return [half.strip().replace(",", ".") for half in halves]
