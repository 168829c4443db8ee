"""The inner loops of a pivot, each with a twin in NumPy that rounds in the same order.

Compiled kernels use the loops. Interpreted ones use the twins, which also take exact integers,
so games of middle size are quick without Numba.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints, is_exact
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.pivoting import integer_pivot

P = ParamSpec("P")
R = TypeVar("R")

_ROUNDING = 1e-15
_BLOCK = 64


class _Twinned(Kernel[P, R]):
    def __init__(self, loop: Callable[P, R], twin: Callable[P, R]) -> None:
        super().__init__(loop)
        self.twin = twin

    def __call__(self, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return self.twin(*arguments, **keywords)


def _read_row_loop(
    out: Floats, payoffs: Floats, step: int, terms: tuple[float, float, float]
) -> None:
    """A 1, and then every `step`-th payoff, shifted and scaled."""
    shift, divisor, factor = terms
    for c in range(len(out) - 1):
        out[c + 1] = payoffs[c * step]
    for c in range(len(out)):
        out[c] = (out[c] - shift) / divisor * factor
    out[0] = 1.0


def _read_row(out: Floats, payoffs: Floats, step: int, terms: tuple[float, float, float]) -> None:
    shift, divisor, factor = terms
    out[0], out[1:] = 1.0, (payoffs[::step][: len(out) - 1] - shift) / divisor * factor


def _combine_loop(
    out: Array, rows: Array, chosen: Ints, weights: Array, count: int, width: int
) -> None:
    """The weighted sum of the first `count` chosen rows."""
    for c in range(width):
        out[c] = 0.0
    # Four rows at a time, so that `out` is loaded and stored a quarter as often.
    for r in range(0, count - 3, 4):
        row0, row1 = rows[chosen[r]], rows[chosen[r + 1]]
        row2, row3 = rows[chosen[r + 2]], rows[chosen[r + 3]]
        w0, w1, w2, w3 = weights[r], weights[r + 1], weights[r + 2], weights[r + 3]
        for c in range(width):
            out[c] = out[c] + w0 * row0[c] + w1 * row1[c] + w2 * row2[c] + w3 * row3[c]
    for r in range(count - count % 4, count):
        row, weight = rows[chosen[r]], weights[r]
        for c in range(width):
            out[c] += weight * row[c]


def _combine(out: Array, rows: Array, chosen: Ints, weights: Array, count: int, width: int) -> None:
    terms = rows[chosen[:count], :width]
    terms *= weights[:count, None]
    np.add.reduce(terms, axis=0, out=out[:width])


def _append_column_loop(table: Array, weights: Array, size: int) -> None:
    """Put the product of the square table and the weights in the column after it."""
    # Four rows at a time, since each sum must wait for its last term.
    last = size - 1
    for r0 in range(0, size, 4):
        r1, r2, r3 = min(r0 + 1, last), min(r0 + 2, last), min(r0 + 3, last)
        row0, row1, row2, row3 = table[r0], table[r1], table[r2], table[r3]
        sum0 = sum1 = sum2 = sum3 = 0.0
        for c in range(size):
            sum0 += row0[c] * weights[c]
            sum1 += row1[c] * weights[c]
            sum2 += row2[c] * weights[c]
            sum3 += row3[c] * weights[c]
        row0[size], row1[size], row2[size], row3[size] = sum0, sum1, sum2, sum3


def _append_column(table: Array, weights: Array, size: int) -> None:
    terms = np.multiply(table[:size, :size].T, weights[:size, None], order="C")
    table[:size, size] = np.add.reduce(terms, axis=0)


def _least_ratios_loop(
    out: Ints, heights: Array, rates: Array, count: int, floor: Any, margin: Any
) -> int:
    """List and count the places that reach zero first, give or take `margin` in height.

    Rates up to `floor` count as zero.
    """
    bound, candidates = np.inf, 0
    for start in range(0, count, _BLOCK):
        # Most blocks hold no candidate, and a loop without branches sees that quickly.
        block_heights, block_rates, hits = heights[start:], rates[start:], 0
        length = min(_BLOCK, count - start)
        for k in range(length):
            hits += (block_rates[k] > floor) & (block_heights[k] <= bound * block_rates[k])
        for k in range(length if hits else 0):
            if (block_rates[k] > floor) & (block_heights[k] <= bound * block_rates[k]):
                ratio = (block_heights[k] + margin) / block_rates[k]
                bound = min(bound, ratio + abs(ratio) * _ROUNDING)
                out[candidates] = start + k
                candidates += 1
    found = 0
    for k in range(candidates):
        if heights[out[k]] <= bound * rates[out[k]]:
            out[found] = out[k]
            found += 1
    return found


def _least_ratios(
    out: Ints, heights: Array, rates: Array, count: int, floor: Any, margin: Any
) -> int:
    places = (rates[:count] > floor).nonzero()[0]
    heights, rates = heights[places], rates[places]
    if len(places) > 1 and is_exact(rates):
        least_height, least_rate = heights[0], rates[0]
        for height, rate in zip(heights, rates, strict=True):
            if height * least_rate < least_height * rate:
                least_height, least_rate = height, rate
        places = places[heights * least_rate == rates * least_height]
    elif len(places) > 1:
        bound = np.minimum.reduce((heights + margin) / rates)
        places = places[heights <= (bound + abs(bound) * _ROUNDING) * rates]
    out[: len(places)] = places
    return len(places)


def _descend_loop(heights: Array, rates: Array, count: int, blocker: int, determinant: Any) -> None:
    """Lower the heights at their rates until the blocker's is zero."""
    step = heights[blocker] / rates[blocker]
    for place in range(count):
        heights[place] -= step * rates[place]


def _descend(heights: Array, rates: Array, count: int, blocker: int, determinant: Any) -> None:
    height, rate = heights[blocker], rates[blocker]
    if is_exact(rates):
        heights[:count] = (heights[:count] * rate - rates[:count] * height) // determinant
    else:
        heights[:count] -= height / rate * rates[:count]


def _exchange_loop(
    table: Array, rows: int, columns: int, row: int, column: int, determinant: Any, spare: Array
) -> Any:
    """Pivot in the table's leading rows and columns. Returns the new common denominator."""
    inverse = 1.0 / table[row, column]
    table[row, column] = 1.0
    # Only with the pivot row outside the table does the compiler vectorise the update.
    for c in range(columns):
        spare[c] = table[row, c] * inverse
    for r in range(rows):
        factor = table[r, column]
        if factor != 0:
            for c in range(columns):
                table[r, c] -= factor * spare[c]
            table[r, column] = 0.0 - factor * inverse
    for c in range(columns):
        table[row, c] = spare[c]
    return determinant


def _exchange(
    table: Array, rows: int, columns: int, row: int, column: int, determinant: Any, spare: Array
) -> Any:
    block = table[:rows, :columns]
    if is_exact(block):
        block[:], determinant = integer_pivot(block, determinant, row, column)
        return determinant
    factors = block[:, column, None].copy()
    block[:, column] = 0.0
    block[row, column] = 1.0
    pivot_row = block[row] * (1.0 / factors[row, 0])
    block -= factors * pivot_row
    block[row] = pivot_row
    return determinant


read_row = _Twinned(_read_row_loop, _read_row)
combine = _Twinned(_combine_loop, _combine)
append_column = _Twinned(_append_column_loop, _append_column)
least_ratios = _Twinned(_least_ratios_loop, _least_ratios)
descend = _Twinned(_descend_loop, _descend)
exchange = _Twinned(_exchange_loop, _exchange)
