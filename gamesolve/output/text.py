"""Numbers and labels as short, safe text."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Array, Number

MOST_ITEMS = 24
_LONGEST_FRACTION = 11

# Control characters, line separators, direction overrides, and what Unicode or XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` with anything that a terminal would act on spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def number(value: Number | int) -> str:
    """A fraction where it is short, and otherwise a decimal of six significant digits or more."""
    if isinstance(value, Fraction | int):
        short = abs(value.numerator) < 10**18 and value.denominator < 10**9
        if short and (value.denominator == 1 or len(str(abs(value))) <= _LONGEST_FRACTION):
            return str(value)
    value = float(value) + 0.0
    return f"{value:.3f}".rstrip("0").rstrip(".") if 1e3 <= abs(value) < 1e15 else f"{value:.6g}"


def numbers(values: Iterable[Number]) -> list[str]:
    """Values that belong together: all as fractions, or all as decimals."""
    values = list(values)
    texts = [number(value) for value in values]
    if any("." in text or "e" in text for text in texts):
        return [number(float(value)) for value in values]
    return texts


def gap(value: Number) -> str:
    """A regret, of which only the size matters."""
    return f"{float(value):.3g}" if value else "0"


def count(amount: int, singular: str, plural: str = "") -> str:
    return f"{amount:,} {singular if amount == 1 else plural or singular + 's'}"


def strategy(labels: Sequence[str], probabilities: Array) -> list[str]:
    """The actions in use with their probabilities; the likeliest ones, of a long list."""
    support = np.flatnonzero(probabilities)
    if len(support) == 1:
        return [labels[support[0]]]
    shown = likeliest(probabilities)
    texts = numbers(probabilities[shown].tolist())
    items = [f"{labels[action]}: {text}" for action, text in zip(shown, texts, strict=True)]
    if len(shown) < len(support):
        items.append(f"and {len(support) - len(shown):,} less likely")
    return items


def likeliest(probabilities: Array, most: int = MOST_ITEMS) -> list[int]:
    """The positions of the largest non-zero probabilities, in their own order."""
    support = np.flatnonzero(probabilities)
    by_size = np.argsort(-probabilities[support].astype(np.float64), kind="stable")
    return sorted(support[by_size[:most]].tolist())


def shortened(items: Sequence[str]) -> Sequence[str]:
    if len(items) <= MOST_ITEMS:
        return items
    return [*items[:MOST_ITEMS], f"and {len(items) - MOST_ITEMS:,} more"]
