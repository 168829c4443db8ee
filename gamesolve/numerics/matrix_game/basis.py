"""What the matrix game solvers take and return."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Ints, Number, Stop, never


class Basis(NamedTuple):
    """Equally many rows and columns. Each side mixes to make the other's equally good."""

    rows: Ints
    columns: Ints

    @classmethod
    def pure(cls, matrix: Array) -> "Basis":
        """The safest column and the best row against it."""
        column = matrix.max(axis=0).argmin()
        return cls(np.array([matrix[:, column].argmax()]), np.array([column]))

    @classmethod
    def from_mask(cls, used: Bools, row_count: int) -> "Basis":
        return cls(used[:row_count].nonzero()[0], used[row_count:].nonzero()[0])

    def mask(self, shape: tuple[int, ...]) -> Bools:
        """A flag for each action. Throughout, actions are numbered rows first, then columns."""
        used = np.zeros(sum(shape), dtype=bool)
        used[self.rows] = used[shape[0] + self.columns] = True
        return used

    def bordered(self, matrix: Array) -> Array:
        """The equations `block @ mix - value = 0` and `sum(mix) = 1`, in the matrix's type."""
        size = len(self.rows)
        system = np.empty((size + 1, size + 1), dtype=matrix.dtype)
        system[:size, :size] = block(matrix, self.rows, self.columns)
        system[:, size], system[size], system[size, size] = -1, 1, 0
        return system


@dataclass(frozen=True, eq=False)
class Solution:
    """The row strategy earns at least `lower`, and the column strategy concedes at most `upper`.

    Exact solutions hold Fractions, and their bounds are equal.
    """

    strategies: tuple[Array, Array]
    lower: Number
    upper: Number
    basis: Basis

    @property
    def value(self) -> Number:
        return (self.lower + self.upper) / 2

    @property
    def gap(self) -> Number:
        return self.upper - self.lower


@dataclass
class Effort:
    """Counts the work of a solve, and says when to give up.

    `on_basis` is told of the start and of each pivot: "float" or "exact", and the basis.
    """

    stop: Stop = never
    max_pivots: float = math.inf
    on_basis: Callable[[str, Basis], None] | None = None
    max_exact_work: float = math.inf
    pivots: int = 0
    exact_work: int = 0  # about the products of long integers
    warm_up_rounds: int = 0
    interior_steps: int = 0

    def is_spent(self) -> bool:
        return self.pivots >= self.max_pivots or self.stop()


def block(matrix: Array, rows: Ints, columns: Ints) -> Array:
    """`matrix[np.ix_(rows, columns)]`, but faster."""
    if len(rows) * matrix.shape[1] <= len(columns) * matrix.shape[0] * 4:
        return matrix.take(rows, 0).take(columns, 1)
    return matrix.take(columns, 1).take(rows, 0)
