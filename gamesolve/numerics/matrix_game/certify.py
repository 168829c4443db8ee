"""From a solution in floats to an exact one, reading as few exact payoffs as possible."""

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Floats, Ints, Stop, spread
from gamesolve.numerics.matrix_game.basis import Basis, Effort, Solution
from gamesolve.numerics.matrix_game.exact import solve_integer_game
from gamesolve.numerics.rationals import Rationals, over_common_denominator
from gamesolve.numerics.scaling import Rescaled
from gamesolve.numerics.stoppable import multiply_stoppably
from gamesolve.numerics.stopping import Stopped
from gamesolve.numerics.whole_numbers import whole_numbers


def make_exact(
    numbers: Rationals, rescaled: Rescaled, proposal: Solution, effort: Effort
) -> Solution | None:
    """An exact solution near one in floats, with the value in the units of `numbers`.

    It solves the game of the proposed basis, and adds better replies until there are none. So only
    the payoffs of actions that floats cannot rule out are ever turned into integers.
    """
    try:
        return _grow(numbers, rescaled, proposal, effort)
    except Stopped:
        return None


def _grow(
    numbers: Rationals, rescaled: Rescaled, proposal: Solution, effort: Effort
) -> Solution | None:
    shape, basis = numbers.shape, proposal.basis
    held = basis.mask(shape)
    while True:
        kept = Basis.from_mask(held, shape[0])
        integers, denominator = whole_numbers(numbers[np.ix_(*kept)], effort.stop)
        start = Basis.from_mask(basis.mask(shape)[held], len(kept.rows))
        part = _solve_part(integers.astype(object), start, kept, effort)
        if part is None:
            return None
        rows, columns = map(spread, part.strategies, kept, shape)
        value, basis = part.lower / denominator, _among(kept, part.basis)
        found = Solution((rows, columns), value, value, basis)
        better = [_better_replies(numbers, rescaled, found, kept, p, effort.stop) for p in (0, 1)]
        if not any(map(len, better)):
            return found
        held |= Basis(*better).mask(shape)


def _better_replies(
    numbers: Rationals, rescaled: Rescaled, found: Solution, kept: Basis, player: int, stop: Stop
) -> Ints:
    """The best few of the player's actions that are not kept, and beat the value."""
    opposing, support = found.strategies[1 - player], found.basis[1 - player]
    floats = opposing.astype(np.float64)
    payoffs = -(floats @ rescaled.values) if player else rescaled.values @ floats
    close = might_be_best(payoffs, rescaled, len(support))
    close[kept[player]] = False
    if not len(candidates := close.nonzero()[0]):
        return candidates
    index = np.ix_(support, candidates) if player else np.ix_(candidates, support)
    integers, denominator = whole_numbers(numbers[index], stop)
    weights, total = over_common_denominator(opposing[support])
    top, bottom = found.lower.as_integer_ratio()
    earned = multiply_stoppably(integers.T if player else integers, weights, stop)
    excess = earned * bottom - top * denominator * total
    gains = -excess if player else excess
    ranked = np.argsort(-gains, kind="stable")[: len(support) // 2 + 4]
    better: Ints = candidates[ranked[gains[ranked] > 0]]
    return better


def _solve_part(integers: Exacts, start: Basis, kept: Basis, effort: Effort) -> Solution | None:
    """Solve the game of the kept actions, and report its pivots in the whole game's numbers."""
    report = effort.on_basis
    if report:
        effort.on_basis = lambda arithmetic, basis: report(arithmetic, _among(kept, basis))
    part = solve_integer_game(integers, start, effort)
    effort.on_basis = report
    return part


def _among(kept: Basis, basis: Basis) -> Basis:
    return Basis(kept.rows[basis.rows], kept.columns[basis.columns])


def might_be_best(payoffs: Floats, rescaled: Rescaled, terms: int) -> Bools:
    """Which of these averages of rescaled payoffs might be the largest, but for rounding."""
    close: Bools = payoffs >= payoffs.max() - 4 * rescaled.rounding(terms)
    return close
