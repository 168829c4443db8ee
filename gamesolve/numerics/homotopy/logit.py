"""The equations of logit quantal response, in log probabilities (Turocy, 2005)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Stop
from gamesolve.numerics.homotopy.follower import Care, Curve
from gamesolve.numerics.homotopy.newton import dense_corrector, nearest_root
from gamesolve.numerics.polymatrix import Polymatrix

# Beyond this precision a response is mostly rounding error, so precisions level off here. That
# lets the curve go on for a player whose payoffs are far smaller than another's.
SATURATION = 1e10
_SETTLING_ROUNDS = 20


@dataclass(frozen=True)
class Logit:
    """log p[a] = bias[a] + lambda * rates[a] * value[a] + a constant for each player.

    A point is the log probabilities and then lambda. Payoffs are 0 or less, and typically about -1.
    """

    game: Polymatrix
    rates: Floats
    bias: Floats
    saturation: float = SATURATION

    @cached_property
    def _first_effect(self) -> float:
        """The lambda at which the largest payoff begins to matter."""
        rates = self.rates[self.game.starts]
        return 1 / (
            max(-rate * t.min() for rate, t in zip(rates, self.game.tensors, strict=True)) or 1.0
        )

    def curve(self, care: Care) -> Curve:
        return Curve(dense_corrector(self._saturating), self._weights, care)

    def start(self) -> Floats:
        totals = np.add.reduceat(np.exp(self.bias), self.game.starts)
        return np.append(self.bias - np.log(totals)[self.game.owners], 0.0)

    def profile(self, point: Floats) -> Floats:
        return self.game.normalised(np.exp(point[:-1] - self._at_likeliest(point[:-1])))

    def precision(self, point: Floats) -> float:
        """Lambda, in the units of the player to whom it means least."""
        return float(point[-1]) * float(self.rates.min())

    def settled(self, point: Floats, lambda_: float, stop: Stop) -> Floats:
        """A nearby point that solves the equations at `lambda_` as well as floats can."""
        sizes = 1 - point[:-1]

        def equations(scaled: Floats) -> tuple[Floats, Floats]:
            residual, jacobian = self._equations(scaled * sizes, lambda_ * self.rates, self.rates)
            jacobian = jacobian[:, :-1] * sizes
            largest = np.abs(jacobian).max(axis=1)
            return residual / largest, jacobian / largest[:, None]

        return np.append(
            nearest_root(equations, point[:-1] / sizes, _SETTLING_ROUNDS, stop) * sizes, lambda_
        )

    def _weights(self, point: Floats) -> Floats:
        weights: Floats = 1 / (1 + np.abs(point))
        weights[-1] = 1 / (abs(point[-1]) + self._first_effect)
        return weights

    def _saturating(self, point: Floats) -> tuple[Floats, Floats]:
        precisions = point[-1] * self.rates
        damping = 1 / np.hypot(1, precisions / self.saturation)
        residual, jacobian = self._equations(
            point[:-1], precisions * damping, self.rates * damping**3
        )
        # Pivoting compares rows, so they are brought to one size.
        sizes = np.abs(jacobian) @ (1 / self._weights(point))
        return residual / sizes, jacobian / sizes[:, None]

    def _equations(self, logs: Floats, precisions: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        return logit_equations(self.game, self.bias, logs, precisions, slopes)

    def _at_likeliest(self, logs: Floats) -> Floats:
        return np.maximum.reduceat(logs, self.game.starts)[self.game.owners]


def logit_equations(
    game: Polymatrix, bias: Array, logs: Array, precisions: Array, slopes: Array
) -> tuple[Array, Array]:
    """Each action is compared with its player's likeliest, whose row makes the sum 1."""
    profile = np.exp(logs)
    values, derivatives = game.linearise(profile)
    leaders = game.leaders(logs)
    leader, actions = leaders[game.owners], np.arange(game.size)
    values -= values[leader]
    derivatives -= derivatives[leader]
    derivatives *= profile
    odds = logs - bias
    residual = odds - odds[leader] - precisions * values
    residual[leaders] = np.add.reduceat(profile, game.starts) - 1
    jacobian = np.empty((game.size, game.size + 1), logs.dtype)
    np.multiply(derivatives, -precisions[:, None], out=jacobian[:, :-1])
    jacobian[:, -1] = -slopes * values
    jacobian[actions, actions] = 1
    jacobian[actions, leader] = -1
    jacobian[leader, actions] = profile
    return residual, jacobian
