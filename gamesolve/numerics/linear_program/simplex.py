"""The simplex method in exact numbers. It needs neither SciPy, Numba nor HiGHS."""

import math
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Ints, Stop, never
from gamesolve.numerics.linear_program.dictionaries import (
    RIGHT_SIDE,
    Revised,
    SingularBasis,
    Tabulated,
)
from gamesolve.numerics.linear_program.program import (
    NOTHING,
    Basis,
    LinearProgram,
    Solution,
    Status,
)
from gamesolve.numerics.linear_program.refinement import refined
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.numerics.stopping import Stopped, poll

_LARGEST_TABULATED = 10_000
_PIVOTS_BEFORE_REFINING = 8
_MOST_REFINEMENTS = 4
_REFINED_SIZES = range(12, 300)


def maximise_exactly(
    program: LinearProgram, start: Basis | None = None, stop: Stop = never
) -> Solution:
    """Solve a program of ints and Fractions, with duals that prove the outcome.

    `start` may be any guess, such as a float solver's basis: it is confirmed or repaired.
    Only a long repair of a large guess asks HiGHS for a better one.
    """
    table, multipliers = _integer_table(program)
    pivots = 0
    for refinements_left in reversed(range(_MOST_REFINEMENTS + 1)):
        if start is None or len(start.rows) != len(start.columns):
            break
        patient = not refinements_left or len(start.rows) not in _REFINED_SIZES
        dictionary = Revised(table, start.rows, start.columns, stop)
        simplex = _Simplex(dictionary, table, program.equalities, stop, pivots)
        try:
            solution = simplex.solve(multipliers, math.inf if patient else _PIVOTS_BEFORE_REFINING)
        except SingularBasis:
            break
        if solution.status != "stopped" or stop():
            return solution
        pivots = solution.pivots
        start = refined(table, program.equalities, solution.basis, stop) or solution.basis
    small = table.size <= _LARGEST_TABULATED
    cold = Tabulated(table) if small else Revised(table, NOTHING, NOTHING, stop)
    return _Simplex(cold, table, program.equalities, stop, pivots).solve(multipliers, math.inf)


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
    """Dual pivots reach a feasible basis, and primal pivots then raise the objective.

    Each phase breaks ties as if its numbers were nudged by an irregular, vanishing amount, which
    avoids long stalls. Should a basis still come back, Bland's rule takes over.
    """

    def __init__(
        self,
        dictionary: Tabulated | Revised,
        table: Exacts,
        equalities: Bools,
        stop: Stop,
        pivots: int,
    ) -> None:
        self.dictionary, self.stop = dictionary, stop
        self.objective = len(dictionary.is_basic) - 1
        self.width = self.objective - len(equalities)
        self.fixed = np.concatenate([np.zeros(self.width, dtype=bool), equalities, [False]])
        # Slacks compare with other variables in units of their row's largest entry.
        sizes = [max(map(abs, row[row.nonzero()]), default=1) for row in table]
        self.sizes = np.array([1] * self.width + sizes, dtype=object)
        self.irregular = (np.arange(len(self.sizes)) ** 2 * 7919 % 1009 + 1009).astype(object)
        self.values, self.denominator = np.zeros(self.objective + 1, dtype=object), 1
        self.proof = self.values, 1
        self.pivots, self.most_pivots = pivots, math.inf
        self.seen: set[bytes] = set()
        self.cycling = False

    def solve(self, multipliers: Exacts, patience: float) -> Solution:
        self.most_pivots = self.pivots + patience
        values = np.zeros(self.width, dtype=object)
        try:
            self.values, self.denominator = self.dictionary.column(RIGHT_SIDE)
            status: Status = self._raise_objective() if self._reach_feasibility() else "infeasible"
            for column in self.values[: self.width].nonzero()[0]:
                poll(self.stop)  # long fractions take a while to reduce
                values[column] = Fraction(self.values[column], self.denominator)
        except Stopped:
            status = "stopped"
        is_basic, (row, denominator) = self.dictionary.is_basic, self.proof
        basis = Basis(
            np.flatnonzero(~is_basic[self.width :]), np.flatnonzero(is_basic[: self.width])
        )
        duals = row[self.width : -1] * (multipliers[:-1] / multipliers[-1])
        return Solution(status, values, duals, basis, self.pivots, denominator)

    def _infeasible(self) -> Ints:
        return np.flatnonzero(((self.values < 0) | (self.fixed & (self.values != 0)))[:-1])

    def _reach_feasibility(self) -> bool:
        """The dual simplex method, on costs lowered until no variable could raise the objective."""
        if not len(wrong := self._infeasible()):
            return True
        losses = np.maximum(self.dictionary.row(self.objective)[0], 0)
        nudges = self.irregular * (max(self.sizes) // self.sizes) * ~self.dictionary.is_basic
        while len(wrong):
            leaving = self._choose(wrong, np.abs(self.values[wrong]) * 2**64 // self.sizes[wrong])
            row, denominator = self.dictionary.row(leaving)
            row[leaving] = denominator
            if self.values[leaving] > 0:
                row = -row
            eligible = (row < 0) & ~self.fixed & ~self.dictionary.is_basic
            entering = self._least_ratio(losses, nudges, row, eligible)
            if entering is None:
                self.proof = row, denominator
                return False
            self._exchange(leaving, entering, stalls=losses[entering] == 0)
            losses, nudges = _eliminated(losses, row, entering), _eliminated(nudges, row, entering)
            wrong = self._infeasible()
        return True

    def _raise_objective(self) -> Status:
        self.seen.clear()
        nudges = self.irregular * self.sizes * (self.dictionary.is_basic & ~self.fixed)
        while True:
            losses, _ = self.proof = self.dictionary.row(self.objective)
            improving = np.flatnonzero((losses < 0) & ~self.fixed)
            if not len(improving):
                return "optimal"
            entering = self._choose(improving, -losses[improving] * self.sizes[improving])
            column, denominator = self.dictionary.column(entering)
            blocking = (column > 0) | (self.fixed & (column != 0))
            blocking[self.objective] = False
            leaving = self._least_ratio(self.values, nudges, column, blocking)
            if leaving is None:
                return "unbounded"
            self._exchange(leaving, entering, stalls=self.values[leaving] == 0)
            column[entering] = -denominator
            nudges = _eliminated(nudges, column, leaving)

    def _choose(self, variables: Ints, urgency: Exacts) -> int:
        return int(variables[0 if self.cycling else urgency.argmax()])

    def _least_ratio(
        self, tops: Exacts, nudges: Exacts, bottoms: Exacts, candidates: Bools
    ) -> int | None:
        best = None
        for variable in np.flatnonzero(candidates).tolist():
            if best is not None:
                here, there = abs(bottoms[variable]), abs(bottoms[best])
                lead = tops[variable] * there - tops[best] * here
                if lead == 0 and not self.cycling:
                    lead = nudges[variable] * there - nudges[best] * here
                if lead >= 0:
                    continue
            best = variable
        return best

    def _exchange(self, leaving: int, entering: int, stalls: bool) -> None:
        if self.pivots >= self.most_pivots or self.stop():
            raise Stopped
        self.seen.add(self.dictionary.is_basic.tobytes())
        self.dictionary.exchange(leaving, entering)
        self.values, self.denominator = self.dictionary.column(RIGHT_SIDE)
        self.pivots += 1
        self.cycling = stalls and (self.cycling or self.dictionary.is_basic.tobytes() in self.seen)


def _eliminated(vector: Exacts, pivot_line: Exacts, position: int) -> Exacts:
    """A positive multiple of `vector`, less as much of `pivot_line` as makes `position` zero."""
    element = pivot_line[position]
    sign = 1 if element > 0 else -1
    combined: Exacts = vector * abs(element) - pivot_line * (sign * vector[position])
    combined //= math.gcd(*combined.tolist()) or 1
    return combined
