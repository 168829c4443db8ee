"""Which routes in use may hold a gain, and how large, so that only those are searched from."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gamesolve.model.congestion import CongestionGame
from gamesolve.model.congestion_spec import Route
from gamesolve.numerics.arrays import Array, Stop
from gamesolve.numerics.routing.router import WORTH_AIMING
from gamesolve.numerics.stopping import poll
from gamesolve.solvers.congestion.traffic import Traffic

Users = tuple[int, Route]  # a population and a route that it takes


class Switch(NamedTuple):
    population: int
    before: Route
    after: Route
    gain: int


Responder = Callable[[int, Route, int], Switch | None]


class Prospects:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._toward = {
            sink: _Routes(traffic, sink, [(k, route) for k in own for route in traffic.state[k]])
            for sink, own in by_sink(traffic.game)
        }

    def update(self, index: int, before: Route, after: Route) -> None:
        """Take note of a move in the traffic."""
        routes = self._toward[self._traffic.game.populations[index].sink]
        routes.add((index, after))
        if before not in self._traffic.state[index]:
            routes.remove((index, before))

    def hopeful(self, stop: Stop) -> Iterator[Users]:
        """Sink by sink. None who gain are missed, as long as nobody moves."""
        router = self._traffic.router
        for sink, routes in self._toward.items():
            if stop():
                return
            hopeful = [routes.users[row] for row in np.flatnonzero(routes.hopes() > 0).tolist()]
            if sink >= 0 and len(hopeful) > WORTH_AIMING:
                router.aim_at(sink)
            yield from hopeful
            router.drop_aim()

    def largest_gain(self, respond: Responder, stop: Stop) -> Switch | None:
        """The best of the switches that `respond` finds."""
        best, margin = None, 0
        for sink, routes in self._toward.items():
            poll(stop)
            hopes, searches = routes.hopes(), 0
            while hopes.item(row := int(hopes.argmax())) > margin:
                if switch := respond(*routes.users[row], margin):
                    best, margin = switch, switch.gain
                hopes[row], searches = 0, searches + 1
                if searches == WORTH_AIMING and sink >= 0:
                    routes.sharpen(hopes, margin, stop)
        return best


class _Routes:
    """The routes in use toward one sink, as rows of edges that a free edge pads."""

    def __init__(self, traffic: Traffic, sink: int, users: list[Users]) -> None:
        self._router, self._sink, self._free = traffic.router, sink, len(traffic.loads)
        self.users = users
        self._row = {each: row for row, each in enumerate(users)}
        width = max(len(route.resources) for _, route in users)
        self._edges = np.array([self._padded(route, width) for _, route in users], np.int64)

    def add(self, users: Users) -> None:
        if users not in self._row:
            row, length = len(self.users), len(users[1].resources)
            height, width = self._edges.shape
            if row == height or length > width:
                room = (0, row * (row == height)), (0, max(0, length - width))
                self._edges = np.pad(self._edges, room, constant_values=self._free)
            self._edges[row] = self._padded(users[1], max(length, width))
            self.users.append(users)
            self._row[users] = row

    def remove(self, users: Users) -> None:
        row, last = self._row[users], self.users.pop()
        if last != users:
            self.users[row], self._row[last] = last, row
            self._edges[row] = self._edges[len(self.users)]
        del self._row[users]

    def hopes(self) -> Array:
        """For each route, a gain that its users cannot pass."""
        if self._sink < 0:
            return np.full(len(self.users), math.inf)
        detours = self._router.detours(self._sink)
        edges = self._edges[: len(self.users)]
        return np.asarray(detours.take(edges) @ np.ones(edges.shape[1], detours.dtype))

    def sharpen(self, hopes: Array, margin: int, stop: Stop) -> None:
        """Put the true gains in place of the hopes that are above `margin`."""
        if len(rows := np.flatnonzero(hopes > margin)):
            hopes[rows] = self._router.gains(self._sink, self._edges[rows], hopes.max(), stop)

    def _padded(self, route: Route, width: int) -> tuple[int, ...]:
        return route.resources + (self._free,) * (width - len(route.resources))


def by_sink(game: CongestionGame) -> list[tuple[int, list[int]]]:
    """Each sink, or -1 for listed strategies, with the populations bound there."""
    sinks = [population.sink for population in game.populations]
    order = sorted(range(len(sinks)), key=sinks.__getitem__)
    return [(sink, list(alike)) for sink, alike in groupby(order, sinks.__getitem__)]
