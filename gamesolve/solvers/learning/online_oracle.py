"""The online double oracle of Dinh and others."""

from collections.abc import Collection, Sequence
from typing import Annotated

from gamesolve.model.game import Game
from gamesolve.model.options import Iterations, MaxIterations, Option, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.learning.bounds import single_oracle_bound
from gamesolve.numerics.learning.layout import SINGLE_ORACLE
from gamesolve.numerics.learning.learners import SINGLE_ORACLE_RATE, Rule
from gamesolve.solvers.learning.averages import relative_scales
from gamesolve.solvers.learning.driver import drive, with_findings
from gamesolve.solvers.learning.setup import (
    clips,
    first_actions,
    no_regret_concept,
    self_play,
    starting_profile,
)

LessFrequent = Annotated[
    bool, Option("Add a best reply only once it leads by the square root of the window's rounds.")
]


def odo(
    game: Game,
    run: Run,
    *,
    less_frequent: LessFrequent = False,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Online double oracle: multiplicative weights over a growing set of best replies.

    Each set starts with the player's first action, or with the actions that --start uses.

    $ gamesolve odo games/rps.yaml --iterations 1000
    """
    rules = [
        Rule(SINGLE_ORACLE, SINGLE_ORACLE_RATE / scale, clip=clip, patience=scale * less_frequent)
        for scale, clip in zip(relative_scales(game), clips(game), strict=True)
    ]
    concept = no_regret_concept(game)
    profile = starting_profile(game, start, first_actions(game))
    dynamics = self_play(game, run, rules, profile, concept)
    result = drive(game, run, dynamics, concept, iterations, max_iterations)
    sets, regrets = dynamics.learners.effective_sets(), dynamics.learners.oracle_regrets()
    return with_effective_sets(result, game, sets, regrets, less_frequent)


def with_effective_sets(
    result: Result,
    game: Game,
    effective_sets: Sequence[Collection[int]],
    regrets: Sequence[float],
    less_frequent: bool,
) -> Result:
    """`regrets` are summed over the rounds, as fractions of the payoff range."""
    rounds = result.stats["iterations"]
    sets, notes = [], []
    for name, actions, members, regret in zip(
        game.players, game.actions, effective_sets, regrets, strict=True
    ):
        size, average = len(members), regret / rounds
        bound = single_oracle_bound(size, rounds, less_frequent)
        labels = [actions[member] for member in members]
        sets.append({"k": size, "actions": labels, "regret": average, "bound": bound})
        notes.append(
            f"{name}: k = {size}; average regret {average:.3g} of the payoff range, "
            f"beside the bound {bound:.3g}."
        )
    return with_findings(result, {"effective_sets": sets}, notes)
