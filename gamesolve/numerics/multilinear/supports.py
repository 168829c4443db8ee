"""Supports, and the system of equations and inequalities that each stands for."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Exacts, Floats, Ints, is_exact

Support: TypeAlias = tuple[tuple[int, ...], ...]  # the actions that each player uses


class Payoffs:
    """Whole-number payoffs, indexed by (player, action of each player)."""

    def __init__(self, integers: Exacts) -> None:
        fits = np.abs(integers).max() < 2**62
        self.integers: Array = integers.astype(np.int64) if fits else integers
        self.shape: tuple[int, ...] = integers.shape[1:]

    @cached_property
    def ranks(self) -> Ints:
        """Machine integers in the same order as the payoffs."""
        if self.integers.dtype != object:
            return self.integers
        return np.unique(self.integers, return_inverse=True)[1].reshape(self.integers.shape)


class Block:
    """Supports in which each player uses the same number of actions."""

    def __init__(self, payoffs: Payoffs, used: Sequence[Ints]) -> None:
        """`used` holds each player's actions, by (support, position)."""
        self.payoffs, self.used = payoffs, used
        self.count = len(used[0])
        self.sizes = tuple(actions.shape[1] for actions in used)
        # By size, so that supports that differ in who mixes how much share a layout.
        self.mixers = sorted(
            (player for player, size in enumerate(self.sizes) if size > 1),
            key=self.sizes.__getitem__,
        )

    @classmethod
    def of(cls, payoffs: Payoffs, supports: Sequence[Support]) -> "Block":
        return cls(payoffs, [np.array(actions) for actions in zip(*supports, strict=True)])

    def only(self, chosen: Ints) -> "Block":
        return Block(self.payoffs, [actions[chosen] for actions in self.used])

    def work(self) -> int:
        """About what it costs to test the supports and build their systems."""
        values = math.prod(self.sizes) * sum(self.payoffs.shape)
        return 1_000 * len(self.sizes) + self.count * (30 + values // 8)

    def strategies(self, support: Support, point: Array) -> tuple[Array, ...]:
        """The profile that a solution of the support's system stands for."""
        zero = Fraction(0) if is_exact(point) else 0.0
        profile = tuple(np.full(size, zero) for size in self.payoffs.shape)
        for strategy, used in zip(profile, support, strict=True):
            strategy[used[0]] += 1
        for player in self.mixers:
            size = self.sizes[player]
            profile[player][list(support[player])], point = point[:size], point[size:]
        return profile

    def is_dominated(self) -> Bools:
        """Whether a used action is never better than another, and once worse, on the support."""
        alive = np.arange(self.count)
        for player in range(len(self.sizes)):
            block = self.only(alive)
            ranks = block._against_others(self.payoffs.ranks, player)
            ranks = ranks.reshape(block.count, self.payoffs.shape[player], -1).transpose(2, 0, 1)
            used = np.take_along_axis(ranks, block.used[player][None], axis=2)
            leads = ranks[:, :, :, None] - used[:, :, None, :]
            beaten = (leads.min(axis=0) >= 0) & (leads.max(axis=0) > 0)
            alive = alive[~beaten.any(axis=(1, 2))]
            if not len(alive):
                break
        return ~np.isin(np.arange(self.count), alive)

    def integers(self) -> Array:
        """The systems, by (support, function, action of each mixer).

        A function is the lead of a player's first used action over another: over a used one in
        the equations, which come first, and over an unused one in the inequalities.
        """
        corners = tuple(self.sizes[player] for player in self.mixers)
        equations, inequalities = [], []
        for player, used in enumerate(self.used):
            rows = np.arange(self.count)[:, None]
            unused = np.ones((self.count, self.payoffs.shape[player]), dtype=bool)
            unused[rows, used] = False
            order = np.concatenate([used, unused.nonzero()[1].reshape(self.count, -1)], axis=1)
            values = self._against_others(self.payoffs.integers, player)[rows, order]
            leads = values[:, :1] - values[:, 1:]
            leads = np.broadcast_to(leads, leads.shape[:2] + corners)
            equations.append(leads[:, : used.shape[1] - 1])
            inequalities.append(leads[:, used.shape[1] - 1 :])
        return np.concatenate(equations + inequalities, axis=1)

    def floats(self) -> Floats:
        """The systems by (support, corner, function), each function scaled to at most 1."""
        integers = self.integers()
        integers = integers.reshape(*integers.shape[:2], -1).transpose(0, 2, 1)
        largest = np.maximum(np.abs(integers).max(axis=1, keepdims=True), 1)
        return np.ascontiguousarray(integers / largest, dtype=np.float64)

    def _against_others(self, tensors: Array, player: int) -> Array:
        """A player's payoffs by (support, any own action, used action of each other mixer)."""
        index = []
        for other, actions in enumerate(self.used):
            shape = [self.count] + [1] * (1 + len(self.mixers))
            if other == player:
                actions, shape[:2] = np.arange(self.payoffs.shape[player]), (1, -1)
            elif other in self.mixers:
                shape[2 + self.mixers.index(other)] = -1
            index.append(actions.reshape(shape))
        values = tensors[player][tuple(index)]
        return np.broadcast_to(values, (self.count, *values.shape[1:]))
