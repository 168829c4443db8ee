"""Enclose the solutions of many systems by discarding, shrinking and halving regions.

A region is discarded only on proof that it holds no solution, with rounding accounted for.
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.regions import Regions
from gamesolve.numerics.multilinear.simplices import (
    Layout,
    corner_sizes,
    corner_values,
    newton_bounds,
)

NARROW = 1e-7  # a region with no longer edge is ready for a certificate
_THINNEST = 0.01  # of that edge; a simplex is shrunk no further, since rounding would take over
_DWARFED = 2e-3  # where far more coefficients than chance are below this, penalties are the cause
_COARSEST = 0.75
_GRID = 2.0**30  # weights are multiples of its inverse, so that their sums are exact
_SEPARATION_ROUNDS = 5
_VALUES_AT_ONCE = 300_000
_FEW_REGIONS = 128  # at once, so that a search goes deep, and meets its stalls, early
_WORK_PER_ROUND = 4_000


class Subdivision:
    """After `run`, each solution of a system without `stalls` lies in a region of `narrow`.

    A region stalls if it needs halving although its edges are below `finest`. A system stalls and
    is dropped after its `most_regions`. Any other stall drops it too, unless `persistent`: the
    search then grows coarser, so that it gets past a continuum and finds roots away from it.
    """

    def __init__(
        self,
        layout: Layout,
        systems: Floats,
        finest: float,
        most_regions: Floats,
        persistent: bool,
        narrow_edge: float = NARROW,
    ) -> None:
        self.layout, self.systems = layout, systems
        self.finest, self.most_regions, self.persistent = finest, most_regions, persistent
        self.narrow_edge = narrow_edge
        dwarfed = (np.abs(systems) < _DWARFED) & (systems != 0)
        self._rescales = persistent or dwarfed.mean() > 10 * _DWARFED
        count = len(systems)
        self.stalls = np.zeros(count, dtype=np.int64)
        self.visited = np.zeros(count, dtype=np.int64)
        self._pending = Regions.whole(layout.sizes, count)
        self.narrow = self.stalled = self._pending[:0]

    def run(self, meter: Meter) -> "Subdivision":
        values_per_region = self.layout.cells * (self.systems.shape[2] + self.layout.width)
        at_once = max(1, _VALUES_AT_ONCE // values_per_region)
        if self.persistent:
            at_once = min(at_once, _FEW_REGIONS)
        while len(self._pending):
            rest, regions = self._pending[:-at_once], self._pending[-at_once:]
            meter.spend(_WORK_PER_ROUND + len(regions) * (20 + values_per_region // 20))
            self._pending = rest + self._refined(regions)
            self.visited += np.bincount(regions.owners, minlength=len(self.visited))
            spent = self.visited > self.most_regions
            self.stalls[spent] = 1
            dropped = spent if self.persistent else self.stalls > 0
            if dropped.any():
                self.stalled += self._pending[spent[self._pending.owners]]
                self._pending = self._pending[~dropped[self._pending.owners]]
        return self

    def _refined(self, regions: Regions) -> Regions:
        """What remains to be searched of the regions."""
        layout = self.layout
        systems, rounding = self.systems[regions.owners], layout.rounding(regions.depths)
        values = evened = corner_values(systems, regions.simplices)
        if self._rescales:
            sizes = corner_sizes(systems, regions.simplices)
            evened = _evened(values, sizes, layout.dimension)
            values = values / sizes.max(axis=2, keepdims=True)
        alive = _inseparable(evened, layout.dimension, rounding)
        if not len(alive):
            return regions[:0]
        lower, upper = newton_bounds(layout, values[alive], rounding[alive])
        floors = np.floor(np.fmin(np.fmax(lower[:, : layout.width], 0), 2) * _GRID) / _GRID
        starts = [part.start for part in layout.parts]
        possible = ~(upper < 0).any(axis=1) & (np.add.reduceat(floors, starts, 1) <= 1).all(axis=1)
        regions = regions[alive[possible]]
        volumes = self._shrink(regions, floors[possible])
        longest = regions.edge_lengths().max(axis=1)
        narrow = longest <= self.narrow_edge
        halve = ~narrow & (volumes > 0.4)
        finest = self.finest * (1.0 + self.stalls[regions.owners]) ** 2
        stalled = halve & (longest < np.minimum(finest, _COARSEST))
        if narrow.any() or stalled.any():
            self.narrow += regions[narrow]
            self.stalled += regions[stalled]
            self.stalls += np.bincount(regions.owners[stalled], minlength=len(self.stalls))
            # More narrow regions than isolated roots could fill are a sign of a continuum.
            crowded = np.bincount(self.narrow.owners, minlength=len(self.stalls))
            self.stalls += 4 * (crowded > 4 * layout.cells**2)
            halve &= ~stalled
        return regions[~(narrow | stalled | halve)] + regions[halve].halves()

    def _shrink(self, regions: Regions, floors: Floats) -> Floats:
        """Keep the points whose coordinates reach the floors. Returns the shares of volume left."""
        volumes = np.ones(len(regions))
        for vertices, part in zip(regions.simplices, self.layout.parts, strict=True):
            can_shrink = (
                np.abs(vertices[:, 0] - vertices[:, 1]).max(axis=1) > _THINNEST * self.narrow_edge
            )
            weights = floors[:, part] * (can_shrink * (255 / 256))[:, None]
            scales = 1 - weights.sum(axis=1)
            vertices[:] = weights[:, None, :] @ vertices + scales[:, None, None] * vertices
            volumes *= scales ** (vertices.shape[1] - 1)
        regions.depths[:] += 1
        return volumes


def _evened(values: Floats, sizes: Floats, dimension: int) -> Floats:
    """Rescaled so that a huge penalty at one corner hides no other. No size exceeds 1 then.

    A factor for each equation and one for each corner change no proof by signs.
    """
    equations = sizes[:, :dimension]
    logs = np.log(equations + 1e-30 * equations.max(axis=2, keepdims=True))
    typical = np.exp(logs.mean(axis=2, keepdims=True))
    units = typical * (equations / typical).max(axis=1, keepdims=True)
    return np.asarray(values / np.concatenate([units, sizes[:, dimension:]], axis=1))


def _inseparable(values: Floats, dimension: int, rounding: Floats) -> Ints:
    """The regions for which no function was found that a solution needs and every corner denies.

    Besides the inequalities, combinations of the equations are tried. Each is fitted to be 1 at
    the corners by least squares, with more weight on those at which the last fit was too low.
    """
    alive = np.flatnonzero(~_any_negative(values[:, dimension:], rounding[:, None]))
    equations, rounding = values[alive, :dimension], rounding[alive]
    weights = np.ones((len(alive), 1, values.shape[2]))
    for _ in range(_SEPARATION_ROUNDS):
        weighted = equations * weights
        normal = weighted @ equations.transpose(0, 2, 1)
        diagonal = np.einsum("nii->ni", normal)
        diagonal += 1e-11 * diagonal + 1e-100
        multipliers = np.linalg.solve(normal, weighted @ np.ones((values.shape[2], 1)))
        fit = multipliers.transpose(0, 2, 1) @ equations
        kept = ~_any_negative(-fit, np.abs(multipliers).sum(axis=1) * rounding[:, None])
        alive, equations, rounding = alive[kept], equations[kept], rounding[kept]
        weights = weights[kept] * np.exp(-2 * np.clip(fit[kept], -2, 2))
    return alive


def _any_negative(values: Floats, errors: Floats) -> Bools:
    """For each region, whether some function is surely negative at every corner."""
    return np.asarray(np.any((values < -errors[:, :, None]).all(axis=2), axis=1))
