"""The distribution of highest entropy among those that satisfy linear inequalities.

    maximise  -sum of x log x   subject to   matrix @ x <= 0,   x >= 0,   sum of x == 1

The answer is softmax(-duals @ matrix) for the duals >= 0 that minimise the log of its normaliser.
Where it lies on the boundary, no finite duals reach it. So a primal-dual interior point method
relaxes each inequality by its barrier weight, and follows the answer as that weight vanishes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints, Stop, never

# Sees each step's distribution and violation.
Watch: TypeAlias = Callable[[Floats, float], None] | None

_SETTLED = 3e-12
_CALM_STEPS = 2
_NEGLIGIBLE = 1e-13
_DAMPING = 1e-15
_PROBES = 8
# Conjugate gradients solve Newton's systems until factoring would be cheaper, where it is bearable.
_MOST_FACTORING_WORK = 10**10
_MOST_ENTRIES = 5_000_000
_WORK_PER_PRODUCT = 10**6


class Inequalities(Protocol):
    """A matrix known by its products. Its ordinary entries are near 1."""

    shape: tuple[int, int]

    def row_values(self, values: Floats) -> Floats:
        """`matrix @ values`."""

    def column_prices(self, duals: Floats) -> Floats:
        """`duals @ matrix`."""

    def block(self, rows: Ints, columns: Ints) -> Floats: ...


class DenseInequalities:
    """For `matrix @ x <= limits`, subtract each limit from its row. An equality is two rows."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.shape = len(matrix), matrix.shape[1]

    def row_values(self, values: Floats) -> Floats:
        return self.matrix @ values

    def column_prices(self, duals: Floats) -> Floats:
        return duals @ self.matrix

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.matrix[np.ix_(rows, columns)]


@dataclass(frozen=True)
class Spread:
    """If `converged`, the barrier weight has vanished and the distribution has stopped moving."""

    probabilities: Floats
    converged: bool
    steps: int


def entropy(probabilities: Floats) -> float:
    """In nats."""
    used = probabilities[probabilities > 0]
    return abs(float(used @ np.log(used)))


def maximise_entropy(inequalities: Inequalities, stop: Stop = never, watch: Watch = None) -> Spread:
    """Some distribution must be feasible."""
    height, width = inequalities.shape
    uniform = np.full(width, 1 / width)
    if not height or inequalities.row_values(uniform).max() <= 0:
        return Spread(uniform, True, 0)
    return Path(inequalities, stop).follow(watch)


