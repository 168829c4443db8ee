"""Independent answers for small two-player games, and a way to send such games through floats."""

from contextlib import contextmanager
from fractions import Fraction
from itertools import combinations
from unittest.mock import patch

import numpy as np

from gamesolve.numerics.enumeration import engine


@contextmanager
def screened(enabled=True):
    """Every game goes to the float screen at once, or none does."""
    size = 0 if enabled else float("inf")
    with patch.multiple(engine, TOO_SMALL_TO_SCREEN=size, _LONG_START=0, _SHORT_START=0):
        yield


def brute_force(payoffs):
    """Every extreme equilibrium: try all bases of both polytopes, and match their labels."""
    first, second = np.array(payoffs, dtype=object)
    row_vertices = _vertices(second)
    return {
        (x, y)
        for y, rows in _vertices(first.T)
        for x, columns in row_vertices
        if _support(x) <= rows and _support(y) <= columns
    }


def maximal_convex_sets(equilibria):
    """The maximal products of strategies in which every pair is one of the equilibria."""
    partners = {frozenset(y for other, y in equilibria if other == x) for x, _ in equilibria}
    while more := {a & b for a in partners for b in partners if a & b} - partners:
        partners |= more
    return {
        frozenset(
            (x, y) for x, _ in equilibria for y in ys if all((x, z) in equilibria for z in ys)
        )
        for ys in partners
    }


def components_of(result):
    """A result's components, as sets of sets of profiles."""
    profiles = [tuple(map(tuple, e.exact.strategies)) for e in result.equilibria]
    return {
        frozenset(frozenset(profiles[k] for k in convex) for convex in component)
        for component in result.components
    }


def connected(convex_sets):
    groups = set()
    for convex in convex_sets:
        touching = {group for group in groups if any(convex & other for other in group)}
        groups = groups - touching | {frozenset([convex]).union(*touching)}
    return groups


def write_game(payoffs, path):
    """For lrsnash. Whole numbers only, since it reads 1.9 as 1."""
    rows = [payoffs.shape[1:], *payoffs[0].tolist(), *payoffs[1].tolist()]
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def _support(strategy):
    return {action for action, chance in enumerate(strategy) if chance}


def _vertices(matrix):
    """Strategies over the rows, each with the columns that are best against it."""
    size, others = matrix.shape
    found = {}
    for count in range(1, min(size, others) + 1):
        for support in combinations(range(size), count):
            for base, *tied in combinations(range(others), count):
                equations = [[matrix[a, t] - matrix[a, base] for a in support] + [0] for t in tied]
                chances = _solve([*equations, [1] * (count + 1)])
                if chances and min(chances) >= 0:
                    strategy = np.full(size, Fraction(0))
                    strategy[list(support)] = chances
                    values = strategy @ matrix
                    if values[base] == values.max():
                        found[tuple(strategy)] = set(np.flatnonzero(values == values.max()))
    return found.items()


def _solve(rows):
    rows = [list(map(Fraction, row)) for row in rows]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: not row[k])
        if not rows[k][k]:
            return None
        lead = [entry / rows[k][k] for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, lead, strict=True)] for row in rows]
        rows[k] = lead
    return [row[-1] for row in rows]
