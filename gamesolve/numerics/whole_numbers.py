"""Exact numbers in the cheapest form that serves: machine integers, or just their order."""

import math
from fractions import Fraction
from functools import partial

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Stop, never
from gamesolve.numerics.rationals import Positions, Rationals
from gamesolve.numerics.stopping import poll

_CHUNK = 50_000


def whole_numbers(numbers: Rationals, stop: Stop = never) -> tuple[Array, int]:
    """Machine integers or else Python ints, and their common denominator."""
    size = numbers.floats.size
    if (found := numbers.short_decimals()) is not None:
        return found
    if size <= _CHUNK:
        return numbers.integers()
    parts = []
    for first in range(0, size, _CHUNK):
        poll(stop)
        positions = np.unravel_index(np.arange(first, min(first + _CHUNK, size)), numbers.shape)
        parts.append(numbers[positions].integers())
    common = math.lcm(*(denominator for _, denominator in parts))
    joined = np.concatenate([tops * (common // denominator) for tops, denominator in parts])
    return joined.reshape(numbers.shape), common


def quotients(numerators: Array, denominator: int) -> Floats:
    return np.asarray(numerators / denominator, dtype=np.float64)


def exact_quotients(numerators: Array, denominator: int) -> Rationals:
    lookup = partial(_fractions_at, numerators, denominator)
    return Rationals(quotients(numerators, denominator), lookup)


def _fractions_at(numerators: Array, denominator: int, positions: Positions) -> list[Fraction]:
    tops = numerators[positions].tolist()
    distinct = {top: Fraction(top, denominator) for top in set(tops)}
    return [distinct[top] for top in tops]


def in_exact_order(numbers: Rationals, stop: Stop = never) -> Floats:
    """Floats that compare just as the exact numbers do: the nearest ones, or else ranks."""
    if numbers.lookup is None:
        return numbers.floats
    # Rounding keeps the order of numbers, so only ties between floats can mislead.
    _, groups, counts = np.unique(numbers.floats.ravel(), return_inverse=True, return_counts=True)
    tied = np.flatnonzero(counts[groups] > 1)
    exact, _ = whole_numbers(numbers[np.unravel_index(tied, numbers.shape)], stop)
    example = np.empty(len(counts), dtype=exact.dtype)
    example[groups[tied]] = exact
    if (example[groups[tied]] == exact).all():
        return numbers.floats
    ranks = np.unique(whole_numbers(numbers, stop)[0].ravel(), return_inverse=True)[1]
    return ranks.reshape(numbers.shape).astype(np.float64)
