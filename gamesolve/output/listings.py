"""Tables of labels and numbers, and long tables cut short."""

from collections.abc import Sequence

from gamesolve.model.amounts import Listing
from gamesolve.output import text
from gamesolve.output.blocks import Cell, Table

_FIRST_ROWS, _LAST_ROWS = 20, 5
_MOST_STEPS = 10


def as_table(listing: Listing) -> Table:
    rows = [[c if isinstance(c, str) else text.number(c) for c in row] for row in listing.rows]
    numeric = [k for k, cell in enumerate(listing.rows[0]) if not isinstance(cell, str)]
    return Table(listing.header, rows, numeric)


def ends(count: int) -> list[int | None]:
    """The rows to show of so many, with None where the middle is left out."""
    if count <= _FIRST_ROWS + _LAST_ROWS + 1:
        return [*range(count)]
    return [*range(_FIRST_ROWS), None, *range(count - _LAST_ROWS, count)]


def short_route(name: str) -> str:
    """A long path by its first and last steps."""
    for mark in (" > ", " + "):
        if len(steps := name.split(mark)) > _MOST_STEPS:
            return mark.join([*steps[:3], f"{len(steps) - 5} more", *steps[-2:]])
    return name


def gap_row(header: Sequence[str]) -> list[Cell]:
    return ["...", *[""] * (len(header) - 1)]
