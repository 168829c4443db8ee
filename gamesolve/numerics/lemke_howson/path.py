"""One Lemke-Howson path, which can be paused and resumed."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import is_exact
from gamesolve.numerics.lemke_howson import kernel
from gamesolve.numerics.lemke_howson.kernel import ENTERING, GOAL, MOVER, PIVOTS, REFACTORISED_AT
from gamesolve.numerics.lemke_howson.matrix import Matrix, exact_matrix, float_matrix
from gamesolve.numerics.lemke_howson.vertex import (
    Vertex,
    leave_origin,
    origin,
    refactorise,
    support,
    with_room,
)
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import Scaling

Outcome: TypeAlias = Literal["walking", "equilibrium", "lost"]  # only floats lose a path
Basis: TypeAlias = tuple[frozenset[int], ...]

_PIVOTS_BETWEEN_CHECKS = 1024
# From here on, determinants are long enough for FLINT's faster integers to repay its import.
_FEWEST_ACTIONS_FOR_FLINT = 17


class Polyhedra:
    """The bordered matrices of both players, as `vertex` describes them."""

    def __init__(self, first: Matrix, second: Matrix) -> None:
        self.matrices = first, second
        self.shape = len(first.rows) - 1, len(second.rows) - 1
        self.exact = is_exact(first.rows)

    def load(self, player: int, action: int) -> None:
        """Fill in an action's row, which is about to be used, if the kernel cannot."""


class FloatPolyhedra(Polyhedra):
    """Each player's rescaled payoffs, times that player's factor."""

    def __init__(self, scalings: Sequence[Scaling], factors: Sequence[float]) -> None:
        super().__init__(*(float_matrix(scalings[1 - p], factors[1 - p], p) for p in (0, 1)))
        self.scalings, self.factors = scalings, factors


class ExactPolyhedra(Polyhedra):
    """Rows are read when first played, each times its own denominator."""

    def __init__(self, payoffs: Rationals) -> None:
        _, rows, columns = payoffs.shape
        super().__init__(exact_matrix(rows, columns), exact_matrix(columns, rows))
        self._payoffs = payoffs
        self._integer: Callable[[int], Any] = int
        if min(self.shape) >= _FEWEST_ACTIONS_FOR_FLINT:
            from flint import fmpz

            self._integer = fmpz

    def load(self, player: int, action: int) -> None:
        row = self.matrices[player].rows[action]
        if row[1] is None:
            numbers = self._payoffs[0, :, action - 1] if player else self._payoffs[1, action - 1]
            integers, denominator = numbers.integers()
            row[:] = [self._integer(value) for value in (denominator, *integers)]


class Path:
    """The path that misses `label` (from 0), from the artificial equilibrium or another's end.

    It must not be one that leads back to the artificial equilibrium.
    """

    def __init__(self, polyhedra: Polyhedra, label: int, start: "Path | None" = None) -> None:
        self.polyhedra, self.label = polyhedra, label
        self.outcome: Outcome = "walking"
        self.vertices: list[Vertex] = list(
            map(with_room, start.vertices) if start else map(origin, polyhedra.matrices)
        )
        rows = polyhedra.shape[0]
        owner, action = (0, label + 1) if label < rows else (1, label - rows + 1)
        self._state = np.array([owner, action, -action if owner else action, 0, 0])
        if start and action - 1 in support(self.vertices[owner]):
            self._state[MOVER], self._state[ENTERING] = 1 - owner, -action
        self._checked: set[int] = set()

    @property
    def pivots(self) -> int:
        return int(self._state[PIVOTS])

    @property
    def mover(self) -> int:
        """The player whose strategy changes next."""
        return int(self._state[MOVER])

    @property
    def duplicate(self) -> int:
        """The label last picked up, which the next pivot drops."""
        entering = int(self._state[ENTERING])
        owner = self.mover if entering > 0 else 1 - self.mover
        return owner * self.polyhedra.shape[0] + abs(entering) - 1

    @property
    def basis(self) -> Basis:
        return tuple(frozenset(support(vertex).tolist()) for vertex in self.vertices)

    def advance(self, most: int) -> None:
        """Make up to `most` pivots, and return soon enough for deadlines and Ctrl-C."""
        state = self._state
        if state[ENTERING] > 0:
            self.polyhedra.load(self.mover, int(state[ENTERING]))
        if not self.vertices[self.mover].size[0]:
            self._leave_origin()
        elif self.polyhedra.exact:
            first, second = self.vertices
            self._handle(kernel.follow.interpreted(first, second, state, self.pivots + 1, 0))
        else:
            self._advance_in_floats(most)

    def _leave_origin(self) -> None:
        state = self._state
        reply = leave_origin(self.vertices[self.mover], int(state[ENTERING]))
        if reply == (state[GOAL] if self.mover else -state[GOAL]):
            self.outcome = "equilibrium"
        state[MOVER], state[ENTERING] = 1 - self.mover, reply
        state[PIVOTS] += 1

    def _advance_in_floats(self, most: int) -> None:
        first, second = self.vertices
        size, before = int(first.size[0]), self.pivots
        work = (size + 4) * (2 * size + max(self.polyhedra.shape))
        # Interpreted, a pivot is some NumPy calls, a few loops over the support, and array work.
        cost = work if kernel.follow.compiled else 160 + 2 * size + work // 160
        # Checks fall on fixed pivots, so that the result never depends on where a path paused.
        to_check = _PIVOTS_BETWEEN_CHECKS - before % _PIVOTS_BETWEEN_CHECKS
        steps = min(most, to_check, kernel.follow.steps_per_call(cost))
        follow = kernel.follow.for_work(steps * cost + int(first.tie_work[0] + second.tie_work[0]))
        first.tie_work[0] = second.tie_work[0] = 0
        status = follow(first, second, self._state, before + steps, kernel.TOLERANCE)
        self._handle(status)
        if status == kernel.PAUSED and steps == to_check:
            self._check()

    def _handle(self, status: int) -> None:
        mover = self.mover
        if status == kernel.ARRIVED:
            self.outcome = "equilibrium"
        elif status == kernel.FULL:
            self.vertices[mover] = with_room(self.vertices[mover])
        elif status == kernel.DRIFTED:
            self._refactorise([self.vertices[mover]])
        elif status == kernel.UNBOUNDED:
            self.outcome = "lost"

    def _check(self) -> None:
        """Clear away rounding errors, and give up if they have led the path in a circle."""
        self._refactorise(self.vertices)
        place = hash((self.basis, self.mover, self.duplicate))
        if place in self._checked:
            self.outcome = "lost"
        self._checked.add(place)

    def _refactorise(self, vertices: Sequence[Vertex]) -> None:
        self._state[REFACTORISED_AT] = self.pivots
        if not all(map(refactorise, vertices)):
            self.outcome = "lost"
