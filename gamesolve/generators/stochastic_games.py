"""Stochastic games with random payoffs and sparse random transitions."""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.random import Generator

from gamesolve.generators.building import check_shape, whole_number
from gamesolve.model.errors import InputError
from gamesolve.model.limits import MAX_CELLS
from gamesolve.model.options import Option
from gamesolve.model.stochastic import StochasticGame, Tables
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.rationals import Rationals

Discount = Annotated[
    float | None,
    Option("Stochastic games: the discount. Default: 0.9; 0.99 in grid.", metavar="X"),
]
Horizon = Annotated[int | None, Option("Stochastic games: the number of stages.", metavar="N")]
Successors = Annotated[
    int | None,
    Option("stochastic*: how many states each profile can lead to. Default: 3.", metavar="N"),
]

_HIGHEST = 999


def general_sum(
    random: Generator,
    *sizes: int,
    successors: Successors = None,
    discount: Discount = None,
    horizon: Horizon = None,
) -> StochasticGame:
    """A stochastic game with independent payoffs; with one player, an MDP."""
    layout = _layout(sizes, successors)
    payoffs = random.integers(0, _HIGHEST + 1, (layout.players, layout.cells))
    return _game(random, layout, payoffs, successors, discount, horizon)


def zero_sum(
    random: Generator,
    *sizes: int,
    successors: Successors = None,
    discount: Discount = None,
    horizon: Horizon = None,
) -> StochasticGame:
    """A two-player zero-sum stochastic game."""
    if len(sizes) != 3:
        raise InputError("this family has two players", "Give the states, rows and columns")
    layout = _layout(sizes, successors)
    payoffs = random.integers(-_HIGHEST, _HIGHEST + 1, layout.cells)
    return _game(random, layout, np.array([payoffs, -payoffs]), successors, discount, horizon)


def team(
    random: Generator,
    *sizes: int,
    successors: Successors = None,
    discount: Discount = None,
    horizon: Horizon = None,
) -> StochasticGame:
    """A stochastic game with one payoff for all."""
    layout = _layout(sizes, successors)
    payoffs = np.tile(random.integers(0, _HIGHEST + 1, layout.cells), (layout.players, 1))
    return _game(random, layout, payoffs, successors, discount, horizon)


def _layout(sizes: Sequence[int], successors: int | None) -> Layout:
    if len(sizes) < 2:
        raise InputError("there are no actions", "Give the states, then each player's actions")
    states = whole_number(sizes[0], "the number of states", 1)
    check_shape(sizes[1:])
    if math.prod(sizes) * _successors(successors, states) > MAX_CELLS:
        raise InputError(f"the game would have over {MAX_CELLS:,} transitions", "Use smaller sizes")
    return Layout(np.tile(sizes[1:], (states, 1)))


def _successors(wanted: int | None, states: int) -> int:
    return min(3, states) if wanted is None else whole_number(wanted, "--successors", 1, states)


def _game(
    random: Generator,
    layout: Layout,
    payoffs: Ints,
    successors: int | None,
    discount: float | None,
    horizon: int | None,
) -> StochasticGame:
    count = _successors(successors, layout.states)
    whole = 10 ** len(str(count * 100))
    cuts = 1 + _subsets(random, layout.cells, count - 1, whole - 1)
    chances = np.diff(cuts, prepend=0, append=whole).ravel() / whole
    targets = _subsets(random, layout.cells, count, layout.states).ravel()
    starts = np.arange(layout.cells + 1) * count
    tables = Tables(layout, Rationals.of(payoffs), starts, targets, Rationals(chances))
    return StochasticGame(tables, discount=0.9 if discount is None else discount, horizon=horizon)


def _subsets(random: Generator, rows: int, size: int, below: int) -> Ints:
    """In each row, distinct numbers in rising order."""
    drawn = random.integers(0, below - size + 1, (rows, size))
    drawn.sort(axis=1)
    drawn += np.arange(size)
    return drawn
