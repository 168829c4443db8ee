"""Numbers in reports, which are exact where they can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gamesolve.model.report import fraction_text
from gamesolve.numerics.arrays import Number


def amount(name: str, value: Number | None) -> dict[str, Any]:
    """Two JSON fields: `name` as a float, and `exact_name` as a fraction or null."""
    return {
        name: None if value is None else float(value),
        f"exact_{name}": fraction_text(value) if isinstance(value, Fraction | int) else None,
    }


@dataclass(frozen=True)
class Listing:
    """The part of a long answer that is fit to show. Text is a label; the rest are numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Number]]
