"""The checks and the exact numbers that all families need."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from gamesolve.model.errors import InputError
from gamesolve.model.limits import check_size
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.rationals import Positions, Rationals

MAX_ACTIONS = 10**6
MAX_PAYOFFS = 3 * 10**8
# Every whole number up to here is a float, with room for sums.
MAX_WHOLE_NUMBER = 10**14


def whole_number(value: Any, what: str, least: int, most: float = math.inf) -> int:
    if not hasattr(value, "__index__"):
        raise InputError(f"{what} cannot be {value!r}", "Give a whole number")
    if not least <= value <= most:
        wanted = f"{least:,} or more" if most == math.inf else f"{least:,} to {most:,}"
        raise InputError(f"{what} cannot be {value}", f"Give {wanted}")
    return int(value)


def check_shape(shape: Sequence[int]) -> None:
    """Refuse a game before any memory is spent on it."""
    check_size(shape)
    if max(shape) > MAX_ACTIONS:
        raise InputError(f"a player would have over {MAX_ACTIONS:,} actions", "Use smaller sizes")
    if len(shape) * math.prod(shape) > MAX_PAYOFFS:
        raise InputError(f"the game would have over {MAX_PAYOFFS:,} payoffs", "Use smaller sizes")


def count_subsets(size: int, chosen: int) -> int:
    """The binomial coefficient, or any count past the limit on actions where it is larger."""
    count = 1
    for taken in range(min(chosen, size - chosen)):
        count = count * (size - taken) // (taken + 1)
        if count > MAX_ACTIONS:
            break
    return count


def divided(numerators: Array, denominator: int) -> Rationals:
    """Small whole numbers over one denominator, exactly."""
    is_short_decimal = 10**8 % denominator == 0
    lookup = None if is_short_decimal else partial(_fractions, numerators, denominator)
    return Rationals(numerators / denominator, lookup)


def _fractions(numerators: Array, denominator: int, positions: Positions) -> list[Fraction]:
    tops = numerators[positions].tolist()
    distinct = {top: Fraction(top, denominator) for top in set(tops)}
    return [distinct[top] for top in tops]
