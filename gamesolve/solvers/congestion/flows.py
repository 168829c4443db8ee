"""The games in which the least sum of rising curves is a minimum-cost flow.

They have one source, or one sink, or one resource in each strategy, or one population whose
strategies share no resource.
"""

from collections.abc import Sequence

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.numerics.arrays import Stop
from gamesolve.numerics.routing.convex_flow import cheapest_paths
from gamesolve.numerics.routing.curves import Curve, Polynomial
from gamesolve.numerics.routing.graph import Graph
from gamesolve.numerics.routing.parallel import are_parallel, cheapest_places


def least_by_flow(game: CongestionGame, curves: Sequence[Curve], stop: Stop) -> State | None:
    """None if stopped first, or if the game is not one of these."""
    first = game.populations[0]
    routes = [route.resources for route in first.strategies]
    if len(game.populations) == 1 and routes and are_parallel(routes, curves):
        counts = cheapest_places(routes, curves, first.count, stop)
        if counts is None:
            return None
        return [{route: n for route, n in zip(first.strategies, counts, strict=True) if n}]
    if not all(curve.is_rising() and curve.at(1) >= 0 for curve in curves):
        return None
    if len(game.routed) == len(game.populations):
        return _through_network(game, curves, stop)
    singles = all(len(r.resources) == 1 for p in game.populations for r in p.strategies)
    return _one_resource_each(game, curves, stop) if singles and not game.routed else None


def _through_network(game: CongestionGame, curves: Sequence[Curve], stop: Stop) -> State | None:
    trips = [(population.source, population.sink) for population in game.populations]
    for graph, direction in ((game.graph, 1), (game.graph.reversed, -1)):
        starts, ends = list(zip(*trips, strict=True))[::direction]
        if len(set(starts)) == 1:
            demands = [(end, p.count) for end, p in zip(ends, game.populations, strict=True)]
            found = cheapest_paths(graph, curves, starts[0], demands, stop)
            if found is not None:
                return [{Route(p[::direction]): n for p, n in paths.items()} for paths in found]
    return None


def _one_resource_each(game: CongestionGame, curves: Sequence[Curve], stop: Stop) -> State | None:
    """Flow runs from a hub to a node for each resource, and on to one for each population."""
    hub = len(curves)
    tails, heads, routes = [hub] * hub, list(range(hub)), list[Route]()
    demands = [(hub + 1 + k, population.count) for k, population in enumerate(game.populations)]
    for (node, _), population in zip(demands, game.populations, strict=True):
        routes += population.strategies
        tails += [route.resources[0] for route in population.strategies]
        heads += [node] * len(population.strategies)
    graph = Graph(hub + 1 + len(demands), tails, heads)
    free = [Polynomial([0], game.size)] * len(routes)
    found = cheapest_paths(graph, [*curves, *free], hub, demands, stop)
    if found is None:
        return None
    return [{routes[path[1] - hub]: n for path, n in paths.items()} for paths in found]
