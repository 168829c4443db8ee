"""Guess the fractions behind a policy in floats, and keep them only if they verify exactly."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from gamesolve.analysis.stochastic_regret import MarkovAudit, audit
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Exacts, Floats
from gamesolve.numerics.markov.segments import sums
from gamesolve.solvers.stochastic.stage_games import solve_stage

# Each largest denominator, with how near the float must be for that to be no accident.
_GUESSES = ((10**3, 1e-9), (10**5, 1e-12), (10**7, 1e-15))


def recover_fractions(game: StochasticGame, policy: Floats, run: Run) -> MarkovAudit | None:
    for guess in _guesses(game, policy, run):
        if (verdict := audit(game, guess, 0.0)).passed:
            return verdict
    return None


def _guesses(game: StochasticGame, policy: Floats, run: Run) -> Iterator[Exacts]:
    distinct, places = np.unique(policy, return_inverse=True)
    fractions = []
    for value in distinct.tolist():
        if (fraction := _simple(value)) is None:
            break
        fractions.append(fraction)
    else:
        guess = np.array(fractions)[places].reshape(policy.shape)
        if (sums(guess, game.layout.block_starts) == 1).all():
            yield guess
    if len(game.states) == 1:
        for equilibrium in solve_stage(game.stage_game(0), run, exact=None).equilibria:
            if equilibrium.exact:
                yield np.tile(np.concatenate(equilibrium.exact.strategies), (game.stages, 1))


def _simple(value: float) -> Fraction | None:
    for denominator, nearness in _GUESSES:
        if abs((fraction := Fraction(value).limit_denominator(denominator)) - value) <= nearness:
            return fraction
    return None
