"""A verified equilibrium of 10,000 players on a 16x17 grid of 1,022 edges."""

import gamesolve
from gamesolve.model.congestion import CongestionGame
from tests.benchmarks.harness import Row
from tests.congestion_games import grid, trips


def make(size, seed):
    rows, columns, players, populations = size
    return grid(rows, columns, seed), trips(rows, columns, players, populations, seed)


def ours(spec):
    result = gamesolve.solve(CongestionGame(*spec), "nash")
    assert result.status == "solved"
    assert result.equilibria[0].regret == 0
    return result


def dijkstra_loop(spec):
    """Players enter one by one, then take turns to reroute until a round changes nothing."""
    import networkx as nx

    resources, populations = spec
    graph = nx.DiGraph()
    for edge in resources.values():
        base, slope = edge["cost"]["polynomial"]
        graph.add_edge(edge["from"], edge["to"], slope=slope, weight=base + slope)

    def add(path, change):
        for ends in nx.utils.pairwise(path):
            edge = graph.edges[ends]
            edge["weight"] += change * edge["slope"]

    players = [(p["source"], p["sink"]) for p in populations.values() for _ in range(p["count"])]
    paths, moved = [[] for _ in players], True
    while moved:
        moved = False
        for index, (source, sink) in enumerate(players):
            path = paths[index]
            add(path, -1)
            cost, best = nx.single_source_dijkstra(graph, source, sink)
            if not path or cost < sum(graph.edges[e]["weight"] for e in nx.utils.pairwise(path)):
                paths[index], moved = best, True
            add(paths[index], 1)


def row(trips_in_words, populations):
    return Row(
        f"nash, 10,000 players on 1,022 edges, {trips_in_words}",
        make,
        size=(16, 17, 10_000, populations),
        small=(4, 4, 40, min(populations, 4)),
        ours=ours,
        peers={"networkx Dijkstra loop": dijkstra_loop},
        target=20,
        timeout=90,
    )


ROWS = [row("one trip", 1), row("100 trips", 100), row("a trip each", 10_000)]
