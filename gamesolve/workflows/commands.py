"""Every command that takes a game and returns a report, and the one way to run it."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import AnyGame, Game
from gamesolve.model.options import Seed, TimeLimit, Timing, Tolerance, Trace
from gamesolve.model.report import Report
from gamesolve.model.run import Observer, Run, Store, Workers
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
from gamesolve.workflows.spreading import Checkpoint, Cluster, Jobs, Spread, pool_for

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


ENUMERATIONS = ("support-enum", "nash")


class Task(NamedTuple):
    """A solve whose options are checked."""

    game: AnyGame
    method: str
    options: dict[str, Any]  # the command's own
    recorded: dict[str, Any]
    trace: bool
    timing: bool
    spread: Spread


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
    jobs: Jobs = 1,
    cluster: Cluster = None,
    checkpoint: Checkpoint = None,
    observer: Observer | None = None,
    **options: Any,
) -> Any:
    """Run the command named `method`, with its options as keywords. Solvers return a Result."""
    command, game = _command_for(game, method)
    shared = {"tol": command.tol if tol is None else tol, "seed": seed, "time_limit": time_limit}
    known = SHARED_PARAMETERS | command.parameters
    _refuse_options_of_other_forms(command, options.keys() - known.keys())
    recorded = checked_options(shared | options, known, method) | {"seed": seed}
    checked_options({"jobs": jobs}, known, method)
    spread = Spread(jobs or 1, cluster, checkpoint)
    task = Task(game, method, options, recorded, trace, timing, spread)
    return VENUE.get()(task, observer or Observer())


SHARED_PARAMETERS = parameters_of(solve)


def run_task(task: Task, observer: Observer) -> Report:
    command, game = _command_for(task.game, task.method)
    workers = store = None
    with ExitStack() as cleanup:
        if task.spread.checkpoint is not None:
            from gamesolve.workflows.checkpoints import CheckpointFile

            store = CheckpointFile(task.spread.checkpoint, _resumable_game(task))
            cleanup.callback(store.save)
        if task.spread.jobs > 1 or task.spread.cluster is not None:
            workers = cleanup.enter_context(pool_for(task.spread, joining_in=True))
        return perform(
            task.method,
            partial(command.function, game, **task.options),
            task.recorded,
            trace=task.trace,
            timing=task.timing,
            observer=observer,
            workers=workers,
            checkpoint=store,
        )


# How `solve` gets a task done. `check --cluster` puts its own way here.
VENUE: ContextVar[Callable[[Task, Observer], Report]] = ContextVar("venue", default=run_task)


def _resumable_game(task: Task) -> Game:
    if not (task.method == "support-enum" or (task.method == "nash" and task.options.get("all"))):
        raise InputError("--checkpoint is for an enumeration", "Use support-enum or nash --all")
    if not isinstance(task.game, Game):
        raise NotApplicable("--checkpoint is for games in normal form", "Use support-enum")
    if task.trace or task.options.get("max_iterations") is not None:
        problem = "--trace and --max-iterations follow one unbroken search"
        raise InputError(problem, "Leave them out with --checkpoint; --time-limit works")
    return task.game


def perform(
    method: str,
    work: Callable[[Run], AnyReport],
    options: dict[str, Any],
    *,
    trace: bool = False,
    timing: bool = False,
    observer: Observer | None = None,
    workers: Workers | None = None,
    checkpoint: Store | None = None,
) -> AnyReport:
    """Do the work in a new Run, and note in its report how it was asked for."""
    run = Run(
        tol=options.get("tol", 0.0),
        seed=options["seed"],
        deadline=time.monotonic() + options.get("time_limit", math.inf),
        trace=trace,
        observer=observer or Observer(),
        workers=workers,
        checkpoint=checkpoint,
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


def _refuse_options_of_other_forms(command: Command, unknown: set[str]) -> None:
    for name in sorted(unknown):
        for other in COMMANDS[command.name].values():
            if name in other.parameters:
                problem = f"{other.parameters[name].flag} is not for {command.form} games"
                raise NotApplicable(problem, "Leave it out")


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
