"""Nearly optimal strategies of a large game, from products in single precision.

This is predictive regret matching+ with alternation and quadratic averaging (Farina, Kroer and
Sandholm 2021). It only has to tell most actions in use from most of those that are not.
"""

import numpy as np

from gamesolve.numerics.arrays import Array, Floats
from gamesolve.numerics.matrix_game.basis import Effort

_CELLS_PER_POLL = 10**7
# A few larger payoffs would slow the learning of all the others.
_LARGEST = 100.0


def warm_up(matrix: Floats, rounds: int, effort: Effort) -> tuple[Floats, Floats]:
    """The average strategies after that many rounds, for payoffs whose typical size is 1."""
    single = np.empty(matrix.shape, dtype=np.float32)
    matrix.clip(-_LARGEST, _LARGEST, out=single)
    row, column = map(_Player, matrix.shape)
    between_polls = 1 + _CELLS_PER_POLL // matrix.size
    for number in range(1, rounds + 1):
        effort.warm_up_rounds += 1
        gains = single @ column.strategy
        gains -= gains @ row.strategy
        row.learn(gains, float(number) ** 2)
        losses = row.strategy @ single
        column.learn(losses @ column.strategy - losses, float(number) ** 2)
        if number % between_polls == 0 and effort.stop():
            break
    return row.average(), column.average()


class _Player:
    def __init__(self, size: int) -> None:
        self.strategy: Array = np.full(size, 1 / size, dtype=np.float32)
        self._regrets = np.zeros(size, dtype=np.float32)
        self._total = np.zeros(size, dtype=np.float32)
        self._zeros = np.zeros(size, dtype=np.float32)
        self._ones = np.ones(size, dtype=np.float32)

    def learn(self, gains: Array, weight: float) -> None:
        """Take in each action's gain over the strategy played. Overwrites `gains`."""
        self._regrets += gains
        np.maximum(self._regrets, self._zeros, out=self._regrets)
        gains += self._regrets
        np.maximum(gains, self._zeros, out=gains)
        if (total := gains @ self._ones) > 0:
            gains /= total
            self.strategy = gains
        self._total += weight * self.strategy

    def average(self) -> Floats:
        total = self._total.astype(np.float64)
        total /= total.sum()
        return total
