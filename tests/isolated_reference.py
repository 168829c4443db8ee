"""Answers for games of many players, found in ways that share nothing with the search."""

import itertools
import math

import numpy as np

import gamesolve
from gamesolve.model.run import Run
from gamesolve.solvers.nash.isolated import find_all

GRID = 12


def listed(payoffs, **options):
    return find_all(gamesolve.Game(payoffs), Run(), **options)


def flat_points(result):
    return np.array([np.concatenate(e.strategies) for e in result.equilibria])


def contains(points, point, within=1e-7):
    return bool((np.abs(points - point).max(axis=1) < within).any())


def split(points, shape):
    return np.split(points, np.cumsum(shape)[:-1], axis=-1)


def action_values(payoffs, points):
    """For each player, what each action earns at each row of `points`."""
    strategies = split(points, payoffs.shape[1:])
    for player, tensor in enumerate(payoffs):
        chances = np.ones((len(points), 1), dtype=points.dtype)
        for strategy in strategies[:player] + strategies[player + 1 :]:
            width = chances.shape[1] * strategy.shape[1]
            chances = (chances[:, :, None] * strategy[:, None, :]).reshape(len(points), width)
        yield chances @ np.moveaxis(tensor, player, -1).reshape(chances.shape[1], -1)


def shortfalls(payoffs, points):
    """For each row of `points`, how much less than the best each action earns."""
    return np.hstack([v.max(axis=1, keepdims=True) - v for v in action_values(payoffs, points)])


def newton(residuals, points, steps):
    """Damped Gauss-Newton with finite differences, from each row. Returns the rows that settle."""
    size = points.shape[1]
    for _ in range(steps):
        here = residuals(points)
        slopes = (
            np.stack([residuals(points + 1e-7 * unit) - here for unit in np.eye(size)], 1) / 1e-7
        )
        normal = slopes @ slopes.transpose(0, 2, 1) + 1e-9 * np.eye(size)
        step = np.linalg.solve(normal, slopes @ here[:, :, None])[:, :, 0]
        points = points - step / np.maximum(1, 3 * np.abs(step).max(axis=1, keepdims=True))
    return points[np.abs(residuals(points)).max(axis=1) < 1e-12]


def on_supports(payoffs, masks, ties, starts):
    """The equilibria that Newton's method reaches on the supports in `masks`, with `ties` best."""
    shape = payoffs.shape[1:]

    def residuals(rows):
        parts = []
        players = split(rows, shape), action_values(payoffs, rows), split(ties, shape)
        for own, values, tied in zip(*players, strict=True):
            mean = (values * tied).sum(axis=1, keepdims=True) / tied.sum(axis=1, keepdims=True)
            parts += [tied * (values - mean), own.sum(axis=1, keepdims=True) - 1]
        return np.hstack([*parts, rows * ~masks])

    roots = newton(residuals, starts, 12)
    regrets = np.abs(roots * shortfalls(payoffs, roots)).max(axis=1)
    return roots[(roots.min(axis=1) > -1e-12) & (regrets < 1e-12)]


def by_newton(payoffs, rng, starts):
    """From random points of random supports."""
    draws = [rng.random((starts, size)) for size in payoffs.shape[1:]]
    masks = [(d < min(0.6, 2.5 / d.shape[1])) | (d == d.min(axis=1, keepdims=True)) for d in draws]
    weights = [used * rng.exponential(size=used.shape) for used in masks]
    points = np.hstack([w / w.sum(axis=1, keepdims=True) for w in weights])
    return on_supports(payoffs, np.hstack(masks), np.hstack(masks), points)


def on_grid(payoffs, steps=GRID):
    """Every equilibrium of an integer game whose probabilities are multiples of 1/steps."""
    grids = [
        [w for w in itertools.product(range(steps + 1), repeat=size) if sum(w) == steps]
        for size in payoffs.shape[1:]
    ]
    picks = np.indices([len(grid) for grid in grids]).reshape(len(grids), -1)
    points = np.concatenate([np.array(g)[p] for g, p in zip(grids, picks, strict=True)], axis=1)
    return points[~(points * shortfalls(payoffs, points)).any(axis=1)] / steps


def support_names(game, point, least=0.0):
    return [
        [name for name, chance in zip(names, strategy, strict=True) if chance > least]
        for names, strategy in zip(game.actions, split(point, game.shape), strict=True)
    ]


def check_generic(payoffs, rng, starts):
    """Returns how many of the equilibria Newton's method confirmed, and how many there are."""
    result = listed(payoffs)
    points, others = flat_points(result), by_newton(payoffs, rng, starts)
    assert result.complete
    assert len(points) % 2 == 1
    assert all(contains(points, other) for other in others)
    assert not any(contains(points[:k], points[k]) for k in range(1, len(points)))
    return sum(contains(others, point) for point in points), len(points)


def check_degenerate(payoffs, steps=GRID):
    """Each equilibrium on a grid is listed, or else lies on a support said to hold more."""
    result = listed(payoffs)
    game, points, details = result.game, flat_points(result), result.details
    assert result.status == "solved"
    assert result.complete == (not details["continua"] and not details["unresolved"])
    assert not any(contains(points[:k], points[k], 1e-12) for k in range(1, len(points)))
    open_supports = [c["support"] for c in details["continua"]] + details["unresolved"]
    if len(open_supports) == 1 and sum(len(used) > 1 for used in open_supports[0]) == 1:
        # Where only one player has a choice, the largest support stands for those within it.
        subsets = [
            [list(part) for k in range(len(used)) for part in itertools.combinations(used, k + 1)]
            for used in open_supports[0]
        ]
        open_supports = [list(s) for s in itertools.product(*subsets) if max(map(len, s)) > 1]
    for point in on_grid(payoffs, steps):
        assert support_names(game, point) in open_supports or contains(points, point, 1e-12)
    for continuum in details["continua"]:
        assert support_names(game, points[continuum["sample"]]) == continuum["support"]
    return result


def has_neighbour(payoffs, point, rng):
    """Whether other equilibria are found within distances that shrink towards the point."""
    used, best = point[None] > 0, shortfalls(payoffs, point[None]) < 1e-12
    for distance in (1e-3, 1e-4):
        starts = point + distance * point * rng.normal(size=(20, len(point)))
        found = np.vstack([on_supports(payoffs, used, ties, starts) for ties in (used, best)])
        gaps = np.abs(found - point).max(axis=1)
        if not ((gaps > distance / 100) & (gaps < 10 * distance)).any():
            return False
    return True


def check_against_two_player_search(payoffs):
    """The other search lists convex sets, so it knows the isolated points and the continua."""
    ours, theirs = listed(payoffs), gamesolve.solve(gamesolve.Game(payoffs), "support-enum")
    lone = [c[0][0] for c in theirs.components if math.prod(map(len, c)) == 1]
    assert ours.details["all_isolated_found"]
    assert ours.details["continuum"] == (len(lone) < len(theirs.equilibria))
    assert all(equilibrium.exact for equilibrium in ours.equilibria)
    assert all(contains(flat_points(ours), point, 1e-15) for point in flat_points(theirs)[lone])
    assert ours.details["continuum"] or len(ours.equilibria) == len(lone)
