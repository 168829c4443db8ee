"""The simplex method in exact numbers. It needs neither SciPy, Numba nor HiGHS."""

import math
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Stop, never
from gamesolve.numerics.linear_program.dictionaries import (
    RIGHT_SIDE,
    Revised,
    SingularBasis,
    Stopped,
    Tabulated,
)
from gamesolve.numerics.linear_program.program import Basis, LinearProgram, Solution, Status
from gamesolve.numerics.rationals import over_common_denominator

_LARGEST_TABULATED = 10_000


def maximise_exactly(
    program: LinearProgram, start: Basis | None = None, stop: Stop = never
) -> Solution:
    """Solve a program of ints and Fractions, with duals that prove the outcome.

    `start` may be any guess, such as a float solver's basis: it is confirmed or repaired.
    """
    table, multipliers = _integer_table(program)
    if start is not None and len(start.rows) == len(start.columns):
        try:
            dictionary = Revised(table, start.rows, start.columns, stop)
            return _Simplex(dictionary, program.equalities, multipliers, stop).solve()
        except SingularBasis:
            pass
    none = np.zeros(0, dtype=np.int64)
    cold = (
        Tabulated(table) if table.size <= _LARGEST_TABULATED else Revised(table, none, none, stop)
    )
    return _Simplex(cold, program.equalities, multipliers, stop).solve()


def _integer_table(program: LinearProgram) -> tuple[Exacts, Exacts]:
    """The first dictionary in coprime integers, and what each row was multiplied by."""
    height, width = program.matrix.shape
    table = np.zeros((height + 1, width + 1), dtype=object)
    table[:-1, :-1], table[:-1, -1], table[-1, :-1] = program.matrix, program.limits, -program.costs
    multipliers = np.empty(height + 1, dtype=object)
    for index, row in enumerate(table):
        used = row.nonzero()[0]
        integers, denominator = over_common_denominator(row[used])
        divisor = math.gcd(*integers.tolist()) or 1
        row[:] = 0
        row[used] = integers // divisor
        multipliers[index] = Fraction(denominator, divisor)
    return table, multipliers


class _Simplex:
    """Primal pivots that mend one infeasible variable at a time, and then raise the objective."""

    def __init__(
        self, dictionary: Tabulated | Revised, equalities: Bools, multipliers: Exacts, stop: Stop
    ) -> None:
        self.dictionary, self.multipliers, self.stop = dictionary, multipliers, stop
        self.objective = len(dictionary.is_basic) - 1
        self.width = self.objective - len(equalities)
        self.fixed = np.concatenate([np.zeros(self.width, dtype=bool), equalities, [False]])
        self.values, self.denominator = np.zeros(self.objective + 1, dtype=object), 1
        self.duals, self.dual_denominator = np.zeros(len(equalities), dtype=object), 1
        self.pivots = 0

    def solve(self) -> Solution:
        status: Status | None = None
        try:
            self.values, self.denominator = self.dictionary.column(RIGHT_SIDE)
            while status is None:
                wrong = np.flatnonzero(self._infeasible())
                status = self._improve(int(wrong[0]) if len(wrong) else self.objective)
        except Stopped:
            status = "stopped"
        is_basic = self.dictionary.is_basic
        basis = Basis(
            np.flatnonzero(~is_basic[self.width :]), np.flatnonzero(is_basic[: self.width])
        )
        values = np.zeros(self.width, dtype=object)
        for column in basis.columns:
            if self.stop():  # long fractions take a while to reduce
                status = "stopped"
                break
            values[column] = Fraction(self.values[column], self.denominator)
        return Solution(status, values, self.duals, basis, self.pivots, self.dual_denominator)

    def _infeasible(self) -> Bools:
        wrong: Bools = (self.values < 0) | (self.fixed & (self.values != 0))
        wrong[self.objective] = False
        return wrong

    def _improve(self, target: int) -> Status | None:
        """Raise the objective, or move an infeasible variable to zero (and return None)."""
        optimising = target == self.objective
        sign = 1 if optimising or self.values[target] < 0 else -1
        seen: set[bytes] = set()
        cycling = False
        while optimising or sign * self.values[target] < 0:
            if self.stop():
                raise Stopped
            row, denominator = self.dictionary.row(target)
            rates = -sign * row
            improving = np.flatnonzero((rates > 0) & ~self.fixed)
            if not len(improving):
                self._read_duals(target, sign, row, denominator)
                return "optimal" if optimising else "infeasible"
            # Bland's rule cannot cycle but is slow, so it waits until a basis comes back.
            basis = self.dictionary.is_basic.tobytes()
            cycling |= basis in seen
            seen.add(basis)
            entering = int(improving[0 if cycling else rates[improving].argmax()])
            leaving = self._leaving(entering, target, cycling)
            if leaving is None:
                return "unbounded"
            cycling &= self.values[leaving] == 0
            self.dictionary.exchange(leaving, entering)
            self.values, self.denominator = self.dictionary.column(RIGHT_SIDE)
            self.pivots += 1
        return None

    def _leaving(self, entering: int, target: int, cycling: bool) -> int | None:
        """The target or feasible variable that first reaches zero as `entering` grows."""
        column, _ = self.dictionary.column(entering)
        blocking = ~self._infeasible() & ((column > 0) | (self.fixed & (column != 0)))
        blocking[target], blocking[self.objective] = True, False
        best = None
        for variable in np.flatnonzero(blocking).tolist():
            if best is not None:
                here, there = abs(column[variable]), abs(column[best])
                lead = abs(self.values[variable]) * there - abs(self.values[best]) * here
                if lead > 0 or (lead == 0 and (cycling or here <= there)):
                    continue
            best = variable
        return best

    def _read_duals(self, target: int, sign: int, row: Exacts, denominator: int) -> None:
        row[target] = denominator
        scales = self.multipliers[:-1] / self.multipliers[-1]
        self.duals, self.dual_denominator = sign * row[self.width : -1] * scales, denominator
