"""The potential, harmonic and non-strategic parts of a game (Candogan et al. 2011).

With h[i] actions, let P[i] remove the mean along axis i. The potential f solves

    sum of h[i] P[i] f  =  sum of h[i] P[i] u[i].

Player i's parts are then P[i] f, P[i] (u[i] - f) and the mean of u[i]. The P[i] commute, so
splitting each axis into its mean and the rest makes the equation diagonal. Nothing is divided
before the end, which lets the same code run on Python ints and on floats.
"""

import math
from collections.abc import Sequence

import numpy as np

from gamesolve.numerics.arrays import Array, Stop, is_exact
from gamesolve.numerics.whole_numbers import poll


def strategic_parts(payoffs: Sequence[Array], stop: Stop) -> tuple[Array, Array, int]:
    """The potential and harmonic parts, and the factor by which both are too large."""
    shape, exact = payoffs[0].shape, is_exact(payoffs[0])
    potential = np.empty((len(shape), *shape), dtype=payoffs[0].dtype)
    harmonic = np.empty_like(potential)
    for player, tensor in enumerate(payoffs):
        poll(stop)
        harmonic[player] = _centred(tensor, player)
    function, factor = _solve_laplacian(harmonic.sum(axis=0), stop)
    common = math.lcm(*shape)
    for player, size in enumerate(shape):
        poll(stop)
        potential[player] = _centred(function, player)
        potential[player] *= common // size if exact else 1 / (size * factor)
        harmonic[player] *= factor * common // size if exact else 1 / size
        harmonic[player] -= potential[player]
    return potential, harmonic, factor * common if exact else 1


def harmonic_imbalance(harmonic: Array) -> Array:
    """The net flow of gains into each cell, which is zero in a harmonic game."""
    imbalance = sum(size * harmonic[player] for player, size in enumerate(harmonic.shape[1:]))
    return np.asarray(imbalance)


def _centred(tensor: Array, axis: int) -> Array:
    """h P applied to the tensor."""
    centred: Array = tensor * tensor.shape[axis]
    centred -= tensor.sum(axis=axis, keepdims=True)
    return centred


def _solve_laplacian(right: Array, stop: Stop) -> tuple[Array, int]:
    """A solution, too large by the factor that comes with it. Overwrites `right`."""
    eigenvalues = np.zeros((), dtype=np.int64)
    for axis, size in enumerate(right.shape):
        poll(stop)
        lines = np.moveaxis(right, axis, 0)
        total = lines.sum(axis=0, keepdims=True)
        lines *= size
        lines -= total
        lines[:1] = total
        eigenvalues = np.add.outer(eigenvalues, size * (np.arange(size) > 0))
    eigenvalues.flat[0] = 1  # the mean of `right` is zero
    common = math.lcm(*np.unique(eigenvalues).tolist()) if is_exact(right) else 1
    right *= common // eigenvalues.astype(object) if is_exact(right) else 1 / eigenvalues
    for axis in range(right.ndim):
        poll(stop)
        lines = np.moveaxis(right, axis, 0)
        first = lines[:1] - lines[1:].sum(axis=0, keepdims=True)
        lines[1:] += lines[:1]
        lines[:1] = first
    return right, common * right.size
