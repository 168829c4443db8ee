"""Learners who play each other: inside one kernel in a small game, on BLAS in a large one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints
from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.kernel import WORK_WORTH_IMPORTING_NUMBA, Kernel
from gamesolve.numerics.learning.layout import ADVISERS, LAST, LOGIT, PLAY, RULE, SEEN, TOTAL, VALUE
from gamesolve.numerics.learning.learners import Learners
from gamesolve.numerics.learning.rules import update
from gamesolve.numerics.learning.tables import reply_tables

MOST_PAYOFFS_IN_A_KERNEL = 40_000
_LONGEST_BATCH = 128
_ENTRIES_PER_BATCH = 2**19
_WORK_PER_BATCH = 400_000_000


class Schedule(NamedTuple):
    alternating: bool = False  # each player sees the new strategies of the players before
    averaging: int = 0  # round t has weight t**averaging


class SelfPlay:
    """What both routes share. `joint` sums the joint play, where that is asked for."""

    # For swap learners in a large game, [player][a, b] sums what b earns when a is played. Finding
    # that from `joint` would cost as much as many rounds.
    swaps: tuple[Floats, ...] = ()

    def __init__(self, learners: Learners, schedule: Schedule, keep_joint: bool) -> None:
        self.learners, self.schedule = learners, schedule
        self.rounds = 0
        shape = tuple(learners.sizes.tolist())
        self.joint = np.zeros(shape) if keep_joint else None
        self.work_per_round = learners.work_per_round + math.prod(shape) * len(shape)

    def expect(self, rounds: int) -> None:
        """Where so many rounds will need a compiled kernel, interpret none of them first."""
        raise NotImplementedError

    def advance(self, until: int) -> None:
        """Play on towards round `until`, for no more than a moment."""
        raise NotImplementedError

    def totals(self) -> tuple[Floats, ...]:
        return self.learners.totals()

    def last(self) -> tuple[Floats, ...]:
        return self.learners.last()


class KernelPlay(SelfPlay):
    def __init__(
        self, payoffs: Sequence[Floats], learners: Learners, schedule: Schedule, keep_joint: bool
    ) -> None:
        super().__init__(learners, schedule, keep_joint)
        self._tables = reply_tables(payoffs)
        self._chances = np.empty(payoffs[0].size)

    def expect(self, rounds: int) -> None:
        if (work := rounds * self.work_per_round) >= WORK_WORTH_IMPORTING_NUMBA:
            _play_rounds.for_work(work)

    def advance(self, until: int) -> None:
        learners = self.learners
        count = min(until - self.rounds, _play_rounds.steps_per_call(self.work_per_round))
        count = learners.rounds_per_draw(count)
        _play_rounds.for_work(count * self.work_per_round)(
            self._tables,
            learners.sizes,
            learners.state,
            learners.dials,
            learners.noise(count),
            self._chances,
            np.empty(0) if self.joint is None else self.joint.reshape(-1),
            self.rounds,
            count,
            *self.schedule,
        )
        self.rounds += count


class BlasPlay(SelfPlay):
    """One payoff matrix alone is a zero-sum game. Products keep the precision of the payoffs."""

    def __init__(
        self, payoffs: Sequence[Array], learners: Learners, schedule: Schedule, keep_joint: bool
    ) -> None:
        super().__init__(learners, schedule, keep_joint)
        self._payoffs = payoffs
        fitting = _ENTRIES_PER_BATCH // (len(learners.sizes) * learners.state.shape[2])
        self._batch = max(1, min(_LONGEST_BATCH, fitting, _WORK_PER_BATCH // self.work_per_round))
        self._seen, self._values = learners.views(SEEN), learners.views(VALUE)
        if learners.dials[0, ADVISERS]:
            self.swaps = tuple(np.zeros((size, size)) for size in learners.sizes)

    def expect(self, rounds: int) -> None:
        if (work := rounds * self.learners.work_per_round) >= WORK_WORTH_IMPORTING_NUMBA:
            _take_turn.for_work(work)

    def advance(self, until: int) -> None:
        learners = self.learners
        count = learners.rounds_per_draw(min(until - self.rounds, self._batch))
        noise = learners.noise(count)
        played, earned = np.empty((2, count, len(learners.sizes), learners.state.shape[2]))
        weights = np.empty(count)
        for step in range(count):
            self.rounds += 1
            weights[step] = self._play_round(noise, step, earned[step])
            if self.joint is not None:
                played[step] = learners.state[LAST, : len(learners.sizes)]
        if self.joint is not None:
            _add_outer_products(self.joint, played, weights)
        for player, swaps in enumerate(self.swaps):
            swaps += played[:, player, : len(swaps)].T * weights @ earned[:, player, : len(swaps)]

    def _play_round(self, noise: Floats, step: int, earned: Floats) -> float:
        learners, now = self.learners, self.rounds
        sizes, state, dials = learners.sizes, learners.state, learners.dials
        turn = _take_turn.for_work(learners.work_per_round)
        weight = turn(state, dials, sizes, noise, step, -1, now, *self.schedule)
        for player, values in enumerate(self._values):
            tensor = self._payoffs[player % len(self._payoffs)]
            seen = [strategy.astype(tensor.dtype, copy=False) for strategy in self._seen]
            sign = 1.0 if player < len(self._payoffs) else -1.0
            np.multiply(action_values(tensor, seen, player), sign, out=values)
            earned[player, : len(values)] = values
            turn(state, dials, sizes, noise, step, player, now, *self.schedule)
        return weight


def _add_outer_products(joint: Floats, played: Floats, weights: Floats) -> None:
    """Add a batch of rounds in one matrix product, between two halves of the players."""
    halves = [weights[:, None], np.ones((len(weights), 1))]
    for player, size in enumerate(joint.shape):
        side = int(math.prod(joint.shape[:player]) ** 2 * size > joint.size)
        product = halves[side][:, :, None] * played[:, player, None, :size]
        halves[side] = product.reshape(len(weights), -1)
    joint += (halves[0].T @ halves[1]).reshape(joint.shape)


@Kernel
def _take_turn(
    state: Floats,
    dials: Floats,
    sizes: Ints,
    noise: Floats,
    step: int,
    player: int,
    now: int,
    alternating: bool,
    averaging: int,
) -> float:
    """Let a player learn. Player -1 opens the round instead, and returns its weight."""
    if player < 0:
        return _open_round(state, dials, sizes, now, averaging)
    update(state, dials, noise, step, player, sizes[player], now)
    if alternating:
        _show(state, dials, player, sizes[player], now + 1)
    return 0.0


@Kernel
def _play_rounds(
    tables: Floats,
    sizes: Ints,
    state: Floats,
    dials: Floats,
    noise: Floats,
    chances: Floats,
    joint: Floats,
    done: int,
    count: int,
    alternating: bool,
    averaging: int,
) -> None:
    final = len(sizes) - 1
    for step in range(count):
        now = done + step + 1
        weight = _open_round(state, dials, sizes, now, averaging)
        cells = 0
        for player in range(len(sizes)):
            cells = _spread(state, sizes, player, chances)
            _evaluate(tables, state, player, sizes[player], chances, cells)
            update(state, dials, noise, step, player, sizes[player], now)
            if alternating:
                _show(state, dials, player, sizes[player], now + 1)
        if len(joint):
            for cell in range(cells):
                chance, offset = weight * chances[cell], max(0, cell * sizes[final])
                if chance > 0.0:
                    for action in range(sizes[final]):
                        joint[offset + action] += chance * state[LAST, final, action]


def _open_round(state: Floats, dials: Floats, sizes: Ints, now: int, averaging: int) -> float:
    weight = 1.0
    for _ in range(averaging):
        weight *= now
    for player in range(len(sizes)):
        _show(state, dials, player, sizes[player], now)
        for action in range(sizes[player]):
            state[LAST, player, action] = state[PLAY, player, action]
            state[TOTAL, player, action] += weight * state[PLAY, player, action]
    return weight


def _show(state: Floats, dials: Floats, player: int, size: int, now: int) -> None:
    """Show the others the strategy for round `now`; in logit play, the average up to it."""
    if dials[player, RULE] == LOGIT:
        for action in range(size):
            total = state[TOTAL, player, action] + state[PLAY, player, action]
            state[SEEN, player, action] = total / now
    else:
        for action in range(size):
            state[SEEN, player, action] = state[PLAY, player, action]


def _spread(state: Floats, sizes: Ints, player: int, chances: Floats) -> int:
    """Fill in the chance of each cell of the others' actions, and count those cells."""
    chances[0], cells = 1.0, 1
    for other in range(len(sizes)):
        if other != player:
            for cell in range(cells - 1, -1, -1):
                chance, offset = chances[cell], max(0, cell * sizes[other])
                for action in range(sizes[other]):
                    chances[offset + action] = chance * state[SEEN, other, action]
            cells *= sizes[other]
    return cells


def _evaluate(
    tables: Floats, state: Floats, player: int, size: int, chances: Floats, cells: int
) -> None:
    for action in range(size):
        state[VALUE, player, action] = 0.0
    for cell in range(cells):
        # An offset that is plainly not negative lets the compiler vectorise the loop.
        chance, offset = chances[cell], max(0, cell * size)
        if chance > 0.0:
            for action in range(size):
                state[VALUE, player, action] += chance * tables[player, offset + action]
