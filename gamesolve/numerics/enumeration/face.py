"""A face of a bounded polytope, held exactly as a simplex dictionary at one of its vertices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from operator import mul

from gamesolve.numerics.enumeration.meter import Meter


def members(labels: int) -> Iterator[int]:
    """The labels in a bit mask, in rising order."""
    while labels:
        lowest = labels & -labels
        yield lowest.bit_length() - 1
        labels ^= lowest


@dataclass(slots=True)
class Face:
    """determinant * basic[r] = sum over c of rows[r][c] * nonbasic[c], plus rows[r][-1].

    Variables that are zero all over the face are in `zeros` and have no row or column. Rows are
    lists, which beat arrays of objects at these sizes, and are replaced but never changed, so
    that copies share them.
    """

    rows: list[list[int]]
    basic: list[int]
    nonbasic: list[int]
    zeros: int
    meter: Meter
    determinant: int = 1

    def copy(self) -> "Face":
        return Face(
            self.rows[:], self.basic[:], self.nonbasic[:], self.zeros, self.meter, self.determinant
        )

    def fix(self, labels: int) -> bool:
        """Shrink to the points at which these variables are zero. False if there are none."""
        labels &= ~self.zeros
        self._drop_columns(labels)
        for label in members(labels & ~self.zeros):
            if not self.zeros >> label & 1 and not self._drive_out(label, labels):
                return False
        self._drop_hidden_zeros()
        return True

    def solved(self, labels: int) -> "Face | None":
        """The one point at which these basic variables are zero; None if not exactly one.

        Elimination on their rows alone is much quicker than `fix`. The point may be infeasible.
        """
        chosen = [r for r, label in enumerate(self.basic) if labels >> label & 1]
        rows, basic = [self.rows[r] for r in chosen], [self.basic[r] for r in chosen]
        point = Face(rows, basic, self.nonbasic[:], self.zeros, self.meter, self.determinant)
        for r in range(len(rows)):
            if any(rows[r][:-1]):
                column = next(c for c, entry in enumerate(rows[r]) if entry)
                point._pivot(r, column, drop=True)
            elif rows[r][-1]:
                return None
        if point.nonbasic:
            return None
        value_of = dict(zip(basic, rows, strict=True))
        values = [value_of[label][0] for label in self.nonbasic] + [point.determinant]
        self.meter.spend(len(self.rows) * (len(values) + 4))
        for label, row in zip(self.basic, self.rows, strict=True):
            if not labels >> label & 1:
                basic.append(label)
                rows.append([sum(map(mul, row, values)) // self.determinant])
        point._drop_hidden_zeros()
        return point

    def is_feasible(self) -> bool:
        return all(row[-1] >= 0 for row in self.rows)

    def never_zero(self) -> int:
        """Variables that the dictionary shows, with no pivot, to be positive all over the face."""
        labels = 0
        for label, row in zip(self.basic, self.rows, strict=True):
            if row[-1] and min(row) >= 0:
                labels |= 1 << label
        return labels

    def optimise_sum(self, labels: range, sign: int) -> Fraction:
        """Move to a vertex that minimises `sign` times the sum of these variables; that sum."""
        stalled = False
        while True:
            objective = self._sum_row(labels, sign)
            column = self._entering(objective, stalled)
            if column < 0:
                return Fraction(sign * objective[-1], self.determinant)
            row = self._leaving(column, -1)
            stalled = not self.rows[row][-1]
            self._pivot(row, column)

    def keep_optimum(self, labels: range, sign: int) -> None:
        """Shrink to the points that minimise `sign` times the sum of these variables."""
        self.optimise_sum(labels, sign)
        costs = zip(self.nonbasic, self._sum_row(labels, sign), strict=False)
        self.fix(sum(1 << label for label, cost in costs if cost))

    def _sum_row(self, labels: range, sign: int) -> list[int]:
        own = [self.determinant * (label in labels) for label in self.nonbasic] + [0]
        rows = [row for label, row in zip(self.basic, self.rows, strict=True) if label in labels]
        return [sign * sum(column) for column in zip(own, *rows, strict=True)]

    def _drive_out(self, label: int, unwanted: int) -> bool:
        """Lower a basic variable until it leaves. Any `unwanted` one that leaves is dropped."""
        target, stalled = self.basic.index(label), False
        while True:
            objective = self.rows[target]
            if objective[-1]:
                column = self._entering(objective, stalled)
                if column < 0:
                    return False
                row = self._leaving(column, target)
                stalled = not self.rows[row][-1]
            elif any(objective):
                row, column = target, next(c for c, entry in enumerate(objective) if entry)
            else:
                self._drop_row(target)
                return True
            self._pivot(row, column, drop=bool(unwanted >> self.basic[row] & 1))
            if row == target:
                return True

    def _drop_hidden_zeros(self) -> None:
        """Find the variables that are zero all over the face. Only a degenerate vertex has any.

        Each row at zero is raised by pivots that stay at this vertex, or shown not to rise.
        """
        doubtful = [r for r, row in enumerate(self.rows) if not row[-1]]
        if not self.nonbasic:
            while doubtful:
                self._drop_row(doubtful.pop())
        while doubtful:
            self.meter.spend(10 + 3 * len(doubtful) * len(self.nonbasic))
            rows, target = self.rows, doubtful[-1]
            objective = rows[target]
            if max(objective) <= 0:
                forced = zip(self.nonbasic, objective, strict=False)
                self._drop_row(doubtful.pop())
                self._drop_columns(sum(1 << label for label, entry in forced if entry))
                continue
            columns = zip(*[rows[r] for r in doubtful], strict=True)
            free = [column for column in columns if min(column) >= 0 and any(column)]
            if free:
                rises = map(any, zip(*free, strict=True))
                doubtful = [r for r, rise in zip(doubtful, rises, strict=True) if not rise]
                continue
            rising = (c for c, entry in enumerate(objective) if entry > 0)
            column = min(rising, key=self.nonbasic.__getitem__)
            blocking = (r for r in doubtful if rows[r][column] < 0)
            self._pivot(min(blocking, key=self.basic.__getitem__), column)

    def _entering(self, objective: Sequence[int], stalled: bool) -> int:
        """The column that lowers the objective fastest, or -1. In a stall, Bland's rule."""
        steepest = min(objective[:-1], default=0)
        if steepest >= 0:
            return -1
        if not stalled:
            return objective.index(steepest)
        falling = (c for c in range(len(self.nonbasic)) if objective[c] < 0)
        return min(falling, key=self.nonbasic.__getitem__)

    def _leaving(self, column: int, favourite: int) -> int:
        """The row that blocks a column first. Ties go to `favourite`, then to the least label."""
        best, best_value, best_rate = -1, 1, 0
        for r, row in enumerate(self.rows):
            rate = row[column]
            if rate < 0:
                lead = row[-1] * best_rate - best_value * rate
                if lead > 0 or (
                    lead == 0
                    and best != favourite
                    and (r == favourite or self.basic[r] < self.basic[best])
                ):
                    best, best_value, best_rate = r, row[-1], rate
        return best

    def _pivot(self, row: int, column: int, drop: bool = False) -> None:
        """Exchange two variables without fractions. `drop` fixes the leaving one at zero."""
        rows, old = self.rows, self.determinant
        size = 1 + old.bit_length() // 128
        self.meter.spend(30 + len(rows) * (len(self.nonbasic) + 6) * size * size)
        sign = 1 if rows[row][column] < 0 else -1
        pivot_row = rows[row][:] if sign > 0 else [-entry for entry in rows[row]]
        new = self.determinant = -pivot_row[column]
        pivot_row[column] = -sign * old
        places = range(len(pivot_row))
        for r, before in enumerate(rows):
            if r == row:
                continue
            factor = before[column]
            after = [(before[c] * new + factor * pivot_row[c]) // old for c in places]
            if drop:
                del after[column]
            else:
                after[column] = -sign * factor
            rows[r] = after
        rows[row] = pivot_row
        self.basic[row], self.nonbasic[column] = self.nonbasic[column], self.basic[row]
        if drop:
            del pivot_row[column]
            self.zeros |= 1 << self.nonbasic.pop(column)

    def _drop_row(self, row: int) -> None:
        del self.rows[row]
        self.zeros |= 1 << self.basic.pop(row)

    def _drop_columns(self, labels: int) -> None:
        kept = [not labels >> label & 1 for label in self.nonbasic]
        if not all(kept):
            for label, stays in zip(self.nonbasic, kept, strict=True):
                if not stays:
                    self.zeros |= 1 << label
            self.nonbasic = list(compress(self.nonbasic, kept))
            kept.append(True)
            self.rows = [list(compress(row, kept)) for row in self.rows]
