"""Pure Nash equilibria, which are the local minima of Rosenthal's potential."""

import math
from dataclasses import replace
from itertools import islice

from gamesolve.analysis.congestion_regret import audit
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.congestion.conclusion import conclude
from gamesolve.solvers.congestion.descent import Descent
from gamesolve.solvers.congestion.flows import least_by_flow
from gamesolve.solvers.congestion.listed import full_search
from gamesolve.solvers.congestion.traffic import fit_floats

_MOST_LISTED = 10_000


def find_one(game: CongestionGame, run: Run, keep_exact: bool, most_moves: int | None) -> Result:
    descent = Descent(game, run, game.curves, most_moves or math.inf)
    by_flow = least_by_flow(game, game.curves, run.should_stop)
    if by_flow:
        run.step("flow", method="minimum-cost flow", least_potential=game.potential(by_flow))
    state = by_flow or settled(descent)
    return conclude(
        game,
        run,
        [state] if state else [],
        keep_exact=keep_exact,
        details={"algorithm": "min-cost-flow" if by_flow else "better-responses"},
        stats={} if by_flow else {"iterations": descent.moves, "sweeps": descent.sweeps},
    )


def settled(descent: Descent, start: State | None = None) -> State | None:
    """An equilibrium, unless the run stops. Where floats hid a gain, exact searches go on."""
    game, run = descent.game, descent.run
    state = descent.settle(start)
    if state is None or run.stopped or fit_floats(game.curves):
        return state
    standings = audit(game, state, run.should_stop) or ()
    return descent.settle(state, exact=True) if any(s.regret for s in standings) else state


def find_all(game: CongestionGame, run: Run, keep_exact: bool, most: int | None) -> Result:
    """Equilibria that differ only in which members of a population take a route count as one."""
    search, most = full_search(game, run, "--all"), most or _MOST_LISTED
    states = list(islice(search.equilibria(), most + 1))
    if len(states) > most:
        run.stopped = "iteration limit"
    result = conclude(
        game,
        run,
        sorted(states[:most], key=game.total_cost),
        exhaustive=True,
        unfinished=not search.boxes.finished,
        keep_exact=keep_exact,
        stats={"iterations": search.boxes.boxes},
    )
    if len(states) > most:
        return replace(result, notes=(*result.notes, "--max-iterations lists more."))
    return result
