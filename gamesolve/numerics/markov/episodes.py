"""The returns of many sampled episodes, played side by side."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.random import Generator

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.segments import maxima, owners

# Once rewards weigh less than this, episodes end at random instead, which keeps the mean right.
_LEAST_WEIGHT = 0.01


class _Lottery:
    """Draws an entry from chosen segments of positive probabilities."""

    def __init__(self, chances: Floats, starts: Ints) -> None:
        self._starts, self._totals = starts, np.concatenate(([0], np.cumsum(chances)))

    def draw(self, segments: Ints, random: Generator) -> Ints:
        first, last = self._starts[segments], self._starts[segments + 1]
        low, high = self._totals[first], self._totals[last]
        points = low + (high - low) * random.random(len(segments))
        drawn = np.searchsorted(self._totals, points, "right") - 1
        return np.asarray(np.clip(drawn, first, last - 1))


def expected_steps(arena: Arena, horizon: int | None) -> float:
    return horizon or float((1 - np.log(_LEAST_WEIGHT)) / arena.leak)


def play_episodes(
    arena: Arena, policy: Floats, horizon: int | None, states: Ints, random: Generator
) -> Iterator[Floats]:
    """After each step, the returns so far by player and episode. `states` are the starts."""
    layout, moves = arena.layout, arena.transitions
    move_lottery = _Lottery(moves.chances, moves.starts)
    returns, running = np.zeros((layout.players, len(states))), np.arange(len(states))
    is_final, weight = _final_states(arena), 1.0
    for step in range(horizon) if horizon else count():
        if horizon or not step:
            play = arena.play(policy[step])
            cell_lottery = _Lottery(play.weights, play.starts)
        cells = play.rows[cell_lottery.draw(states, random)]
        goes_on = np.ones(len(states), dtype=np.bool_) if horizon else ~is_final[states]
        returns[:, running] += arena.rewards[:, cells] * (weight / np.where(goes_on, 1, arena.leak))
        states = moves.targets[move_lottery.draw(cells, random)]
        if horizon or weight > _LEAST_WEIGHT:
            weight *= arena.discount
        else:
            goes_on &= random.random(len(states)) < arena.discount
        states, running = states[goes_on], running[goes_on]
        yield returns
        if not len(running):
            return


def _final_states(arena: Arena) -> Bools:
    """States with one cell, which leads nowhere else."""
    layout, moves = arena.layout, arena.transitions
    entry_starts = moves.starts[layout.cell_starts]
    leaves = maxima(moves.targets != owners(entry_starts), entry_starts)
    return np.asarray(~leaves & (np.diff(layout.cell_starts) == 1))
