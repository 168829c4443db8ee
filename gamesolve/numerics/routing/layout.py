"""Places in the plane for a graph's nodes, so that distances resemble numbers of hops."""

import numpy as np

from gamesolve.numerics.arrays import Array, Floats
from gamesolve.numerics.routing.graph import Graph

_MOST_PIVOTS = 30
_MOST_REFINED_NODES = 300
_REFINEMENTS = 150


def layout(graph: Graph, left: int, right: int) -> Floats:
    """A row per node, turned so that node `right` lies due right of node `left`."""
    undirected = Graph(graph.size, [*graph.tails, *graph.heads], [*graph.heads, *graph.tails])
    refined = graph.size <= _MOST_REFINED_NODES
    pivots = np.linspace(0, graph.size - 1, graph.size if refined else _MOST_PIVOTS).round()
    hops = np.full((graph.size, len(pivots)), np.nan)
    for column, pivot in enumerate(pivots):
        distances = undirected.distances_to(int(pivot), [1] * len(undirected.tails))
        hops[list(distances), column] = list(distances.values())
    hops[np.isnan(hops)] = np.nanmax(hops) + 1
    # Classical scaling, from the distances to the pivots alone.
    squares = hops**2 - (hops**2).mean(axis=0)
    vectors, sizes, _ = np.linalg.svd(squares - squares.mean(axis=1)[:, None], full_matrices=False)
    places = (vectors[:, :2] * np.sqrt(sizes[:2])) @ np.array([1, 1j])
    if refined:
        places = _relaxed(places, hops)
    places *= np.exp(-1j * np.angle(places[right] - places[left]))
    return np.column_stack([places.real, places.imag])


def _relaxed(places: Array, hops: Floats) -> Array:
    """Stress majorisation in the complex plane, after a nudge that parts twin nodes."""
    places += 0.05 * np.exp(2.4j * np.arange(len(places)))
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_REFINEMENTS):
        apart = places[:, None] - places
        places = inverse @ (weights * hops * apart / np.maximum(abs(apart), 1e-9)).sum(axis=1)
    return places
