"""The kinds of arrays and numbers that the package passes around, and their simplest helpers."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Exacts: TypeAlias = NDArray[np.object_]  # Python ints or Fractions
Array: TypeAlias = NDArray[Any]  # floats or exact numbers, for code that serves both
Number: TypeAlias = float | Fraction
Stop: TypeAlias = Callable[[], bool]  # polled by long computations; true means give up

EPSILON = 2.0**-52


def is_exact(array: Array) -> bool:
    return bool(array.dtype == object)


def spread(values: Array, places: Ints | list[int], size: int) -> Array:
    """Floats or exact numbers among `size` zeros. Values add up where a place repeats."""
    whole = np.full(size, values[0] * 0, dtype=object) if is_exact(values) else np.zeros(size)
    np.add.at(whole, places, values)
    return whole


def as_rows(tensor: Array, axis: int) -> Array:
    """A row for each index along `axis`, and a column for each combination of the others."""
    return np.moveaxis(tensor, axis, 0).reshape(tensor.shape[axis], -1)


def never() -> bool:
    return False
