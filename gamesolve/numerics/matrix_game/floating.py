"""Solve a matrix game in floats: guess a basis, then pivot on the actions still in doubt."""

from dataclasses import replace

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats
from gamesolve.numerics.matrix_game.basis import Basis, Effort, Solution
from gamesolve.numerics.matrix_game.crossover import is_regular, leanings, likely_basis
from gamesolve.numerics.matrix_game.warm_up import WarmUp
from gamesolve.numerics.matrix_game.window import equalisers, pivot_in_window

# Up to this many cells, pivoting on the whole game is quicker than warming up.
LARGEST_FOR_PIVOTS_ALONE = 130 * 130

# These are in units of a typical payoff.
_SOLVED = 2e-11
_OUTLIER = 1e4
_NOISE = 1e-13

_RETRIES = 2
_SAMPLE = 1009


def solve_float_game(
    matrix: Floats, basis: Basis | None = None, effort: Effort | None = None
) -> Solution:
    """Optimal strategies, to about 1e-11 of a typical payoff, with the bounds that they prove.

    Where the effort is spent or rounding wins, the best strategies found. So check `gap`.
    """
    effort = effort or Effort()
    centre, unit = _typical(matrix)
    with np.errstate(all="ignore"):
        scaled = matrix - centre
        scaled /= unit
        if basis is not None and not is_regular(scaled, basis):
            basis = None
        if basis is None and max(scaled.max(), -scaled.min()) > _OUTLIER:
            # A path through huge payoffs would wipe out the digits of the others.
            basis = _solve(scaled.clip(-_OUTLIER, _OUTLIER), None, effort).basis
        found = _solve(scaled, basis, effort)
    return replace(found, lower=centre + unit * found.lower, upper=centre + unit * found.upper)


def _typical(matrix: Floats) -> tuple[float, float]:
    """A middle payoff, and a usual distance from it."""
    sample = np.sort(matrix.flat[:: matrix.size // _SAMPLE + 1 | 1])
    centre = float(sample[len(sample) // 2])
    distances = np.sort(np.abs(sample[sample != centre] - centre))
    if len(distances):
        return centre, float(distances[(len(distances) - 1) * 2 // 3])
    return centre, float(matrix.max() - matrix.min()) or 1.0


def _solve(matrix: Floats, basis: Basis | None, effort: Effort) -> Solution:
    if matrix.size <= LARGEST_FOR_PIVOTS_ALONE or min(matrix.shape) == 1:
        basis = basis or Basis.pure(matrix)
        return _finish(matrix, basis, np.zeros(sum(matrix.shape)), sum(matrix.shape), effort)
    if basis is not None:
        margins = _margins(matrix, basis, equalisers(matrix, basis))
        if (margins < -_NOISE).sum() <= 32:
            return _finish(matrix, basis, margins, 128, effort)
    size = min(matrix.shape)
    rough = WarmUp(matrix).play(int(ROUNDS * size**0.5), effort)
    if effort.stop():
        return _judged(matrix, Basis.pure(matrix), rough)
    leaning = leanings(matrix, rough)
    basis = likely_basis(matrix, leaning, effort)
    found = _finish(matrix, basis, np.abs(np.concatenate(leaning)), int(WIDTH * size**0.5), effort)
    return (
        min(found, _judged(matrix, basis, rough), key=lambda s: s.gap)
        if effort.is_spent()
        else found
    )


ROUNDS = 10
WIDTH = 8


def _finish(
    matrix: Floats, basis: Basis, certainty: Floats, width: int, effort: Effort
) -> Solution:
    """Pivot on the `width` least certain actions, and on more until the bounds meet."""
    if effort.on_basis:
        effort.on_basis("float", basis)
    window = np.zeros(len(certainty), dtype=bool)
    _widen(window, certainty, width)
    found: list[Solution] = []
    retries = _RETRIES
    while retries >= 0:
        try:
            basis = pivot_in_window(matrix, basis, window, effort)
            weights = equalisers(matrix, basis)
        except np.linalg.LinAlgError:
            basis, retries = Basis.pure(matrix), retries - 1
            continue
        found.append(_judged(matrix, basis, weights))
        if found[-1].gap <= _SOLVED or effort.is_spent():
            break
        margins = _margins(matrix, basis, weights)
        retries -= not (margins[~window] < -_NOISE).any()
        more = int(window.sum()) // 4 + 8
        _widen(window, margins, more)
        _widen(window, certainty, more)
    return (
        min(found, key=lambda s: s.gap)
        if found
        else _judged(matrix, basis, equalisers(matrix, basis))
    )


def _widen(window: Bools, certainty: Floats, count: int) -> None:
    outside = (~window).nonzero()[0]
    window[outside[np.argsort(certainty[outside], kind="stable")[:count]]] = True


def _margins(matrix: Floats, basis: Basis, weights: tuple[Floats, Floats]) -> Floats:
    """Each action's weight if it is in the basis, or else its slack. Negative ones are wrong."""
    row_payoffs, column_payoffs = matrix @ weights[1], weights[0] @ matrix
    value = weights[0] @ row_payoffs
    margins = np.concatenate([value - row_payoffs, column_payoffs - value])
    used = basis.mask(matrix.shape)
    # Slacks spread about this much wider than weights.
    margins[used] = np.concatenate(weights)[used] * len(basis.rows) ** 0.5
    return margins


def _judged(matrix: Floats, basis: Basis, weights: tuple[Floats, Floats]) -> Solution:
    """The weights as strategies: without those that look like noise, unless the bounds need them."""
    for floor in (_NOISE, 0.0):
        rows, columns = (_distribution(side, floor) for side in weights)
        lower, upper = float((rows @ matrix).min()), float((matrix @ columns).max())
        if upper - lower <= _SOLVED:
            break
    return Solution((rows, columns), lower, upper, basis)


def _distribution(weights: Floats, floor: float) -> Floats:
    kept = np.where(weights > floor, weights, 0.0)
    total = kept.sum()
    return kept / total if 0 < total < np.inf else np.full(len(kept), 1 / len(kept))
