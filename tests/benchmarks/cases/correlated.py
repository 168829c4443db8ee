"""The best welfare of ce and cce, against HiGHS on the full linear program."""

from functools import partial

import numpy as np

import gamesolve
from gamesolve.generators import generate
from tests.benchmarks.harness import Row, solved

# The full program of a larger game does not fit in the memory of an ordinary machine.
MOST_PEER_ENTRIES = 45_000_000
METHODS = {"HiGHS simplex": "highs-ds", "HiGHS IPM": "highs-ipm"}


def covariance_game(correlation, shape, seed):
    random = np.random.default_rng(seed)
    payoffs = random.standard_normal((len(shape), *shape))
    payoffs[1] = correlation * payoffs[0] + np.sqrt(1 - correlation**2) * payoffs[1]
    return payoffs


def ours(concept, payoffs):
    return solved(gamesolve.Game(payoffs), concept, exact=False)


def full_program(concept, method, payoffs):
    from scipy.optimize import linprog

    from tests.correlated_reference import incentive_matrix

    matrix, welfare = incentive_matrix(payoffs, concept), payoffs.sum(axis=0).ravel()
    limits, total = np.zeros(matrix.shape[0]), np.ones((1, len(welfare)))
    return lambda: -linprog(-welfare, matrix, limits, total, [1], method=method).fun


def row(concept, shape, correlation, target):
    methods = METHODS if np.prod(shape) * sum(shape) <= MOST_PEER_ENTRIES else {}
    size = "x".join(map(str, shape)) if len(shape) < 4 else f"{shape[0]}^{len(shape)}"
    return Row(
        f"{concept} --float, {size}, correlation {correlation}",
        make=partial(covariance_game, correlation),
        size=shape,
        small=(12, 12),
        ours=partial(ours, concept),
        peers={name: partial(full_program, concept, method) for name, method in methods.items()},
        summary=lambda result: result.details["objective"]["value"],
        target=target if methods else None,
    )


def tied(family, sizes, small, **options):
    return Row(
        f"ce --float, {family} {' '.join(map(str, sizes))}",
        make=lambda sizes, seed: generate(family, *sizes, seed=seed, **options).payoffs,
        size=sizes,
        small=small,
        ours=partial(ours, "ce"),
        peers={name: partial(full_program, "ce", method) for name, method in METHODS.items()},
        summary=lambda result: result.details["objective"]["value"],
        target=2,
        timeout=30,
    )


ROWS = [
    row("cce", (100, 100), 0, 20),
    row("cce", (100, 100), -0.8, 20),
    row("cce", (200, 200), -0.8, 20),
    row("cce", (1000, 1000), 0, 20),
    row("cce", (1000, 1000), -0.8, 20),
    row("cce", (100, 100, 100), 0, 20),
    row("cce", (10,) * 6, 0, 20),
    row("cce", (2,) * 20, 0, 20),
    row("ce", (60, 60), 0, 10),
    row("ce", (100, 100), 0, 10),
    row("ce", (60, 60), -0.8, 3),
    row("ce", (100, 100), -0.8, 3),
    tied("first-price", (60, 50), (8, 6)),
    tied("ranking", (60,), (8,)),
    tied("sgc", (20,), (3,)),
    tied("blotto", (10, 3), (3, 3), scoring="values"),
]
