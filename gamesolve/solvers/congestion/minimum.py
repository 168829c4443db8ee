"""The state with the least sum of curves: the potential's minimum, or the social optimum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.run import Run
from gamesolve.numerics.routing.curves import Curve, sum_over
from gamesolve.numerics.routing.prices import lower_bound, tangent_price
from gamesolve.solvers.congestion.descent import Descent
from gamesolve.solvers.congestion.flows import least_by_flow
from gamesolve.solvers.congestion.listed import RouteSearch
from gamesolve.solvers.congestion.prospects import by_sink


@dataclass(frozen=True)
class Minimum:
    """`value` is the sum at `state`. No state's is below `floor`, which a stop may leave None."""

    state: State
    value: int
    floor: int | None

    @property
    def proven(self) -> bool:
        return self.value == self.floor


def minimise(
    game: CongestionGame,
    run: Run,
    curves: Sequence[Curve],
    search: RouteSearch | None,
    rival: State | None = None,
) -> Minimum | None:
    """No worse than `rival`. None if stopped before there was any state."""

    def value(state: State) -> int:
        return sum_over(curves, game.loads(state))

    if state := least_by_flow(game, curves, run.should_stop):
        return Minimum(state, value(state), value(state))
    state = Descent(game, run, curves).settle(rival)
    if state is None:
        return None
    found = Minimum(state, value(state), _floor(game, run, curves, game.loads(state)))
    if found.proven or not search:
        return found
    state, proven = search.least(curves, state, stable=False)
    return replace(
        found, state=state, value=value(state), floor=value(state) if proven else found.floor
    )


def _floor(game: CongestionGame, run: Run, curves: Sequence[Curve], loads: list[int]) -> int | None:
    """The bound from the marginal prices at these loads."""
    prices = list(map(tangent_price, curves, loads))
    if game.routed:
        prices = [max(0, price) for price in prices]
    paid = 0
    for sink, members in by_sink(game):
        if run.should_stop():
            return None
        distances = game.graph.distances_to(sink, prices) if sink >= 0 else {}
        for population in (game.populations[index] for index in members):
            tolls = [sum(prices[r] for r in route.resources) for route in population.strategies]
            paid += population.count * (min(tolls) if tolls else distances[population.source])
    return lower_bound(curves, prices, [(0, curve.most) for curve in curves], paid)
