"""Which routes in use may hold the largest gain, so that max-gain dynamics search only those."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gamesolve.model.congestion_spec import Route
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.routing.router import WORTH_AIMING
from gamesolve.solvers.congestion.traffic import Traffic

Users = tuple[int, Route]  # a population and a route that it takes


class Switch(NamedTuple):
    population: int
    before: Route
    after: Route
    gain: int


Responder = Callable[[int, Route, int], Switch | None]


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

    def largest_gain(self, margin: int, respond: Responder) -> Switch | None:
        """The best of the switches that `respond` finds, if it gains more than `margin`."""
        best, router = None, self._traffic.router
        for searches, (users, hope) in enumerate(self._best_first()):
            if hope <= margin:
                break
            if searches == WORTH_AIMING and self._sink >= 0:
                router.aim_at(self._sink)
            if switch := respond(*users, margin):
                best, margin = switch, switch.gain
        router.drop_aim()
        return best

    def _best_first(self) -> Iterator[tuple[Users, float]]:
        """Each with a gain that its users cannot pass."""
        if self._sink < 0:
            return ((users, math.inf) for users in self._users)
        detours = self._traffic.router.detours(self._sink)
        hopes = detours.take(self._edges[: len(self._users)]).sum(axis=1)
        return ((self._users[row], hopes.item(row)) for row in _largest_first(hopes))


def _largest_first(values: Array) -> Iterator[int]:
    """The first few usually suffice, so they come without sorting."""
    left = values.copy()
    for _ in range(min(WORTH_AIMING, len(left))):
        yield (row := int(left.argmax()))
        left[row] = -1
    rest = np.flatnonzero(left > 0)
    yield from rest[np.argsort(-left[rest], kind="stable")].tolist()
