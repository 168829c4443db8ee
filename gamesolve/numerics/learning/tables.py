"""Payoffs laid out so that the values of a player's actions are a sum of rows."""

from collections.abc import Sequence

import numpy as np

from gamesolve.numerics.arrays import Floats


def reply_tables(payoffs: Sequence[Floats]) -> Floats:
    """`tables[player, cell * size + action]`, where `cell` counts through the others' actions."""
    tables = np.empty((len(payoffs), payoffs[0].size))
    for player, tensor in enumerate(payoffs):
        moved = np.moveaxis(tensor, player, -1)
        tables[player].reshape(moved.shape)[...] = moved
    return tables
