"""The exact search over route counts, for games whose routes are few enough to list."""

import math
from collections.abc import Iterator, Sequence

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.model.errors import NotApplicable
from gamesolve.model.run import Run
from gamesolve.numerics.routing.boxes import BoxSearch, Counts
from gamesolve.numerics.routing.curves import Curve

MAX_SEARCHED_PATHS = 1_000
# Unless a proof is asked for, a search gets about half a second of work, and few paths.
_BUDGET = 1_500_000
_MOST_QUICK_PATHS = 100


class RouteSearch:
    def __init__(
        self, game: CongestionGame, run: Run, routes: Sequence[Sequence[Route]], budget: float
    ) -> None:
        self._routes = routes
        sizes = [population.count for population in game.populations]
        resources = [[route.resources for route in own] for own in routes]
        self.boxes = BoxSearch(sizes, resources, game.curves, run.should_stop, budget)

    def equilibria(self) -> Iterator[State]:
        return map(self._state, self.boxes.equilibria())

    def least(self, curves: Sequence[Curve], known: State, *, stable: bool) -> tuple[State, bool]:
        """The state or equilibrium with the least sum found, and whether that is proven least."""
        pairs = zip(known, self._routes, strict=True)
        counts = [taken.get(route, 0) for taken, own in pairs for route in own]
        return self._state(self.boxes.least(curves, counts, stable=stable)), self.boxes.finished

    def _state(self, counts: Counts) -> State:
        rest = iter(counts)
        return [{route: count for route in own if (count := next(rest))} for own in self._routes]


def quick_search(game: CongestionGame, run: Run) -> RouteSearch | None:
    routes = game.listed_routes(_MOST_QUICK_PATHS)
    return None if routes is None else RouteSearch(game, run, routes, _BUDGET)


def full_search(game: CongestionGame, run: Run, flag: str) -> RouteSearch:
    routes = game.listed_routes(MAX_SEARCHED_PATHS)
    if routes is None:
        raise NotApplicable(f"the network has too many paths for {flag}", f"Leave out {flag}")
    return RouteSearch(game, run, routes, math.inf)
