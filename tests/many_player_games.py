"""Awkward games of three or more players, and a verifier that shares no code with the package."""

import itertools
import math
from fractions import Fraction

import numpy as np

KINDS = ("plain", "tied", "huge", "tiny", "uneven", "penalty", "tied penalty", "cloned")

# Nau, Gomez Canovas and Hansen (2004): its only equilibrium is irrational.
IRRATIONAL = np.moveaxis(
    [
        [[[3, 0, 2], [1, 0, 0]], [[0, 2, 0], [0, 1, 0]]],
        [[[0, 1, 0], [0, 3, 0]], [[1, 0, 0], [2, 0, 3]]],
    ],
    -1,
    0,
)


def random_payoffs(kind, random, players, most_cells=600):
    shape = random.integers(2, 6, players)
    while shape.prod() > most_cells:
        shape[shape.argmax()] -= 1
    tied = kind.startswith("tied") or (
        kind != "plain" and kind != "penalty" and random.random() < 0.5
    )
    payoffs = random.integers(0, 3 if tied else 1000, (players, *shape)).astype(float)
    if kind in ("huge", "tiny"):
        payoffs *= 1e15 if kind == "huge" else 1e-15
    elif kind == "uneven":
        payoffs *= 10.0 ** random.choice([-15, 0, 15], (players,) + (1,) * players)
    elif kind.endswith("penalty"):
        cells = random.choice(payoffs.size, max(2, payoffs.size // 100))
        payoffs.flat[cells] = -(10.0 ** random.choice([6, 9, 12, 15, 30]))
    elif kind == "cloned":
        for player in range(2):
            payoffs = payoffs.take([0, *range(shape[player])], axis=player + 1)
    return payoffs


def without_pure_equilibrium(draw):
    while True:
        payoffs = draw()
        best = [tensor == tensor.max(axis=p, keepdims=True) for p, tensor in enumerate(payoffs)]
        if not np.all(best, axis=0).any():
            return payoffs


def exact_regrets(payoffs, strategies):
    """Each player's regret, summed cell by cell in fractions."""
    chances = [{a: Fraction(p) for a, p in enumerate(s) if p} for s in strategies]
    chances = [{a: p / sum(own.values()) for a, p in own.items()} for own in chances]
    regrets = []
    for player, tensor in enumerate(payoffs):
        values = [Fraction(0)] * tensor.shape[player]
        others = [own.items() for p, own in enumerate(chances) if p != player]
        for choice in itertools.product(*others):
            cell = [action for action, _ in choice]
            chance = math.prod(p for _, p in choice)
            row = tensor[(*cell[:player], slice(None), *cell[player:])].tolist()
            values = [v + chance * Fraction(str(u)) for v, u in zip(values, row, strict=True)]
        regrets.append(max(values) - sum(values[a] * p for a, p in chances[player].items()))
    return regrets


def assert_equilibrium(payoffs, result):
    assert result.status == "solved"
    (found,) = result.equilibria
    regrets = exact_regrets(payoffs, (found.exact or found).strategies)
    tol = 0 if found.exact else 1e-9
    assert all(r <= tol * scale for r, scale in zip(regrets, result.game.scales, strict=True))


def logit_response(payoffs, strategies, lambda_):
    responses = []
    for player, tensor in enumerate(payoffs):
        others = [item for p, s in enumerate(strategies) if p != player for item in (s, [p])]
        values = np.einsum(tensor, range(len(payoffs)), *others, [player])
        weights = np.exp(lambda_ * (values - values.max()))
        responses.append(weights / weights.sum())
    return responses


def integrated_branch(payoffs, lambda_):
    """The principal branch where it first reaches `lambda_`, by integrating its tangent."""
    from scipy.integrate import solve_ivp

    shape = payoffs.shape[1:]
    cuts = np.cumsum(shape)[:-1]

    def residual(point):
        responses = logit_response(payoffs, np.split(point[:-1], cuts), point[-1])
        return point[:-1] - np.concatenate(responses)

    def tangent(_, point):
        nudges = 1e-6 * np.eye(len(point))
        jacobian = np.transpose([residual(point + n) - residual(point - n) for n in nudges]) / 2e-6
        null = np.linalg.svd(jacobian)[2][-1]
        return null * np.sign(np.linalg.det(np.vstack([jacobian, null])))

    def arrival(_, point):
        return point[-1] - lambda_

    arrival.terminal = True
    start = np.concatenate([*(np.full(size, 1 / size) for size in shape), [0]])
    path = solve_ivp(tangent, (0, 1e3), start, "DOP853", events=arrival, rtol=1e-8, atol=1e-10)
    return path.y_events[0][0][:-1]


def float_regrets(game, strategies):
    regrets = []
    for player, own in enumerate(strategies):
        values = np.moveaxis(game.payoffs[player], player, 0)
        for other in reversed([*strategies[:player], *strategies[player + 1 :]]):
            values = values @ other
        regrets.append(values.max() - values @ own)
    return np.array(regrets)
