"""Regret matching, against external regret and against swap regret."""

from typing import Annotated, Literal, get_args

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Iterations, MaxIterations, Option, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.learning.layout import HEDGE, MATCHING, MATCHING_PLUS
from gamesolve.numerics.learning.learners import MOST_SWAP_ACTIONS, Rule, hedge_rate
from gamesolve.numerics.learning.self_play import Schedule
from gamesolve.solvers.learning.averages import relative_scales
from gamesolve.solvers.learning.setup import clips, learn
from gamesolve.solvers.zero_sum.value import is_duel

Variant = Literal["plain", "plus", "predictive"]
Averaging = Literal["uniform", "linear", "quadratic"]


def rm(
    game: Game,
    run: Run,
    *,
    variant: Annotated[
        Variant | None,
        Option("Default: predictive in a two-player constant-sum game, and plus in any other."),
    ] = None,
    alternating: Annotated[
        bool | None,
        Option(
            "Whether players update in turn. Default: plus and predictive do, where they may.",
            ("--alternating/--simultaneous",),
        ),
    ] = None,
    averaging: Annotated[
        Averaging | None,
        Option("Weight round t by 1, t or t squared. Default: for plain, plus and predictive."),
    ] = None,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Regret matching: the fast approximate solver for huge games.

    The average play approaches a Nash equilibrium in a two-player constant-sum game, and a coarse
    correlated equilibrium in any other.

    $ gamesolve rm games/rps.yaml --start rock,paper
    $ gamesolve rm games/shapley.yaml --variant plain
    """
    duel = is_duel(game)
    if alternating and not duel:
        raise NotApplicable(
            "rm alternates only in two-player constant-sum games",
            "Leave out --alternating, or use fp --alternating",
        )
    variant = variant or ("predictive" if duel else "plus")
    schedule = Schedule(
        alternating=(duel and variant != "plain") if alternating is None else alternating,
        averaging=get_args(Averaging).index(averaging)
        if averaging
        else get_args(Variant).index(variant),
    )
    code = MATCHING if variant == "plain" else MATCHING_PLUS
    rules = [Rule(code, optimism=variant == "predictive", clip=clip) for clip in clips(game)]
    return learn(game, run, rules, start, iterations, max_iterations, schedule)


def swap(
    game: Game,
    run: Run,
    *,
    base: Annotated[
        Literal["rm", "mwu"],
        Option("Each action's own learner: regret matching plus, or multiplicative weights."),
    ] = "rm",
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Learn without swap regret, towards a correlated equilibrium.

    By Blum and Mansour's reduction, each action has a learner of its own, and play is the
    stationary distribution of their advice.

    $ gamesolve swap games/chicken.yaml
    """
    if max(game.shape) > MOST_SWAP_ACTIONS:
        raise NotApplicable(
            f"swap takes at most {MOST_SWAP_ACTIONS:,} actions a player",
            "Use rm, for a coarse correlated equilibrium",
        )
    code = MATCHING_PLUS if base == "rm" else HEDGE
    rules = [
        Rule(code, hedge_rate(size) / scale, clip=clip, swap=True)
        for size, scale, clip in zip(game.shape, relative_scales(game), clips(game), strict=True)
    ]
    return learn(game, run, rules, start, iterations, max_iterations)
