"""Random small congestion games, and their answers by brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, product

from hypothesis import strategies as st

SCALES = (1, Fraction(1, 3), 10**15, Fraction(1, 10**15))


@st.composite
def costs(draw, players, scale, lowest):
    """Small values, so that ties abound. Tables need not be monotone, and parabolas may dip."""
    kind = draw(st.sampled_from(("constant", "rising", "table", "dipping")))
    if kind == "constant":
        return scale * draw(st.integers(lowest, 4))
    if kind == "table":
        values = draw(st.lists(st.integers(lowest, 5), min_size=players, max_size=players))
        return {"by_load": [scale * value for value in values]}
    if kind == "dipping":
        centre = draw(st.integers(1, 4))
        return {"polynomial": [scale * centre**2, -2 * scale * centre, scale]}
    terms = draw(st.lists(st.integers(0, 2), min_size=2, max_size=3))
    return {"polynomial": [scale * term for term in terms]}


@st.composite
def rising_costs(draw, players, scale, lowest):
    return {"polynomial": [scale * draw(st.integers(0, 3)) for _ in range(draw(st.integers(1, 3)))]}


@st.composite
def listed_games(draw, most=2):
    counts = draw(st.lists(st.integers(1, most), min_size=1, max_size=2))
    scale, cost = draw(st.sampled_from(SCALES)), draw(st.sampled_from((costs, rising_costs)))
    resources = {name: draw(cost(sum(counts), scale, -2)) for name in "abcd"}
    sizes = draw(st.sampled_from(((0, 3), (1, 1))))
    used = st.lists(st.sampled_from("abcd"), min_size=sizes[0], max_size=sizes[1], unique=True)
    populations = {
        f"p{k}": {
            "count": count,
            "strategies": {f"s{n}": draw(used) for n in range(draw(st.integers(1, 3)))},
        }
        for k, count in enumerate(counts)
    }
    return resources, populations


@st.composite
def network_games(draw, most=2):
    """A ring, so that every trip has a route, and a few more edges, which may be parallel."""
    counts = draw(st.lists(st.integers(1, most), min_size=1, max_size=2))
    scale, cost = draw(st.sampled_from(SCALES)), draw(st.sampled_from((costs, rising_costs)))
    pairs = st.permutations("wxyz").map(lambda nodes: nodes[:2])
    edges = [*pairwise("wxyzw"), *draw(st.lists(pairs, min_size=1, max_size=4))]
    resources = {
        f"e{k}": {"from": tail, "to": head, "cost": draw(cost(sum(counts), scale, 0))}
        for k, (tail, head) in enumerate(edges)
    }
    populations = {
        f"p{k}": {"count": count, **dict(zip(("source", "sink"), draw(pairs), strict=True))}
        for k, count in enumerate(counts)
    }
    if len(counts) > 1 and draw(st.sampled_from((False, False, False, True))):
        populations["p1"] = {"count": counts[1], "strategies": {"a": ["e0", "e2"], "b": ["e4"]}}
    return resources, populations


def small_games(most=2):
    return st.one_of(listed_games(most), network_games(most))


class Reference:
    """A state is a sorted tuple of routes for each population; a route, a (name, resources)."""

    def __init__(self, resources, populations):
        self.resources, self.populations = resources, populations
        self.routes = [
            [(name, tuple(used)) for name, used in p["strategies"].items()]
            if "strategies" in p
            else [("", path) for path in self._paths([p["source"]], p["sink"])]
            for p in populations.values()
        ]

    def _paths(self, nodes, sink):
        if nodes[-1] == sink:
            yield ()
            return
        for name, edge in self.resources.items():
            if edge["from"] == nodes[-1] and edge["to"] not in nodes:
                yield from ((name, *rest) for rest in self._paths([*nodes, edge["to"]], sink))

    def states(self):
        pairs = zip(self.routes, self.populations.values(), strict=True)
        return list(
            product(*(combinations_with_replacement(sorted(r), p["count"]) for r, p in pairs))
        )

    def state_of(self, routes):
        """From the JSON field `routes`."""
        return tuple(
            tuple(
                sorted(
                    (route["name"] if "strategies" in population else "", tuple(route["resources"]))
                    for route in routes[name]
                    for _ in range(route["count"])
                )
            )
            for name, population in self.populations.items()
        )

    def claim(self, state):
        return [Counter(name or " + ".join(used) for name, used in own) for own in state]

    def cost(self, resource, load):
        cost = self.resources[resource]
        cost = cost.get("cost", cost) if isinstance(cost, dict) else cost
        if not isinstance(cost, dict):
            return cost
        if "by_load" in cost:
            return cost["by_load"][load - 1]
        return sum(term * load**power for power, term in enumerate(cost["polynomial"]))

    def loads(self, state):
        return Counter(resource for own in state for _, used in own for resource in used)

    def total(self, state):
        return sum(load * self.cost(name, load) for name, load in self.loads(state).items())

    def potential(self, state):
        loads = self.loads(state).items()
        return sum(self.cost(name, x + 1) for name, load in loads for x in range(load))

    def options(self, state):
        """For each route in use: its population, its cost, and the least cost on offer."""
        loads = self.loads(state)
        for index, (own, routes) in enumerate(zip(state, self.routes, strict=True)):
            for _, used in set(own):
                offers = [
                    sum(self.cost(r, loads[r] + (r not in used)) for r in other)
                    for other in (used, *(other for _, other in routes))
                ]
                yield index, offers[0], min(offers)

    def regrets(self, state):
        options = list(self.options(state))
        return [max(now - best for k, now, best in options if k == p) for p in range(len(state))]

    def equilibria(self):
        return {state for state in self.states() if not any(self.regrets(state))}
