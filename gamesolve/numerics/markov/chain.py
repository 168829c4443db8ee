"""The discounted values of a Markov chain: v = rewards + discount * P v."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Exacts, Floats, Stop, is_exact, never
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.markov.segments import owners
from gamesolve.numerics.markov.transitions import MOST_DENSE_STATES, Transitions
from gamesolve.numerics.rationals import as_fractions, over_common_denominator

_FINEST, _ROUGHEST = 1e-12, 1e-2  # residuals, as fractions of the rewards
_SWEEPS_PER_ROUND = 5
_STEPS_PER_ROUND = 100
# Elimination fills in on well-connected chains, so the larger the chain, the later it is tried.
_STATES_PER_ROUND = 1_000


class Chain:
    """Solves exactly where the transitions are Fractions."""

    def __init__(self, transitions: Transitions, discount: Any, stop: Stop = never) -> None:
        self.transitions, self.discount, self._stop = transitions, discount, stop
        self._states = len(transitions.starts) - 1

    def values(self, rewards: Array, enough: float = 0) -> Array:
        """States are the last axis. A large chain settles for a residual of about `enough`, and
        after `stop` its values may be far off.
        """
        if rewards.ndim > 1:
            return np.array([self.values(row, enough) for row in rewards])
        if is_exact(self.transitions.chances):
            return self._exact_values(rewards)
        if not (size := np.abs(rewards).max()):
            return np.zeros(self._states)
        if self._states <= MOST_DENSE_STATES:
            return np.linalg.solve(self._dense, rewards)
        if (swept := self._swept(rewards, enough)) is not None:
            return swept
        accuracy = min(_ROUGHEST, max(_FINEST, enough / size / np.sqrt(self._states)))
        return np.asarray(size * self._sparse_values(rewards / size, accuracy))

    def _swept(self, rewards: Floats, enough: float) -> Floats | None:
        """Sum the expected rewards step by step, until they are the same from every state
        (MacQueen 1966). None if the chain mixes too slowly for that.
        """
        values, ahead, span = np.zeros(self._states), rewards, np.ptp(rewards)
        enough = max(enough, _FINEST * min(1.0, span) / 100)
        while span > enough:
            for _ in range(_SWEEPS_PER_ROUND):
                values += ahead
                ahead = self.transitions.expected(ahead)
                ahead *= self.discount
            before, span = span, np.ptp(ahead)
            if span > before / 2:
                return None
        return np.asarray(values + ahead + self.discount * ahead.mean() / (1 - self.discount))

    @cached_property
    def _dense(self) -> Array:
        moves = self.transitions
        matrix = np.eye(self._states, dtype=moves.chances.dtype)
        places = owners(moves.starts) * self._states + moves.targets
        np.subtract.at(matrix.reshape(-1), places, self.discount * moves.chances)
        return matrix

    def _exact_values(self, rewards: Exacts) -> Exacts:
        system = np.column_stack([self._dense, rewards])
        integers = np.array([over_common_denominator(row)[0] for row in system])
        solution = solve_integers(integers[:, :-1], integers[:, -1])
        assert solution is not None  # the matrix is diagonally dominant
        return np.asarray(as_fractions(*solution) + Fraction(0))

    @cached_property
    def _sparse(self) -> tuple[Any, Floats]:
        """The matrix, with each row divided by its diagonal entry, and those entries."""
        from scipy import sparse

        moves, shape = self.transitions, (self._states, self._states)
        entries = (-self.discount * moves.chances, moves.targets, moves.starts)
        matrix = sparse.csr_matrix(entries, shape) + sparse.identity(self._states, format="csr")
        diagonal = matrix.diagonal()
        matrix.data /= diagonal.repeat(np.diff(matrix.indptr))
        return matrix, diagonal

    def _sparse_values(self, rewards: Floats, accuracy: float) -> Floats:
        """BiCGSTAB (van der Vorst 1992), which is quick where the chain mixes; otherwise LU."""
        from scipy.sparse.linalg import LinearOperator, bicgstab, spsolve

        matrix, diagonal = self._sparse
        right = rewards / diagonal
        product = LinearOperator(matrix.shape, matrix.__matmul__, dtype=np.float64)
        # From zero, rewards in only a few states make the method break down.
        values: Floats = 1e-3 * np.cos(np.arange(self._states))
        is_deterministic = matrix.nnz <= 2 * self._states
        for _ in range(0 if is_deterministic else 2 + self._states // _STATES_PER_ROUND):
            with np.errstate(all="ignore"):
                found, _ = bicgstab(product, right, values, rtol=accuracy, maxiter=_STEPS_PER_ROUND)
            if not np.isfinite(found).all():
                break
            values = found
            error = np.linalg.norm(matrix @ values - right)
            allowed = 10 * accuracy * np.linalg.norm(right) + 1e-14 * np.linalg.norm(values)
            if error <= allowed or self._stop():
                return values
        return np.asarray(spsolve(matrix.tocsc(), right))
