"""Judge saved or typed claims about a stochastic game."""

from typing import Any

import numpy as np

from gamesolve.analysis.stochastic_regret import MarkovStanding, audit, suits_fractions
from gamesolve.formats.results import Saved
from gamesolve.formats.stochastic_policies import saved_policies, typed_policy
from gamesolve.model.points import Concept
from gamesolve.model.stochastic import StochasticGame
from gamesolve.model.verdict import Judgement, PlayerVerdict
from gamesolve.numerics.arrays import Array

_NOISE = 1e-9  # of the scale


def judge_saved(
    game: StochasticGame, saved: Saved, concept: Concept, tol: float
) -> list[Judgement]:
    return [_judge(game, policy, tol) for policy in saved_policies(game, saved)]


def judge_typed(game: StochasticGame, claim: Any, concept: Concept, tol: float) -> Judgement:
    policy = typed_policy(game, claim)
    return _judge(game, policy if suits_fractions(game) else policy.astype(np.float64), tol)


def _judge(game: StochasticGame, policy: Array, tol: float) -> Judgement:
    verdict = audit(game, policy, tol)
    players = tuple(
        PlayerVerdict(
            player=game.players[player],
            payoff=game.sign * standing.payoff + 0,
            regret=standing.regret,
            scale=scale,
            deviation=_deviation(game, player, standing)
            if standing.regret > min(tol, _NOISE) * scale
            else None,
            values=game.sign * standing.values + 0,
        )
        for player, (standing, scale) in enumerate(zip(verdict.standings, game.scales, strict=True))
    )
    if verdict.passed:
        return Judgement(True, players)
    if verdict.shortfall <= tol:
        return Judgement(False, players, "rounding errors may hide a gain above the tolerance")
    worst = max(range(len(players)), key=lambda p: players[p].regret / players[p].scale)
    where = _when(game, *verdict.standings[worst].worst)
    gain = f"{float(players[worst].regret):.6g}"
    return Judgement(
        False, players, f"{game.players[worst]} gains {gain} by deviating, starting in {where}"
    )


def _deviation(game: StochasticGame, player: int, standing: MarkovStanding) -> dict[str, str]:
    return {
        _when(game, stage, state): game.actions[state][player][standing.deviation[stage, state]]
        for stage, state in np.argwhere(standing.deviation >= 0).tolist()
    }


def _when(game: StochasticGame, stage: int, state: int) -> str:
    return f"{game.states[state]} at stage {stage + 1}" if game.horizon else game.states[state]
