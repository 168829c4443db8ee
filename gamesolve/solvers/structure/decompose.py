"""The `decompose` command."""

from gamesolve.analysis.decomposition import Decomposition, decompose_exactly, decompose_in_floats
from gamesolve.model.game import Game
from gamesolve.model.options import Exact
from gamesolve.model.run import Run
from gamesolve.numerics.stopping import Stopped

_MOST_EXACT_PAYOFFS = 20_000


def decompose(game: Game, run: Run, *, exact: Exact = None) -> Decomposition:
    """Split a game into its potential, harmonic and non-strategic parts.

    The potential part is common interest, and the harmonic part pure conflict. The non-strategic
    part is what a player's own choice does not affect. The three add up to the game.

    $ gamesolve decompose games/bach-stravinsky.yaml
    $ gamesolve decompose games/rps.yaml
    """
    if exact is None:
        exact = game.payoffs.size <= _MOST_EXACT_PAYOFFS
    try:
        return (decompose_exactly if exact else decompose_in_floats)(game, run.should_stop)
    except Stopped:
        return Decomposition(game=game, stopped=run.stopped)
