"""Newton's linear system for equations in a policy and its values, solved state by state.

There is an equation for each slot, which involves only its own state's policy and action values,
and Bellman's equation for each player and state. Eliminating each state's policy leaves a system
in the values alone, whose size does not depend on the numbers of actions.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.homotopy.newton import Correction
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.segments import owners, repeated, sums

_MOST_DENSE_UNKNOWNS = 2_000
_KRYLOV_STEPS = 150


class Local(NamedTuple):
    """A policy and values, with what each slot earns and its slopes in the state's policy."""

    policy: Floats
    values: Floats
    earned: Floats
    slopes: Floats  # by state, and two slots of that state
    opposing: list[Floats]  # for each player, the chance of the others' actions in each cell


class SlotEquations(NamedTuple):
    """A slot that is not the leader of its block has an equation with this differential:

        own * dx[slot] - lead * dx[leader] + weight * d(earned[leader] - earned[slot]) + drift * dt

    A leader's equation makes its block sum to 1. The policy changes by `stretch * dx`.
    """

    residual: Floats
    leaders: Ints  # for each slot
    own: Floats
    lead: float
    weight: Floats
    drift: Floats
    stretch: Floats


class System:
    """A point is x for each slot, the values by player and state, and one parameter t."""

    def __init__(self, arena: Arena) -> None:
        self.arena, self.layout = arena, arena.layout
        layout = self.layout
        self._width = int(np.diff(layout.slot_starts).max())
        self._states = owners(layout.slot_starts)
        self._places = np.arange(layout.slots) - layout.slot_starts[self._states]
        self._padded = self._states * self._width + self._places
        self._players = layout.slot_blocks % layout.players
        self._cell_padded = self._padded[layout.cell_slots]
        self._cell_places = self._places[layout.cell_slots]
        self._sources = owners(arena.transitions.starts[layout.cell_starts])
        self._unknowns = layout.players * layout.states

    def at(self, policy: Floats, values: Floats) -> Local:
        layout, width = self.layout, self._width
        payoffs = self.arena.stage_payoffs(values)
        opposing = [layout.chances(policy, player) for player in range(layout.players)]
        earned = np.bincount(layout.cell_slots.ravel(), (payoffs * opposing).ravel())
        slopes = np.zeros(layout.states * width * width)
        for player, other in np.ndindex(layout.players, layout.players):
            if player != other:
                places = self._cell_padded[player] * width + self._cell_places[other]
                terms = payoffs[player] * layout.chances(policy, player, other)
                slopes += np.bincount(places, terms, len(slopes))
        return Local(policy, values, np.asarray(earned), slopes.reshape(-1, width, width), opposing)

    def correction(self, local: Local, equations: SlotEquations, normal: Floats) -> Correction:
        layout, width, slots = self.layout, self._width, self.layout.slots
        blocks, right = self._blocks(local, equations)
        # dx = -response @ (change in what each slot earns through the values, dt, 1)
        response = np.asarray(np.linalg.solve(blocks, right), dtype=np.float64)
        direct, through_policy = self._bellman_rows(local, equations, normal[:slots])
        effects = -through_policy @ response
        effects[:, :-1, :width] += direct
        earned = sums(local.policy * local.earned, layout.block_starts).reshape(layout.states, -1)
        effects[:, :-1, -1] += earned - local.values.T
        last_column, residual = (
            np.append(effects[:, :-1, k].T, effects[:, -1, k].sum()) for k in (-2, -1)
        )
        rights = np.zeros((len(residual), 2))
        rights[:, 0], rights[-1, 1] = -residual, 1
        solved, sign = self._solve(local, effects, last_column, normal[slots:], rights)
        step, tangent = (
            self._whole(local, response, solved[:, k], constant)
            for k, constant in enumerate((1, 0))
        )
        return Correction(step, tangent, lambda: sign() * np.linalg.slogdet(blocks)[0].prod())

    def _blocks(self, local: Local, equations: SlotEquations) -> tuple[Floats, Floats]:
        layout, width, rows = self.layout, self._width, self._padded
        leader_places, leader_rows = self._places[equations.leaders], rows[equations.leaders]
        follows = rows != leader_rows
        weight = equations.weight * follows
        slopes = local.slopes.reshape(-1, width)
        blocks = np.tile(np.eye(width), (layout.states, 1))
        blocks[rows] = weight[:, None] * (slopes[leader_rows] - slopes[rows])
        blocks *= self._pad(equations.stretch, 1).repeat(width, axis=0)
        blocks[rows, self._places] = equations.own
        blocks[rows, leader_places] = -equations.lead
        blocks[leader_rows, self._places] = equations.stretch
        right = np.zeros((len(blocks), width + 2))
        right[rows, self._places], right[rows, leader_places] = -weight, weight
        right[rows, -2], right[rows, -1] = equations.drift * follows, equations.residual
        right[rows[~follows], -1] = sums(local.policy, layout.block_starts) - 1
        # Pivoting compares rows, so they are brought to one size.
        sizes = np.abs(blocks).max(axis=1, keepdims=True)
        shape = (layout.states, width, -1)
        return (blocks / sizes).reshape(shape), (right / sizes).reshape(shape)

    def _bellman_rows(
        self, local: Local, equations: SlotEquations, normal: Floats
    ) -> tuple[Floats, Floats]:
        """The slopes of each player's value in what slots earn, and in x; then the normal's."""
        layout = self.layout
        direct = np.zeros((layout.states, layout.players, self._width))
        direct[self._states, self._players, self._places] = local.policy
        slopes = direct @ local.slopes
        slopes[self._states, self._players, self._places] = local.earned
        slopes *= self._pad(equations.stretch, 0)[:, None]
        return direct, np.concatenate((slopes, self._pad(normal, 0)[:, None]), axis=1)

    def _solve(
        self, local: Local, effects: Floats, last_column: Floats, normal: Floats, rights: Floats
    ) -> tuple[Floats, Callable[[], float]]:
        layout, moves, size = self.layout, self.arena.transitions, self._unknowns + 1
        by_slot = effects[:, :, : self._width].transpose(1, 0, 2).reshape(layout.players + 1, -1)
        weights = by_slot[:, self._cell_padded] * local.opposing
        entries = repeated(weights, moves.starts) * (self.arena.discount * moves.chances)
        offsets = np.arange(layout.players + 1) * layout.states
        rows = np.minimum(offsets[:, None, None] + self._sources, size - 1)
        columns = offsets[:-1, None] + moves.targets
        if size > _MOST_DENSE_UNKNOWNS:
            return _solve_sparse(entries, rows, columns, last_column, normal, rights), lambda: 0.0
        matrix = np.bincount((rows * size + columns).ravel(), entries.ravel(), size * size)
        matrix[: -1 : size + 1] -= 1
        square = matrix.reshape(size, size)
        square[:, -1] = last_column
        square[-1] += normal
        solution = np.asarray(np.linalg.solve(square, rights), dtype=np.float64)
        return solution, lambda: float(np.linalg.slogdet(square)[0])

    def _whole(self, local: Local, response: Floats, solved: Floats, constant: int) -> Floats:
        layout = self.layout
        changes = self.arena.transitions.expected(solved[:-1].reshape(layout.players, -1))
        terms = (self.arena.discount * changes * local.opposing).ravel()
        causes = np.empty((layout.states, self._width + 2, 1))
        earned = np.bincount(self._cell_padded.ravel(), terms, layout.states * self._width)
        causes[:, :-2, 0] = earned.reshape(layout.states, -1)
        causes[:, -2], causes[:, -1] = solved[-1], constant
        return np.concatenate((-(response @ causes).ravel()[self._padded], solved))

    def _pad(self, by_slot: Floats, filler: float) -> Floats:
        padded = np.full(self.layout.states * self._width, float(filler))
        padded[self._padded] = by_slot
        return padded.reshape(-1, self._width)


def _solve_sparse(
    entries: Floats, rows: Ints, columns: Ints, last_column: Floats, normal: Floats, rights: Floats
) -> Floats:
    """By GMRES, which tells nothing of the determinant."""
    from scipy import sparse
    from scipy.sparse.linalg import LinearOperator, gmres

    size = len(normal)
    places = tuple(np.broadcast_to(index, entries.shape).ravel() for index in (rows, columns))
    matrix = sparse.csr_matrix((entries.ravel(), places), (size, size))

    def product(vector: Floats) -> Floats:
        image: Floats = matrix @ vector + last_column * vector[-1]
        image[:-1] -= vector[:-1]
        image[-1] += normal @ vector
        return image

    operator = LinearOperator((size, size), product, dtype=np.float64)
    solutions = [gmres(operator, b, rtol=1e-7, restart=_KRYLOV_STEPS, maxiter=2) for b in rights.T]
    if any(failed for _, failed in solutions):
        raise np.linalg.LinAlgError("GMRES did not converge")
    return np.column_stack([solution for solution, _ in solutions])
