"""A stochastic game as bare arrays, and the chains and decision processes within it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Stop, never
from gamesolve.numerics.markov.chain import Chain
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.mdp import Mdp
from gamesolve.numerics.markov.segments import starts_of_runs
from gamesolve.numerics.markov.transitions import Mixture, Transitions


@dataclass(frozen=True)
class Arena:
    """All numbers are of one kind: floats, Decimals or Fractions.

    `rewards` is by player and cell. `leak` is 1 - discount, taken before any rounding.
    """

    layout: Layout
    transitions: Transitions
    rewards: Array
    discount: Any
    leak: Any

    @cached_property
    def longest_sum(self) -> int:
        """The most terms in one player's expected value of one action."""
        entries = np.diff(self.transitions.starts[self.layout.cell_starts])
        return int((entries // self.layout.sizes.min(axis=1)).max())

    def stage_payoffs(self, values: Array) -> Array:
        """By player and cell: the reward, and then the `values` by player and state."""
        return np.asarray(self.rewards + self.discount * self.transitions.expected(values))

    def play(self, policy: Array) -> Mixture:
        """For each state, the cells that the policy plays."""
        chances = self.layout.chances(policy)
        cells = np.flatnonzero(chances)
        return Mixture(cells, chances[cells], np.searchsorted(cells, self.layout.cell_starts))

    def chain(self, policy: Array, stop: Stop = never) -> tuple[Chain, Array]:
        """The chain that the policy makes, and its rewards by player and state."""
        play = self.play(policy)
        return Chain(play.of(self.transitions), self.discount, stop), play.average(self.rewards)

    def values(self, policy: Array, stop: Stop = never) -> Array:
        chain, rewards = self.chain(policy, stop)
        return chain.values(rewards)

    def facing(self, policy: Array, player: int) -> tuple[Mdp, Array]:
        """The player's decision process while the others keep to the policy, and its rewards."""
        mixture = self.opposition(policy, player)
        process = Mdp(self.layout.choices[player][1], mixture.of(self.transitions), self.discount)
        return process, mixture.average(self.rewards[player])

    def opposition(self, policy: Array, player: int) -> Mixture:
        """For each of the player's slots, the cells that the others' play makes of it."""
        chances, slots = self.layout.chances(policy, player), self.layout.cell_slots[player]
        cells = np.flatnonzero(chances)
        cells = cells[np.argsort(slots[cells], kind="stable")]
        return Mixture(cells, chances[cells], starts_of_runs(slots[cells]))

    def jointly(self) -> Mdp:
        """The decision process of a planner who picks every player's action."""
        return Mdp(self.layout.cell_starts, self.transitions, self.discount)
