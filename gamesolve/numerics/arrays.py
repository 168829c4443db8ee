"""Names for the kinds of arrays and numbers that the package passes around."""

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


def never() -> bool:
    return False
