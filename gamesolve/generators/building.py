"""The checks and the exact numbers that all families need."""

import math
from collections.abc import Sequence
from typing import Any

from gamesolve.model.errors import InputError
from gamesolve.model.limits import check_size
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.whole_numbers import exact_quotients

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
    numbers = exact_quotients(numerators, denominator)
    are_short_decimals = 10**8 % denominator == 0
    return Rationals(numbers.floats) if are_short_decimals else numbers
