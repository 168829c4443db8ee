"""Pick the methods for a game, and try them until the verifier accepts an answer."""

from collections.abc import Callable, Iterator

import numpy as np

from gamesolve.analysis.stochastic_regret import suits_fractions
from gamesolve.model.errors import NotApplicable
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.solvers.stochastic import backward, general_sum, planning, zero_sum
from gamesolve.solvers.stochastic.commands import Method
from gamesolve.solvers.stochastic.conclusion import conclude
from gamesolve.solvers.stochastic.fractions import recover_fractions
from gamesolve.solvers.stochastic.search import Search

_METHODS: dict[Method, Callable[[Search], None]] = {
    "newton": zero_sum.newton,
    "shapley": zero_sum.shapley,
    "policy-iteration": planning.policy_iteration,
    "potential": planning.potential,
    "value-iteration": general_sum.value_iteration,
    "homotopy": general_sum.homotopy,
    "backward-induction": backward.backward_induction,
}
_FAILURES = {
    "potential": "The best policy for the potential is no equilibrium of this game.",
    "value-iteration": "Value iteration did not settle on an equilibrium.",
}
_MOST_EXACT_STATES = 300
# With more players, stage games are slow to solve, and up to this size a path is quicker.
_MOST_STATES_FOR_PATH_FIRST = 600


def find_equilibrium(
    game: StochasticGame,
    run: Run,
    method: Method | None,
    exact: bool | None,
    max_iterations: int | None,
) -> Result:
    if method:
        _require_fit(game, method)
    if exact and len(game.states) > _MOST_EXACT_STATES:
        raise NotApplicable(f"--exact is for up to {_MOST_EXACT_STATES:,} states", "Use --float")
    wants_exact = suits_fractions(game) if exact is None else exact
    aim = min(run.tol / 4, 1e-15) if wants_exact and method != "shapley" else run.tol / 4
    search, notes = Search(game, run, max_iterations, aim), []
    for tried in _methods_for(game, method):
        _METHODS[tried](search)
        if search.is_solved or search.should_stop():
            break
        run.step("attempt", method=tried, outcome="no equilibrium")
        if tried == method and method in _FAILURES:
            notes.append(f"{_FAILURES[method]} The homotopy took over.")
    verdict = search.best
    if verdict and wants_exact and not run.should_stop() and (verdict.passed or not run.stopped):
        recovered = recover_fractions(game, verdict.policy.astype(np.float64), run)
        verdict = recovered or verdict
        if exact and not recovered:
            notes.append("No exact answer was found; the equilibrium may be irrational.")
    return conclude(
        game,
        run,
        verdict,
        keep_exact=exact is not False,
        details={"algorithm": tried},
        notes=notes,
        stats={"iterations": search.iterations},
    )


def _methods_for(game: StochasticGame, named: Method | None) -> Iterator[Method]:
    """The methods that may fail are followed by the homotopy, even where they were named."""
    if named:
        yield named
        if named not in _FAILURES:
            return
    elif game.horizon:
        yield "backward-induction"
        return
    elif game.is_constant_sum:
        yield "newton"
        return
    elif game.kind != "general-sum":
        yield "policy-iteration"
        return
    else:
        if planning.stage_potential(game) is not None:
            yield "potential"
        if len(game.players) == 2 or len(game.states) > _MOST_STATES_FOR_PATH_FIRST:
            yield "value-iteration"
    yield "homotopy"


def _require_fit(game: StochasticGame, method: Method) -> None:
    need = ""
    if (method == "backward-induction") != bool(game.horizon):
        need = "a game without a horizon" if game.horizon else "a horizon"
    elif method in ("newton", "shapley") and not game.is_constant_sum:
        need = "a two-player constant-sum game"
    elif method == "policy-iteration" and game.kind not in ("one-player", "team"):
        need = "one player or a common payoff"
    elif method == "potential" and planning.stage_potential(game) is None:
        need = "an exact potential in every state"
    if need:
        fitting = next(_methods_for(game, None))
        raise NotApplicable(f"{method} needs {need}", f"Use --method {fitting}, or leave it out")
