"""A directed graph, which may have parallel edges, and exact searches in it."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from typing import TypeAlias

Path: TypeAlias = tuple[int, ...]  # edges, in order


class Graph:
    def __init__(self, size: int, tails: Sequence[int], heads: Sequence[int]) -> None:
        self.size, self.tails, self.heads = size, tails, heads
        self.leaving: list[list[tuple[int, int]]] = [[] for _ in range(size)]  # (edge, head)
        for edge, (tail, head) in enumerate(zip(tails, heads, strict=True)):
            self.leaving[tail].append((edge, head))

    @cached_property
    def reversed(self) -> "Graph":
        return Graph(self.size, self.heads, self.tails)

    def reached_from(self, start: int, avoiding: Collection[int] = ()) -> set[int]:
        reached, waiting = {start}, [start]
        while waiting:
            for _, head in self.leaving[waiting.pop()]:
                if head not in reached and head not in avoiding:
                    reached.add(head)
                    waiting.append(head)
        return reached

    def distances_to(self, sink: int, weights: Sequence[int]) -> dict[int, int]:
        """Of the nodes that have a path to `sink`. No weight may be negative."""
        entering = self.reversed.leaving
        distances: dict[int, int] = {}
        heap = [(0, sink)]
        while heap:
            distance, node = heappop(heap)
            if node not in distances:
                distances[node] = distance
                for edge, tail in entering[node]:
                    if tail not in distances:
                        heappush(heap, (distance + weights[edge], tail))
        return distances

    def shortest_below(
        self, limit: int, source: int, sink: int, weights: Sequence[int], ahead: dict[int, int]
    ) -> Path | None:
        """A shortest path, if it is shorter than `limit`.

        This is A*: `ahead` holds the distances to `sink` under weights that are no larger.
        """
        arrived_by: dict[int, int] = {}
        heap = [(ahead[source], source, 0, -1)]
        while heap:
            _, node, distance, last = heappop(heap)
            if node in arrived_by:
                continue
            arrived_by[node] = last
            if node == sink:
                path = []
                while node != source:
                    path.append(arrived_by[node])
                    node = self.tails[path[-1]]
                return tuple(reversed(path))
            for edge, head in self.leaving[node]:
                if head in ahead and head not in arrived_by:
                    further = distance + weights[edge]
                    if (estimate := further + ahead[head]) < limit:
                        heappush(heap, (estimate, head, further, edge))
        return None

    def simple_paths(self, source: int, sink: int) -> Iterator[Path]:
        """Each path that repeats no node. No dead end is entered, so each comes quickly."""
        waiting: list[tuple[int, Path]] = [(source, ())]
        while waiting:
            node, path = waiting.pop()
            if node == sink:
                yield path
                continue
            onward = self.leaving[node]
            if len(onward) > 1:
                visited = {node, *(self.tails[edge] for edge in path)}
                useful = self.reversed.reached_from(sink, visited)
                onward = [(edge, head) for edge, head in onward if head in useful]
            waiting += [(head, (*path, edge)) for edge, head in reversed(onward)]
