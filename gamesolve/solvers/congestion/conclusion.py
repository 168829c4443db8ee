"""The only way from states to a Result: through the verifier."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.analysis.congestion_regret import Standing, audit
from gamesolve.model.amounts import amount
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_result import CongestionResult
from gamesolve.model.congestion_spec import Population, Route
from gamesolve.model.result import Equilibrium, ExactValues
from gamesolve.model.run import Run


def conclude(
    game: CongestionGame,
    run: Run,
    states: Iterable[State],
    *,
    exhaustive: bool = False,
    unfinished: bool = False,
    keep_exact: bool = True,
    details: Mapping[str, Any] | None = None,
    stats: Mapping[str, Any] | None = None,
) -> CongestionResult:
    """`exhaustive` claims that no pure equilibrium is missing. `unfinished`: a limit struck."""
    judged, notes = list[Equilibrium](), []
    for state in states:
        ordered = list(map(in_order, game.populations, state))
        if (standings := audit(game, ordered, run.is_overdue)) is None:
            unfinished, notes = True, ["There was no time to verify all that was found."]
            if not judged:
                details = {**(details or {}), "unverified": state_fields(game, ordered)}
                notes.append("--json has the last state, as 'unverified'.")
            break
        judged.append(_equilibrium(game, ordered, standings, run.tol, keep_exact))
    solved = bool(judged) and not unfinished and all(entry.accepted for entry in judged)
    return CongestionResult(
        game=game,
        concept="nash",
        status="solved" if solved else "partial",
        stopped=None if solved else run.stopped,
        complete=False,
        equilibria=tuple(judged),
        kind="pure",
        exhaustive=exhaustive and solved,
        details=details or {},
        notes=tuple(notes),
        stats=stats or {},
    )


def in_order(population: Population, counts: Mapping[Route, int]) -> dict[Route, int]:
    """Listed strategies as they were listed; paths with the busiest first."""
    if population.strategies:
        return {route: counts[route] for route in population.strategies if route in counts}
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def shares(population: Population, counts: Mapping[Route, int]) -> list[Fraction]:
    """Of each listed strategy, or of each path in use."""
    return [Fraction(counts.get(r, 0), population.count) for r in population.strategies or counts]


def state_fields(
    game: CongestionGame, state: State, standings: list[Standing] | None = None
) -> dict[str, Any]:
    """The JSON fields `loads` and `routes`."""
    names = list(game.resource_index)
    routes = {}
    for index, (population, counts) in enumerate(zip(game.populations, state, strict=True)):
        routes[population.name] = [
            {
                "name": game.route_name(route),
                "count": count,
                **(amount("cost", standings[index].costs[route]) if standings else {}),
                "resources": [names[resource] for resource in route.resources],
            }
            for route, count in in_order(population, counts).items()
        ]
    return {"loads": dict(zip(names, game.loads(state), strict=True)), "routes": routes}


def _equilibrium(
    game: CongestionGame, state: State, standings: list[Standing], tol: float, keep_exact: bool
) -> Equilibrium:
    fractions = list(map(shares, game.populations, state))
    averages = tuple(standing.average for standing in standings)
    exact = keep_exact and not any(standing.regret for standing in standings)
    total = game.total_cost(state)
    return Equilibrium(
        strategies=tuple(np.array(own, np.float64) for own in fractions),
        payoffs=tuple(map(float, averages)),
        regrets=tuple(float(standing.regret) for standing in standings),
        accepted=all(standing.is_within(tol) for standing in standings),
        exact=ExactValues(tuple(np.array(own, object) for own in fractions), averages)
        if exact
        else None,
        details=state_fields(game, state, standings)
        | amount("total_cost", total)
        | amount("potential", game.potential(state)),
    )
