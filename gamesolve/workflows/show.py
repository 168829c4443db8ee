"""The `show` command: a game as it was read."""

from typing import Annotated

import numpy as np

from gamesolve.analysis.best_replies import best_reply_mask
from gamesolve.analysis.payoff_listing import PayoffListing
from gamesolve.model.game import Game
from gamesolve.model.options import Option
from gamesolve.model.run import Run


def show(
    game: Game,
    run: Run,
    *,
    full: Annotated[bool, Option("Print every cell of a large game, with all digits.")] = False,
) -> PayoffListing:
    """Print the payoff table, with best responses marked.

    A star marks each payoff that its player cannot better by switching alone, so a cell full of
    stars is a pure Nash equilibrium. Use it also to see how a file was read.

    $ gamesolve show games/prisoners-dilemma.yaml
    """
    masks = [best_reply_mask(game, player) for player in range(len(game.shape))]
    return PayoffListing(game=game, best_responses=np.array(masks), full=full)
