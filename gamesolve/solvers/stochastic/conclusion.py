"""From a verified policy to a Result."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.analysis.stochastic_regret import MarkovAudit
from gamesolve.model.history import Checkpoint
from gamesolve.model.result import ExactValues
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.model.stochastic_result import MarkovEquilibrium, MarkovResult
from gamesolve.numerics.arrays import is_exact


def conclude(
    game: StochasticGame,
    run: Run,
    verdict: MarkovAudit | None,
    *,
    unfinished: bool = False,
    keep_exact: bool = True,
    history: Iterable[Checkpoint] = (),
    details: Mapping[str, Any],
    notes: Iterable[str] = (),
    stats: Mapping[str, Any],
) -> MarkovResult:
    found = () if verdict is None else (_equilibrium(game, verdict, keep_exact),)
    solved = verdict is not None and verdict.passed and not unfinished
    if found and (game.is_constant_sum or game.kind == "one-player"):
        exact = found[0].exact
        value = {"value": found[0].payoffs[0], "exact_value": exact and exact.payoffs[0]}
        details = {**details, **value} if solved else details
    return MarkovResult(
        game=game,
        concept="markov-perfect",
        status="solved" if solved else "partial",
        stopped=None if solved else run.stopped,
        complete=False,
        equilibria=found,
        history=tuple(history),
        details=details,
        notes=tuple(notes),
        stats=stats,
    )


def _equilibrium(game: StochasticGame, verdict: MarkovAudit, keep_exact: bool) -> MarkovEquilibrium:
    standings, start = verdict.standings, int(game.start_chances.argmax())
    values = game.sign * np.stack([standing.values for standing in standings], axis=1) + 0
    payoffs = [game.sign * standing.payoff + 0 for standing in standings]
    policy = verdict.policy.astype(np.float64)
    exact = None
    if keep_exact and is_exact(verdict.policy) and not any(s.regret for s in standings):
        strategies = game.layout.strategies(verdict.policy[0], start)
        exact = ExactValues(strategies, tuple(map(Fraction, payoffs)))
    return MarkovEquilibrium(
        game=game,
        strategies=game.layout.strategies(policy[0], start),
        payoffs=tuple(map(float, payoffs)),
        regrets=tuple(float(standing.regret) for standing in standings),
        regret_bound=max(standing.bound for standing in standings),
        accepted=verdict.passed,
        policy=policy,
        values=values.astype(np.float64),
        exact=exact,
        exact_policy=verdict.policy if exact else None,
        exact_values=values if exact else None,
    )
