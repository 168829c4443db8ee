"""The `dominance` command."""

from typing import Annotated

from gamesolve.analysis.dominance import remove_dominated
from gamesolve.model.game import Game
from gamesolve.model.options import MaxIterations, Option
from gamesolve.model.reduction import Reduction
from gamesolve.model.run import Run


def dominance(
    game: Game,
    run: Run,
    *,
    weak: Annotated[bool, Option("Remove weakly dominated actions too.")] = False,
    pure: Annotated[bool, Option("Let only single actions dominate, and no mixtures.")] = False,
    max_iterations: MaxIterations = None,
) -> Reduction:
    """Remove dominated actions, round by round, and name what dominates each.

    In each round, all players lose all their dominated actions at once. Strict dominance keeps
    every Nash and correlated equilibrium. --max-iterations counts rounds.

    $ gamesolve dominance games/prisoners-dilemma.yaml
    $ gamesolve dominance games/entry.yaml --weak
    $ gamesolve generate auction 4 3 --price second | gamesolve dominance - --weak
    """
    return remove_dominated(game, run, weak, not pure, max_iterations)
