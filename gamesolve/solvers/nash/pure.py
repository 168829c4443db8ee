"""Every equilibrium in pure strategies."""

import numpy as np

from gamesolve.analysis.best_replies import best_reply_mask
from gamesolve.model.game import Game
from gamesolve.model.points import pure_profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.conclusion import conclude


def pure(game: Game, run: Run) -> Result:
    """List every equilibrium in pure strategies.

    $ gamesolve pure games/bach-stravinsky.yaml
    """
    stable = best_reply_mask(game, 0)
    for player in range(1, len(game.shape)):
        stable &= best_reply_mask(game, player)
    profiles = [pure_profile(game.shape, cell) for cell in np.argwhere(stable)]
    return conclude(game, run, "nash", profiles)
