"""Mehrotra's predictor-corrector interior-point method (1992), for games that defeat the warm-up.

With x and y the strategies, and s and t the slacks of rows and columns, it follows the solutions of

    A y + s = upper    x A - t = lower    sum(x) = sum(y) = 1    x s = y t = mu

as mu goes to zero. Its twenty-odd steps hardly depend on how the payoffs are scaled.
"""

from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.matrix_game.basis import Effort

_MOST_STEPS = 60
_CLOSE_ENOUGH = 1e-10
_TO_BOUNDARY = 0.995
# Degenerate games make the normal equations singular in the limit.
_REGULARISATION = 1e-14
_PRODUCT_BLOCK = 512
_SUBSTITUTION_BLOCK = 64


class _Point(NamedTuple):
    """Or a direction. Vectors hold the rows' entries, then the columns'."""

    weights: Floats
    slacks: Floats


def interior_point(matrix: Floats, effort: Effort) -> tuple[Floats, Floats]:
    """Strategies near the centre of the optimal ones, or as near as effort and rounding allow."""
    rows, columns = matrix.shape
    if rows > columns:
        return interior_point(-matrix.T, effort)[::-1]
    weights = np.repeat([1 / rows, 1 / columns], matrix.shape)
    gains = np.concatenate([matrix @ weights[rows:], -(weights[:rows] @ matrix)])
    point = _Point(weights, gains.max() - gains + np.ptp(gains) + 1)
    for _ in range(_MOST_STEPS):
        if point.weights @ point.slacks < _CLOSE_ENOUGH:
            break
        factor = _normal_factor(matrix, point, effort)
        if factor is None:
            break
        following = _step(matrix, factor, point)
        if not np.isfinite(following).all():
            break
        point = following
        effort.interior_steps += 1
    return point.weights[:rows], point.weights[rows:]


def _step(matrix: Floats, factor: Floats, point: _Point) -> _Point:
    products = point.weights * point.slacks
    predictor = _direction(matrix, factor, point, -products)
    predicted = _moved(point, predictor, 1.0)
    target = products.mean() * (predicted.weights @ predicted.slacks / products.sum()) ** 3
    change = target - products - predictor.weights * predictor.slacks
    return _moved(point, _direction(matrix, factor, point, change), _TO_BOUNDARY)


def _moved(point: _Point, direction: _Point, fraction: float) -> _Point:
    shrinking = -min(
        (direction.weights / point.weights).min(), (direction.slacks / point.slacks).min()
    )
    length = fraction / max(shrinking, fraction)
    return _Point(
        point.weights + length * direction.weights, point.slacks + length * direction.slacks
    )


def _normal_factor(matrix: Floats, point: _Point, effort: Effort) -> Floats | None:
    """The Cholesky factor of the equations for the rows' weights. None means stop here."""
    rows = len(matrix)
    ratios = point.weights / point.slacks
    means = matrix @ ratios[rows:] / ratios[rows:].sum()
    normal = np.diag(1 / ratios[:rows])
    for start in range(0, matrix.shape[1], _PRODUCT_BLOCK):
        if effort.stop():
            return None
        part = matrix[:, start : start + _PRODUCT_BLOCK] - means[:, None]
        part *= np.sqrt(ratios[rows + start : rows + start + _PRODUCT_BLOCK])
        normal += part @ part.T
    # Changes in weight sum to zero, so a constant alters nothing but the condition.
    normal += normal.diagonal().min()
    normal.flat[:: rows + 1] *= 1 + _REGULARISATION
    try:
        return np.asarray(np.linalg.cholesky(normal), dtype=np.float64)
    except np.linalg.LinAlgError:
        return None


def _direction(matrix: Floats, factor: Floats, point: _Point, change: Floats) -> _Point:
    """Newton's step for that change in each weight times its slack."""
    rows = len(matrix)
    weights, slacks = point
    ratios = weights[rows:] / slacks[rows:]
    # What each action would earn if it had no slack, which should be the same for all of a side.
    levels = np.concatenate([matrix @ weights[rows:], -(weights[:rows] @ matrix)]) + slacks
    for side in (slice(rows), slice(rows, None)):
        levels[side] -= levels[side] @ weights[side]
    pulls = levels + change / weights

    def column_change(pull: Floats) -> Floats:
        result: Floats = ratios * (pull - pull @ ratios / ratios.sum())
        return result

    right = pulls[:rows] + matrix @ column_change(pulls[rows:])
    free, uniform = _substitute(factor, np.column_stack([right, np.ones(rows)])).T
    row_change = free - uniform * (free.sum() / uniform.sum())
    moves = np.concatenate([row_change, column_change(pulls[rows:] - row_change @ matrix)])
    return _Point(moves, (change - slacks * moves) / weights)


def _substitute(factor: Floats, right: Floats) -> Floats:
    """Solve `factor @ factor.T @ x = right`, in place. SciPy would bring a second BLAS pool."""
    starts = range(0, len(factor), _SUBSTITUTION_BLOCK)
    parts = [slice(start, start + _SUBSTITUTION_BLOCK) for start in starts]
    for part in parts:
        known = factor[part, : part.start] @ right[: part.start]
        right[part] = np.linalg.solve(factor[part, part], right[part] - known)
    for part in reversed(parts):
        right[part] = np.linalg.solve(factor[part, part].T, right[part])
        right[: part.start] -= factor[part, : part.start].T @ right[part]
    return right
