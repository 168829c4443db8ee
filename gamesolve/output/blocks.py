"""What a view is made of. Blocks hold users' text as it is; each renderer escapes it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

# A sequence of items is joined with commas, and wraps between items.
Cell: TypeAlias = str | Sequence[str]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    numeric: Collection[int] = ()  # the columns that align right and never wrap


@dataclass(frozen=True)
class Preformatted:
    lines: Sequence[str]


Block: TypeAlias = Heading | Paragraph | Table | Preformatted


def joined(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ", ".join(cell)
