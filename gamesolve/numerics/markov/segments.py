"""Arrays cut into consecutive, non-empty segments along their last axis.

`starts` holds where each segment begins, and then the total length.
"""

import numpy as np

from gamesolve.numerics.arrays import Array, Ints


def starts_of(lengths: Array) -> Ints:
    starts = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def starts_of_runs(keys: Array) -> Ints:
    """The segments of equal keys."""
    return np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1], [True])))


def repeated(values: Array, starts: Ints) -> Array:
    """Each segment's value, for each of its entries."""
    return values.repeat(starts[1:] - starts[:-1], axis=-1)


def owners(starts: Ints) -> Ints:
    return repeated(np.arange(len(starts) - 1), starts)


def sums(values: Array, starts: Ints) -> Array:
    return np.add.reduceat(values, starts[:-1], axis=-1)


def maxima(values: Array, starts: Ints) -> Array:
    return np.maximum.reduceat(values, starts[:-1], axis=-1)


def normalised(values: Array, starts: Ints) -> Array:
    return np.asarray(values / repeated(sums(values, starts), starts))


def first_best(values: Array, starts: Ints) -> Ints:
    """The position in `values` of each segment's first largest entry."""
    best = np.flatnonzero(values == repeated(maxima(values, starts), starts))
    return best[np.searchsorted(best, starts[:-1])]


def gathered(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The positions of the entries of the chosen segments, and their new starts."""
    new_starts = starts_of(starts[chosen + 1] - starts[chosen])
    positions = repeated(starts[chosen] - new_starts[:-1], new_starts)
    positions += np.arange(len(positions))
    return positions, new_starts
