"""Which sets of a player's actions might be played together, before any support is tried."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Ints, as_rows
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.regions import Regions
from gamesolve.numerics.multilinear.simplices import corner_values, layout_of
from gamesolve.numerics.multilinear.supports import Payoffs

_FEWEST_TO_GROUP = 7
_MOST_VALUES = 8_000_000  # in one round of halving
_MOST_REGIONS = 40_000
_DEEPEST = 10  # halvings for each dimension


class Menu:
    """The subsets of some groups of actions."""

    def __init__(self, actions: Sequence[int], groups: Bools) -> None:
        """`groups` is indexed by (group, position in `actions`)."""
        self.actions = actions
        self._sizes = groups.sum(axis=1)
        self.largest = int(self._sizes.max())
        self._groups_of = list(map(_bits, groups.T))

    def choices(self, size: int) -> Iterator[tuple[int, ...]]:
        if self.largest == len(self.actions):
            return combinations(self.actions, size)
        return self._extended((), 0, _bits(self._sizes >= size), size)

    def _extended(
        self, chosen: tuple[int, ...], start: int, groups: int, size: int
    ) -> Iterator[tuple[int, ...]]:
        if len(chosen) == size:
            yield chosen
            return
        for position in range(start, len(self.actions) - size + len(chosen) + 1):
            if shared := groups & self._groups_of[position]:
                longer = (*chosen, self.actions[position])
                yield from self._extended(longer, position + 1, shared, size)


def undominated(payoffs: Payoffs, meter: Meter) -> list[Ints]:
    """The actions left when those that another always beats are removed, again and again."""
    kept = [np.arange(size) for size in payoffs.shape]
    changed = True
    while changed:
        changed = False
        for player, actions in enumerate(kept):
            rows = _own_rows(payoffs.ranks, kept, player)
            beaten = np.zeros(len(actions), dtype=bool)
            for best in set(rows.argmax(axis=0).tolist()):
                meter.spend(50 + rows.size // 50)
                beaten |= (rows < rows[best]).all(axis=1)
            kept[player] = actions[~beaten]
            changed |= bool(beaten.any())
    return kept


def menu_of(payoffs: Payoffs, kept: list[Ints], player: int, meter: Meter) -> Menu:
    """Where a player has many more actions than the others, few can be best replies at once.

    The others' strategies are then cut into regions, each with a group of possible best replies.
    """
    actions = kept[player].tolist()
    sizes = tuple(len(own) for other, own in enumerate(kept) if other != player and len(own) > 1)
    layout = layout_of(sizes)
    if not sizes or len(actions) < max(_FEWEST_TO_GROUP, layout.dimension + 3):
        return Menu(actions, np.ones((1, len(actions)), dtype=bool))
    rows = _own_rows(payoffs.integers, kept, player)
    regrets = rows.max(axis=0) - rows
    regrets = (regrets / max(1, regrets.max())).astype(np.float64).T
    most_regions = min(_MOST_REGIONS, _MOST_VALUES // regrets.size)
    regions, groups = Regions.whole(sizes, 1), []
    while len(regions):
        meter.spend(2_000 + len(regions) * (10 + regrets.size // 8))
        coefficients = np.broadcast_to(regrets, (len(regions), *regrets.shape))
        values = corner_values(coefficients, regions.simplices)
        best = values[np.arange(len(regions)), values.sum(axis=2).argmin(axis=1)]
        doubt = 2 * layout.rounding(regions.depths)[:, None, None]
        possible = (values - best[:, None] <= doubt).any(axis=2)
        crowded = possible.sum(axis=1) > layout.dimension + 1
        if 2 * crowded.sum() > most_regions or regions.depths[0] >= _DEEPEST * layout.dimension:
            crowded[:] = False
        groups.append(possible[~crowded])
        regions = regions[crowded].halves()
    distinct = {group.tobytes(): group for group in np.concatenate(groups)}
    return Menu(actions, np.array(list(distinct.values())))


def _bits(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _own_rows(tensors: Array, kept: list[Ints], player: int) -> Array:
    """A player's payoffs by (own action, the others' actions)."""
    return as_rows(tensors[player][np.ix_(*kept)], player)
