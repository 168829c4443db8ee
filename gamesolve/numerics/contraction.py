"""Expected values of a payoff tensor under mixed strategies or a joint distribution."""

import math
from collections.abc import Sequence

import numpy as np

from gamesolve.numerics.arrays import Array, Floats


def action_values(tensor: Array, strategies: Sequence[Array], axis: int) -> Array:
    """Average out every axis but one. The strategy given for that axis is not read."""
    for strategy in strategies[:axis]:
        tensor = strategy @ tensor.reshape(len(strategy), -1)
    for strategy in strategies[:axis:-1]:
        tensor = tensor.reshape(-1, len(strategy)) @ strategy
    return tensor.reshape(-1)


def deviation_gains(payoffs: Floats, joint: Floats, axis: int, advised: bool) -> Floats:
    """The gain, under a joint distribution, from playing each action (a column) along `axis`.

    With `advised` there is a row for each action that is replaced; otherwise one row for all.
    """
    shape = (math.prod(joint.shape[:axis]), joint.shape[axis], -1)
    payoffs, joint = payoffs.reshape(shape), joint.reshape(shape)
    if advised:
        values = np.tensordot(joint, payoffs, axes=((0, 2), (0, 2)))
        return np.asarray(values - values.diagonal()[:, None])
    values = np.einsum("iaj,ij->a", payoffs, joint.sum(axis=1))
    return np.asarray(values[None, :] - np.vdot(payoffs, joint))
