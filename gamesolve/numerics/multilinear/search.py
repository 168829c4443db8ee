"""Find the equilibria on a batch of supports: in floats where they suffice, and else exactly."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.batches import Batch
from gamesolve.numerics.multilinear.certificate import (
    Roots,
    certified_roots,
)
from gamesolve.numerics.multilinear.settling import Finding, SupportSolver
from gamesolve.numerics.multilinear.simplices import Layout, layout_of
from gamesolve.numerics.multilinear.subdivision import Subdivision
from gamesolve.numerics.multilinear.supports import Block, Payoffs, Support

_FIRST_FINEST = 2.0**-7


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
                pure = block.strategies(support, np.zeros(0, dtype=object))
                yield Finding(support, "best replies", [pure])
        if block.mixers and not dominated.all():
            blocks.append(block.only(np.flatnonzero(~dominated)))
    if blocks:
        layout = layout_of(tuple(blocks[0].sizes[player] for player in blocks[0].mixers))
        systems = np.concatenate([block.floats() for block in blocks])
        all_roots = _first_roots(layout, systems, meter)
        for support, system, roots in zip(supports, systems, all_roots, strict=True):
            if roots and roots.are_all and not roots.certified:
                yield Finding(support, "subdivision")
            else:
                yield SupportSolver(payoffs, support, layout, system, meter).settle(roots, rational)


def _first_roots(layout: Layout, systems: Floats, meter: Meter) -> list[Roots | None]:
    """The roots of each system, or None where they do not come easily."""
    # Enough regions for nearly every system with only simple roots.
    patience = 12 * 2.2 ** systems[:, :, : layout.dimension].any(axis=1).sum(axis=1)
    done = Subdivision(layout, systems, _FIRST_FINEST, patience, persistent=False).run(meter)
    roots = certified_roots(layout, systems, done.narrow[done.stalls[done.narrow.owners] == 0])
    return [None if stalls else roots.get(k, Roots()) for k, stalls in enumerate(done.stalls)]
