"""Whether a mixture of rival rows dominates one row, as a matrix game of their advantages.

Either a mixture has a positive advantage in every column, or the row is a best reply to some
belief over the columns (Pearce 1984). For weak dominance that belief gives weight to every column.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Bools, Exacts, Floats, Ints, Stop, spread
from gamesolve.numerics.matrix_game.basis import Effort
from gamesolve.numerics.matrix_game.exact import solve_integer_game
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.matrix_game.warm_up import warm_up
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.numerics.stopping import Stopped, poll
from gamesolve.numerics.whole_numbers import quotients

# A mixture is given in the first of these denominators in which it still dominates.
_DENOMINATORS = (*range(2, 13), 20, 50, *(10**digits for digits in range(2, 13)))
_FIRST_RIVALS = 12
_WARM_UP_ROUNDS = 10
_LEAST_UNIT = 1e-100
_CLEAR_MARGIN = 1e-9
_FIRST_TREMBLE = 2**10


@dataclass(frozen=True)
class Mixture:
    weights: dict[int, Fraction]  # by rival
    everywhere: bool  # whether it is better in every column

    @classmethod
    def of(cls, rivals: Ints, weights: Exacts, everywhere: bool) -> "Mixture":
        """From positive Python ints, in any unit."""
        total = sum(weights)
        shares = [Fraction(weight, total) for weight in weights]
        return cls(dict(sorted(zip(rivals.tolist(), shares, strict=True))), bool(everywhere))


@dataclass(frozen=True)
class Advantages:
    """What each rival (a row) earns above the row in question, in floats with their errors."""

    floats: Floats
    errors: Floats

    @classmethod
    def of(cls, rivals: Floats, row: Floats, error: float, floor: float) -> "Advantages":
        """`error` and `floor` are those of a Rescaled. The errors cover averaging, too."""
        relative = 2 * (error + (max(rivals.shape) + 4) * EPSILON)
        return cls(rivals - row, relative * (np.abs(rivals) + (np.abs(row) + 2 * floor)))

    @property
    def at_most(self) -> Floats:
        return self.floats + self.errors

    @property
    def at_least(self) -> Floats:
        return self.floats - self.errors


def decide(
    advantages: Advantages, exact: Callable[[Ints], Exacts], weak: bool, stop: Stop
) -> Mixture | Bools:
    """A dominating mixture, or the columns of a belief which proves that there is none.

    `exact` gives the advantages of some rivals as Python ints, in any positive unit.
    """
    mixture, belief, lower = _search(advantages.floats, stop)
    if (advantages.at_most @ belief).max() < 0:
        return np.asarray(belief > 0)
    support = np.flatnonzero(mixture)
    least = advantages.at_least[support]
    for denominator in _DENOMINATORS if lower > 0 else ():
        counts = _apportioned(mixture[support], denominator)
        if (counts @ least).min() > 0:
            used = counts > 0
            weights = counts[used].astype(object)
            if (weights @ exact(support[used])).min() <= 0:
                raise ArithmeticError("a mixture dominates in floats but not exactly")
            return Mixture.of(support[used], weights, everywhere=True)
    return _decide_exactly(exact(np.arange(len(mixture))), weak, stop)


def _search(advantages: Floats, stop: Stop) -> tuple[Floats, Floats, float]:
    """A mixture, a belief, and the mixture's least advantage; good enough to tell its sign.

    A few rivals usually settle it. So start with the most promising, and add the best replies to
    each belief until there is none.
    """
    rivals = np.argsort(_promise(advantages, stop), kind="stable")[-_FIRST_RIVALS:]
    basis = None
    while True:
        found = solve_float_game(advantages[rivals], basis, Effort(stop))
        poll(stop)
        (mixture, belief), basis = found.strategies, found.basis
        replies = advantages @ belief
        replies[rivals] = -np.inf
        if found.lower > _CLEAR_MARGIN or replies.max() < 0:
            return spread(mixture, rivals, len(advantages)), belief, float(found.lower)
        best = np.argsort(-replies, kind="stable")[: min(len(rivals), len(replies) - len(rivals))]
        rivals = np.append(rivals, best)


def _promise(advantages: Floats, stop: Stop) -> Floats:
    """Higher for a rival that falls less short of the row; in a large game, for one that has more
    weight after a few rounds of learning, which cost far less than the pivots that they save.
    """
    if min(advantages.shape) <= 2 * _FIRST_RIVALS:
        return np.asarray(advantages.clip(max=0).sum(axis=1))
    unit = max(float(np.median(np.abs(advantages))) or 1.0, _LEAST_UNIT)
    return warm_up(advantages / unit, _WARM_UP_ROUNDS, Effort(stop))[0]


def _apportioned(shares: Floats, total: int) -> Ints:
    """Whole numbers that add up to `total`, by the largest remainders."""
    counts = np.floor(shares * total).astype(np.int64)
    counts[np.argsort(counts - shares * total, kind="stable")[: total - counts.sum()]] += 1
    return counts


def _decide_exactly(advantages: Exacts, weak: bool, stop: Stop) -> Mixture | Bools:
    """For weak dominance, every belief trembles: it gives each column an extra 1/`tremble`.

    Once that is small enough, the best mixture is optimal without trembles too, so it is nowhere
    worse. Hence one of the two proofs appears after finitely many tries.
    """
    tremble = _FIRST_TREMBLE * advantages.shape[1]
    while True:
        matrix = advantages * tremble + advantages.sum(axis=1)[:, None] if weak else advantages
        mixture, belief = _optimal_weights(matrix, stop)
        rivals, columns = np.flatnonzero(mixture), np.flatnonzero(belief)
        margins = mixture[rivals] @ advantages[rivals]
        if margins.min() > 0 or (weak and margins.min() == 0 < margins.max()):
            return Mixture.of(rivals, mixture[rivals], everywhere=margins.min() > 0)
        if (matrix[:, columns] @ belief[columns]).max() <= 0:
            return np.asarray((belief > 0) | weak)
        if not weak:
            raise ArithmeticError("an optimal solution proves neither side")
        tremble *= tremble


def _optimal_weights(matrix: Exacts, stop: Stop) -> tuple[Exacts, Exacts]:
    effort = Effort(stop)
    basis = solve_float_game(quotients(matrix, np.abs(matrix).max() or 1), effort=effort).basis
    solution = solve_integer_game(matrix, basis, effort)
    if solution is None:
        raise Stopped
    rows, columns = (over_common_denominator(strategy)[0] for strategy in solution.strategies)
    return rows, columns
