"""Strict dominance by a chain of weak dominances, as in the traveller's dilemma.

One rival is nowhere worse, a second is nowhere worse where the first ties, and so on. With weights
that fall fast enough their mixture is better everywhere, by margins far too small for floats.
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Ints


def find_layers(above: Bools, below: Bools) -> tuple[Ints, list[Ints]] | None:
    """The rivals of such a chain and the columns that each one wins, if they win them all."""
    wins, losses = above.sum(axis=1), below.sum(axis=1)
    tied = np.ones(above.shape[1], dtype=bool)
    rivals, layers = [], []
    while tied.any():
        safe_wins = np.where(losses == 0, wins, 0)
        if not safe_wins.any():
            return None
        rivals.append(safe_wins.argmax())
        layers.append(won := np.flatnonzero(above[rivals[-1]] & tied))
        tied[won] = False
        wins -= above[:, won].sum(axis=1)
        losses -= below[:, won].sum(axis=1)
    return np.array(rivals), layers


def layer_weights(advantages: Exacts, layers: list[Ints]) -> Exacts:
    """From the last rival back, the least whole weight that outweighs the later ones' losses."""
    weights = np.zeros(len(layers), dtype=object)
    margins = np.zeros(advantages.shape[1], dtype=object)
    for rival in reversed(range(len(layers))):
        won, used = layers[rival], np.flatnonzero(advantages[rival])
        weights[rival] = max(1, (-margins[won] // advantages[rival, won]).max() + 1)
        margins[used] += weights[rival] * advantages[rival, used]
    if margins.min() <= 0:
        raise ArithmeticError("a chain of weak dominances is not strict")
    return weights
