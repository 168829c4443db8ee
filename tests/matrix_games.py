"""Matrix games that are hard in different ways, and an independent value for each."""

import itertools

import numpy as np


def blotto(troops, fields):
    cuts = itertools.combinations(range(troops + fields - 1), fields - 1)
    plans = np.array([np.diff((-1, *cut, troops + fields - 1)) - 1 for cut in cuts])
    return np.sign(plans[:, None] - plans).sum(axis=2).astype(float)


def families(size, seed=0):
    random = np.random.default_rng(seed)
    normal = random.standard_normal((size, size))
    first, second = random.standard_normal((2, size))
    copies = random.integers(size // 2 + 1, size=(2, size))
    low_rank = random.integers(-3, 4, (2, size, size // 8 + 1)).astype(float)
    times = np.linspace(0, 1, size)
    return {
        "normal": normal,
        "wide": random.standard_normal((size // 4 + 1, size * 4)),
        "tall": random.standard_normal((size * 4, size // 4 + 1)),
        "tournament": np.sign(normal - normal.T),
        "sparse": (random.random((size, size)) < 8 / size).astype(float),
        "diagonal": np.diag(np.arange(1.0, size + 1)),
        "cycle": np.roll(np.eye(size), 1, 0) - np.roll(np.eye(size), -1, 0),
        "duplicates": normal[copies[0]][:, copies[1]],
        "low rank": low_rank[0] @ low_rank[1].T,
        "badly scaled": normal * np.exp(1.5 * (first[:, None] + second)),
        "heavy tails": random.standard_cauchy((size, size)),
        "skill": normal + first[:, None] + second,
        "distance": -np.sqrt(abs(times[:, None] - times)),
        "duel": np.sign(times - times[:, None]) * np.outer(times, times) + times[:, None] - times,
        "blotto": blotto(int((2 * size) ** 0.5), 3),
    }


def value_by_highs(matrix, method="highs"):
    from scipy.optimize import linprog

    rows, columns = matrix.shape
    found = linprog(
        np.append(np.zeros(columns), 1),
        A_ub=np.column_stack([matrix, -np.ones(rows)]),
        b_ub=np.zeros(rows),
        A_eq=[np.append(np.ones(columns), 0)],
        b_eq=[1],
        bounds=[(0, None)] * columns + [(None, None)],
        method=method,
    )
    assert found.status == 0
    return found.fun


def bounds(matrix, strategies):
    """What the strategies guarantee, once they are seen to be distributions."""
    for strategy in strategies:
        assert min(strategy) >= 0
        assert abs(sum(strategy) - 1) <= (0 if strategy.dtype == object else 1e-12)
    return min(strategies[0] @ matrix), max(matrix @ strategies[1])
