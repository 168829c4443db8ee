"""Settle a support that a first subdivision did not rule out."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, is_exact
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.certificate import (
    Roots,
    certified_roots,
    exact_root,
    linearised,
    polished,
)
from gamesolve.numerics.multilinear.simplices import Layout
from gamesolve.numerics.multilinear.subdivision import NARROW, Subdivision
from gamesolve.numerics.multilinear.supports import Block, Payoffs, Support

Strategies: TypeAlias = tuple[Array, ...]
Means: TypeAlias = Literal["dominance", "best replies", "subdivision", "elimination"]

_ELIMINATION_WORK = 6_000_000  # about half a second
_LARGE_DIMENSION = 5
# Uneven payoffs bend the equations sharply, so a certificate needs a smaller region.
_NARROWER = 1e-10
_STARTS_AT_STALLS = 16
_APART = 1e-3  # points that no proof tells apart count as distinct from here on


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


class SupportSolver:
    def __init__(
        self, payoffs: Payoffs, support: Support, layout: Layout, floats: Floats, meter: Meter
    ) -> None:
        self.support, self.layout, self.floats, self.meter = support, layout, floats, meter
        self.block = Block.of(payoffs, [support])
        self.integers = self.block.integers()[0]

    def settle(self, roots: Roots | None, rational: bool | None) -> Finding:
        """Go on from the roots of the first subdivision, or from None if that gave up."""
        floats = self._from_roots(roots) if roots else None
        if not (floats and floats.resolved) and self._is_hard_by_scale():
            finer = self._by_persistence(_NARROWER)
            floats = finer if finer.resolved or not floats else floats
        if rational is None:
            # With two mixers the equations are linear, so their roots are rational and cheap.
            rational = len(self.layout.sizes) == 2
        if floats and floats.resolved and (floats.is_exact() or not rational):
            return floats
        exact = self._by_elimination()
        if exact.resolved:
            return exact
        floats = floats or self._by_persistence()
        if not exact.continuum:
            return floats
        sample = exact.points[0]
        others = [point for point in floats.points if _distance(point, sample) > _APART]
        return replace(exact, points=[sample, *others])

    def _is_hard_by_scale(self) -> bool:
        """Whether uneven payoffs are a likelier trouble than ties, and elimination a poor bet."""
        dimension = self.layout.dimension
        equations = self.floats[:, :dimension]
        return bool(
            dimension >= _LARGE_DIMENSION
            and np.abs(equations[equations != 0]).min(initial=1) < 1e-3
            and np.linalg.matrix_rank(equations) == dimension
        )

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
            if is_solution or (is_solution is None and self._looks_inside(root.point)):
                points.append(point)
        return self._finding("subdivision", points, resolved=resolved)

    def _by_elimination(self) -> Finding:
        from gamesolve.numerics.multilinear.elimination import Elimination

        done = Elimination(self.integers, self.meter, _ELIMINATION_WORK).run()
        points = done.points if done.sample is None else [done.sample, *done.points]
        return self._finding("elimination", points, done.sample is not None, done.finished)

    def _by_persistence(self, edge: float = NARROW) -> Finding:
        layout, systems = self.layout, self.floats[None]
        # Ample for simple roots. A huge penalty makes thin layers that no number would fill.
        most_regions = np.array([15_000 + 2 * 3.0 ** min(layout.dimension, 40)])
        deep = Subdivision(
            layout, systems, 4 * edge, most_regions, persistent=True, narrow_edge=edge
        )
        deep.run(self.meter)
        roots = certified_roots(layout, systems, deep.narrow, edge).get(0, Roots())
        roots.are_all &= not deep.stalls[0]
        finding = self._from_roots(roots)
        if not len(deep.stalled):
            return finding
        # The innermost stalls are the likeliest to lie at a solution that uses every action.
        starts = deep.stalled[np.argsort(-deep.stalled.centres().min(axis=1))[:_STARTS_AT_STALLS]]
        for point in polished(layout, systems[starts.owners], starts.centres(), 60):
            is_new = all(np.abs(root.point - point).max() > _APART for root in roots.certified)
            if is_new and self._looks_inside(point):
                finding.points.append(self.block.strategies(self.support, point))
                break
        return finding

    def _looks_inside(self, point: Floats) -> bool:
        """Whether a point is a solution as far as floats can tell, and far from other supports."""
        values = linearised(self.layout, self.floats[None], point[None])[0].ravel()
        worst = max(-values.min(), values[: self.layout.dimension].max())
        return bool(point.min() > _APART and worst < 1e-14)

    def _finding(
        self, means: Means, points: list[Array], continuum: bool = False, resolved: bool = True
    ) -> Finding:
        strategies = [self.block.strategies(self.support, point) for point in points]
        return Finding(self.support, means, strategies, continuum, resolved)


def _distance(first: Strategies, second: Strategies) -> float:
    return float(np.abs(np.concatenate(first) - np.concatenate(second)).max())
