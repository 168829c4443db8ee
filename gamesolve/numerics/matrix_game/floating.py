"""Solve a matrix game in floats: guess a basis, then pivot on the actions still in doubt."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Number
from gamesolve.numerics.matrix_game.basis import Basis, Effort, Solution
from gamesolve.numerics.matrix_game.crossover import (
    is_regular,
    leanings,
    likely_basis,
    sharp_leanings,
)
from gamesolve.numerics.matrix_game.interior import interior_point
from gamesolve.numerics.matrix_game.warm_up import warm_up
from gamesolve.numerics.matrix_game.window import equalisers, pivot_in_window

# Up to this many cells, pivoting on the whole game is quicker than warming up.
_LARGEST_FOR_PIVOTS_ALONE = 80 * 80
# The warm-up's rounds and the first window's actions, per square root of the shorter side.
_ROUNDS = 5
_WIDTH = 12
# In a small game a round costs as much as several pivots, so fewer rounds pay.
_ACTIONS_PER_ROUND = 10

# These are in units of a typical payoff.
_SOLVED = 2e-11
_HARMFUL_SPREAD = 1e8
_OUTLIER = 1e5
_NOISE = 1e-13
_WIDEST_SPREAD = 1e100

_RETRIES = 2
_LEAST_PATIENCE = 10**7
_SAMPLE = 1009


def solve_float_game(
    matrix: Floats, basis: Basis | None = None, effort: Effort | None = None
) -> Solution:
    """Optimal strategies, to about 1e-11 of a typical payoff, with the bounds that they prove.

    Where the effort is spent or rounding wins, the best strategies found. So check `gap`.
    """
    effort = effort or Effort()
    worst, best = matrix.min(axis=1), matrix.max(axis=0)
    if (lower := float(worst.max())) == best.min():
        return _saddle_point(matrix, int(worst.argmax()), int(best.argmin()), lower, effort)
    spread = float(best.max() - worst.min())
    centre, unit = _typical(matrix, spread)
    with np.errstate(all="ignore"):
        scaled = matrix - centre
        scaled /= unit
        if spread > _HARMFUL_SPREAD * unit:
            # A path through huge payoffs would wipe out the digits of the others.
            basis = _solve(scaled.clip(-_OUTLIER, _OUTLIER), basis, effort).basis
        found = _solve(scaled, basis, effort)
    return replace(found, lower=centre + unit * found.lower, upper=centre + unit * found.upper)


def _saddle_point(matrix: Floats, row: int, column: int, value: float, effort: Effort) -> Solution:
    basis = Basis(np.array([row]), np.array([column]))
    if effort.on_basis:
        effort.on_basis("float", basis)
    weights = basis.mask(matrix.shape).astype(np.float64)
    return Solution((weights[: len(matrix)], weights[len(matrix) :]), value, value, basis)


def _typical(matrix: Floats, spread: float) -> tuple[float, float]:
    """A middle payoff, and a usual distance from it."""
    sample = np.sort(matrix.flat[:: matrix.size // _SAMPLE + 1 | 1])
    centre = float(sample[len(sample) // 2])
    distances = np.sort(np.abs(sample[sample != centre] - centre))
    usual = float(distances[(len(distances) - 1) * 2 // 3]) if len(distances) else spread
    return centre, max(usual, spread / _WIDEST_SPREAD)


def _solve(matrix: Floats, basis: Basis | None, effort: Effort) -> Solution:
    """Try one route after another, until the bounds meet."""
    if basis is not None and not is_regular(matrix, basis):
        basis = None
    tried = []
    for found in _attempts(matrix, basis, effort):
        tried.append(found)
        if _meet(found.lower, found.upper) or effort.is_spent():
            break
    if not tried:
        pure = Basis.pure(matrix)
        return _judged(matrix, pure, equalisers(matrix, pure))
    return min(tried, key=lambda solution: solution.gap)


def _attempts(matrix: Floats, basis: Basis | None, effort: Effort) -> Iterator[Solution]:
    actions, size = sum(matrix.shape), min(matrix.shape)
    if matrix.size <= _LARGEST_FOR_PIVOTS_ALONE:
        start = basis or Basis.pure(matrix)
        yield from _windows(matrix, start, np.zeros(actions), actions, math.inf, effort)
        if basis is not None:
            yield from _attempts(matrix, None, effort)
        return
    width = int(_WIDTH * math.sqrt(size))
    # In cells pivoted: about a third of what the interior-point method would cost.
    patience = size * matrix.size / 2 + _LEAST_PATIENCE
    if basis is not None:
        margins = _margins(matrix, basis, equalisers(matrix, basis))
        if (margins < -_NOISE).sum() <= width // 8:
            yield from _windows(matrix, basis, margins, width, patience / 4, effort)
    rounds = min(int(_ROUNDS * math.sqrt(size)), actions // _ACTIONS_PER_ROUND)
    rough = warm_up(matrix, rounds, effort)
    yield from _crossover(matrix, rough, leanings(matrix, rough), width, patience, effort)
    close = interior_point(matrix, effort)
    yield from _crossover(matrix, close, sharp_leanings(matrix, close), width, math.inf, effort)


def _crossover(
    matrix: Floats,
    rough: tuple[Floats, Floats],
    leaning: tuple[Floats, Floats],
    width: int,
    patience: float,
    effort: Effort,
) -> Iterator[Solution]:
    """From nearly optimal strategies to a vertex, whose support is small and can be made exact."""
    basis = Basis.pure(matrix) if effort.stop() else likely_basis(matrix, leaning, effort)
    if not effort.stop():
        certainty = np.abs(np.concatenate(leaning))
        for found in _windows(matrix, basis, certainty, width, patience, effort):
            if effort.is_spent():
                yield min(found, _judged(matrix, basis, rough), key=lambda s: s.gap)
            yield found
    yield _judged(matrix, basis, rough)


def _windows(
    matrix: Floats, basis: Basis, certainty: Floats, width: int, patience: float, effort: Effort
) -> Iterator[Solution]:
    """Pivot on the `width` least certain actions, and then on more and more of them."""
    if effort.on_basis:
        effort.on_basis("float", basis)
    window = np.zeros(len(certainty), dtype=bool)
    _widen(window, certainty, width)
    retries = _RETRIES
    while retries >= 0 and patience > 0:
        before = effort.pivots
        try:
            basis = pivot_in_window(matrix, basis, window, patience, effort)
            weights = equalisers(matrix, basis)
        except np.linalg.LinAlgError:
            return
        yield _judged(matrix, basis, weights)
        margins = _margins(matrix, basis, weights)
        width = int(window.sum())
        patience -= (effort.pivots - before) * width**2 / 4 + len(basis.rows) ** 3 / 4
        retries -= bool(window.all() or margins.min() > -_NOISE)
        if len(basis.rows) < width // 2:
            # With the whole basis in it, the window is a game, and so has a solution.
            window |= basis.mask(matrix.shape)
        else:
            _widen(window, certainty, width // 4 + 8)
        _widen(window, margins, width // 4 + 8)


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
    """The weights as strategies, without any that look like noise unless the bounds need them."""
    for floor in (_NOISE, 0.0):
        rows, columns = (_distribution(side, floor) for side in weights)
        lower, upper = float((rows @ matrix).min()), float((matrix @ columns).max())
        if _meet(lower, upper):
            break
    return Solution((rows, columns), lower, upper, basis)


def _meet(lower: Number, upper: Number) -> bool:
    # Where penalties cannot be avoided, the value and its rounding are of their size.
    return upper - lower <= _SOLVED + _NOISE * abs(float(upper))


def _distribution(weights: Floats, floor: float) -> Floats:
    kept = np.where(weights > floor, weights, 0.0)
    total = kept.sum()
    return kept / total if 0 < total < np.inf else np.full(len(kept), 1 / len(kept))
