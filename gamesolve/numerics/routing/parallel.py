"""One population on routes that share no resource, and whose costs never fall.

A state then has the least potential, and is an equilibrium, just if it takes the cheapest places
on offer: place x on a route costs what that route costs with x users.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from heapq import heapify, heapreplace

from gamesolve.numerics.arrays import Stop
from gamesolve.numerics.routing.curves import Curve
from gamesolve.numerics.routing.graph import Path


def are_parallel(routes: Sequence[Path], curves: Sequence[Curve]) -> bool:
    used = [resource for route in routes for resource in route]
    return len(set(used)) == len(used) and all(curves[resource].is_rising() for resource in used)


def cheapest_places(
    routes: Sequence[Path], curves: Sequence[Curve], size: int, stop: Stop
) -> list[int] | None:
    """How many take each route. None if stopped first.

    While a block of players is left for every route, some route will take a whole block, so the
    one where a block's last place is cheapest can take it now. Blocks halve with each round.
    """
    counts = [0] * len(routes)
    while size:
        if stop():
            return None
        block = max(1, size // (2 * len(routes)))
        heap = [(_cost(route, curves, counts[k] + block), k) for k, route in enumerate(routes)]
        heapify(heap)
        for _ in range(min(len(routes), size)):
            best = heap[0][1]
            counts[best] += block
            size -= block
            heapreplace(heap, (_cost(routes[best], curves, counts[best] + block), best))
    return counts


def tied_ranges(
    routes: Sequence[Path], curves: Sequence[Curve], counts: Sequence[int]
) -> tuple[list[int], list[int]]:
    """The fewest and the most on each route in any state that is as cheap as `counts`."""
    costs = [partial(_cost, route, curves) for route in routes]
    dearest = max(cost(count) for cost, count in zip(costs, counts, strict=True) if count)
    places = range(1, sum(counts) + 1)
    return (
        [bisect_left(places, dearest, key=cost) for cost in costs],
        [bisect_right(places, dearest, key=cost) for cost in costs],
    )


def _cost(route: Path, curves: Sequence[Curve], load: int) -> int:
    return sum(curves[resource].near(load) for resource in route)
