"""The potential, harmonic and non-strategic parts of a game (Candogan et al. 2011).

With h[i] actions, let P[i] remove the mean along axis i. The potential f solves

    sum of h[i] P[i] f  =  sum of h[i] P[i] u[i].

Player i's parts are then P[i] f, P[i] (u[i] - f) and the mean of u[i]. The P[i] commute, so
splitting each axis into its mean and the rest makes the equation diagonal. Nothing is divided
before the end, which lets the same code run on Python ints and on floats.
"""

import math
from collections.abc import Iterable

import numpy as np

from gamesolve.numerics.arrays import Array, Stop, is_exact
from gamesolve.numerics.stopping import poll


def potential_function(payoffs: Iterable[Array], stop: Stop) -> tuple[Array, int]:
    """The potential, and the factor by which it is too large. Overwrites each player's payoffs."""
    right = np.zeros(0)
    for player, tensor in enumerate(payoffs):
        poll(stop)
        _centre(tensor, player)
        right = np.add(right, tensor, out=right) if player else tensor.copy()
    return _solve_laplacian(right, stop)


def split(payoffs: Array, player: int, function: Array, factor: int, potential: Array) -> None:
    """Fill in a player's `potential` part, and turn their `payoffs` into their harmonic part.

    In Python ints, both are too large by `factor` times the lcm of the numbers of actions.
    """
    size, common, exact = payoffs.shape[player], math.lcm(*payoffs.shape), is_exact(payoffs)
    potential[...] = function
    _centre(potential, player)
    potential *= common // size if exact else 1 / (size * factor)
    _centre(payoffs, player)
    payoffs *= factor * common // size if exact else 1 / size
    payoffs -= potential


def _centre(tensor: Array, axis: int) -> Array:
    """Apply h P to the tensor in place, and return the sums along the axis that it had."""
    total: Array = tensor.sum(axis=axis, keepdims=True)
    tensor *= tensor.shape[axis]
    tensor -= total
    return total


def _solve_laplacian(right: Array, stop: Stop) -> tuple[Array, int]:
    """A solution, too large by the factor that comes with it. Overwrites `right`."""
    eigenvalues = np.zeros((), dtype=np.int64)
    for axis, size in enumerate(right.shape):
        poll(stop)
        lines = np.moveaxis(right, axis, 0)
        lines[:1] = _centre(lines, 0)
        eigenvalues = np.add.outer(eigenvalues, size * (np.arange(size) > 0))
    eigenvalues.flat[0] = 1  # the mean of `right` is zero
    common = 1
    if is_exact(right):
        common = math.lcm(*np.unique(eigenvalues).tolist())
        right *= common // eigenvalues.astype(object)
    else:
        right /= eigenvalues
    for axis in range(right.ndim):
        poll(stop)
        lines = np.moveaxis(right, axis, 0)
        first = lines[:1] - lines[1:].sum(axis=0, keepdims=True)
        lines[1:] += lines[:1]
        lines[:1] = first
    return right, common * right.size
