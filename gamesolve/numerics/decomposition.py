"""The potential, harmonic and non-strategic parts of a game (Candogan et al. 2011).

With h[i] actions, let P[i] remove the mean along axis i. The potential f solves

    sum of h[i] P[i] f  =  sum of h[i] P[i] u[i].

Player i's parts are then P[i] f, P[i] (u[i] - f) and the mean of u[i]. The P[i] commute, so
splitting each axis into its mean and the rest makes the equation diagonal. Nothing is divided
before the end, which lets the same code run on Python ints and on floats.
"""

import math

import numpy as np

from gamesolve.numerics.arrays import Array, Stop, is_exact
from gamesolve.numerics.stopping import poll


def strategic_parts(payoffs: Array, stop: Stop) -> tuple[Array, Array, int]:
    """The potential and harmonic parts, and the factor by which both are too large.

    Overwrites `payoffs`: in a large game, fresh memory costs more than the arithmetic.
    """
    shape, exact = payoffs.shape[1:], is_exact(payoffs)
    potential, harmonic = np.empty_like(payoffs), payoffs
    for player, tensor in enumerate(payoffs):
        poll(stop)
        _centre(tensor, player)
    function, factor = _solve_laplacian(harmonic.sum(axis=0), stop)
    common = math.lcm(*shape)
    for player, size in enumerate(shape):
        poll(stop)
        potential[player] = function
        _centre(potential[player], player)
        potential[player] *= common // size if exact else 1 / (size * factor)
        harmonic[player] *= factor * common // size if exact else 1 / size
        harmonic[player] -= potential[player]
    return potential, harmonic, factor * common if exact else 1


def harmonic_imbalance(harmonic: Array) -> Array:
    """The net flow of gains into each cell, which is zero in a harmonic game."""
    return np.tensordot(np.array(harmonic.shape[1:], harmonic.dtype), harmonic, 1)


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