class Path:
    """Minimises  log(normaliser) + barrier * (sum of duals - sum of their logs)  ever closer."""

    most_steps = 400
    shrink = 10
    last_barrier = 1e-28
    small_enough = _SETTLED  # for the barrier and the violations
    # Rounding may leave no distribution that satisfies the inequalities any more closely.
    least_relaxation = 1e-15

    def __init__(self, inequalities: Inequalities, stop: Stop) -> None:
        self.inequalities, self.stop = inequalities, stop
        height, width = inequalities.shape
        self.matrix: Floats | None = None
        self.random = np.random.default_rng(0)
        self.chances = np.full(width, 1 / width)
        self.duals = 1 / (1 + np.sqrt(self._variances()) * width) / height
        self.logits = np.zeros(width)
        self._move(-inequalities.column_prices(self.duals))
        self.barrier = 0.1 / height
        self.slacks = self.barrier / self.duals

    def follow(self, watch: Watch) -> Spread:
        steps = calm = 0
        chances = np.asarray(self.chances, dtype=np.float64)
        while calm < _CALM_STEPS and steps < self.most_steps and not self.stop():
            length = self.advance()
            steps += 1
            before, chances = chances, np.asarray(self.chances, dtype=np.float64)
            still = np.abs(chances - before).max() <= _SETTLED * length
            violation = max(0.0, float(self.gains.max()))
            calm = calm + 1 if still and max(violation, self.barrier) <= self.small_enough else 0
            self.lower_barrier(length)
            if watch:
                watch(chances, violation)
        return Spread(self._without_dust(chances), calm == _CALM_STEPS and not self.stop(), steps)

    def advance(self) -> float:
        """One damped Newton step. Returns its length, 1 for a whole step."""
        duals, barrier = self.duals, self.barrier
        descent = self.gains + barrier / duals - max(barrier, self.least_relaxation)
        direction = self._newton(self.slacks / duals, descent)
        change = -self.inequalities.column_prices(direction)
        change -= change @ self.chances
        length = _longest_step(duals, direction)
        while self._curvature(length * change, length * direction / duals) > max(
            0.9 * length * (descent @ direction), self.last_barrier / 100
        ):
            length /= 2
        slack_change = (barrier - self.slacks * direction) / duals - self.slacks
        self.slacks = self.slacks + _longest_step(self.slacks, slack_change) * slack_change
        self.duals = duals + length * direction
        self._move(length * change)
        return length

    def lower_barrier(self, length: float) -> None:
        """Only once the path is near: a barrier that runs ahead leaves the duals no room."""
        lag = max(float(self.gains.max()), float(self.duals @ self.slacks) / len(self.duals))
        if length > 0.5 and lag < max(100 * self.barrier, self.small_enough):
            self.barrier = max(self.barrier / self.shrink, self.last_barrier)

    def _without_dust(self, chances: Floats) -> Floats:
        """Tiny probabilities become zero, unless huge entries make them matter."""
        for negligible in (100 * _NEGLIGIBLE, _NEGLIGIBLE):
            kept = np.where(chances > negligible, chances, 0)
            kept /= kept.sum()
            if self.inequalities.row_values(kept).max() <= 10 * _SETTLED:
                return kept
        return chances

    def _move(self, change: Floats) -> None:
        self.logits += change
        self.logits -= self.logits.max()
        weights = np.exp(self.logits)
        self.chances = weights / weights.sum()
        self.gains = self.inequalities.row_values(self.chances)

    def _curvature(self, change: Floats, growth: Floats) -> float:
        """By how much the function exceeds its tangent after a step, free of cancellation."""
        if (self.logits + change).max() > 30:
            return np.inf
        mild, steep = change <= 1, change > 1
        excess = self.chances[mild] @ (np.expm1(change[mild]) - change[mild])
        masses = np.exp(self.logits[steep] + change[steep]) * self.chances.max()
        excess += (masses - self.chances[steep] * (1 + change[steep])).sum()
        return float(np.log1p(excess) + self.barrier * (growth - np.log1p(growth)).sum())

    def _newton(self, diagonal: Floats, right: Floats) -> Floats:
        """Solve (covariance of the rows under the distribution + diagonal) @ step = right."""
        height, width = self.inequalities.shape
        if self.matrix is None:
            work = height**2 * (height + width)
            factorable = work <= _MOST_FACTORING_WORK and height * width <= _MOST_ENTRIES
            patience = work // _WORK_PER_PRODUCT if factorable else 2 * height + 20
            step, solved = self._conjugate_gradients(diagonal, right, patience)
            if solved or not factorable or self.stop():
                return step
            self.matrix = self.inequalities.block(np.arange(height), np.arange(width))
        centred = (self.matrix - self.gains[:, None]) * np.sqrt(self.chances)
        variances = (centred**2).sum(axis=1)
        diagonal = diagonal + _DAMPING * (variances + _DAMPING)
        scales = 1 / np.sqrt(variances + diagonal)
        # Forming the covariance would round away the cells whose probabilities are vanishing.
        root = np.linalg.qr(np.vstack([centred.T, np.diag(np.sqrt(diagonal))]) * scales, mode="r")
        inverse = np.linalg.inv(root)
        scaled: Floats = inverse @ (scales * right @ inverse)
        return np.asarray(scales * scaled)

    def _conjugate_gradients(
        self, diagonal: Floats, right: Floats, patience: int
    ) -> tuple[Floats, bool]:
        variances = self._variances()
        diagonal = diagonal + _DAMPING * (100 * variances + _DAMPING)
        scales = 1 / (diagonal + variances)
        step, residual = np.zeros(len(right)), right.copy()
        direction = scales * residual
        size = first = residual @ direction
        for _ in range(patience):
            if size <= 1e-5 * first or self.stop():
                break
            prices = self.inequalities.column_prices(direction)
            prices -= prices @ self.chances
            image = self.inequalities.row_values(prices * self.chances) + diagonal * direction
            if (bend := direction @ image) <= 0:
                break
            step += size / bend * direction
            residual -= size / bend * image
            previous, size = size, residual @ (scales * residual)
            direction = scales * residual + size / previous * direction
        return step, bool(size <= 1e-5 * first)

    def _variances(self) -> Floats:
        """Each row's mean square under the distribution, estimated from random products."""
        roots, total = np.sqrt(self.chances), np.zeros(self.inequalities.shape[0])
        for _ in range(_PROBES):
            if not self.stop():
                probe = roots * self.random.standard_normal(len(roots))
                total += self.inequalities.row_values(probe) ** 2
        return total / _PROBES


def _longest_step(positive: Floats, direction: Floats) -> float:
    """Up to 1, and short of where an entry reaches zero."""
    return 0.99 / max(0.99, float((-direction / positive).max()))
