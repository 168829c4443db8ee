"""Guess the fractions behind an equilibrium in floats, and keep them only if they verify."""

from fractions import Fraction

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.numerics.arrays import Exacts, Floats

# Newton's method gets a double root right to about this, and a simple one to the last digits.
_FARTHEST = 1e-7
_LARGEST_DENOMINATOR = 10**7
# Every number has fractions p/q within 1/q^2. One this much closer is unlikely to be chance.
_COINCIDENCE = 1e-3


def recover_fractions(game: Game, profile: Profile) -> tuple[Exacts, ...] | None:
    """An exact equilibrium in simple fractions within 1e-7 of the profile, if one is found."""
    for farthest in (_FARTHEST, 1e-14):
        guess = _guess(profile, farthest)
        if guess is not None and audit(game, guess, "nash", 0.0).passed:
            return guess
    return None


def _guess(profile: Profile, farthest: float) -> tuple[Exacts, ...] | None:
    strategies = []
    for strategy in profile:
        if (fractions := _simple_strategy(strategy, farthest)) is None:
            return None
        strategies.append(fractions)
    return tuple(strategies)


def _simple_strategy(strategy: Floats, farthest: float) -> Exacts | None:
    fractions = np.full(len(strategy), Fraction(0))
    used = np.flatnonzero(strategy > farthest).tolist()
    for action in used:
        if (fraction := _simple_fraction(float(strategy[action]), farthest)) is None:
            return None
        fractions[action] = fraction
    return fractions if sum(fractions[used]) == 1 else None


def _simple_fraction(value: float, farthest: float) -> Fraction | None:
    """The first convergent of the continued fraction that is too close to be chance."""
    dividend, divisor = value.as_integer_ratio()
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while divisor:
        quotient, dividend, divisor = dividend // divisor, divisor, dividend % divisor
        top, last_top = quotient * top + last_top, top
        bottom, last_bottom = quotient * bottom + last_bottom, bottom
        if bottom > _LARGEST_DENOMINATOR:
            break
        if abs(value - top / bottom) <= min(farthest, _COINCIDENCE / bottom**2):
            return Fraction(top, bottom)
    return None
