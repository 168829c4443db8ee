"""Better responses by many players at once, until the sum of the curves is at a local minimum."""

import math
from collections.abc import Sequence

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.model.run import Run
from gamesolve.numerics.routing.curves import Curve, sum_over
from gamesolve.solvers.congestion.prospects import Prospects
from gamesolve.solvers.congestion.traffic import Traffic

_REFINEMENT = 4


class Descent:
    """Counts its sweeps and moves over all calls, and gives up after `most_moves`."""

    def __init__(
        self, game: CongestionGame, run: Run, curves: Sequence[Curve], most_moves: float = math.inf
    ) -> None:
        self.game, self.run, self.curves, self.most_moves = game, run, curves, most_moves
        self.sweeps = self.moves = 0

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
        block = max(population.count for population in self.game.populations)
        prospects = Prospects(traffic)
        while not self.run.stopped:
            traffic.use_blocks(block := max(1, block // _REFINEMENT))
            while self._sweep(traffic, prospects):
                pass
            if block == 1:
                break
        return traffic.state

    def _sweep(self, traffic: Traffic, prospects: Prospects) -> bool:
        """Let each route's users respond. True if another sweep is due."""
        run, earlier = self.run, self.moves
        self.sweeps += 1
        run.progress(f"sweep {self.sweeps:,}, {self.moves:,} moves")
        for index, route in prospects.hopeful(run.should_stop):
            if run.should_stop():
                return False
            better = traffic.better_route(self.game.populations[index], route)
            if better and (count := traffic.movers(route, better, traffic.state[index][route])):
                if self.moves >= self.most_moves:
                    run.stopped = "iteration limit"
                    return False
                traffic.move(index, route, better, count)
                prospects.update(index, route, better)
                self.moves += 1
                if run.tracing:
                    self._record(traffic, index, route, better, count)
        return self.moves > earlier and not run.stopped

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
