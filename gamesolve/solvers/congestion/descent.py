"""Better responses by many players at once, until the sum of the curves is at a local minimum."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.model.run import Run
from gamesolve.numerics.routing.curves import Curve, sum_over
from gamesolve.numerics.routing.router import WORTH_AIMING
from gamesolve.solvers.congestion.traffic import Traffic

_REFINEMENT = 4


class Descent:
    """Counts its sweeps and moves over all calls, and gives up after `most_moves`."""

    def __init__(
        self, game: CongestionGame, run: Run, curves: Sequence[Curve], most_moves: float = math.inf
    ) -> None:
        self.game, self.run, self.curves, self.most_moves = game, run, curves, most_moves
        self.sweeps = self.moves = 0
        self._by_sink = by_sink(game)

    def settle(self, start: State | None = None, *, exact: bool = False) -> State | None:
        """By default populations enter one by one. None if stopped before all have."""
        traffic = Traffic(self.game, self.curves, exact=exact)
        for index, population in enumerate(self.game.populations):
            if start is None and self.run.should_stop():
                return None
            counts = start[index] if start else {traffic.entry_route(population): population.count}
            for route, count in counts.items():
                traffic.place(index, route, count)
                if start is None and self.run.tracing:
                    name = self.game.route_name(route)
                    self.run.step("entry", population=population.name, players=count, take=name)
        # Small moves wait for the large ones, or they would scatter players over many routes.
        grain = max(population.count for population in self.game.populations)
        while grain > 1 and not self.run.stopped:
            grain = max(1, grain // _REFINEMENT)
            while grain > 1 and self._sweep(traffic, grain):
                pass
        while self._sweep(traffic, 1):
            pass
        return traffic.state

    def _sweep(self, traffic: Traffic, grain: int) -> bool:
        """Let each route's users respond, in blocks of `grain`. True if another sweep is due."""
        run, earlier = self.run, self.moves
        self.sweeps += 1
        run.progress(f"sweep {self.sweeps:,}, {self.moves:,} moves")
        for index, route in _aimed_routes(traffic, self._by_sink):
            if run.should_stop():
                return False
            better = traffic.better_route(self.game.populations[index], route)
            users = traffic.state[index][route]
            if better and (count := traffic.movers(route, better, min(grain, users), users)):
                if self.moves >= self.most_moves:
                    run.stopped = "iteration limit"
                    return False
                traffic.move(index, route, better, count)
                self.moves += 1
                if run.tracing:
                    self._record(traffic, index, route, better, count)
        return self.moves > earlier

    def _record(self, traffic: Traffic, index: int, old: Route, new: Route, count: int) -> None:
        game = self.game
        self.run.step(
            "move",
            population=game.players[index],
            players=count,
            leave=game.route_name(old),
            take=game.route_name(new),
            potential=game.amount(sum_over(self.curves, traffic.loads)),
        )


def by_sink(game: CongestionGame) -> list[tuple[int, list[int]]]:
    """Each sink, or -1 for listed strategies, with the populations bound there."""
    sinks = [population.sink for population in game.populations]
    order = sorted(range(len(sinks)), key=sinks.__getitem__)
    return [(sink, list(alike)) for sink, alike in groupby(order, sinks.__getitem__)]


def _aimed_routes(
    traffic: Traffic, groups: list[tuple[int, list[int]]]
) -> Iterator[tuple[int, Route]]:
    """Sink by sink, the routes in use. Searches from them are right as long as nobody moves."""
    for sink, populations in groups:
        used = [(index, route) for index in populations for route in traffic.state[index]]
        aimed = sink >= 0 and len(used) >= WORTH_AIMING
        if aimed:
            traffic.router.aim_at(sink)
        yield from used
        if aimed:
            traffic.router.drop_aim()
