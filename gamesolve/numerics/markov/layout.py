"""Where each state's action profiles and actions lie in flat arrays.

A *cell* is a state with an action for every player; a state's cells are in row-major order.
A *slot* is a state, a player and one action, in that order. A *policy* has a probability for
each slot, and a *block* is the slots of one player in one state.
"""

from functools import cached_property

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints
from gamesolve.numerics.markov.segments import (
    first_best,
    gathered,
    normalised,
    owners,
    repeated,
    starts_of,
)


class Layout:
    def __init__(self, sizes: Ints) -> None:
        """`sizes[state, player]` is a number of actions."""
        self.sizes = np.ascontiguousarray(sizes, dtype=np.int64)
        self.states: int = sizes.shape[0]
        self.players: int = sizes.shape[1]
        self.cell_starts = starts_of(self.sizes.prod(axis=1))
        self.block_starts = starts_of(self.sizes.ravel())
        self.slot_starts = self.block_starts[:: self.players].copy()
        self.cells, self.slots = int(self.cell_starts[-1]), int(self.block_starts[-1])

    @cached_property
    def cell_slots(self) -> Array:
        """For each player, the slot of their action in each cell. In 32 bits, to save room."""
        slots = np.empty((self.players, self.cells), dtype=np.int32)
        rest = np.arange(self.cells) - repeated(self.cell_starts[:-1], self.cell_starts)
        for player in reversed(range(self.players)):
            rest, slots[player] = np.divmod(rest, repeated(self.sizes[:, player], self.cell_starts))
            slots[player] += repeated(self.first_slots(player), self.cell_starts)
        return slots

    @cached_property
    def slot_blocks(self) -> Ints:
        return owners(self.block_starts)

    @cached_property
    def choices(self) -> list[tuple[Ints, Ints]]:
        """For each player, their slots and where each state starts among those."""
        blocks = np.arange(self.states) * self.players
        return [gathered(self.block_starts, blocks + player) for player in range(self.players)]

    def resets(self, player: int) -> Ints:
        """For each cell, the one in which this player takes their first action instead."""
        actions = self.cell_slots[player] - repeated(self.first_slots(player), self.cell_starts)
        strides = repeated(self.sizes[:, player + 1 :].prod(axis=1), self.cell_starts)
        return np.asarray(np.arange(self.cells) - actions * strides)

    def first_slots(self, player: int) -> Ints:
        return self.block_starts[player : -1 : self.players]

    def cells_of(self, state: int) -> slice:
        return slice(*self.cell_starts[state : state + 2].tolist())

    def slots_of(self, state: int) -> slice:
        return slice(*self.slot_starts[state : state + 2].tolist())

    def strategies(self, policy: Array, state: int) -> tuple[Array, ...]:
        edges = self.block_starts[state * self.players :][: self.players + 1].tolist()
        return tuple(policy[edges[k] : edges[k + 1]] for k in range(self.players))

    def uniform(self) -> Floats:
        return normalised(np.ones(self.slots), self.block_starts)

    def pure(self, cells: Ints) -> Floats:
        """The policy that plays the given cell in each state."""
        policy = np.zeros(self.slots)
        policy[self.cell_slots[:, cells]] = 1
        return policy

    def leaders(self, policy: Floats) -> Ints:
        """The likeliest slot of each block."""
        return first_best(policy, self.block_starts)

    def chances(self, policy: Array, *without: int) -> Array:
        """The probability of each cell in its state, leaving out the factors of some players."""
        product = np.ones(self.cells, dtype=policy.dtype)
        for player in range(self.players):
            if player not in without:
                product *= policy[self.cell_slots[player]]
        return product

    def action_values(self, policy: Floats, payoffs: Floats) -> Floats:
        """What each slot earns its player against the others, from payoffs by player and cell."""
        earned = np.zeros(self.slots)
        for player, slots in enumerate(self.cell_slots):
            earned += np.bincount(slots, self.chances(policy, player) * payoffs[player], self.slots)
        return earned
