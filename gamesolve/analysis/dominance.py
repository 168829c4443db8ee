"""Iterated removal of dominated actions."""

from functools import reduce

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.reduction import Dominant, Reduction, Removal, Strength
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Bools
from gamesolve.numerics.dominance.rows import Rows
from gamesolve.numerics.stopping import Stopped, poll


def remove_dominated(
    game: Game, run: Run, weak: bool = False, mixed: bool = True, most_rounds: int | None = None
) -> Reduction:
    """In each round, every player loses every action that is dominated as the round begins."""
    sides: list[Rows] = []
    dominant: list[Dominant] = []
    removals: list[Removal] = []
    stopped = None
    try:
        for player, rescaled in enumerate(game.rescaled):
            poll(run.should_stop)
            sides.append(Rows(game.numbers[player], rescaled, player, weak, run.should_stop))
            if found := sides[player].dominant():
                dominant.append(Dominant(player, found[0], _strength(found[1])))
        _play_rounds(sides, removals, run, mixed, most_rounds)
    except Stopped:
        stopped = run.stopped
    gone = {(removal.player, removal.action) for removal in removals}
    return Reduction(
        game=game,
        strength=_strength(not weak),
        mixed=mixed,
        removals=tuple(sorted(removals, key=lambda r: (r.round, r.player, r.action))),
        remaining=tuple(
            tuple(action for action in range(size) if (player, action) not in gone)
            for player, size in enumerate(game.shape)
        ),
        dominant=tuple(dominant),
        stopped=stopped,
        stats={"rounds": removals[-1].round if removals else 0},
    )


def _play_rounds(
    sides: list[Rows], removals: list[Removal], run: Run, mixed: bool, most_rounds: int | None
) -> None:
    number, before = 0, -1
    while before < len(removals):
        number, before = number + 1, len(removals)
        live = [side.live.copy() for side in sides]
        for player, side in enumerate(sides):
            poll(run.should_stop)
            run.progress(f"round {number:,}, {len(removals):,} actions removed")
            for action, by in side.remove_dominated(_opposing(live, player), mixed):
                if most_rounds and number > most_rounds:
                    run.stopped = "iteration limit"
                    raise Stopped
                strength = _strength(by.everywhere)
                removals.append(Removal(number, player, action, by.weights, strength))


def _opposing(live: list[Bools], player: int) -> Bools:
    """Which combinations of the others' actions are left."""
    others = live[:player] + live[player + 1 :]
    return np.ravel(reduce(np.logical_and.outer, others, np.ones((), dtype=bool)))


def _strength(strict: bool) -> Strength:
    return "strict" if strict else "weak"
