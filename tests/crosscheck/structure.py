"""Every round of dominance in many tied games, against HiGHS and the definitions."""

from itertools import product

import numpy as np

from gamesolve import generate
from tests.structure_reference import DISGUISES, check_reduction, game_of


def tied_game(seed):
    """Few columns and many rows, some of them averages, so that mixtures decide."""
    random = np.random.default_rng(seed)
    shape = [(9, 3), (7, 6), (6, 2, 2), (3, 3, 3)][seed % 4]
    payoffs = 2 * random.integers(0, 2 + seed % 5, (len(shape), *shape))
    payoffs[0, -1] = (payoffs[0, 0] + payoffs[0, 1]) // 2 - (random.random(shape[1:]) < 0.4)
    factor, shift = DISGUISES[seed // 20 % len(DISGUISES)]
    return game_of(payoffs.astype(object) * factor + shift)


def main():
    families = [("kuhn",), ("blotto", 6, 3), ("first-price", 6, 5, 3), ("tournament", 7, 2)]
    games = [*map(tied_game, range(200)), *(generate(*family) for family in families)]
    for game, weak, mixed in product(games, (False, True), (False, True)):
        check_reduction(game, weak, mixed)
    print(f"dominance agrees with its definition in {len(games)} games")
