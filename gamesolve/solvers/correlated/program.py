"""The linear program whose solutions are the best equilibria.

    maximise     sum over players of weight * expected payoff,   or the floor
    subject to   incentives @ x <= 0
                 sum of x == 1
                 floor <= each player's expected payoff          (only where the floor matters)

Rows come in that order. The columns are the cells, then the floor's positive and negative parts.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from gamesolve.model.points import Joint
from gamesolve.numerics.arrays import Exacts, Floats, Ints, Stop, is_exact
from gamesolve.numerics.linear_program.program import Basis, Block, Vertex
from gamesolve.solvers.correlated.incentives import Incentives

# A weight on each player's payoff, or None for the payoff of the worst-off player.
Aim: TypeAlias = Sequence[int | Fraction] | None

_FAR = 10**100
_DUST = 1e-14


class EquilibriumProgram:
    """An ImplicitProgram. Payoffs are measured from each player's centre, to keep their digits."""

    def __init__(self, incentives: Incentives, aim: Aim, with_floor: bool) -> None:
        self.incentives, self.aim = incentives, aim
        self.total_row, self.cells = incentives.shape
        self.floored = incentives.earners if with_floor else []
        self.signs = np.array([1, -1] if with_floor else [], dtype=np.int64)
        # The floor is measured in the units of the player who is likely to set it.
        self.lowest = min(incentives.earners, key=lambda payoffs: (payoffs.centre, payoffs.unit))
        self.floor_unit = _power_of_two(self.lowest.unit)
        headroom = [payoffs.centre - self.lowest.centre for payoffs in self.floored]
        self.exact_limits = np.array([1, *headroom], dtype=object)
        units = [
            max(payoffs.unit, self.floor_unit, room / _FAR)
            for payoffs, room in zip(self.floored, headroom, strict=True)
        ]
        self.units = np.array(
            [*(p.unit for p in incentives.players), Fraction(1), *units], dtype=object
        )
        shares = [float(p.unit / unit) for p, unit in zip(self.floored, units, strict=True)]
        self.payoff_factors = [-s * p.stretch for s, p in zip(shares, self.floored, strict=True)]
        self.floor_factors = np.array([float(self.floor_unit / unit) for unit in units])
        limits = (self.exact_limits / self.units[len(incentives.players) :]).astype(np.float64)
        self.limits = np.append(np.zeros(self.total_row), limits)
        sizes = np.abs(limits) + np.array([0, *(payoffs.size for payoffs in self.floored)])
        self.row_sizes = np.append(incentives.row_sizes, sizes)
        self.equalities = np.arange(len(self.limits)) == self.total_row
        self.allowed = np.ones(self.cells + len(self.signs), dtype=bool)
        self.core = Basis(
            np.arange(self.total_row, len(self.limits)), np.arange(self.cells, len(self.allowed))
        )
        self.costs, self.cost_unit, self.cost_size = self._scaled_costs()

    def _scaled_costs(self) -> tuple[Floats, Fraction, float]:
        costs = np.zeros(len(self.allowed))
        if self.aim is None:
            costs[self.cells :] = self.signs
            return costs, self.floor_unit, 1.0
        weighted = list(zip(self.aim, self.incentives.earners, strict=True))
        unit = max(abs(weight * payoffs.unit) for weight, payoffs in weighted) or Fraction(1)
        size = 0.0
        for weight, payoffs in weighted:
            share = float(weight * payoffs.unit / unit)
            costs[: self.cells] += share * payoffs.stretch * payoffs.values
            size += abs(share) * payoffs.size
        # Where the players' payoffs nearly cancel, what is left of them decides.
        left = float(np.abs(costs).max())
        if 1e-13 * size < left < 0.1:
            return costs / left, unit * Fraction(left), size / left
        return costs, unit, size

    def row_values(self, values: Floats, columns: Ints | None = None) -> Floats:
        if columns is not None:
            cells = columns < self.cells
            gains = self.incentives.row_values(values[cells], columns[cells])
            return np.append(gains, self._last_rows(columns) @ values)
        chances, floor = values[: self.cells], self.signs @ values[self.cells :]
        shortfalls = [
            factor * (payoffs.values @ chances) + share * floor
            for payoffs, factor, share in zip(
                self.floored, self.payoff_factors, self.floor_factors, strict=True
            )
        ]
        return np.concatenate([self.incentives.row_values(chances), [chances.sum(), *shortfalls]])

    def column_prices(self, duals: Floats) -> Floats:
        prices = self.incentives.column_prices(duals[: self.total_row])
        prices += duals[self.total_row]
        if not self.floored:
            return prices
        on_floors = duals[self.total_row + 1 :]
        for payoffs, weight in zip(self.floored, on_floors * self.payoff_factors, strict=True):
            if weight:
                prices += weight * payoffs.values
        return np.append(prices, self.signs * (on_floors @ self.floor_factors))

    def block(self, rows: Ints, columns: Ints) -> Block:
        deviations = np.flatnonzero(rows < self.total_row)
        others = np.flatnonzero(rows >= self.total_row)
        cells = np.flatnonzero(columns < self.cells)
        block = self.incentives.block(rows[deviations], columns[cells]).placed(deviations, cells)
        if not len(others):
            return block
        last = Block.of(self._last_rows(columns)[rows[others] - self.total_row])
        return block + replace(last, rows=others[last.rows])

    def _last_rows(self, columns: Ints) -> Floats:
        cells = columns < self.cells
        block = np.zeros((1 + len(self.floored), len(columns)))
        block[0] = cells
        block[1:, ~cells] = np.outer(self.floor_factors, self.signs[columns[~cells] - self.cells])
        for row, payoffs, factor in zip(block[1:], self.floored, self.payoff_factors, strict=True):
            row[cells] = factor * payoffs.values[columns[cells]]
        return block

    def exact_rows(self, rows: Ints, columns: Ints) -> tuple[Exacts, Exacts]:
        deviations, is_cell = rows < self.total_row, columns < self.cells
        cells, floor = columns[is_cell], self._exact_floor(columns)
        matrix = np.zeros((len(rows), len(columns)), dtype=object)
        matrix[np.ix_(deviations, is_cell)] = self.incentives.exact_block(rows[deviations], cells)
        limits = np.zeros(len(rows), dtype=object)
        for place in np.flatnonzero(~deviations):
            extra = rows[place] - self.total_row
            limits[place] = self.exact_limits[extra]
            matrix[place, is_cell] = -self.floored[extra - 1].centred(cells) if extra else 1
            matrix[place, ~is_cell] = floor if extra else 0
        return matrix, limits

    def exact_costs(self, columns: Ints) -> Exacts:
        costs, is_cell = np.zeros(len(columns), dtype=object), columns < self.cells
        if self.aim is None:
            costs[~is_cell] = self._exact_floor(columns)
        else:
            for weight, payoffs in zip(self.aim, self.incentives.earners, strict=True):
                if weight:
                    costs[is_cell] += weight * payoffs.centred(columns[is_cell])
        return costs

    def _exact_floor(self, columns: Ints) -> Exacts:
        signs = self.signs[columns[columns >= self.cells] - self.cells]
        return np.array([int(sign) * self.floor_unit for sign in signs], dtype=object)

    def narrow(self, stop: Stop) -> Ints:
        needed = self.equalities.copy()
        needed[: self.total_row] |= self.incentives.narrow(self.allowed[: self.cells], stop)
        return np.union1d(np.flatnonzero(needed), self.core.rows)

    def row_units(self, rows: Ints) -> Exacts:
        extra = np.maximum(rows - self.total_row, 0)
        units: Exacts = self.units[self.incentives.owners(rows) + extra]
        return units

    def row_groups(self, rows: Ints) -> Ints:
        deviations = rows < self.total_row
        groups = rows.copy()
        groups[deviations] = self.incentives.first_alike(rows[deviations])
        return groups

    def point(self, vertex: Vertex) -> Joint:
        """The vertex as a distribution. One that a limit cut short may need mending to be one."""
        exact = is_exact(vertex.values) and vertex.status == "optimal"
        values = vertex.values if exact else vertex.values.astype(np.float64)
        used = (vertex.basis.columns < self.cells) & (values > (0 if exact else _DUST))
        cells, chances = vertex.basis.columns[used], values[used]
        if not len(cells):
            cells, chances = self.costs[: self.cells].argmax(0, keepdims=True), np.ones(1)
        actions = np.column_stack(np.unravel_index(cells, self.incentives.game.shape))
        return Joint(actions, chances if exact else chances / chances.sum())


def _power_of_two(near: Fraction) -> Fraction:
    return Fraction(2) ** (near.numerator.bit_length() - near.denominator.bit_length())
