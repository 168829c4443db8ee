"""Dominance against OpenSpiel, and how `potential` and `decompose` grow with the cells."""

import math
from copy import copy

import numpy as np

import gamesolve
from tests.benchmarks.harness import Row, solved
from tests.potential_games import potential_payoffs


def independent(size, seed):
    return np.random.default_rng(seed).random((2, size, size))


def planted(size, seed):
    """Half of each player's actions are just below a mixture of three of the others."""
    random, half = np.random.default_rng(seed), size // 2
    payoffs = random.random((2, size, size))
    for own in payoffs:
        for action in range(half, size):
            own[action] = random.dirichlet([3] * 3) @ own[random.choice(half, 3, False)] - 0.01
    return np.array([payoffs[0], payoffs[1].T])


def open_spiel(payoffs):
    from open_spiel.python.algorithms.lp_solver import DominanceType, iterated_dominance

    _, live = iterated_dominance(payoffs, DominanceType.DOMINANCE_STRICT)
    return np.concatenate(live).astype(int).tolist()


def survivors(report):
    sides = zip(report.game.shape, report.remaining, strict=True)
    return [int(action in kept) for size, kept in sides for action in range(size)]


def dominance(kind, make):
    return Row(
        f"`dominance` by mixtures, 100x100, {kind}",
        make=make,
        size=100,
        small=12,
        ours=lambda payoffs: solved(gamesolve.Game(payoffs), "dominance"),
        peers={"OpenSpiel iterated_dominance": open_spiel},
        summary=survivors,
        target=10,
        timeout=60,
    )


def growth(method, shape):
    """A potential game, so that every cell must be checked."""

    def make(sizes, seed):
        random = np.random.default_rng(seed)
        return potential_payoffs(sizes, lambda size: random.integers(1000, size=size))

    def ours(payoffs):
        game = gamesolve.Game(payoffs)
        return lambda: solved(copy(game), method)

    job = f"`{method}`, {len(shape)} players, {math.prod(shape):,} cells"
    return Row(job, make=make, size=shape, small=(3,) * len(shape), ours=ours)


SHAPES = [(316, 316), (1000, 1000), (3163, 3163), (10,) * 5, (10,) * 6, (10,) * 7]

ROWS = [
    dominance("independent payoffs", independent),
    dominance("half the actions dominated", planted),
    *(growth(method, shape) for method in ("potential", "decompose") for shape in SHAPES),
]
