"""Expected values of a payoff tensor under independent mixed strategies, in floats or exactly."""

from collections.abc import Sequence

from gamesolve.numerics.arrays import Array


def action_values(tensor: Array, strategies: Sequence[Array], axis: int) -> Array:
    """Average out every axis but one. The strategy given for that axis is not read."""
    for strategy in strategies[:axis]:
        tensor = strategy @ tensor.reshape(len(strategy), -1)
    for strategy in strategies[:axis:-1]:
        tensor = tensor.reshape(-1, len(strategy)) @ strategy
    return tensor.reshape(-1)
