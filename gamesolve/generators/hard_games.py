"""Two-player games built to be hard for one method or another."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from gamesolve.generators.building import check_shape, divided, whole_number
from gamesolve.generators.random_games import default_high
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Exacts

_LARGEST_DIMENSION = 64


def unit_vector(random: Generator, actions: int) -> Game:
    """Each column pays Row 1 in one random row."""
    check_shape([actions, actions])
    payoffs = np.zeros((2, actions, actions))
    payoffs[0, random.integers(actions, size=actions), np.arange(actions)] = 1
    payoffs[1] = random.integers(default_high(actions), size=(actions, actions), endpoint=True)
    return Game(payoffs)


def sgc(pairs: int) -> Game:
    """One equilibrium, on half of the 4K-1 actions."""
    length = 2 * whole_number(pairs, "K", 2) - 1
    size = length + 2 * pairs
    check_shape([size, size])
    cycle, decoys = np.arange(length), np.arange(2 * pairs)
    quarters = np.zeros((2, size, size), np.int8)
    quarters[0, :length, :length], quarters[0, :length, length:] = 3, 2
    quarters[0, cycle, (cycle - 1) % length], quarters[0, cycle, (cycle + 1) % length] = 4, 2
    quarters[1] = quarters[0].T
    quarters[0, length + decoys, length + decoys] = 3
    quarters[1, length + decoys, length + (decoys ^ 1)] = 3
    names = [f"cycle-{step + 1}" for step in range(length)]
    names += [f"decoy-{pair + 1}{side}" for pair in range(pairs) for side in "ab"]
    return Game(divided(quarters, 4), actions=[names, names])


def many_equilibria(dimension: int) -> Game:
    """75 equilibria at 6x6, and 383 at 8x8."""
    return _on_cyclic_polytopes(dimension, lambda label: label ^ 1)


def long_path(dimension: int) -> Game:
    """Every Lemke-Howson path is exponentially long."""

    def relabel(label: int) -> int:
        if label >= dimension:
            return label ^ 1
        return label if label in (0, dimension - 1) else ((label - 1) ^ 1) + 1

    return _on_cyclic_polytopes(dimension, relabel)


def _on_cyclic_polytopes(dimension: int, relabel: Callable[[int], int]) -> Game:
    """Both best-response polytopes are dual cyclic; `relabel` permutes one's labels, from 0."""
    if whole_number(dimension, "ACTIONS", 2, _LARGEST_DIMENSION) % 2:
        raise InputError(f"ACTIONS cannot be {dimension}", "Give an even number")
    facets = _dual_cyclic_polytope(dimension)
    rows = [relabel(label) for label in range(dimension)]
    columns = [relabel(dimension + label) - dimension for label in range(dimension)]
    row_payoffs = np.empty_like(facets)
    row_payoffs[np.ix_(rows, columns)] = facets[::-1, ::-1]
    return Game([row_payoffs, facets.T])


def _dual_cyclic_polytope(dimension: int) -> Exacts:
    """M such that z >= 0, M z <= 1 is the polar of 2 * `dimension` points on the moment curve."""
    from flint import fmpq_mat

    count = 2 * dimension
    times = np.arange(1, count + 1).astype(object)
    points = times[:, None] ** times[:dimension]
    centred = (count * points - points.sum(axis=0)).tolist()
    in_basis = fmpq_mat(centred[dimension:]) * fmpq_mat(centred[:dimension]).inv()
    weights = np.array([[Fraction(int(w.p), int(w.q)) for w in row] for row in in_basis.tolist()])
    facets: Exacts = -weights / (1 - weights.sum(axis=1, keepdims=True))
    return facets
