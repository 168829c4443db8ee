"""An OracleGame, as population methods see it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gamesolve.model.mixture import Mixture
from gamesolve.model.oracle_game import OracleGame, OracleResult
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.solvers.learning.arena import Gap, Mixtures, gap_of
from gamesolve.solvers.learning.psro import conclude_training
from gamesolve.solvers.learning.training import Training
from gamesolve.solvers.zero_sum.explored import Explored


class OracleArena:
    """Actions are numbered in the order in which they were met."""

    is_duel = True

    def __init__(self, game: OracleGame, run: Run) -> None:
        self.explored, self.run, self.players = Explored(game), run, game.players
        # An oracle may be costly, and the profile just judged is often the next one faced.
        self._replies: dict[Mixture[int], int] = {}

    def payoffs(self, actions: Sequence[Sequence[int]]) -> Floats:
        block = self.explored.table[np.ix_(*actions)]
        return np.array([block, -block])

    def best_response(self, player: int, mixtures: Mixtures[int]) -> int:
        opposing = mixtures[1 - player]
        if opposing in self._replies:
            return self._replies[opposing]
        return self.explored.best_replies(player, opposing.actions, opposing.weights)[0]

    def exploitability(self, mixtures: Mixtures[int]) -> Gap:
        self._replies = dict(zip(reversed(mixtures), self.explored.witness(mixtures), strict=True))
        gap = gap_of(self.explored.game, self.explored.vectors(mixtures), self.run.tol)
        return replace(gap, shortfall=gap.regret / scale) if (scale := self.explored.scale) else gap

    def name(self, player: int, action: int) -> str:
        return self.explored.labels[player][action]

    def concluded(self, training: Training[int]) -> OracleResult:
        """Each iterate has been judged, so its best responses are among the actions met."""
        explored = self.explored
        result = conclude_training(explored.game, self.run, training, explored.vectors)
        return explored.with_actions(result)
