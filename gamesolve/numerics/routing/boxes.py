"""An exact search over how many take each listed route, which halves ranges of those numbers.

A box gives each route a range. That bounds the loads and so the costs, which shows that a route
is never a best response there, or that nothing there beats the best state known.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from gamesolve.numerics.arrays import Stop
from gamesolve.numerics.routing.curves import Curve, sum_over
from gamesolve.numerics.routing.graph import Path
from gamesolve.numerics.routing.parallel import are_parallel, cheapest_places, tied_ranges
from gamesolve.numerics.routing.prices import lower_bound, secant_price, tangent_price

Counts: TypeAlias = list[int]  # for each route of each population in turn
Ranges: TypeAlias = list[tuple[int, int]]  # of the load on each resource


@dataclass
class _Box:
    low: Counts
    high: Counts


class BoxSearch:
    """`finished` says whether the last search covered every state within its budget of work."""

    def __init__(
        self,
        sizes: Sequence[int],
        routes: Sequence[Sequence[Path]],
        costs: Sequence[Curve],
        stop: Stop,
        budget: float = math.inf,
    ) -> None:
        self._costs, self._stop, self._budget = costs, stop, budget
        self._routes = [route for own in routes for route in own]
        self._groups: list[tuple[int, range]] = []
        for size, own in zip(sizes, routes, strict=True):
            first = self._groups[-1][1].stop if self._groups else 0
            self._groups.append((size, range(first, first + len(own))))
        self._work_per_box = 20 * len(costs) + sum(
            (len(own) // 8 + 4) * sum(len(route) + 2 for route in own) for own in routes
        )
        self.boxes = 0
        self.finished = False

    def equilibria(self) -> Iterator[Counts]:
        return self._states(True, lambda box, ranges: False)

    def least(self, curves: Sequence[Curve], known: Counts, *, stable: bool) -> Counts:
        """The state, or with `stable` the equilibrium, with the least sum of the curves."""
        loads = self._loads(known)
        value = sum_over(curves, loads)

        def is_hopeless(box: _Box, ranges: Ranges) -> bool:
            nearest = [min(max(x, low), high) for x, (low, high) in zip(loads, ranges, strict=True)]
            tangents = map(tangent_price, curves, nearest)
            secants = (secant_price(c, *ends) for c, ends in zip(curves, ranges, strict=True))
            return any(
                lower_bound(curves, prices, ranges, self._least_paid(box, prices)) >= value
                for prices in map(list, (tangents, secants))
            )

        # The bound of a single state is its value, so each state that comes is a better one.
        for better in self._states(stable, is_hopeless):
            known, loads = better, self._loads(better)
            value = sum_over(curves, loads)
        return known

    def _states(
        self, stable: bool, is_hopeless: Callable[[_Box, Ranges], bool]
    ) -> Iterator[Counts]:
        waiting, work = [self._first_box(stable)], 0
        self.finished = False
        while waiting:
            work += self._work_per_box
            if work > self._budget or self._stop():
                return
            self.boxes += 1
            box = waiting.pop()
            if not self._tighten(box):
                continue
            ranges = self._ranges(box)
            if stable and self._close_bad_routes(box, ranges):
                waiting.append(box)
            elif is_hopeless(box, ranges):
                continue
            elif box.low == box.high:
                yield box.low
            else:
                waiting += _halves(box)
        self.finished = True

    def _first_box(self, stable: bool) -> _Box:
        routes, costs = self._routes, self._costs
        parallel = stable and len(self._groups) == 1 and are_parallel(routes, costs)
        if parallel and (counts := cheapest_places(routes, costs, self._groups[0][0], self._stop)):
            return _Box(*tied_ranges(routes, costs, counts))
        return _Box([0] * len(routes), [size for size, members in self._groups for _ in members])

    def _tighten(self, box: _Box) -> bool:
        """Use that each population's counts add up. False if they cannot."""
        low, high = box.low, box.high
        for size, members in self._groups:
            spare = size - sum(low[r] for r in members)
            surplus = sum(high[r] for r in members) - size
            if spare < 0 or surplus < 0 or any(low[r] > high[r] for r in members):
                return False
            for r in members:
                low[r], high[r] = max(low[r], high[r] - surplus), min(high[r], low[r] + spare)
        return True

    def _loads(self, counts: Counts) -> list[int]:
        loads = [0] * len(self._costs)
        for route, count in zip(self._routes, counts, strict=True):
            for resource in route:
                loads[resource] += count
        return loads

    def _ranges(self, box: _Box) -> Ranges:
        least = self._loads(box.low)
        most = least.copy()
        for size, members in self._groups:
            spare = size - sum(box.low[r] for r in members)
            all_room = 0
            room: dict[int, int] = {}
            for r in members:
                if width := box.high[r] - box.low[r]:
                    all_room += width
                    for resource in self._routes[r]:
                        room[resource] = room.get(resource, 0) + width
            for resource, width in room.items():
                least[resource] += max(0, spare - (all_room - width))
                most[resource] += min(spare, width)
        return list(zip(least, most, strict=True))

    def _close_bad_routes(self, box: _Box, ranges: Ranges) -> bool:
        """Empty the routes that a user would leave anywhere in the box. False if there are none."""
        stay, join = [], []
        for curve, (low, high) in zip(self._costs, ranges, strict=True):
            stay.append(min(map(curve.at, curve.corners(low, high))))
            join.append(max(map(curve.at, curve.corners(low + 1, high + 1))))
        closed = False
        for _, members in self._groups:
            for r in members:
                if self._stop():
                    return True
                if box.high[r]:
                    weights = join.copy()
                    for resource in self._routes[r]:
                        weights[resource] = stay[resource]
                    weight = weights.__getitem__
                    own = sum(map(weight, self._routes[r]))
                    if any(sum(map(weight, self._routes[other])) < own for other in members):
                        box.high[r], closed = 0, True
        return closed

    def _least_paid(self, box: _Box, prices: Sequence[int]) -> int:
        tolls = [sum(map(prices.__getitem__, route)) for route in self._routes]
        paid = sum(toll * count for toll, count in zip(tolls, box.low, strict=True))
        for size, members in self._groups:
            spare = size - sum(box.low[r] for r in members)
            for r in sorted(members, key=tolls.__getitem__):
                taken = min(spare, box.high[r] - box.low[r])
                paid, spare = paid + taken * tolls[r], spare - taken
        return paid


def _halves(box: _Box) -> list[_Box]:
    widths = [high - low for low, high in zip(box.low, box.high, strict=True)]
    widest = widths.index(max(widths))
    lower, upper = _Box(box.low.copy(), box.high.copy()), box
    lower.high[widest] = box.low[widest] + widths[widest] // 2
    upper.low[widest] = lower.high[widest] + 1
    return [lower, upper]
