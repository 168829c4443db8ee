"""A state that changes move by move, with best responses kept cheap."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from gamesolve.model.congestion import CongestionGame
from gamesolve.model.congestion_spec import Population, Route
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.routing.curves import Curve
from gamesolve.numerics.routing.router import JOIN, STAY, Router

NOWHERE = Route(())


def fit_floats(curves: Sequence[Curve]) -> bool:
    """Whether floats hold every sum that a search makes of these curves, without rounding."""
    return sum(max(abs(c.at(x)) for x in c.corners(1, c.most)) for c in curves) < 2**51


class Traffic:
    """Players who each pay `curves`. Gains are always exact; with `exact`, so are searches."""

    def __init__(self, game: CongestionGame, curves: Sequence[Curve], *, exact: bool) -> None:
        self.game, self.curves = game, curves
        self.state: list[dict[Route, int]] = [{} for _ in game.populations]
        self.loads = [0] * len(curves)
        fitting = fit_floats(curves)
        self._unit = 1 if fitting or exact else game.denominator
        # The last column is a free resource, so that no listed strategy is empty.
        self._weights = np.zeros((2, len(curves) + 1), object if exact and not fitting else float)
        self._stay_weights, self._join_weights = self._weights[STAY], self._weights[JOIN]
        self._stay, self._join = [0] * len(curves), [0] * len(curves)
        # Marginal costs may be negative where costs are not, which shortest paths cannot take.
        self._floor = 0 if game.routed else -math.inf
        self._menus = {p.name: _menu(p, len(curves)) for p in game.populations if p.strategies}
        self.router = Router(game.graph, self._weights)
        self.use_blocks(1)

    def use_blocks(self, size: int) -> None:
        """From now on, costs and gains are those of the last of `size` who switch together."""
        self._block = size
        for resource in range(len(self.curves)):
            self._change_load(resource, 0)

    def cost(self, route: Route) -> int:
        return sum(map(self._stay.__getitem__, route.resources))

    def gain(self, before: Route, after: Route) -> int:
        """What one player saves by switching."""
        left, joined = _difference(before, after)
        return sum(self._stay[r] for r in left) - sum(self._join[r] for r in joined)

    def entry_route(self, population: Population) -> Route:
        """The cheapest route for a newcomer."""
        return self.better_route(population, NOWHERE, -math.inf) or NOWHERE

    def better_route(self, population: Population, route: Route, margin: float = 0) -> Route | None:
        """The best response of a user of `route`, if it saves more than `margin`."""
        if not population.strategies:
            path = self.router.shortest(
                population.source, population.sink, route.resources, -margin
            )
            return Route(path) if path else None
        members, starts = self._menus[population.name]
        own = list(route.resources)
        weights = self._join_weights.copy()
        weights[own] = staying = self._stay_weights[own]
        offers = np.add.reduceat(weights[members], starts)
        best = int(offers.argmin())
        return population.strategies[best] if staying.sum() - offers[best] > margin else None

    def movers(self, before: Route, after: Route, most: int) -> int:
        """How many to switch at once, so that the potential falls; 0 unless a block gains."""
        if self.gain(before, after) <= 0:
            return 0
        if most == self._block == 1:
            return 1
        left, joined = (
            [(self.curves[r], self.loads[r]) for r in s] for s in _difference(before, after)
        )

        def loses(nth: int) -> bool:
            saved = sum(curve.at(load - nth + 1) for curve, load in left)
            return saved <= sum(curve.at(load + nth) for curve, load in joined)

        gaining = fewest = min(self._block, most)
        while 2 * gaining <= most and not loses(2 * gaining):
            gaining *= 2
        more = range(gaining + fewest, min(2 * gaining, most + 1), fewest)
        gaining += fewest * bisect_left(more, True, key=loses)
        if gaining < most < gaining + fewest and not loses(most):
            gaining = most
        if gaining > 1 or self._block > 1:
            # Where costs are not monotone, some between the first and the last may have lost.
            fall = sum(curve.sum_to(x) - curve.sum_to(x - gaining) for curve, x in left)
            if fall <= sum(curve.sum_to(x + gaining) - curve.sum_to(x) for curve, x in joined):
                return 1 if self._block == 1 else 0
        return gaining

    def place(self, index: int, route: Route, count: int) -> None:
        self._recount(index, route, count)
        for resource in route.resources:
            self._change_load(resource, count)

    def move(self, index: int, before: Route, after: Route, count: int) -> None:
        self._recount(index, before, -count)
        self._recount(index, after, count)
        for resources, change in zip(_difference(before, after), (-count, count), strict=True):
            for resource in resources:
                self._change_load(resource, change)

    def _recount(self, index: int, route: Route, change: int) -> None:
        counts = self.state[index]
        counts[route] = counts.get(route, 0) + change
        if not counts[route]:
            del counts[route]

    def _change_load(self, resource: int, change: int) -> None:
        curve, block = self.curves[resource], self._block
        load = self.loads[resource] = self.loads[resource] + change
        stay = self._join[resource] if change == block == 1 else curve.near(load - block + 1)
        join = self._stay[resource] if -change == block == 1 else curve.near(load + block)
        self._stay[resource], self._join[resource] = stay, join
        floor, unit = self._floor, self._unit
        stay, join = stay if stay > floor else 0, join if join > floor else 0
        self._stay_weights[resource] = stay if unit == 1 else stay / unit
        self._join_weights[resource] = join if unit == 1 else join / unit


def _difference(before: Route, after: Route) -> tuple[set[int], set[int]]:
    """The resources that a switch leaves, and those that it joins."""
    old, new = set(before.resources), set(after.resources)
    return old - new, new - old


def _menu(population: Population, free: int) -> tuple[Ints, Ints]:
    """The resources of all its strategies in a row, and where each strategy starts."""
    used = [route.resources or (free,) for route in population.strategies]
    starts = list(accumulate(map(len, used[:-1]), initial=0))
    return np.array([resource for resources in used for resource in resources]), np.array(starts)
