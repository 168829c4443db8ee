"""A congestion game: players choose sets of resources, whose costs depend on their loads."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, TypeAlias

from gamesolve.model.congestion_spec import (
    MAX_POPULATIONS,
    MAX_RESOURCES,
    MAX_USERS,
    Resource,
    Route,
    checked_population,
    checked_resource,
    fault,
    named_entries,
)
from gamesolve.model.game import Game, Sense
from gamesolve.model.limits import MAX_MAGNITUDE
from gamesolve.numerics.routing.curves import Curve, Polynomial, Table, sum_over
from gamesolve.numerics.routing.graph import Graph

MAX_DENOMINATOR_DIGITS = 10_000
_MOST_LISTING_WORK = 2_000_000

# For each population, how many of its members take each route in use.
State: TypeAlias = Sequence[Mapping[Route, int]]


class CongestionGame:
    """`resources` and `populations` are mappings with the keys that a game file has.

        CongestionGame(
            {"wide": 10, "narrow": {"polynomial": [0, 1]}},
            {"cars": {"count": 10, "strategies": {"around": ["wide"], "through": ["narrow"]}}},
        )

    Numbers are ints, floats or Fractions. `curves` hold the costs times `denominator`.
    """

    form: ClassVar[str] = "congestion"

    def __init__(
        self, resources: Mapping[Any, Any], populations: Mapping[Any, Any], *, name: str = "game"
    ) -> None:
        self.name = name
        self.sense: Sense = "cost"
        self.resources = tuple(
            checked_resource(*entry)
            for entry in named_entries(resources, ("resources",), MAX_RESOURCES).items()
        )
        self.resource_index = {resource.name: k for k, resource in enumerate(self.resources)}
        self.node_index, self.graph = _network(self.resources)
        self.nodes = tuple(self.node_index)
        self.populations = tuple(
            checked_population(*entry, self.resource_index, self.node_index)
            for entry in named_entries(populations, ("populations",), MAX_POPULATIONS).items()
        )
        self.players = tuple(population.name for population in self.populations)
        self.size = sum(population.count for population in self.populations)
        if self.size > MAX_USERS:
            problem = f"there are {self.size:,} players"
            raise fault(("populations",), problem, f"Use at most {MAX_USERS:,} in all")
        self.routed = tuple(p for p in self.populations if not p.strategies)
        self._check_connections()
        self.denominator = _common_denominator(self.resources)
        self.curves = tuple(map(self._curve, self.resources, self._most_users()))

    def __repr__(self) -> str:
        return f"<CongestionGame {self.name!r}: {self.headline()}>"

    def headline(self) -> str:
        players = f"{self.size:,} player{'s' * (self.size != 1)}"
        count, noun = len(self.resources), "edge" if self.nodes else "resource"
        return f"congestion game, {players} on {count:,} {noun}{'s' * (count != 1)}"

    def to_dict(self) -> dict[str, Any]:
        document: dict[str, Any] = {"name": self.name, "players": list(self.players)}
        if not self.routed:
            document["actions"] = [[r.name for r in p.strategies] for p in self.populations]
        counts = [population.count for population in self.populations]
        return document | {"counts": counts, "type": self.form, "sense": self.sense}

    def normal_form(self) -> Game:
        """With a player for each member of each population."""
        from gamesolve.model.congestion_table import expanded

        return expanded(self)

    def listed_routes(self, most: int) -> list[tuple[Route, ...]] | None:
        """Each population's routes, unless a network has over `most` paths or is large."""
        most = min(most, _MOST_LISTING_WORK // max(1, len(self.nodes) * len(self.resources)))
        listed = []
        for population in self.populations:
            routes = population.strategies
            if not routes:
                paths = self.graph.simple_paths(population.source, population.sink)
                if not most or len(routes := tuple(map(Route, islice(paths, most + 1)))) > most:
                    return None
                most -= len(routes)
            listed.append(routes)
        return listed

    def route_name(self, route: Route) -> str:
        """Its own name; or its nodes; or its edges, where nodes would not tell routes apart."""
        if route.name:
            return route.name
        if self._nodes_name_routes:
            first, heads = self.graph.tails[route.resources[0]], self.graph.heads
            return " > ".join(self.nodes[n] for n in (first, *(heads[e] for e in route.resources)))
        return " + ".join(self.resources[edge].name for edge in route.resources)

    def loads(self, state: State) -> list[int]:
        loads = [0] * len(self.resources)
        for counts in state:
            for route, count in counts.items():
                for resource in route.resources:
                    loads[resource] += count
        return loads

    def potential(self, state: State) -> Fraction:
        return self.amount(sum_over(self.curves, self.loads(state)))

    def total_cost(self, state: State) -> Fraction:
        pairs = zip(self.curves, self.loads(state), strict=True)
        return self.amount(sum(load * curve.at(load) for curve, load in pairs if load))

    def amount(self, scaled: int) -> Fraction:
        """A value of the curves, in the game's own units."""
        return Fraction(scaled, self.denominator)

    @cached_property
    def _nodes_name_routes(self) -> bool:
        parallel = len({resource.ends for resource in self.resources}) < len(self.resources)
        return not parallel and ">" not in "".join(self.nodes)

    def _check_connections(self) -> None:
        # Most trips in a road network can pass through any one node, which saves a search each.
        before_hub: set[int] = set()
        after_hub: set[int] = set()
        for population in sorted(self.routed, key=lambda population: population.source):
            source, sink = population.source, population.sink
            if source in before_hub and sink in after_hub:
                continue
            before_hub = self.graph.reversed.reached_from(source)
            after_hub = self.graph.reached_from(source)
            if sink not in after_hub:
                raise fault(
                    ("populations", population.name),
                    f"there is no route from '{self.nodes[source]}' to '{self.nodes[sink]}'",
                    "Edges run one way, so check their 'from' and 'to', or add one",
                )

    def _most_users(self) -> list[int]:
        """For each resource, a load that is never passed."""
        users = [0] * len(self.resources)
        trips: dict[tuple[int, int], int] = {}
        for population in self.populations:
            for resource in {r for route in population.strategies for r in route.resources}:
                users[resource] += population.count
            if not population.strategies:
                trip = population.source, population.sink
                trips[trip] = trips.get(trip, 0) + population.count
        if all(r.kind == "polynomial" or len(r.numbers) >= self.size for r in self.resources):
            travellers = sum(trips.values())
            return [listed + travellers for listed in users]
        for (source, sink), count in trips.items():
            onward = self.graph.reversed.reached_from(sink, {source})
            for node in self.graph.reached_from(source, {sink}):
                for edge, head in self.graph.leaving[node]:
                    users[edge] += count * (head in onward)
        return users

    def _curve(self, resource: Resource, users: int) -> Curve:
        keys, most = ("resources", resource.name), max(1, users)
        values = [n.numerator * (self.denominator // n.denominator) for n in resource.numbers]
        if resource.kind == "by_load" and len(values) < users:
            raise fault(
                keys,
                f"by_load stops at load {len(values):,}, and {users:,} players may use this",
                f"Give a cost for each load up to {users:,}, or a polynomial",
            )
        curve = Table(values[:most]) if resource.kind == "by_load" else Polynomial(values, most)
        extremes = {load: curve.at(load) for load in curve.corners(1, most)}
        cheapest = min(extremes, key=extremes.__getitem__)
        if self.routed and extremes[cheapest] < 0:
            raise fault(
                keys,
                f"the cost is negative at load {cheapest:,}",
                "Use costs of 0 or more in a network, or list the strategies",
            )
        largest = max(map(abs, extremes.values())) // self.denominator
        if largest * most * len(self.resources) > MAX_MAGNITUDE:
            problem = f"the total cost may pass {MAX_MAGNITUDE:g}"
            raise fault(keys, problem, "Use smaller costs or fewer players")
        return curve


def _network(resources: Sequence[Resource]) -> tuple[dict[str, int], Graph]:
    """The nodes in order of appearance, and the graph. Both are empty without a network."""
    edges = [resource.ends for resource in resources if resource.ends]
    if 0 < len(edges) < len(resources):
        name = next(resource.name for resource in resources if not resource.ends)
        problem = f"'{name}' has no 'from' and 'to', and other resources have"
        raise fault(("resources", name), problem, "Write it like {from: s, to: t, cost: 1}")
    nodes = {node: k for k, node in enumerate(dict.fromkeys(n for ends in edges for n in ends))}
    return nodes, Graph(len(nodes), [nodes[a] for a, _ in edges], [nodes[b] for _, b in edges])


def _common_denominator(resources: Sequence[Resource]) -> int:
    common = 1
    for denominator in {number.denominator for r in resources for number in r.numbers}:
        common = math.lcm(common, denominator)
        if math.log10(common) > MAX_DENOMINATOR_DIGITS:
            problem = f"the costs' common denominator has over {MAX_DENOMINATOR_DIGITS:,} digits"
            raise fault(("resources",), problem, "Write the costs as decimals")
    return common
