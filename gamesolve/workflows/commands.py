"""Every command that takes a game and returns a report, and the one way to run it."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import AnyGame
from gamesolve.model.options import Seed, TimeLimit, Timing, Tolerance, Trace
from gamesolve.model.report import Report
from gamesolve.model.run import Observer, Run
from gamesolve.solvers import (
    congestion,
    correlated,
    learning,
    nash,
    stochastic,
    structure,
    zero_sum,
)
from gamesolve.solvers.command import Command, checked_options, parameters_of

AnyReport = TypeVar("AnyReport", bound=Report)

_STRUCTURE = structure.COMMANDS[0].group
_REGISTERED = [
    *(command for family in (nash, zero_sum, correlated, learning) for command in family.COMMANDS),
    Command("info", "workflows.info:info", _STRUCTURE, tol=None),
    Command("info", "workflows.info:congestion_info", _STRUCTURE, tol=None, form="congestion"),
    *(command for family in (structure, congestion, stochastic) for command in family.COMMANDS),
    Command("compare", "workflows.compare:compare", "Watch players learn", 1e-3, extras=("plot",)),
    Command("show", "workflows.show:show", "Work with game files", tol=None),
]

# By name, and then by the form of game that it takes. The first form gives the help text.
COMMANDS: dict[str, dict[str, Command]] = {}
for _command in _REGISTERED:
    COMMANDS.setdefault(_command.name, {})[_command.form] = _command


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
    command, game = _command_for(game, method)
    shared = {"tol": command.tol if tol is None else tol, "seed": seed, "time_limit": time_limit}
    known = SHARED_PARAMETERS | command.parameters
    recorded = checked_options(shared | options, known, method) | {"seed": seed}
    work = partial(command.function, game, **options)
    return perform(method, work, recorded, trace=trace, timing=timing, observer=observer)


SHARED_PARAMETERS = parameters_of(solve)


def perform(
    method: str,
    work: Callable[[Run], AnyReport],
    options: dict[str, Any],
    *,
    trace: bool = False,
    timing: bool = False,
    observer: Observer | None = None,
) -> AnyReport:
    """Do the work in a new Run, and note in its report how it was asked for."""
    run = Run(
        tol=options.get("tol", 0.0),
        seed=options["seed"],
        deadline=time.monotonic() + options.get("time_limit", math.inf),
        trace=trace,
        observer=observer or Observer(),
    )
    report = work(run)
    times = {"seconds": run.seconds} if timing else {}
    return replace(
        report,
        method=method,
        options=options,
        stats={**report.stats, **times},
        trace=tuple(run.steps) if trace else None,
    )


def _command_for(game: AnyGame, method: str) -> tuple[Command, AnyGame]:
    """A command with no variant for the game's form gets the game's normal form."""
    if not hasattr(game, "form"):
        raise InputError("the first argument is no game", "Make one with Game(...) or load(...)")
    if method not in COMMANDS:
        raise InputError(f"there is no method '{method}'", suggestion(method, COMMANDS))
    variants = COMMANDS[method]
    if game.form in variants:
        return variants[game.form], game
    if "normal" not in variants:
        raise NotApplicable(f"{method} is for {' and '.join(variants)} games", "Use nash")
    try:
        return variants["normal"], game.normal_form()
    except NotApplicable as error:
        fitting = [name for name, variants in COMMANDS.items() if game.form in variants]
        raise NotApplicable(error.problem, f"Use {', '.join(fitting)} or verify") from None
