"""The cheapest whole-number flow from one source under convex costs, by capacity scaling.

Minoux (1986). Flow moves in steps that halve, and node prices keep every step's reduced cost
non-negative, which at step 1 proves the flow optimal.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

from gamesolve.numerics.arrays import Stop
from gamesolve.numerics.routing.curves import Curve
from gamesolve.numerics.routing.graph import Graph, Path

Demand = tuple[int, int]  # a sink, and how many go there


def cheapest_paths(
    graph: Graph, curves: Sequence[Curve], source: int, demands: Sequence[Demand], stop: Stop
) -> list[dict[Path, int]] | None:
    """For each demand, how many take each path, so that the curves' sums are least in all.

    The curves must never fall or be negative, and have room for the demands. None if stopped.
    """
    total = sum(amount for _, amount in demands)
    excess = [0] * graph.size
    excess[source] = total
    for sink, amount in demands:
        excess[sink] -= amount
    scaling = _Scaling(graph, curves, excess, 1 << (total.bit_length() - 1))
    while scaling.step:
        if not scaling.balance(stop):
            return None
        scaling.step //= 2
    return [_take_paths(graph, scaling.flow, source, *demand) for demand in demands]


class _Scaling:
    """Arc 2e adds a step to edge e, and arc 2e + 1 takes one away."""

    def __init__(self, graph: Graph, curves: Sequence[Curve], excess: list[int], step: int) -> None:
        self.curves, self.excess = curves, excess
        self.step = self.first_step = step
        self.flow = [0] * len(curves)
        self.price = [0] * graph.size
        self.cost: list[int | None] = [None] * (2 * len(curves))  # None where there is no room
        ends = list(zip(graph.tails, graph.heads, strict=True))
        self.arcs = Graph(
            graph.size, [n for pair in ends for n in pair], [n for a, b in ends for n in (b, a)]
        )

    def balance(self, stop: Stop) -> bool:
        """Send all excess that can go in steps of the present size. False if stopped first."""
        tails, heads, price = self.arcs.tails, self.arcs.heads, self.price
        for edge in range(len(self.curves)):
            if edge % 1024 == 0 and stop():
                return False
            self._cost_edge(edge)
            for arc in (2 * edge, 2 * edge + 1):
                saving = price[heads[arc]] - price[tails[arc]]
                while (cost := self.cost[arc]) is not None and cost < saving:
                    self._push(arc)
        for node in range(len(price)):
            while self.excess[node] >= self.step and self._augment(node):
                if stop():
                    return False
        return True

    def _cost_edge(self, edge: int) -> None:
        curve, flow, step = self.curves[edge], self.flow[edge], self.step
        here, steps = curve.sum_to(flow), self.first_step // step
        for arc, other in ((2 * edge, flow + step), (2 * edge + 1, flow - step)):
            fits = 0 <= other <= curve.most
            self.cost[arc] = (curve.sum_to(other) - here) * steps if fits else None

    def _push(self, arc: int) -> None:
        self.flow[arc // 2] += -self.step if arc % 2 else self.step
        self.excess[self.arcs.tails[arc]] -= self.step
        self.excess[self.arcs.heads[arc]] += self.step
        self._cost_edge(arc // 2)

    def _augment(self, start: int) -> bool:
        """Send a step to the nearest node that lacks one, if there is any."""
        price, costs, leaving = self.price, self.cost, self.arcs.leaving
        settled: dict[int, tuple[int, int]] = {}
        heap = [(0, 0, start, -1)]
        while heap:
            distance, hops, node, last = heappop(heap)
            if node in settled:
                continue
            settled[node] = distance, last
            if self.excess[node] <= -self.step:
                for near, (nearer, _) in settled.items():
                    price[near] += nearer - distance
                while node != start:
                    self._push(arc := settled[node][1])
                    node = self.arcs.tails[arc]
                return True
            base = distance + price[node]
            for arc, head in leaving[node]:
                if head not in settled and (cost := costs[arc]) is not None:
                    heappush(heap, (base + cost - price[head], hops + 1, head, arc))
        return False


def _take_paths(
    graph: Graph, flow: list[int], source: int, sink: int, wanted: int
) -> dict[Path, int]:
    """Walk back from the sink along the flow, and take what is found out of it."""
    entering, paths = graph.reversed.leaving, {}
    while wanted:
        node, edges, seen = sink, list[int](), dict[int, int]()
        while node != source and node not in seen:
            seen[node] = len(edges)
            edge, node = next(pair for pair in entering[node] if flow[pair[0]])
            edges.append(edge)
        if node == source:
            amount = paths[tuple(reversed(edges))] = min(wanted, *(flow[edge] for edge in edges))
            wanted -= amount
        else:  # a cycle, which in a cheapest flow is free
            edges = edges[seen[node] :]
            amount = min(flow[edge] for edge in edges)
        for edge in edges:
            flow[edge] -= amount
    return paths
