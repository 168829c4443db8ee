"""Learners who play each other: inside one kernel in a small game, on BLAS in a large one.

Either way, the first rounds are played in NumPy alone where that may save loading Numba.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Floats
from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.kernel import WORK_WORTH_IMPORTING_NUMBA
from gamesolve.numerics.learning import array_rules
from gamesolve.numerics.learning.layout import ADVISERS, LAST, SEEN, VALUE
from gamesolve.numerics.learning.learners import Learners
from gamesolve.numerics.learning.rounds import play_rounds, take_turn
from gamesolve.numerics.learning.tables import reply_tables

MOST_PAYOFFS_IN_A_KERNEL = 40_000
_LONGEST_BATCH = 128
_ENTRIES_PER_BATCH = 2**19
_WORK_PER_BATCH = 400_000_000
# In interpreted steps: the NumPy calls of one turn, a step of a rule, and a payoff read by BLAS.
_NUMPY_TURN, _NUMPY_STEP, _BLAS_STEP = 160, 1 / 100, 1 / 600


class Schedule(NamedTuple):
    alternating: bool = False  # each player sees the new strategies of the players before
    averaging: int = 0  # round t has weight t**averaging


class SelfPlay:
    """`joint` sums the joint play, where that is asked for.

    One payoff matrix alone is a zero-sum game. Products keep the precision of the payoffs.
    """

    # For swap learners in a large game, [player][a, b] sums what b earns when a is played. Finding
    # that from `joint` would cost as much as many rounds.
    swaps: tuple[Floats, ...] = ()

    def __init__(
        self, payoffs: Sequence[Array], learners: Learners, schedule: Schedule, keep_joint: bool
    ) -> None:
        self._payoffs, self.learners, self.schedule = payoffs, learners, schedule
        self.rounds = 0
        shape = tuple(learners.sizes.tolist())
        self.joint = np.zeros(shape) if keep_joint else None
        self._payoff_count = math.prod(shape) * len(shape)
        self.work_per_round = learners.work_per_round + self._payoff_count
        fitting = _ENTRIES_PER_BATCH // (len(shape) * max(shape))
        self._batch = max(1, min(_LONGEST_BATCH, fitting, _WORK_PER_BATCH // self.work_per_round))
        self._seen, self._values = learners.views(SEEN), learners.views(VALUE)
        self._numpy_work = _NUMPY_TURN * len(shape) + _NUMPY_STEP * learners.work_per_round
        self.numpy_rounds = opening_rounds(self.work_per_round, self._numpy_work)

    def expect(self, rounds: int) -> None:
        """Where so many rounds will need a compiled kernel, play none of them without it."""
        numpy_work = self._numpy_work + _BLAS_STEP * self._payoff_count
        if self.numpy_rounds and rounds * numpy_work < WORK_WORTH_IMPORTING_NUMBA:
            self.numpy_rounds = rounds
        elif rounds * self.work_per_round >= WORK_WORTH_IMPORTING_NUMBA:
            self.numpy_rounds = 0
            self._load_kernel(rounds)

    def advance(self, until: int) -> None:
        """Play on towards round `until`, for no more than a moment."""
        if self.rounds < self.numpy_rounds:
            self._advance_on_blas(min(until, self.numpy_rounds), lambda: array_rules.take_turn)
            return
        if self.rounds == self.numpy_rounds:
            self._load_kernel(self.rounds)
        self._advance_by_kernel(until)

    def totals(self) -> tuple[Floats, ...]:
        return self.learners.totals()

    def last(self) -> tuple[Floats, ...]:
        return self.learners.last()

    def _load_kernel(self, rounds: int) -> None:
        """Compile now if so many rounds would repay it."""
        raise NotImplementedError

    def _advance_by_kernel(self, until: int) -> None:
        raise NotImplementedError

    def _advance_on_blas(self, until: int, turns: Callable[[], Callable[..., float]]) -> None:
        learners = self.learners
        count = learners.rounds_per_draw(min(until - self.rounds, self._batch))
        noise = learners.noise(count)
        played, earned = np.empty((2, count, len(learners.sizes), learners.state.shape[2]))
        weights = np.empty(count)
        for step in range(count):
            self.rounds += 1
            weights[step] = self._play_round(turns(), noise, step, earned[step])
            if self.joint is not None:
                played[step] = learners.state[LAST, : len(learners.sizes)]
        if self.joint is not None:
            _add_outer_products(self.joint, played, weights)
        for player, swaps in enumerate(self.swaps):
            swaps += played[:, player, : len(swaps)].T * weights @ earned[:, player, : len(swaps)]

    def _play_round(
        self, turn: Callable[..., float], noise: Floats, step: int, earned: Floats
    ) -> float:
        learners, now = self.learners, self.rounds
        sizes, state, dials = learners.sizes, learners.state, learners.dials
        weight = turn(state, dials, sizes, noise, step, -1, now, *self.schedule)
        for player, values in enumerate(self._values):
            tensor = self._payoffs[player % len(self._payoffs)]
            seen = [strategy.astype(tensor.dtype, copy=False) for strategy in self._seen]
            sign = 1.0 if player < len(self._payoffs) else -1.0
            np.multiply(action_values(tensor, seen, player), sign, out=values)
            earned[player, : len(values)] = values
            turn(state, dials, sizes, noise, step, player, now, *self.schedule)
        return weight


class KernelPlay(SelfPlay):
    def __init__(
        self, payoffs: Sequence[Floats], learners: Learners, schedule: Schedule, keep_joint: bool
    ) -> None:
        super().__init__(payoffs, learners, schedule, keep_joint)
        self._tables = reply_tables(payoffs)
        self._chances = np.empty(payoffs[0].size)

    def _load_kernel(self, rounds: int) -> None:
        play_rounds.for_work(rounds * self.work_per_round)

    def _advance_by_kernel(self, until: int) -> None:
        learners = self.learners
        count = min(until - self.rounds, play_rounds.steps_per_call(self.work_per_round))
        count = learners.rounds_per_draw(count)
        play_rounds.for_work(count * self.work_per_round)(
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
    def __init__(
        self, payoffs: Sequence[Array], learners: Learners, schedule: Schedule, keep_joint: bool
    ) -> None:
        super().__init__(payoffs, learners, schedule, keep_joint)
        if learners.dials[0, ADVISERS]:
            self.swaps = tuple(np.zeros((size, size)) for size in learners.sizes)

    def _load_kernel(self, rounds: int) -> None:
        take_turn.for_work(rounds * self.learners.work_per_round)

    def _advance_by_kernel(self, until: int) -> None:
        self._advance_on_blas(until, lambda: take_turn.for_work(self.learners.work_per_round))


def opening_rounds(work_per_round: int, numpy_work: float) -> int:
    """How many rounds of a run of unknown length NumPy plays. In a tiny game it is no faster."""
    return int(WORK_WORTH_IMPORTING_NUMBA / numpy_work) if work_per_round > 2 * numpy_work else 0


def _add_outer_products(joint: Floats, played: Floats, weights: Floats) -> None:
    """Add a batch of rounds in one matrix product, between two halves of the players."""
    halves = [weights[:, None], np.ones((len(weights), 1))]
    for player, size in enumerate(joint.shape):
        side = int(math.prod(joint.shape[:player]) ** 2 * size > joint.size)
        product = halves[side][:, :, None] * played[:, player, None, :size]
        halves[side] = product.reshape(len(weights), -1)
    joint += (halves[0].T @ halves[1]).reshape(joint.shape)
