"""One learner against a given sequence of losses."""

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.learning.layout import PLAY, VALUE
from gamesolve.numerics.learning.learners import MOST_SWAP_ACTIONS, Learners
from gamesolve.numerics.learning.rules import update

_BATCH_ENTRIES = 2**16


class SequencePlay:
    """`losses` lie in [0, 1]. `swapped[i, j]` sums the loss of j, as far as i was played."""

    def __init__(self, losses: Floats, learner: Learners) -> None:
        self._losses, self._learner = losses, learner
        size = losses.shape[1]
        self.rounds = 0
        self.suffered = 0.0
        self.played, self.last, self.summed_losses = np.zeros((3, size))
        self.swapped = np.zeros((size, size)) if size <= MOST_SWAP_ACTIONS else None

    def advance(self, until: int) -> None:
        """Play on towards round `until`. The batches depend on the sizes alone, as sums must."""
        learner, size = self._learner, self._losses.shape[1]
        work = learner.work_per_round
        count = max(1, min(until - self.rounds, _BATCH_ENTRIES // size, 10**8 // work))
        losses = self._losses[self.rounds : self.rounds + count]
        plays = np.empty_like(losses)
        _face.for_work(count * work)(
            learner.state, learner.dials, learner.noise(count), losses, plays, self.rounds
        )
        self.rounds += count
        self.suffered += float(np.vdot(plays, losses))
        self.played += plays.sum(axis=0)
        self.summed_losses += losses.sum(axis=0)
        self.last = plays[-1].copy()
        if self.swapped is not None:
            self.swapped += plays.T @ losses

    def external_regret(self) -> float:
        return self.suffered - float(self.summed_losses.min())

    def swap_regret(self) -> float | None:
        if self.swapped is None:
            return None
        return float((self.swapped.diagonal() - self.swapped.min(axis=1)).sum())


@Kernel
def _face(
    state: Floats, dials: Floats, noise: Floats, losses: Floats, plays: Floats, done: int
) -> None:
    size = losses.shape[1]
    for step in range(len(losses)):
        for action in range(size):
            plays[step, action] = state[PLAY, 0, action]
            state[VALUE, 0, action] = -losses[step, action]
        update(state, dials, noise, step, 0, size, done + step + 1)
