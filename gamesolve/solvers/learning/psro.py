"""The `psro` command on a game that is written down."""

from collections.abc import Callable, Sequence

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.mixture import Mixture
from gamesolve.model.options import Iterations, MaxIterations, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import EPSILON, Floats
from gamesolve.numerics.contraction import action_values
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.learning.arena import Gap, Mixtures, gap_of
from gamesolve.solvers.learning.averages import seen_payoffs
from gamesolve.solvers.learning.driver import with_findings
from gamesolve.solvers.learning.fictitious import fp
from gamesolve.solvers.learning.populations import Meta
from gamesolve.solvers.learning.setup import first_actions, starting_profile
from gamesolve.solvers.learning.training import Training, train
from gamesolve.solvers.zero_sum.oracle import as_vectors
from gamesolve.solvers.zero_sum.value import is_duel


def psro(
    game: Game,
    run: Run,
    *,
    meta: Meta = "nash",
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Policy-space response oracles: grow each player's population by best responses.

    With --meta nash it reaches an equilibrium of any game; the others may cycle. Each population
    starts with the player's first action, or with the actions that --start uses.

    $ gamesolve psro games/rps.yaml --trace
    $ gamesolve psro games/shapley.yaml --meta last --start 1,2 --iterations 6
    """
    if meta == "uniform":
        result = fp(game, run, start=start, iterations=iterations, max_iterations=max_iterations)
        return _as_populations(game, run, result)
    arena = _TensorArena(game, run)
    profile = starting_profile(game, start, first_actions(game))
    first = [Mixture.among(list(range(len(strategy))), strategy) for strategy in profile]
    training = train(arena, run, meta, first, iterations, max_iterations)
    return conclude_training(game, run, training, arena.vectors)


def conclude_training(
    game: Game,
    run: Run,
    training: Training[int],
    vectors: Callable[[Mixtures[int]], tuple[Floats, ...]],
) -> Result:
    return conclude(
        game,
        run,
        "nash",
        [vectors(training.best.answer.mixtures)],
        unfinished=training.cut_short,
        history=training.history(vectors),
        details=training.details(vectors),
        notes=training.notes(),
        stats=training.stats(),
    )


def _as_populations(game: Game, run: Run, result: Result) -> Result:
    """A result of fictitious play, whose kernel plays the same rounds far faster."""
    average = result.history[-1].average
    gap = gap_of(game, average, run.tol)
    details = {
        "actions_found": [np.count_nonzero(strategy) for strategy in average],
        "average": {"strategies": average, "payoffs": gap.payoffs, "regret": gap.regret},
    }
    return with_findings(result, details, ())


class _TensorArena:
    """Actions are positions."""

    def __init__(self, game: Game, run: Run) -> None:
        self.game, self.tol = game, run.tol
        self._seen = seen_payoffs(game)
        self.players, self.is_duel = game.players, is_duel(game)

    def payoffs(self, actions: Sequence[Sequence[int]]) -> Floats:
        return np.array([own.values[np.ix_(*actions)] for own in self._seen])

    def best_response(self, player: int, mixtures: Mixtures[int]) -> int:
        """The first of the best actions, so that rounding breaks no tie."""
        payoffs = self._seen[player].values
        for axis, mixture in enumerate(mixtures):
            if axis != player:
                payoffs = payoffs.take(mixture.actions, axis)
        values = action_values(payoffs, [mixture.weights for mixture in mixtures], player)
        best = values.max()
        return int((values >= best - 4 * EPSILON * abs(best)).argmax())

    def exploitability(self, mixtures: Mixtures[int]) -> Gap:
        return gap_of(self.game, self.vectors(mixtures), self.tol)

    def name(self, player: int, action: int) -> str:
        return self.game.actions[player][action]

    def vectors(self, mixtures: Mixtures[int]) -> tuple[Floats, ...]:
        return as_vectors(mixtures, self.game.shape)
