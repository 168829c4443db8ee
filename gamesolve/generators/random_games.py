"""Games with random payoffs, for any number of players."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Annotated

import numpy as np
from numpy.random import Generator

from gamesolve.generators.building import MAX_WHOLE_NUMBER, check_shape, whole_number
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.options import Option
from gamesolve.numerics.arrays import Array

Low = Annotated[
    int | None,
    Option("random, zero-sum: the least payoff. Default: 0; -HIGH in zero-sum.", metavar="LOW"),
]
High = Annotated[
    int | None,
    Option(
        "random, zero-sum: the greatest payoff. A small one gives many ties. "
        "Default: 999 or more, to keep ties rare; 1 with --real.",
        metavar="HIGH",
    ),
]
FullPrecision = Annotated[
    bool, Option("random, zero-sum, covariance: draw real numbers, at full precision.")
]

_VALUES_PER_ACTION = 100
_NORMAL_DECIMALS = 4


def uniform(
    random: Generator, *shape: int, low: Low = None, high: High = None, real: FullPrecision = False
) -> Game:
    """Independent uniform payoffs."""
    _check_several_players(shape)
    high = _highest(shape, high, real)
    return Game(_draw(random, (len(shape), *shape), 0 if low is None else low, high, real))


def zero_sum(
    random: Generator, *shape: int, low: Low = None, high: High = None, real: FullPrecision = False
) -> Game:
    """Uniform payoffs that add up to zero."""
    _check_several_players(shape)
    high = _highest(shape, high, real)
    low = -high if low is None else low
    if len(shape) == 2:
        return Game(_draw(random, shape, low, high, real))
    # Each player pays a draw to the one before, around a ring.
    payments = _draw(random, (len(shape), *shape), low, high, real)
    return Game(payments - np.roll(payments, 1, axis=0))


def covariance(
    random: Generator,
    *shape: int,
    rho: Annotated[
        float | None,
        Option(
            "covariance: the correlation of any two players' payoffs, from -1/(players - 1) to 1. "
            "Default: half the least.",
            metavar="R",
        ),
    ] = None,
    real: FullPrecision = False,
) -> Game:
    """Normal payoffs, correlated between players."""
    _check_several_players(shape)
    others = len(shape) - 1
    rho = -0.5 / others if rho is None else rho
    if not (isinstance(rho, Real) and -1 / others <= float(rho) <= 1):
        least = "-1" if others == 1 else f"-1/{others}"
        raise InputError(f"--rho cannot be {rho}", f"Give a number from {least} to 1")
    payoffs = random.standard_normal((len(shape), *shape))
    # The mean and the deviations from it are the eigenspaces of the covariance matrix.
    mean = payoffs.mean(axis=0)
    payoffs -= mean
    payoffs *= math.sqrt(1 - rho)
    payoffs += math.sqrt(max(0.0, 1 + others * rho)) * mean
    if not real:
        payoffs.round(_NORMAL_DECIMALS, out=payoffs)
        payoffs += 0.0  # turns -0.0 into 0.0
    return Game(payoffs)


def default_high(actions: int) -> int:
    """999, 9999 or so on: enough values that best replies are seldom tied."""
    return int("9" * len(str(_VALUES_PER_ACTION * actions)))


def _highest(shape: Sequence[int], high: int | None, real: bool) -> int:
    if high is None:
        return 1 if real else default_high(max(shape))
    return whole_number(high, "--high", -MAX_WHOLE_NUMBER, MAX_WHOLE_NUMBER)


def _draw(random: Generator, shape: Sequence[int], low: int, high: int, real: bool) -> Array:
    low = whole_number(low, "--low", -MAX_WHOLE_NUMBER, MAX_WHOLE_NUMBER)
    if low > high:
        raise InputError(f"payoffs cannot run from {low} up to {high}", "Set --low below --high")
    if real:
        return random.uniform(low, high, shape)
    return random.integers(low, high, shape, endpoint=True)


def _check_several_players(shape: Sequence[int]) -> None:
    if len(shape) < 2:
        raise InputError("this family needs two players or more", "Give a size for each player")
    check_shape(shape)
