"""Every command that takes a game and returns a report, and the one way to run it."""

import math
import time
from dataclasses import replace
from typing import Any

from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import AnyGame
from gamesolve.model.options import Seed, TimeLimit, Timing, Tolerance, Trace
from gamesolve.model.report import Report
from gamesolve.model.run import Observer, Run
from gamesolve.solvers import correlated, learning, nash, zero_sum
from gamesolve.solvers.command import Command, checked_options, parameters_of

COMMANDS: dict[str, Command] = {
    command.name: command
    for family in (nash, zero_sum, correlated, learning)
    for command in family.COMMANDS
}


def solve(
    game: AnyGame,
    method: str = "nash",
    /,
    *,
    tol: Tolerance = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    trace: Trace = False,
    timing: Timing = False,
    observer: Observer | None = None,
    **options: Any,
) -> Any:
    """Run the command named `method`, with its options as keywords. Solvers return a Result."""
    command = _command_for(game, method)
    shared = {"tol": command.tol if tol is None else tol, "seed": seed, "time_limit": time_limit}
    known = SHARED_PARAMETERS | command.parameters
    recorded = checked_options(shared | options, known, method) | {"seed": seed}
    run = Run(
        tol=recorded.get("tol", 0.0),
        seed=seed,
        deadline=math.inf if time_limit is None else time.monotonic() + time_limit,
        trace=trace,
        observer=observer or Observer(),
    )
    report: Report = command.function(game, run, **options)
    times = {"seconds": run.seconds} if timing else {}
    return replace(
        report,
        method=method,
        options=recorded,
        stats={**report.stats, **times},
        trace=tuple(run.steps) if trace else None,
    )


SHARED_PARAMETERS = parameters_of(solve)


def _command_for(game: AnyGame, method: str) -> Command:
    if not hasattr(game, "form"):
        raise InputError("the first argument is no game", "Make one with Game(...) or load(...)")
    if method not in COMMANDS:
        raise InputError(f"there is no method '{method}'", suggestion(method, COMMANDS))
    if game.form not in COMMANDS[method].forms:
        fitting = ", ".join(name for name, c in COMMANDS.items() if game.form in c.forms)
        raise NotApplicable(f"{method} does not take a {game.form} game", f"Use one of: {fitting}")
    return COMMANDS[method]
