"""The social optimum of a congestion game, and its best and worst equilibria."""

from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction

from gamesolve.analysis.congestion_regret import audit
from gamesolve.model.amounts import amount
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.model.congestion_table import MAX_EXPANDED_PATHS
from gamesolve.model.efficiency import Efficiency, Extremes, Total
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.report import Report
from gamesolve.model.run import Run
from gamesolve.numerics.routing.curves import Curve, sum_over
from gamesolve.solvers.congestion.conclusion import conclude, in_order, state_fields
from gamesolve.solvers.congestion.descent import Descent
from gamesolve.solvers.congestion.equilibria import settled
from gamesolve.solvers.congestion.flows import least_by_flow
from gamesolve.solvers.congestion.listed import RouteSearch, full_search, quick_search
from gamesolve.solvers.congestion.minimum import minimise
from gamesolve.solvers.structure.anarchy import poa

# Unless they are asked for, mixed and correlated equilibria are left out of a larger game.
_MOST_CELLS = 1_024
_MOST_PLAYERS = 10
_MOST_NAMED_ROUTES = 6


def prices(
    game: CongestionGame, run: Run, concept: list[str] | None, prove: bool, exact: bool | None
) -> Report:
    """A run that stops before it has any state returns an empty Result."""
    run = replace(run, trace=False)
    if concept in (["pure"], "pure"):
        return _among_pure(game, run, prove)
    table = _table(game, asked=bool(concept))
    if table is None:
        report = _among_pure(game, run, prove)
        note = "Mixed and correlated equilibria are left out of a game of this size."
        return replace(report, notes=(*report.notes, note))
    return _by_counts(game, table, poa(table, run, concept=concept, prove=prove, exact=exact))


def _table(game: CongestionGame, *, asked: bool) -> Game | None:
    try:
        table = game.normal_form() if asked or game.size <= _MOST_PLAYERS else None
    except NotApplicable as error:
        if asked:
            raise NotApplicable(error.problem, "Use --concept pure") from None
        return None
    return table if asked or (table and table.payoffs[0].size <= _MOST_CELLS) else None


def _by_counts(game: CongestionGame, table: Game, report: Efficiency) -> Efficiency:
    """The report on the payoff table, with its pure profiles as counts on routes."""
    listed = game.listed_routes(MAX_EXPANDED_PATHS) or []
    members = [k for k, p in enumerate(game.populations) for _ in range(p.count)]

    def state_at(profile: list[str]) -> State:
        state: list[dict[Route, int]] = [{} for _ in listed]
        for index, labels, name in zip(members, table.actions, profile, strict=True):
            route = listed[index][labels.index(name)]
            state[index][route] = state[index].get(route, 0) + 1
        return state

    def counted(total: Total) -> Total:
        profile = total.details.get("profile")
        return replace(total, details=state_fields(game, state_at(profile))) if profile else total

    optimum = counted(report.optimum)
    return replace(
        report,
        game=game,
        optimum=replace(optimum, details=amount("at_least", optimum.value) | dict(optimum.details)),
        optimum_at=_in_words(game, state_at(report.optimum.details["profile"])),
        extremes=tuple(
            replace(
                kind,
                best=kind.best and counted(kind.best),
                worst=kind.worst and counted(kind.worst),
            )
            for kind in report.extremes
        ),
    )


def _among_pure(game: CongestionGame, run: Run, prove: bool) -> Report:
    search = full_search(game, run, "--prove") if prove else quick_search(game, run)
    marginals = [curve.marginal() for curve in game.curves]
    descent = Descent(game, run, game.curves)
    first = least_by_flow(game, game.curves, run.should_stop) or settled(descent)
    if not first or not (least := minimise(game, run, marginals, search, first)):
        return conclude(game, run, [])
    known = [s for s in (first, settled(descent, least.state)) if s and _is_stable(game, run, s)]
    state, totals = least.state, []
    floor = None if least.floor is None else game.amount(least.floor)
    if known:
        best, proven = _extreme(game, run, marginals, known, search)
        worst = _extreme(game, run, [curve.negated() for curve in marginals], known, search)
        totals = [
            _total(game, best, proven or game.total_cost(best) == floor),
            _total(game, *worst),
        ]
        state = min(state, best, key=game.total_cost)
    optimum = _total(game, state, game.total_cost(state) == floor)
    notes = []
    if floor is not None and not optimum.proven:
        notes.append(f"No state has a total cost below {_rounded_down(floor)}.")
    if search and not run.stopped and not all(total.proven for total in (optimum, *totals)):
        notes.append("--prove finishes the search, which may be slow.")
    return Efficiency(
        game=game,
        optimum=replace(optimum, details=amount("at_least", floor) | dict(optimum.details)),
        optimum_at=_in_words(game, state),
        extremes=(Extremes("pure", totals[0], totals[1]) if totals else Extremes("pure"),),
        stopped=run.stopped,
        notes=tuple(notes),
    )


def _extreme(
    game: CongestionGame,
    run: Run,
    curves: list[Curve],
    known: list[State],
    search: RouteSearch | None,
) -> tuple[State, bool]:
    """The equilibrium with the least sum of the curves found, and whether that is proven least."""
    state = min(known, key=lambda state: sum_over(curves, game.loads(state)))
    if search:
        found, proven = search.least(curves, state, stable=True)
        if found == state or _is_stable(game, run, found):
            return found, proven
    return state, False


def _is_stable(game: CongestionGame, run: Run, state: State) -> bool:
    standings = audit(game, state, run.is_overdue)
    return standings is not None and not any(standing.regret for standing in standings)


def _total(game: CongestionGame, state: State, proven: bool) -> Total:
    return Total(game.total_cost(state), proven, state_fields(game, state))


def _in_words(game: CongestionGame, state: State) -> str:
    """As `verify` reads it; nothing, where that would be long."""
    if sum(map(len, state)) > _MOST_NAMED_ROUTES:
        return ""
    parts = map(in_order, game.populations, state)
    return "; ".join(",".join(f"{game.route_name(r)}={n}" for r, n in p.items()) for p in parts)


def _rounded_down(value: Fraction) -> str:
    return f"{Context(12, ROUND_FLOOR).divide(value.numerator, value.denominator):g}"
