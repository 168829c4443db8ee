"""Congestion games for tests and benchmarks, as the mappings that CongestionGame takes."""

import random


def grid(rows, columns, seed, degree=1):
    """Two-way streets between neighbours, with random whole-number costs."""
    draws = random.Random(seed)
    streets = [((r, c), (r, c + 1)) for r in range(rows) for c in range(columns - 1)]
    streets += [((r, c), (r + 1, c)) for r in range(rows - 1) for c in range(columns)]
    return {
        f"{node(tail)}-{node(head)}": {
            "from": node(tail),
            "to": node(head),
            "cost": {
                "polynomial": [draws.randint(10, 100), *[0] * (degree - 1), draws.randint(1, 10)]
            },
        }
        for street in streets
        for tail, head in (street, street[::-1])
    }


def node(place):
    return f"r{place[0]}c{place[1]}"


def trips(rows, columns, players, populations, seed):
    """One population crosses the grid; several go between random nodes."""
    draws = random.Random(seed)
    places = [node((r, c)) for r in range(rows) for c in range(columns)]
    ends = [draws.sample(places, 2) for _ in range(populations)]
    if populations == 1:
        ends = [(places[0], places[-1])]
    return {
        f"p{k + 1}": {"count": players // populations, "source": source, "sink": sink}
        for k, (source, sink) in enumerate(ends)
    }
