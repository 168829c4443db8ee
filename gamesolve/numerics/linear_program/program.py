"""The one form of linear program that the solvers take, and what they return.

    maximise costs @ x   subject to   matrix @ x <= limits,   x >= 0

Rows marked in `equalities` hold with equality. A free variable is a difference of two columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Protocol, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Exacts, Floats, Ints, Stop

Status = Literal["optimal", "infeasible", "unbounded", "stopped", "failed"]


@dataclass(frozen=True)
class LinearProgram:
    """Floats, or Python ints and Fractions in arrays of objects."""

    costs: Array
    matrix: Array
    limits: Array
    equalities: Bools


@dataclass(frozen=True)
class Block:
    """Entries of a matrix of floats, in any order. The others are zero."""

    rows: Ints
    columns: Ints
    values: Floats

    @staticmethod
    def of(matrix: Floats) -> "Block":
        rows, columns = matrix.nonzero()
        return Block(rows, columns, matrix[rows, columns])

    def placed(self, rows: Ints, columns: Ints) -> "Block":
        """The same entries, in these rows and columns of a larger matrix."""
        return Block(rows[self.rows], columns[self.columns], self.values)

    def __add__(self, other: "Block") -> "Block":
        """The entries of both, which must not overlap."""
        return Block(
            np.concatenate([self.rows, other.rows]),
            np.concatenate([self.columns, other.columns]),
            np.concatenate([self.values, other.values]),
        )


@dataclass(frozen=True)
class Basis:
    """A vertex: the rows that are held tight, and as many columns that may be positive."""

    rows: Ints
    columns: Ints

    def within(self, rows: Ints, columns: Ints) -> "Basis":
        """The same basis, numbered as in the part that has only these rows and columns."""
        return Basis(
            np.flatnonzero(np.isin(rows, self.rows)), np.flatnonzero(np.isin(columns, self.columns))
        )


@dataclass(frozen=True)
class Solution:
    """A value per column and a dual per row.

    At an optimum, `duals @ matrix >= costs` and `duals @ limits == costs @ values`. An exact
    solver proves infeasibility by duals with `duals @ matrix >= 0` and `duals @ limits < 0`.
    Exact duals are still to be divided by `dual_denominator`: reducing long fractions is slow.
    """

    status: Status
    values: Array
    duals: Array
    basis: Basis
    pivots: int
    dual_denominator: int = 1


class ImplicitProgram(Protocol):
    """A feasible program whose matrix is known by its blocks and by its products with vectors.

    Floats are scaled so that ordinary entries are near 1: a float row is the exact row over its
    unit, and the float costs are the exact ones over `cost_unit`. A size bounds both the float
    entries and their errors in units of 4 epsilon. Columns that are not `allowed` stay zero.
    With the rows and columns of `core`, any part of the program is bounded.
    """

    costs: Floats
    limits: Floats
    equalities: Bools
    allowed: Bools
    core: Basis
    cost_unit: Fraction
    cost_size: float
    row_sizes: Floats

    def row_values(self, values: Floats, columns: Ints | None = None) -> Floats:
        """`matrix @ values`, or `matrix[:, columns] @ values`."""

    def column_prices(self, duals: Floats) -> Floats:
        """`duals @ matrix`."""

    def block(self, rows: Ints, columns: Ints) -> Block: ...

    def exact_rows(self, rows: Ints, columns: Ints) -> tuple[Exacts, Exacts]:
        """A block of the matrix, and the limits of its rows."""

    def exact_costs(self, columns: Ints) -> Exacts: ...

    def narrow(self, stop: Stop) -> Ints:
        """Disallow columns that provably no solution uses. Returns the rows that still matter."""

    def row_units(self, rows: Ints) -> Exacts: ...

    def row_groups(self, rows: Ints) -> Ints:
        """A number that similar rows share. Satisfying one tends to satisfy its group."""


@dataclass(frozen=True)
class Vertex:
    """A basic solution of an implicit program, with a value for each column of its basis.

    If it is optimal, all optima use only `tied` columns and hold the `binding` rows tight.
    """

    status: Status
    basis: Basis
    values: Array
    tied: Ints
    binding: Ints


@dataclass(frozen=True)
class Round:
    """One solve of a part of an implicit program, and what the whole program says of it."""

    exact: bool
    shape: tuple[int, int]
    pivots: int
    vertex: Vertex
    new_rows: Ints
    new_columns: Ints


Watcher: TypeAlias = Callable[[Round], None]

NOTHING: Ints = np.zeros(0, dtype=np.int64)


def entries(program: ImplicitProgram) -> int:
    return len(program.limits) * int(np.count_nonzero(program.allowed))


def everything(program: ImplicitProgram) -> Basis:
    return Basis(np.arange(len(program.limits)), np.flatnonzero(program.allowed))


def largest(scores: Floats, count: int, above: float) -> Ints:
    """The positions, in order, of up to `count` of the largest scores that exceed `above`."""
    chosen = np.flatnonzero(scores > above)
    if len(chosen) > count:
        chosen = np.sort(chosen[np.argpartition(-scores[chosen], count)[:count]])
    return chosen
