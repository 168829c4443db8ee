"""The path of `entropy` in long floats, for exact inequalities whose entries differ hugely in size.

There the answer can turn on products of several small entries, which doubles round away.
"""

import math

import numpy as np

from gamesolve.numerics.arrays import Array, Exacts, Floats, Stop, never
from gamesolve.numerics.entropy import DenseInequalities, Path, Spread, Watch
from gamesolve.numerics.rationals import over_common_denominator

_SPARE_DIGITS = 25
_MOST_DIGITS = 280  # the barrier is a double
# Numbers of inequalities for which the path takes about a second, and about a minute.
QUICK_HEIGHT = 32
BEARABLE_HEIGHT = 100


def fits(shape: tuple[int, ...], height: int) -> bool:
    """Whether a step costs no more than with a square matrix of this height."""
    return max(shape[0], QUICK_HEIGHT) ** 2 * sum(shape) <= 2 * height**3


def maximise_precisely(matrix: Exacts, stop: Stop = never, watch: Watch = None) -> Spread:
    """As `maximise_entropy`, for ints or Fractions that some distribution satisfies exactly."""
    from flint import ctx

    if (matrix.sum(axis=1) <= 0).all():
        return Spread(np.full(matrix.shape[1], 1 / matrix.shape[1]), True, 0)
    rows = [over_common_denominator(row)[0] for row in matrix if row.max() > 0]
    spans = [math.log10(abs(row).max()) - math.log10(abs(row[row != 0]).min()) for row in rows]
    # Eliminating between rows can multiply the ratios within them, so their digits add up.
    digits = min(_MOST_DIGITS, _SPARE_DIGITS + math.ceil(sum(spans) + max(spans)))
    with ctx.workdps(3 * digits):
        return _PrecisePath(rows, digits, 10.0 ** -(15 + max(spans)), stop).follow(watch)


class _PrecisePath(Path):
    """Its arrays hold Arb's balls. Their radii are dropped at each step, or they would swell."""

    shrink = 100
    least_relaxation = 0.0

    def __init__(self, rows: list[Exacts], digits: int, dust: float, stop: Stop) -> None:
        from flint import arb

        self.dust, self.small_enough = dust, 10.0**-digits
        self.last_barrier = self.small_enough / 100
        self.most_steps = 100 * digits
        self.long = np.frompyfunc(lambda number: arb(number).mid(), 1, 1)
        self.rows = self.long(np.array([self.long(row) / abs(row).max() for row in rows]))
        super().__init__(DenseInequalities(self.rows), stop)

    def _move(self, change: Array) -> None:
        self.duals = self.long(self.duals)
        self.logits = self.long(self.logits + change)
        super()._move(0 * change)

    def _newton(self, diagonal: Array, right: Array) -> Array:
        from flint import arb_mat

        self.slacks = self.long(self.slacks)
        centred = arb_mat(((self.rows - self.gains[:, None]) * np.sqrt(self.chances)).tolist())
        system = centred * centred.transpose() + arb_mat(np.diag(diagonal).tolist())
        step = system.solve(arb_mat(right[:, None].tolist()), algorithm="approx")
        return np.array(step.entries())

    def _variances(self) -> Floats:
        return np.ones(len(self.rows))

    def _without_dust(self, chances: Floats) -> Floats:
        kept = np.where(chances > self.dust, chances, 0)
        return np.asarray(kept / kept.sum())
