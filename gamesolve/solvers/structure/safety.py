"""The `minimax` command."""

from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.model.amounts import amount
from gamesolve.model.game import Game
from gamesolve.model.options import Exact
from gamesolve.model.result import Equilibrium, ExactValues
from gamesolve.model.run import Run
from gamesolve.model.safety import Safety
from gamesolve.numerics.arrays import is_exact
from gamesolve.solvers.structure.guarantees import Duel, Guarantee

_MOST_CELLS_NAMED_IN_TRACE = 10**6


def minimax(game: Game, run: Run, *, exact: Exact = None) -> Safety:
    """Find each player's safety strategy, and what it guarantees.

    A safety (maximin) strategy has the best worst case. The guarantee holds whatever the others
    do, even if they act together.

    $ gamesolve minimax games/bach-stravinsky.yaml
    """
    named = run.trace and game.payoffs[0].size <= _MOST_CELLS_NAMED_IN_TRACE
    found: list[Guarantee] = []
    for player in range(len(game.shape)):
        if found and run.is_overdue():
            break
        found.append(Duel(game, player, named).solve(run, exact))
    points = [_point(game, found, exact is not False)] if len(found) == len(game.shape) else []
    solved = bool(points) and points[0].accepted
    return Safety(
        game=game,
        concept="maximin",
        status="solved" if solved else "partial",
        stopped=None if solved else run.stopped,
        complete=False,
        equilibria=tuple(points),
        stats={"iterations": sum(guarantee.pivots for guarantee in found)},
    )


def _point(game: Game, found: list[Guarantee], keep_exact: bool) -> Equilibrium:
    exact = None
    if keep_exact and all(is_exact(each.strategy) and not each.regret for each in found):
        levels = tuple(Fraction(each.level) for each in found)
        exact = ExactValues(tuple(each.strategy for each in found), levels)
    return Equilibrium(
        strategies=tuple(each.strategy.astype(np.float64) for each in found),
        payoffs=tuple(float(each.level) for each in found),
        regrets=tuple(float(each.regret) for each in found),
        accepted=all(each.accepted for each in found),
        exact=exact,
        details={"threats": [_threat(game, player, each) for player, each in enumerate(found)]},
    )


def _threat(game: Game, player: int, found: Guarantee) -> list[dict[str, Any]]:
    """The others' joint play that holds the player down. The player's own action is null."""
    shape = (*game.shape[:player], 1, *game.shape[player + 1 :])
    used = np.flatnonzero(found.threat)
    cells = np.transpose(np.unravel_index(used, shape))
    return [
        {
            "actions": [None if p == player else a for p, a in enumerate(game.cell_labels(cell))],
            **amount("probability", probability),
        }
        for cell, probability in zip(cells, found.threat[used].tolist(), strict=True)
    ]
