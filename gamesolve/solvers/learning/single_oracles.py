"""Online single oracles that know no action until the oracle names it.

The rule is that of `rules._single_oracle`, whose kernel needs the value of every action.
"""

import math
from collections import Counter

import numpy as np

from gamesolve.model.mixture import Mixture
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.learning.learners import SINGLE_ORACLE_RATE
from gamesolve.numerics.matrix_game.basis import block
from gamesolve.solvers.learning.arena import Mixtures
from gamesolve.solvers.learning.oracle_arena import OracleArena
from gamesolve.solvers.learning.populations import Populations

_TIE = 1e-12  # of the payoff scale, a round
# The payoff scale is estimated again when the actions met have grown by this factor.
_RESCALE_GROWTH = 1.1


class SingleOracles(Populations[int]):
    """Each population is an effective set. The answer is the uniform average of the rounds."""

    def __init__(
        self, arena: OracleArena, run: Run, start: Mixtures[int], less_frequent: bool
    ) -> None:
        super().__init__(arena, run, "uniform", start)
        self._explored, self._patience = arena.explored, float(less_frequent)
        self._windows = [Counter[int](), Counter[int]()]  # the other's summed play
        self._ages = [0, 0]
        self._earned = 0.0  # by the first player
        self._scales, self._scaled_at = (1.0, 1.0), 0

    def advance(self, until: int) -> None:
        super().advance(until)
        rows, columns = self._explored.vectors(self.last)
        self._earned += float(rows @ self._explored.table @ columns)

    def regrets(self) -> list[float]:
        """Summed regrets, over the range of the payoffs met. The average must have been judged."""
        table, (rows, columns) = self._explored.table, self._explored.vectors(self.average())
        gains = (
            self.rounds * (table @ columns).max() - self._earned,
            self._earned - self.rounds * (rows @ table).min(),
        )
        return [float(gain) / self._explored.game.rescaled[0].unit for gain in gains]

    def _respond(self) -> Mixtures[int]:
        return [self._learn(player, self.last[1 - player]) for player in (0, 1)]

    def _learn(self, player: int, opposing: Mixture[int]) -> Mixture[int]:
        window, members = self._windows[player], list(self._totals[player])
        window.update(opposing.as_dict())
        self._ages[player] += 1
        age, summed = self._ages[player], np.fromiter(window.values(), float, len(window))
        (reply,) = self._explored.best_replies(player, list(window), summed / summed.sum())
        payoffs = self._facing(player, [*members, reply], list(window))
        scores = (payoffs - payoffs[-1]) @ summed / self._scale(player)
        if -scores[:-1].max() > self._patience * math.sqrt(age) + _TIE * age:
            self._totals[player][reply], self._ages[player] = 0, 0
            self.newest[player] = [reply]
            window.clear()
            return Mixture([*members, reply], np.full(len(scores), 1 / len(scores)))
        rate = SINGLE_ORACLE_RATE * math.sqrt(math.log(len(members)) / (age + 1))
        weights = np.exp(rate * (scores[:-1] - scores[:-1].max()))
        return Mixture.among(members, weights / weights.sum())

    def _facing(self, player: int, own: list[int], opposing: list[int]) -> Floats:
        table = self._explored.table
        if player == 0:
            return block(table, np.array(own), np.array(opposing))
        return -block(table, np.array(opposing), np.array(own)).T

    def _scale(self, player: int) -> float:
        if (met := sum(self._explored.shape)) > _RESCALE_GROWTH * self._scaled_at:
            first, second = self._explored.game.scales
            self._scales, self._scaled_at = (first, second), met
        return self._scales[player]
