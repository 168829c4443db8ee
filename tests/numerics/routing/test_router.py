import math
import random

import numpy as np
import pytest

from gamesolve.numerics.routing import router
from gamesolve.numerics.routing.convex_flow import cheapest_paths
from gamesolve.numerics.routing.curves import Polynomial
from gamesolve.numerics.routing.graph import Graph


def ring_with_chords(draws, size=7):
    edges = [(node, (node + 1) % size) for node in range(size)]
    edges += [draws.sample(range(size), 2) for _ in range(12)]
    return Graph(size, *zip(*edges, strict=True))


@pytest.mark.parametrize("way", ["exact", "interpreted", "compiled"])
def test_the_router_finds_the_best_of_all_paths(way, monkeypatch):
    kernel = router._search.for_work(math.inf) if way == "compiled" else router._search.interpreted
    monkeypatch.setattr(router._search, "for_work", lambda work: kernel)
    for seed in range(60):
        draws = random.Random(seed)
        graph = ring_with_chords(draws)
        stay, join = ([draws.randint(0, 4) for _ in graph.tails] for _ in range(2))
        search = router.Router(graph, np.array([stay, join], object if way == "exact" else float))
        if seed % 2:
            search.aim_at(4)
        paths = list(graph.simple_paths(0, 4))
        for own in paths:
            costs = {p: sum(stay[e] if e in own else join[e] for e in p) for p in paths}
            found = search.shortest(0, 4, own, 0)
            assert costs[found or own] == min(costs.values())
            assert not found or costs[found] < costs[own]


@pytest.mark.parametrize("seed", range(30))
def test_a_cheapest_flow_leaves_no_negative_cycle(seed):
    draws = random.Random(seed)
    graph = ring_with_chords(draws)
    demands = [(sink, draws.randint(1, 10 ** draws.randint(1, 9))) for sink in (2, 5, 5)]
    total = sum(amount for _, amount in demands)
    curves = [Polynomial([draws.choice((0, 0, 3)) for _ in range(3)], total) for _ in graph.tails]
    found = cheapest_paths(graph, curves, 0, demands, lambda: False)
    loads = [0] * len(curves)
    for (sink, amount), paths in zip(demands, found, strict=True):
        assert sum(paths.values()) == amount
        assert set(paths) <= set(graph.simple_paths(0, sink))
        for path, count in paths.items():
            for edge in path:
                loads[edge] += count
    edges = list(zip(graph.tails, graph.heads, curves, loads, strict=True))
    arcs = [(tail, head, curve.at(load + 1)) for tail, head, curve, load in edges]
    arcs += [(head, tail, -curve.at(load)) for tail, head, curve, load in edges if load]
    distance = [0] * graph.size
    for _ in range(graph.size):
        for tail, head, cost in arcs:
            distance[head] = min(distance[head], distance[tail] + cost)
    assert all(distance[head] <= distance[tail] + cost for tail, head, cost in arcs)
