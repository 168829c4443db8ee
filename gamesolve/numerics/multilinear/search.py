"""Find the equilibria on a batch of supports: in floats where they suffice, and else exactly."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, is_exact
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.batches import Batch
from gamesolve.numerics.multilinear.certificate import (
    Roots,
    certified_roots,
    exact_root,
    linearised,
    polished,
)
from gamesolve.numerics.multilinear.simplices import Layout, layout_of
from gamesolve.numerics.multilinear.subdivision import NARROW, Subdivision
from gamesolve.numerics.multilinear.supports import Block, Payoffs, Support

Strategies: TypeAlias = tuple[Array, ...]
Means: TypeAlias = Literal["dominance", "best replies", "subdivision", "elimination"]

_ELIMINATION_WORK = 6_000_000
_FIRST_FINEST = 2.0**-7
_STARTS_AT_STALLS = 16


@dataclass(frozen=True)
class Finding:
    """The equilibria that use exactly one support. Rational ones may be arrays of Fractions."""

    support: Support
    means: Means
    points: list[Strategies] = field(default_factory=list)
    continuum: bool = False  # proven; the first point is then one of it
    resolved: bool = True  # whether it is proven that no isolated equilibrium is missing

    def is_exact(self) -> bool:
        return all(is_exact(point[0]) for point in self.points)


def search(
    payoffs: Payoffs, batch: Batch, meter: Meter, rational: bool | None
) -> Iterator[Finding]:
    """A finding for each support, in an order and with values that the batch alone decides.

    Simple fractions are always exact. With `rational`, so is any root that elimination can reach;
    by default, any on a support where just two players mix.
    """
    supports: list[Support] = []
    blocks = []
    for _, alike in groupby(batch, key=lambda support: tuple(map(len, support))):
        group = list(alike)
        block = Block.of(payoffs, group)
        meter.spend(block.work())
        dominated = block.is_dominated()
        for support, is_dominated in zip(group, dominated.tolist(), strict=True):
            if is_dominated:
                yield Finding(support, "dominance")
            elif block.mixers:
                supports.append(support)
            else:
                yield Finding(
                    support, "best replies", [block.strategies(support, np.zeros(0, object))]
                )
        if block.mixers and not dominated.all():
            blocks.append(block.only(np.flatnonzero(~dominated)))
    if not blocks:
        return
    layout = layout_of(tuple(blocks[0].sizes[player] for player in blocks[0].mixers))
    systems = np.concatenate([block.floats() for block in blocks])
    # Enough for nearly every system with only simple roots. The rest are likely degenerate.
    patience = 12 * 2.2 ** systems[:, :, : layout.dimension].any(axis=1).sum(axis=1)
    first = Subdivision(layout, systems, _FIRST_FINEST, patience, persistent=False).run(meter)
    roots = certified_roots(layout, systems, first.narrow[first.stalls[first.narrow.owners] == 0])
    for index, support in enumerate(supports):
        if not first.stalls[index] and index not in roots:
            yield Finding(support, "subdivision")
        else:
            solver = _SupportSolver(payoffs, support, layout, systems[index], meter)
            yield solver.settle(roots.get(index), rational)


class _SupportSolver:
    def __init__(
        self, payoffs: Payoffs, support: Support, layout: Layout, floats: Floats, meter: Meter
    ) -> None:
        self.support, self.layout, self.floats, self.meter = support, layout, floats, meter
        self.block = Block.of(payoffs, [support])
        self.integers = self.block.integers()[0]

    def settle(self, roots: Roots | None, rational: bool | None) -> Finding:
        """Go on from the roots of the first subdivision, or from None if that gave up."""
        from_floats = self._from_roots(roots) if roots else None
        # With two mixers the equations are linear, so their roots are rational and cheap.
        rational = len(self.layout.sizes) == 2 if rational is None else rational
        if from_floats and from_floats.resolved and (from_floats.is_exact() or not rational):
            return from_floats
        exact = self._by_elimination()
        if exact.resolved or exact.continuum:
            return exact
        return from_floats or self._by_persistence()

    def _from_roots(self, roots: Roots) -> Finding:
        points, resolved = [], roots.are_all
        for root in roots.certified:
            if root.is_solution is False:
                continue
            self.meter.spend(2_000 + 3 * self.integers.size)
            exact = exact_root(self.layout, self.integers, root)
            point, is_solution = exact or (root.point, root.is_solution)
            if is_solution is None:
                resolved = False
            if is_solution or (is_solution is None and self._looks_inside(point)):
                points.append(point)
        return self._finding("subdivision", points, resolved=resolved)

    def _by_elimination(self) -> Finding:
        from gamesolve.numerics.multilinear.elimination import Elimination

        done = Elimination(self.integers, self.meter, _ELIMINATION_WORK).run()
        points = done.points if done.sample is None else [done.sample, *done.points]
        return self._finding("elimination", points, done.sample is not None, done.finished)

    def _by_persistence(self) -> Finding:
        layout, systems = self.layout, self.floats[None]
        deep = Subdivision(layout, systems, 4 * NARROW, np.array([np.inf]), persistent=True)
        deep.run(self.meter)
        roots = certified_roots(layout, systems, deep.narrow).get(0, Roots())
        roots.are_all &= not deep.stalls[0]
        finding = self._from_roots(roots)
        if not len(deep.stalled):
            return finding
        starts = deep.stalled[:: len(deep.stalled) // _STARTS_AT_STALLS + 1]
        for point in polished(layout, systems[starts.owners], starts.centres(), 60):
            is_new = all(np.abs(root.point - point).max() > 1e-3 for root in roots.certified)
            if is_new and self._looks_inside(point):
                finding.points.append(self.block.strategies(self.support, point))
                break
        return finding

    def _looks_inside(self, point: Floats) -> bool:
        """Whether a point is a solution as far as floats can tell, and far from other supports."""
        values = linearised(self.layout, self.floats[None], point[None])[0].ravel()
        worst = max(-values.min(), values[: self.layout.dimension].max())
        return bool(point.min() > 1e-3 and worst < 1e-14)

    def _finding(
        self, means: Means, points: list[Array], continuum: bool = False, resolved: bool = True
    ) -> Finding:
        strategies = [self.block.strategies(self.support, point) for point in points]
        return Finding(self.support, means, strategies, continuum, resolved)
