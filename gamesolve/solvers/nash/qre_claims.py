"""Judge a claimed logit equilibrium: how far each strategy is from the response to the others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.formats.numbers import parse_number
from gamesolve.formats.profiles import parse_profile
from gamesolve.formats.results import Saved, reading_saved, saved_points
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.limits import MAX_MAGNITUDE
from gamesolve.model.points import Concept, Joint, Profile
from gamesolve.model.verdict import Judgement, PlayerVerdict
from gamesolve.numerics.arrays import EPSILON, Floats, Number
from gamesolve.numerics.contraction import action_values
from gamesolve.solvers.nash.gains import scaled_gains

_TYPED_LAMBDA = re.compile(r"\s*lambda\s*=([^;]*);(.*)", re.DOTALL)
# At this precision a logit response is a best reply, as far as floats can tell.
_HIGHEST_PRECISION = 1e100


@dataclass(frozen=True)
class Response:
    """One player's strategy against their logit response.

    The response maximises payoff plus entropy / lambda, and `regret` is what it gains in that sum.
    """

    residual: float
    rounding: float  # the residual that merely rounding the others' probabilities can cause
    regret: float
    scale: float
    underplayed: int

    def passes(self, tol: float) -> bool:
        return self.residual <= max(tol, self.rounding) and self.regret <= tol * self.scale


@dataclass(frozen=True)
class Fit:
    profile: Profile
    responses: tuple[Response, ...]

    @property
    def residual(self) -> float:
        return max(response.residual for response in self.responses)

    @property
    def regrets(self) -> tuple[float, ...]:
        return tuple(response.regret for response in self.responses)

    def passes(self, tol: float) -> bool:
        return all(response.passes(tol) for response in self.responses)


def logit_fit(game: Game, gains: Sequence[Floats], profile: Profile, lambda_: float) -> Fit:
    """`gains` are the game's `scaled_gains`."""
    responses = (
        _response(action_values(tensor, profile, player), profile, player, lambda_, scale)
        for player, (tensor, scale) in enumerate(zip(gains, game.scales, strict=True))
    )
    return Fit(profile, tuple(responses))


def _response(
    values: Floats, profile: Profile, player: int, lambda_: float, scale: float
) -> Response:
    strategy, precision = profile[player], min(lambda_ * scale, _HIGHEST_PRECISION)
    logs = precision * (values - values.max())
    logs -= np.log(np.exp(logs).sum())
    shortfall = np.exp(logs) - strategy
    used = strategy > 0
    divergence = float(strategy[used] @ (np.log(strategy[used]) - logs[used]))
    noise = 4 * EPSILON * sum(map(len, profile))
    regret = 0.0
    if divergence > noise:
        regret = min(MAX_MAGNITUDE, scale * divergence / precision) if precision else MAX_MAGNITUDE
    return Response(
        residual=float(np.abs(shortfall).max()),
        rounding=noise * (1 + precision * max(1.0, -float(values.max()))),
        regret=regret,
        scale=scale,
        underplayed=int(shortfall.argmax()),
    )


def judge_saved(game: Game, saved: Saved, concept: Concept, tol: float) -> list[Judgement]:
    with reading_saved():
        lambda_ = float(saved["lambda"])
    judgements = []
    for point in saved_points(game, saved):
        if isinstance(point, Joint):
            raise InputError("the result holds a joint distribution", "Verify it as ce or cce")
        judgements.append(_judge(game, point, lambda_, tol))
    return judgements


def judge_typed(game: Game, claim: Any, concept: Concept, tol: float) -> Judgement:
    """The claim is text that gives lambda first, as in "lambda=2; 0.3,0.7; 0.6,0.4"."""
    if not (isinstance(claim, str) and (parts := _TYPED_LAMBDA.fullmatch(claim))):
        raise InputError(
            "a quantal response equilibrium needs its lambda",
            "Put it before the profile: 'lambda=2; 0.3,0.7; 0.6,0.4'",
        )
    lambda_ = parse_number(parts[1].strip())
    return _judge(game, parse_profile(game, parts[2]), lambda_, tol)


def _judge(game: Game, claimed: Profile, lambda_: Number, tol: float) -> Judgement:
    if not 0 <= lambda_ <= MAX_MAGNITUDE:
        raise InputError("lambda is out of range", f"Give a number from 0 to {MAX_MAGNITUDE:g}")
    profile = [strategy.astype(np.float64) for strategy in claimed]
    fit = logit_fit(game, scaled_gains(game), profile, float(lambda_))
    standings = audit(game, profile, "nash", tol).standings
    players = tuple(
        PlayerVerdict(
            player=name,
            payoff=game.sign * float(standing.payoff) + 0,
            regret=response.regret,
            scale=response.scale,
            deviation=None if response.passes(tol) else f"more {labels[response.underplayed]}",
        )
        for name, labels, standing, response in zip(
            game.players, game.actions, standings, fit.responses, strict=True
        )
    )
    if fit.passes(tol):
        return Judgement(True, players)
    return Judgement(
        False,
        players,
        f"at lambda = {float(lambda_):g} it is {fit.residual:.3g} from the logit response",
    )
