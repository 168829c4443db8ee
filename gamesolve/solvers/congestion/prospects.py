"""Which routes in use may hold the largest gain, so that max-gain dynamics search only those."""

import math
from collections.abc import Iterator

import numpy as np

from gamesolve.model.congestion_spec import Route
from gamesolve.solvers.congestion.traffic import Traffic

Users = tuple[int, Route]  # a population and a route that it takes


class Prospects:
    """The routes in use toward one sink, as rows of edges that a free edge pads."""

    def __init__(self, traffic: Traffic, sink: int, populations: list[int]) -> None:
        self._traffic, self._sink = traffic, sink
        self._users: list[Users] = []
        self._row: dict[Users, int] = {}
        self._edges = np.zeros((0, 0), np.int64)
        for index in populations:
            for route in traffic.state[index]:
                self.update((index, route))

    def update(self, users: Users) -> None:
        """Take note that a route may have come into use, or fallen out of it."""
        index, route = users
        if route not in self._traffic.state[index]:
            row, last = self._row[users], self._users.pop()
            if last != users:
                self._users[row], self._row[last] = last, row
                self._edges[row] = self._edges[len(self._users)]
            del self._row[users]
        elif users not in self._row:
            row, length, free = len(self._users), len(route.resources), len(self._traffic.loads)
            height, width = self._edges.shape
            if row == height or length > width:
                room = (0, (row + 1) * (row == height)), (0, max(0, length - width))
                self._edges = np.pad(self._edges, room, constant_values=free)
            self._edges[row] = route.resources + (free,) * (max(length, width) - length)
            self._users.append(users)
            self._row[users] = row

    def best_first(self) -> Iterator[tuple[Users, float]]:
        """Each with a gain that its users cannot pass. Paths that offer none are left out."""
        if self._sink < 0:
            yield from ((users, math.inf) for users in self._users)
            return
        detours = self._traffic.router.detours(self._sink)
        hopes = detours.take(self._edges[: len(self._users)]).sum(axis=1)
        while (hope := hopes.item(row := int(hopes.argmax()))) > 0:
            yield self._users[row], hope
            hopes[row] = 0
