"""Exponential weights: as they are, as a draw from them, and in continuous time."""

import math
from typing import Annotated

from gamesolve.model.game import Game
from gamesolve.model.options import Iterations, MaxIterations, Option, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.learning.layout import HEDGE, PERTURBED_LEADER, REPLICATOR
from gamesolve.numerics.learning.learners import Rule, hedge_rate
from gamesolve.solvers.learning.averages import relative_scales, seen_payoffs
from gamesolve.solvers.learning.setup import clips, learn
from gamesolve.solvers.zero_sum.value import is_duel

_DEFAULT_STEP = 0.05

Eta = Annotated[
    float | None,
    Option(
        "A fixed learning rate, per unit of payoff. Default: from the regret bound.",
        metavar="X",
        above=0,
    ),
]


def mwu(
    game: Game,
    run: Run,
    *,
    eta: Eta = None,
    optimistic: Annotated[bool, Option("Count the latest round twice, as a forecast.")] = False,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Multiplicative weights (Hedge) in self-play.

    The average play approaches a Nash equilibrium in a two-player constant-sum game, and a coarse
    correlated equilibrium in any other.

    $ gamesolve mwu games/chicken.yaml
    $ gamesolve mwu games/rps.yaml --optimistic --start '1/2,1/4,1/4'
    """
    rules = _rules(game, HEDGE, eta, optimistic)
    return learn(game, run, rules, start, iterations, max_iterations)


def ftpl(
    game: Game,
    run: Run,
    *,
    eta: Eta = None,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Follow the perturbed leader: play the best action so far, after random noise.

    The average play approaches a Nash equilibrium in a two-player constant-sum game, and a coarse
    correlated equilibrium in any other.

    $ gamesolve ftpl games/chicken.yaml --seed 1
    """
    rules = _rules(game, PERTURBED_LEADER, eta, optimistic=False)
    return learn(game, run, rules, start, iterations, max_iterations)


def replicator(
    game: Game,
    run: Run,
    *,
    step: Annotated[
        float | None,
        Option(
            "The time that passes in a round. Default: 0.05 over the player's payoff scale.",
            metavar="X",
            above=0,
        ),
    ] = None,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Replicator dynamics: an action's share grows as far as it beats the average.

    Each player is a population. An action that --start leaves out never appears.

    $ gamesolve replicator games/rps.yaml --start '1/2,1/4,1/4' --iterations 1000
    """
    rules = [
        Rule(REPLICATOR, _DEFAULT_STEP / scale if step is None else step * own.unit, optimism=0.5)
        for scale, own in zip(relative_scales(game), seen_payoffs(game), strict=True)
    ]
    return learn(game, run, rules, start, iterations, max_iterations)


def _rules(game: Game, code: int, eta: float | None, optimistic: bool) -> list[Rule]:
    if eta is not None:
        return [Rule(code, eta * own.unit, optimism=optimistic) for own in seen_payoffs(game)]
    rules = []
    for size, scale, clip in zip(game.shape, relative_scales(game), clips(game), strict=True):
        if not optimistic:
            rate, decay = hedge_rate(size), 0.5
        elif is_duel(game):
            rate, decay = 0.5, 0.0
        else:
            rate, decay = 1 / math.sqrt(max(1, len(game.shape) - 1)), 0.25
        rules.append(Rule(code, rate / scale, decay, optimism=optimistic, clip=clip))
    return rules
