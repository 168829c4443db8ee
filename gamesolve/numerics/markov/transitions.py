"""Sparse distributions over next states, in floats or in Python numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Ints, is_exact
from gamesolve.numerics.markov.segments import gathered, repeated, starts_of, sums

# Up to here, NumPy alone takes less time than importing SciPy.
MOST_DENSE_STATES = 500
_ROWS_AT_ONCE = 2**15


@dataclass(frozen=True)
class Transitions:
    """Row k leads to `targets[starts[k] : starts[k + 1]]`, among which a state may recur."""

    starts: Ints
    targets: Array
    chances: Array

    def expected(self, values: Array) -> Array:
        """For each row, the mean of the next state's value. States are the last axis."""
        if values.ndim > 1:
            return np.array([self.expected(row) for row in values])
        if len(values) <= MOST_DENSE_STATES or is_exact(values) or is_exact(self.chances):
            return sums(values[self.targets] * self.chances, self.starts)
        return np.asarray(self._matrix @ values[: self._matrix.shape[1]])

    @cached_property
    def _matrix(self) -> Any:
        from scipy import sparse

        return sparse.csr_matrix((self.chances, self.targets, self.starts))

    def rows(self, chosen: Ints) -> "Transitions":
        positions, starts = gathered(self.starts, chosen)
        return Transitions(starts, self.targets[positions], self.chances[positions])


@dataclass(frozen=True)
class Mixture:
    """Groups of rows, each row with a weight. The weights of a group sum to 1."""

    rows: Ints
    weights: Array
    starts: Ints

    def average(self, values: Array) -> Array:
        return sums(values[..., self.rows] * self.weights, self.starts)

    def of(self, transitions: Transitions) -> Transitions:
        """A few rows at a time, since picking rows takes more room than the rows do."""
        starts = starts_of(transitions.starts[1:][self.rows] - transitions.starts[self.rows])
        targets = np.empty(starts[-1], transitions.targets.dtype)
        chances = np.empty(starts[-1], transitions.chances.dtype)
        for first in range(0, len(self.rows), _ROWS_AT_ONCE):
            chosen = slice(first, first + _ROWS_AT_ONCE)
            part = transitions.rows(self.rows[chosen])
            entries = slice(starts[first], starts[first] + part.starts[-1])
            targets[entries] = part.targets
            chances[entries] = part.chances * repeated(self.weights[chosen], part.starts)
        return Transitions(starts[self.starts], targets, chances)
