"""Games that have a potential."""

import numpy as np


def potential_payoffs(shape, draw):
    """A common function, plus for each player a term that their own action does not affect."""
    common = draw(shape)
    return np.array([common + draw((*shape[:p], 1, *shape[p + 1 :])) for p in range(len(shape))])
