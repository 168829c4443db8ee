"""The verifier of congestion games: each route in use against its best alternative, exactly.

It shares no search with the solvers. A player who switches pays the present cost of the
resources that they keep, and the cost with one more user of those that they join.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from statistics import median_low
from typing import TypeAlias

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Population, Route
from gamesolve.numerics.arrays import Stop, never

# From a route and its cost to the cheapest choice of its users and that one's cost.
_Responder: TypeAlias = Callable[[Route, int], tuple[Route, int]]


@dataclass(frozen=True)
class Standing:
    """How one population fares. `scale` is what a tolerance is a fraction of."""

    costs: Mapping[Route, Fraction]
    average: Fraction
    regret: Fraction
    switch: tuple[Route, Route] | None  # the one that gains the regret
    scale: float

    def is_within(self, tol: float) -> bool:
        return self.regret <= tol * self.scale


def audit(game: CongestionGame, state: State, stop: Stop = never) -> list[Standing] | None:
    """None if stopped first."""
    auditor = _Auditor(game, game.loads(state))
    standings: dict[int, Standing] = {}
    for index, population in sorted(enumerate(game.populations), key=lambda pair: pair[1].sink):
        respond, costs = auditor.responder(population), {}
        regret, switch = 0, None
        for route in state[index]:
            if stop():
                return None
            cost = costs[route] = sum(map(auditor.stay.__getitem__, route.resources))
            best, least = respond(route, cost)
            if cost - least > regret:
                regret, switch = cost - least, (route, best)
        total = sum(costs[route] * count for route, count in state[index].items())
        standings[index] = Standing(
            costs={route: game.amount(cost) for route, cost in costs.items()},
            average=Fraction(total, game.denominator * population.count),
            regret=game.amount(regret),
            switch=switch,
            scale=min(abs(total) // population.count, 4 * auditor.step(costs)) / game.denominator,
        )
    return [standings[index] for index in range(len(standings))]


class _Auditor:
    def __init__(self, game: CongestionGame, loads: list[int]) -> None:
        self._graph = game.graph
        self.stay = [curve.near(load) for curve, load in zip(game.curves, loads, strict=True)]
        self._join = [curve.near(load + 1) for curve, load in zip(game.curves, loads, strict=True)]
        self._least = list(map(min, self.stay, self._join))
        self._ahead: dict[int, int] = {}
        self._sink = -1

    def step(self, routes: Iterable[Route]) -> int:
        """What one more user typically adds to the cost of a resource on these routes."""
        steps = [abs(self._join[r] - self.stay[r]) for route in routes for r in route.resources]
        return median_low([step for step in steps if step] or [0])

    def responder(self, population: Population) -> _Responder:
        if population.strategies:
            return self._among_listed(population.strategies)
        if population.sink != self._sink:
            self._sink = population.sink
            self._ahead = self._graph.distances_to(self._sink, self._least)
        return partial(self._among_paths, population.source)

    def _among_paths(self, source: int, route: Route, cost: int) -> tuple[Route, int]:
        weights = self._join
        joining = [weights[edge] for edge in route.resources]
        for edge in route.resources:
            weights[edge] = self.stay[edge]
        path = self._graph.shortest_below(cost, source, self._sink, weights, self._ahead)
        best = (Route(path), sum(weights[edge] for edge in path)) if path else (route, cost)
        for edge, weight in zip(route.resources, joining, strict=True):
            weights[edge] = weight
        return best

    def _among_listed(self, strategies: tuple[Route, ...]) -> _Responder:
        """Only the strategies that overlap a route cost its users other than they cost anyone."""
        entry = [sum(map(self._join.__getitem__, route.resources)) for route in strategies]
        cheap_first = sorted(range(len(entry)), key=entry.__getitem__)
        using: dict[int, list[int]] = {}
        for index, route in enumerate(strategies):
            for resource in route.resources:
                using.setdefault(resource, []).append(index)

        def respond(route: Route, cost: int) -> tuple[Route, int]:
            offers: dict[int, int] = {}
            for resource in route.resources:
                saving = self._join[resource] - self.stay[resource]
                for index in using[resource]:
                    offers[index] = offers.get(index, entry[index]) - saving
            if (apart := next((k for k in cheap_first if k not in offers), None)) is not None:
                offers[apart] = entry[apart]
            least, index = min((offer, index) for index, offer in offers.items())
            return strategies[index], least

        return respond
