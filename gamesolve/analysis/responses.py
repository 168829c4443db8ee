"""Each player's best responses to a mixed profile."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.amounts import amount
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Number, Stop
from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.matrix_game.certify import might_be_best
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.numerics.whole_numbers import whole_numbers

_FEW_PAYOFFS = 20_000


@dataclass(frozen=True)
class Response:
    """`payoffs` are each action's, in the game's own sense. Those of the `best` are exact."""

    player: int
    best: tuple[int, ...]
    payoffs: tuple[Number, ...]
    is_played: bool | None  # whether the player's own strategy is a best response, if it was given

    def to_dict(self, game: Game) -> dict[str, Any]:
        exact = all(isinstance(payoff, Fraction) for payoff in self.payoffs)
        return {
            "player": game.players[self.player],
            "actions": [game.actions[self.player][action] for action in self.best],
            **amount("payoff", self.payoffs[self.best[0]]),
            "is_played": self.is_played,
            "action_payoffs": list(map(float, self.payoffs)),
            "exact_action_payoffs": plain(self.payoffs) if exact else None,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Responses(Report):
    view: ClassVar[str] = "responses"

    game: Game
    responses: tuple[Response, ...]

    def findings(self) -> dict[str, Any]:
        return {
            "status": "partial" if self.stopped else "solved",
            "best_responses": [response.to_dict(self.game) for response in self.responses],
        }


def respond(game: Game, profile: Profile, player: int, own_given: bool, stop: Stop) -> Response:
    """Floats rule out the actions that are clearly worse, and exact sums decide among the rest."""
    rescaled = game.rescaled[player]
    rough = action_values(rescaled.values, [s.astype(np.float64) for s in profile], player)
    payoffs: list[Number] = (float(rescaled.centre) + rescaled.unit * rough).tolist()
    axes = [np.flatnonzero(strategy) for strategy in profile]
    weights, totals = zip(
        *(over_common_denominator(s[used]) for s, used in zip(profile, axes, strict=True)),
        strict=True,
    )
    played, axes[player] = axes[player], np.arange(len(rough))
    if math.prod(map(len, axes)) > _FEW_PAYOFFS:
        axes[player] = np.flatnonzero(might_be_best(rough, rescaled, sum(map(len, weights))))
    block, denominator = whole_numbers(game.numbers[(player, *np.ix_(*axes))], stop)
    values = action_values(block.astype(object), weights, player)
    denominator *= math.prod(totals) // totals[player]
    for action, value in zip(axes[player].tolist(), values, strict=True):
        payoffs[action] = Fraction(value, denominator)
    best = axes[player][values == values.max()]
    return Response(
        player,
        tuple(best.tolist()),
        tuple(game.sign * payoff + 0 for payoff in payoffs),
        bool(np.isin(played, best).all()) if own_given else None,
    )
