"""From a game and a rule for each player to learners in self-play, and on to a result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamesolve.formats.profiles import parse_profile
from gamesolve.model.game import Game
from gamesolve.model.points import Concept
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array, Floats
from gamesolve.numerics.learning.learners import Learners, Rule
from gamesolve.numerics.learning.self_play import (
    MOST_PAYOFFS_IN_A_KERNEL,
    BlasPlay,
    KernelPlay,
    Schedule,
    SelfPlay,
)
from gamesolve.solvers.learning.averages import STEEPNESS, relative_scales, seen_payoffs
from gamesolve.solvers.learning.driver import drive
from gamesolve.solvers.zero_sum.value import is_duel

# Single precision errs by about 1e-7 of the payoff range, which must be far below the tolerance.
_FINEST_IN_SINGLE_PRECISION = 1e-5


def no_regret_concept(game: Game) -> Concept:
    """What the average play of learners without external regret approaches."""
    return "nash" if is_duel(game) else "cce"


def clips(game: Game) -> list[float]:
    """For each player, the `Rule.clip` that keeps one huge penalty from drowning later rounds."""
    return [STEEPNESS * scale for scale in relative_scales(game)]


def first_actions(game: Game) -> list[Floats]:
    return [np.eye(1, size)[0] for size in game.shape]


def starting_profile(game: Game, start: Any, default: list[Floats] | None = None) -> list[Floats]:
    if start is not None:
        return [strategy.astype(np.float64) for strategy in parse_profile(game, start)]
    return default or [np.full(size, 1 / size) for size in game.shape]


def learn(
    game: Game,
    run: Run,
    rules: Sequence[Rule],
    start: Any,
    iterations: int | None,
    max_iterations: int | None,
    schedule: Schedule | None = None,
) -> Result:
    """Self-play from --start, judged by the concept that such rules approach."""
    concept: Concept = "ce" if rules[0].swap else no_regret_concept(game)
    dynamics = self_play(game, run, rules, starting_profile(game, start), concept, schedule)
    return drive(game, run, dynamics, concept, iterations, max_iterations)


def self_play(
    game: Game,
    run: Run,
    rules: Sequence[Rule],
    start: Sequence[Floats],
    concept: Concept,
    schedule: Schedule | None = None,
) -> SelfPlay:
    """The learners see each player's rescaled payoffs, which span 1."""
    learners = Learners(rules, start, run.seed)
    payoffs: list[Array] = [own.values for own in seen_payoffs(game)]
    route: type[KernelPlay | BlasPlay] = KernelPlay
    if game.payoffs.size > MOST_PAYOFFS_IN_A_KERNEL:
        route = BlasPlay
        if is_duel(game):
            payoffs = payoffs[:1]
        if run.tol * min(relative_scales(game)) >= _FINEST_IN_SINGLE_PRECISION:
            payoffs = [tensor.astype(np.float32) for tensor in payoffs]
    return route(payoffs, learners, schedule or Schedule(), keep_joint=concept != "nash")
