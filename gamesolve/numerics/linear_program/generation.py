"""Row and column generation in floats: solve a part, add what the whole objects to, repeat."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints, Stop
from gamesolve.numerics.linear_program.first_order import locate_optimum
from gamesolve.numerics.linear_program.highs import LARGEST_ENTRY, Model
from gamesolve.numerics.linear_program.program import (
    NOTHING,
    Basis,
    Block,
    ImplicitProgram,
    LinearProgram,
    Round,
    Solution,
    Status,
    Vertex,
    Watcher,
    entries,
    everything,
    largest,
)

TOLERANCE = 2e-10
_TIE = 1e-9
_NUDGE = 1e-8
_FEWEST_ADDED = 16
_FIRST_PENALTY = 1e3
# A program with no more entries than this is solved in one piece: at once, or
# when its optimum turns out to use many columns.
_SOLVED_WHOLE = 5_000
_SOLVED_WHOLE_IF_DENSE = 500_000
_MIDDLING = 10**8
# Early guesses look tied in any program. Ties are unlikely where no column could be ruled out.
_STEPS_TO_SEE_TIES = 800
_STEPS_TO_SEE_UNLIKELY_TIES = 2_400
_EARLY_GUESSES = 2
_SECOND_CHANCE = 1_000
_ENTRIES_AT_ONCE = 2_000_000


def maximise_in_floats(
    program: ImplicitProgram, start: Basis | None, stop: Stop, watch: Watcher
) -> Vertex:
    """An optimal vertex as far as floats can tell, or the last one reached.

    Generation alone is quick where the optimum uses few columns. Where it drags on, a
    first-order method on the whole program picks the part that it starts again from.
    """
    if entries(program) <= _SOLVED_WHOLE:
        return _Part(program, everything(program), start, stop).grow(watch, math.inf)
    best = largest(np.where(program.allowed, program.costs, -np.inf), _FEWEST_ADDED, -np.inf)
    first = start or Basis(NOTHING, best)
    patience = 400 * (len(program.costs) + len(program.limits)) + len(first.rows) ** 3
    part = _Part(program, first, start, stop)
    vertex = part.grow(watch, patience)
    if vertex.status == "optimal" or stop():
        return vertex
    before = entries(program)
    whole = Basis(program.narrow(stop), np.flatnonzero(program.allowed))
    if 2 * entries(program) < before and start is None and not stop():
        return maximise_in_floats(program, None, stop, watch)
    likely, is_narrowed = whole, entries(program) < before
    if _size(whole) > _SOLVED_WHOLE_IF_DENSE:
        guesses = locate_optimum(program, stop)
        for _, guess in islice(guesses, _EARLY_GUESSES):
            likely = guess
        # So few likely columns say that the optimum is sparse after all, and the part is near it.
        if 2 * len(likely.columns) < len(part.columns) and not is_narrowed:
            vertex = part.grow(watch, _SECOND_CHANCE * patience)
            if vertex.status == "optimal":
                return vertex
        likely = _last_guess(guesses, likely, whole, is_narrowed)
    if stop():
        return vertex
    seed = Basis(likely.rows, np.union1d(likely.columns, first.columns))
    return _Part(program, seed, None, stop).grow(watch, math.inf)


def _last_guess(
    guesses: Iterator[tuple[int, Basis]], likely: Basis, whole: Basis, is_narrowed: bool
) -> Basis:
    """Where far more rows than columns stay tight, generation would crawl through the ties."""
    enough = _STEPS_TO_SEE_TIES if is_narrowed else _STEPS_TO_SEE_UNLIKELY_TIES
    for steps, likely in guesses:
        tied = steps >= enough and len(likely.rows) > 1.7 * len(likely.columns)
        if tied and _size(whole) <= _MIDDLING:
            return whole
    return likely


def _size(part: Basis) -> int:
    return len(part.rows) * len(part.columns)


class _Part:
    """Some rows and columns of a program. A first, penalised column relaxes every inequality."""

    def __init__(
        self, program: ImplicitProgram, seed: Basis, guess: Basis | None, stop: Stop
    ) -> None:
        self.program, self.stop = program, stop
        self.rows = program.core.rows
        columns = np.union1d(program.core.columns, seed.columns)
        self.columns = columns[program.allowed[columns]]
        self.penalty, self.pruned_at = _FIRST_PENALTY, len(self.columns)
        costs = np.append(-self.penalty, program.costs[self.columns])
        no_rows = np.zeros((0, len(costs))), program.limits[:0], program.equalities[:0]
        self.model = Model(LinearProgram(costs, *no_rows), stop)
        self._pass_rows(self.rows)
        self._add(np.setdiff1d(seed.rows, self.rows), NOTHING)
        if len(self.columns) == np.count_nonzero(program.allowed):
            self.model.set_bounds(0, 0, 0)  # with every column, the part is feasible as it is
        if guess is not None:
            local = guess.within(self.rows, self.columns)
            self.model.start_from(Basis(local.rows, local.columns + 1))

    def grow(self, watch: Watcher, patience: float) -> Vertex:
        """Generate until nothing is missing, or the pivots have cost more than `patience`."""
        while True:
            solution = self._solve()
            excess, profits = self._objections(solution)
            count = max(_FEWEST_ADDED, len(solution.basis.rows))
            vertex = self._vertex(solution, profits)
            excess[self.rows], profits[self.columns] = 0, 0
            rows, columns = self._varied_rows(excess, count), largest(profits, count, TOLERANCE)
            shape = len(self.rows), len(self.columns)
            watch(Round(False, shape, solution.pivots, vertex, rows, columns))
            complete = not len(rows) and not len(columns)
            if solution.status != "optimal" or (complete and solution.values[0] <= TOLERANCE):
                return vertex
            patience -= solution.pivots * math.prod(shape)
            if self.stop() or patience < 0 or self.penalty > LARGEST_ENTRY:
                return Vertex("failed", vertex.basis, vertex.values, NOTHING, NOTHING)
            if complete:
                self.penalty *= 100
                self.model.set_cost(0, -self.penalty)
            self._prune(solution)
            self._add(rows, columns)

    def _solve(self) -> Solution:
        """A relaxing column that stays in the basis at zero is nudged out, as it is not real."""
        solution = self.model.maximise()
        if solution.status != "optimal" or not self._idles(solution):
            return solution
        pivots = solution.pivots
        for level in (_NUDGE, 0):
            self.model.set_bounds(0, level, level)
            nudged = self.model.maximise()
            pivots += nudged.pivots
        self.model.set_bounds(0, 0, math.inf)
        return replace(nudged if nudged.status == "optimal" else solution, pivots=pivots)

    def _idles(self, solution: Solution) -> bool:
        if 0 not in solution.basis.columns or solution.values[0] > TOLERANCE:
            return False
        excess, _ = self._objections(solution)
        return bool(excess.max() <= TOLERANCE)

    def _prune(self, solution: Solution) -> None:
        """Drop loose rows that slow each pivot. It cannot cycle, as columns must grow between."""
        crowded = len(self.rows) > 3 * len(solution.basis.rows) + 300
        if crowded and len(self.columns) > 1.2 * self.pruned_at:
            self.pruned_at = len(self.columns)
            slacks = self.program.limits - self._row_values(solution)
            kept = np.isin(self.rows, self.program.core.rows)
            kept[solution.basis.rows] = True
            urgency = np.where(kept | (slacks[self.rows] == 0), -np.inf, -slacks[self.rows])
            kept[largest(urgency, len(solution.basis.rows), -np.inf)] = True
            self.model.delete_rows(np.flatnonzero(~kept))
            self.rows = self.rows[kept]

    def _row_values(self, solution: Solution) -> Floats:
        used = np.flatnonzero(solution.values[1:])
        return self.program.row_values(solution.values[1:][used], self.columns[used])

    def _varied_rows(self, excess: Floats, count: int) -> Ints:
        """The most broken row of each group, then the second of each, and so on."""
        broken = np.flatnonzero(excess > TOLERANCE)
        groups = self.program.row_groups(broken)
        order = np.lexsort((-excess[broken], groups))
        broken, groups = broken[order], groups[order]
        ranks = np.arange(len(broken)) - np.searchsorted(groups, groups)
        return broken[np.lexsort((-excess[broken], ranks))[:count]]

    def _pass_rows(self, rows: Ints) -> None:
        block, equalities = self.program.block(rows, self.columns), self.program.equalities[rows]
        relaxation = Block.of(np.where(equalities, 0.0, -1.0)[:, None])
        relaxed = relaxation + replace(block, columns=block.columns + 1)
        self.model.add_rows(relaxed, self.program.limits[rows], equalities)

    def _add(self, rows: Ints, columns: Ints) -> None:
        program = self.program
        if len(columns):
            self.model.add_columns(program.costs[columns], program.block(self.rows, columns))
            self.columns = np.append(self.columns, columns)
        for some in np.array_split(rows, len(rows) * len(self.columns) // _ENTRIES_AT_ONCE + 1):
            if len(some) and not self.stop():
                self._pass_rows(some)
                self.rows = np.append(self.rows, some)

    def _objections(self, solution: Solution) -> tuple[Floats, Floats]:
        """By how much each row of the whole program is broken, and what each column would earn."""
        program = self.program
        excess = self._row_values(solution) - program.limits
        np.abs(excess, out=excess, where=program.equalities)
        duals = np.zeros(len(program.limits))
        duals[self.rows] = solution.duals
        profits = program.costs - program.column_prices(duals)
        profits[~program.allowed] = -np.inf
        return excess - solution.values[0], profits

    def _vertex(self, solution: Solution, profits: Floats) -> Vertex:
        basic = solution.basis.columns[solution.basis.columns > 0]
        rows = solution.basis.rows
        if len(rows) > len(basic):  # the relaxing column is basic, so one row must go with it
            duals = np.where(self.program.equalities[self.rows[rows]], -1, solution.duals[rows])
            rows = np.delete(rows, duals.argmax())
        basis = Basis(self.rows[rows], self.columns[basic - 1])
        is_tied = profits > -_TIE
        is_tied[basis.columns] = True
        tied = np.flatnonzero(is_tied)
        # A tiny dual still matters on a row with huge entries.
        effects = solution.duals * self.program.row_sizes[self.rows]
        binding = self.rows[np.abs(effects) > _TIE]
        misled = effects[~self.program.equalities[self.rows]].min(initial=0) < -10 * _TIE
        status: Status = "failed" if misled and solution.status == "optimal" else solution.status
        return Vertex(status, basis, solution.values[basic], tied, binding)
