"""The shortest-path searches that players make again and again as loads change."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array, Ints, Stop, is_exact
from gamesolve.numerics.kernel import INTERPRETED_SLICE, Kernel
from gamesolve.numerics.routing.graph import Graph, Path
from gamesolve.numerics.stopping import poll

# The rows of a packed graph, and of the weights.
_STARTS, _EDGES, _HEADS, _TAILS, _ARRIVED_BY, _FOUND = range(6)
STAY, JOIN = range(2)
# Aiming costs about as much as this many searches save by it.
WORTH_AIMING = 3
_NO_EDGES: Ints = np.zeros(0, np.int64)


@Kernel
def _search(
    graph: Ints,
    weights: Array,
    own: Ints,
    source: int,
    sink: int,
    slack: Any,
    ahead: Array,
    distance: Array,
) -> int:
    """A*, for a user of the edges `own` who wants a path below their own cost plus `slack`.

    Returns the number of edges found, which it lists from the sink back; 0 if there is none.
    """
    limit = slack
    for edge in own:
        limit += weights[STAY, edge]
    if ahead[source] >= limit:
        return 0
    for edge in own:
        weights[STAY, edge], weights[JOIN, edge] = weights[JOIN, edge], weights[STAY, edge]
    for node in range(len(distance)):
        distance[node] = limit
    distance[source] = 0
    heap = [(ahead[source], source)]
    length = 0
    while heap:
        estimate, node = heappop(heap)
        if node == sink:
            while node != source:
                graph[_FOUND, length] = graph[_ARRIVED_BY, node]
                node = graph[_TAILS, graph[_FOUND, length]]
                length += 1
            break
        here = distance[node]
        if estimate > here + ahead[node]:
            continue
        for position in range(graph[_STARTS, node], graph[_STARTS, node + 1]):
            edge, head = graph[_EDGES, position], graph[_HEADS, position]
            further = here + weights[JOIN, edge]
            if further < distance[head] and further + ahead[head] < limit:
                distance[head] = further
                graph[_ARRIVED_BY, head] = edge
                heappush(heap, (further + ahead[head], head))
    for edge in own:
        weights[STAY, edge], weights[JOIN, edge] = weights[JOIN, edge], weights[STAY, edge]
    return length


@Kernel
def _gains(
    arcs: Ints,
    weights: Array,
    routes: Ints,
    sources: Ints,
    sink: int,
    distance: Array,
    gains: Array,
) -> None:
    """What a user of each route saves at best, by Bellman-Ford on the rows of `arcs`.

    An arc is an edge, its tail, its head, and 1 unless the arcs from its head all come later.
    """
    for row in range(len(routes)):
        cost = 0 * weights[STAY, 0]
        for edge in routes[row]:
            cost += weights[STAY, edge]
            weights[STAY, edge], weights[JOIN, edge] = weights[JOIN, edge], weights[STAY, edge]
        for node in range(len(distance)):
            distance[node] = cost
        distance[sources[row]] = 0
        again = True
        while again:
            again = False
            for arc in range(len(arcs)):
                further = distance[arcs[arc, 1]] + weights[JOIN, arcs[arc, 0]]
                if arcs[arc, 3] and further < distance[arcs[arc, 2]]:
                    again = True
                distance[arcs[arc, 2]] = min(distance[arcs[arc, 2]], further)
        gains[row] = cost - distance[sink]
        for edge in routes[row]:
            weights[STAY, edge], weights[JOIN, edge] = weights[JOIN, edge], weights[STAY, edge]


class Router:
    """Searches under `weights`: what each edge costs to STAY on and to JOIN, never negative.

    The weights are floats or Python ints, and their owner changes them in place.
    """

    def __init__(self, graph: Graph, weights: Array) -> None:
        self._forward, self._backward = _packed(graph), _packed(graph.reversed)
        self._weights, self._exact = weights, is_exact(weights)
        self._blind = np.zeros(graph.size, weights.dtype)
        self._distance = self._blind.copy()
        self._ahead, self._aimed_at = self._blind, -1
        self._tails, self._heads = np.array(graph.tails), np.array(graph.heads)
        self._work = 4 * len(graph.tails)

    def aim_at(self, sink: int) -> None:
        """Speed up searches for `sink`. Once a weight falls, they may miss the shortest path."""
        self._ahead, self._aimed_at = self._distances_to(sink, self._weights.min(axis=0)), sink

    def detours(self, sink: int) -> Array:
        """For each edge, what staying on it adds to a newcomer's shortest way to `sink`, or 0.

        Nobody gains more by switching than the sum of these over their path: measured against
        those shortest ways, every edge that they could join adds 0 or more.
        """
        ahead = self._distances_to(sink, self._weights[JOIN])
        extra: Array = self._weights[STAY].copy()
        extra[: len(self._tails)] += ahead[self._heads] - ahead[self._tails]
        extra[extra < 0] = 0
        return extra

    def gains(self, sink: int, routes: Ints, most: Any, stop: Stop) -> Array:
        """What a user of each row of edges saves at best, where no sum of detours passes `most`.

        Near an equilibrium, the few edges that matter all lead toward the sink, so one pass over
        them does the work of a search.
        """
        ahead = self._distances_to(sink, self._weights[JOIN])
        falls = ahead[self._tails] - ahead[self._heads]
        edges = np.flatnonzero(self._weights.min(axis=0)[: len(falls)] - falls <= most)
        edges = edges[np.argsort(-ahead[self._tails[edges]], kind="stable")]
        arcs = np.column_stack([edges, self._tails[edges], self._heads[edges], falls[edges] <= 0])
        sources, gains = self._tails[routes[:, 0]], np.empty(len(routes), self._weights.dtype)
        kernel = _gains.interpreted if self._exact else _gains.for_work(len(routes) * len(arcs))
        step = max(1, INTERPRETED_SLICE // len(arcs))
        for first in range(0, len(routes), step):
            poll(stop)
            rows = slice(first, first + step)
            kernel(
                arcs, self._weights, routes[rows], sources[rows], sink, self._distance, gains[rows]
            )
        return gains

    def drop_aim(self) -> None:
        self._aimed_at = -1

    def shortest(self, source: int, sink: int, own: Sequence[int], slack: float) -> Path:
        """The best path for a user of `own`, if below their cost plus `slack`; or else ()."""
        length = self._kernel()(
            self._forward,
            self._weights,
            np.array(own, np.int64),
            source,
            sink,
            slack if self._exact else float(slack),
            self._ahead if sink == self._aimed_at else self._blind,
            self._distance,
        )
        return tuple(self._forward[_FOUND, length - 1 :: -1].tolist()) if length else ()

    def _distances_to(self, sink: int, lengths: Array) -> Array:
        both, beyond = np.array([lengths, lengths]), lengths.sum() * 2 + 1
        distances = np.empty_like(self._blind)
        self._kernel()(self._backward, both, _NO_EDGES, sink, -1, beyond, self._blind, distances)
        return distances

    def _kernel(self) -> Callable[..., int]:
        return _search.interpreted if self._exact else _search.for_work(self._work)


def _packed(graph: Graph) -> Ints:
    count = len(graph.tails)
    packed = np.zeros((6, max(count, graph.size + 1)), np.int64)
    packed[_STARTS, : graph.size + 1] = list(accumulate(map(len, graph.leaving), initial=0))
    packed[_EDGES : _HEADS + 1, :count] = np.transpose([e for out in graph.leaving for e in out])
    packed[_TAILS, :count] = graph.tails
    return packed
