"""The logit and indifference equations with more digits than floats have.

Huge penalties can cancel within an equation or between two, and leave floats only rounding error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Stop
from gamesolve.numerics.homotopy.logit import Logit, logit_equations
from gamesolve.numerics.polymatrix import Polymatrix

_ROUNDS = 30


def decimals(numbers: Array) -> Array:
    return np.asarray(np.frompyfunc(Decimal, 1, 1)(numbers))


@dataclass(frozen=True, kw_only=True)
class PreciseLogit(Logit):
    """Points stay floats. The equations are worked out on `decimal_game`, and then rounded."""

    decimal_game: Polymatrix
    digits: int

    def _equations(self, logs: Floats, precisions: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        sizes = 1 / self._weights(np.append(logs, precisions.max() / self.rates.max()))
        with localcontext(Context(prec=self.digits + 20, traps=[])):
            residual, jacobian = logit_equations(
                self.decimal_game, *map(decimals, (self.bias, logs, precisions, slopes))
            )
            system = _orthonormal(jacobian * decimals(sizes), residual, Decimal(0))
        if len(system) < len(residual):
            raise np.linalg.LinAlgError
        return system[:, -1].astype(np.float64), system[:, :-1].astype(np.float64) / sizes


def precise_root(
    tensors: Sequence[Array], start: Sequence[Floats], digits: int, stop: Stop
) -> list[Array] | None:
    """Chances near `start`, to so many digits, at which each player's actions all earn the same.

    Payoffs are whole numbers. Chances sum to 1 and may be negative. None if they do not settle.
    """
    game = Polymatrix(tensors)
    leader = game.starts[game.owners]
    same_player = (game.starts[:, None] == leader).astype(object)
    point, last_digit = decimals(np.concatenate(start)), Decimal(10) ** -digits
    with localcontext(Context(prec=3 * digits)):
        for _ in range(_ROUNDS):
            values, derivatives = game.linearise(point)
            residual, jacobian = values - values[leader], derivatives - derivatives[leader]
            residual[game.starts], jacobian[game.starts] = same_player @ point - 1, same_player
            system = _orthonormal(decimals(jacobian), residual, last_digit**2)
            step = system[:, -1] @ system[:, :-1]
            point = point - step
            if stop() or np.abs(point).max() > 2:
                break
            if np.abs(step).max() < last_digit:
                return [_rounded(strategy, 10**digits) for strategy in game.split(point)]
    return None


def _orthonormal(matrix: Array, right: Array, negligible: Decimal) -> Array:
    """The same linear system, `right` last, by Gram-Schmidt. Rows that add nothing are left out."""
    system = np.empty((0, matrix.shape[1] + 1), dtype=object)
    for row in np.column_stack([matrix, right]):
        new = row
        for earlier in system:
            new = new - earlier * (new[:-1] @ earlier[:-1])
        if (square := new[:-1] @ new[:-1]) > negligible * (row[:-1] @ row[:-1]):
            system = np.vstack([system, new / square.sqrt()])
    return system


def _rounded(strategy: Array, denominator: int) -> Array:
    fractions = np.array(
        [Fraction(round(chance * denominator), denominator) for chance in strategy]
    )
    fractions[fractions.argmax()] += 1 - fractions.sum()
    return fractions
