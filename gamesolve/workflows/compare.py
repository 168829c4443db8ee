"""The `compare` command: iterative methods side by side."""

import time
from collections.abc import Sequence
from typing import Annotated, Any

from gamesolve.analysis.regret import audit
from gamesolve.model.comparison import Comparison, Entrant
from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import Game
from gamesolve.model.options import Option, Start
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.command import Command
from gamesolve.solvers.zero_sum.value import is_duel
from gamesolve.workflows.commands import COMMANDS

_USUAL_METHODS = ("fp", "mwu", "rm", "do", "odo")
# These offer the solution of their latest restricted game, and come to an end of their own.
_ORACLES = ("do", "psro")
_ORACLE_TOLERANCE = 1e-9


def compare(
    game: Game,
    run: Run,
    *,
    methods: Annotated[
        Any,
        Option(
            "Commands that have --history, with commas between. "
            "Default: those of fp,mwu,rm,do,odo that apply.",
            metavar="LIST",
        ),
    ] = None,
    iterations: Annotated[
        int,
        Option(
            "Rounds for each method. An oracle method stops sooner once it has solved the game.",
            metavar="N",
            at_least=1,
        ),
    ] = 10_000,
    start: Start = None,
) -> Comparison:
    """Compare learners and oracle methods by their exploitability, round by round.

    Exploitability is the most that a player gains by leaving the strategies that a method offers.
    --timing adds seconds to the table and the JSON, and a panel against time to the --plot.

    $ gamesolve compare games/penalty-kick.csv --methods fp,rm,do --iterations 1000
    """
    commands = _commands(game, methods)
    for command in commands:
        # One round shows whether the method applies, and loads its code before a clock runs.
        _play(command, game, Run(deadline=0, seed=run.seed), iterations, start)
    results: dict[str, Result] = {}
    for command in commands:
        share = run.seconds_left / (len(commands) - len(results))
        own = Run(
            # A learner plays all its rounds, so its tolerance only sets its precision.
            tol=min(run.tol, _ORACLE_TOLERANCE) if command.name in _ORACLES else run.tol,
            seed=run.seed,
            deadline=time.monotonic() + share,
            observer=run.observer,
        )
        results[command.name] = _play(command, game, own, iterations, start)
        if own.stopped != "iteration limit":
            run.stopped = own.stopped or run.stopped
    entrants = [
        _entrant(game, run, name, result) for name, result in results.items() if result.history
    ]
    return Comparison(
        game=game, entrants=tuple(entrants), stopped=run.stopped, notes=_notes(entrants, results)
    )


def _commands(game: Game, methods: str | Sequence[str] | None) -> list[Command]:
    iterative = {
        name: variants["normal"]
        for name, variants in COMMANDS.items()
        if "normal" in variants and "history" in variants["normal"].extras
    }
    if methods is None:
        methods = [name for name in _USUAL_METHODS if name != "do" or is_duel(game)]
    listed = methods if isinstance(methods, list | tuple) else str(methods).split(",")
    names = [str(name).strip() for name in listed] or [""]
    for name in names:
        if name not in iterative:
            fix = f"Use {', '.join(iterative)}" if name in COMMANDS else suggestion(name, iterative)
            raise InputError(f"--methods cannot hold '{name}', which is no iterative method", fix)
        if names.count(name) > 1:
            raise InputError(f"--methods holds '{name}' twice", "Name each method once")
    return [iterative[name] for name in names]


def _play(command: Command, game: Game, run: Run, rounds: int, start: Any) -> Result:
    limit = "max_iterations" if command.name in _ORACLES else "iterations"
    try:
        result = command.function(game, run, start=start, **{limit: rounds})
    except NotApplicable as error:
        raise NotApplicable(error.problem, f"Leave {command.name} out of --methods") from None
    assert isinstance(result, Result)
    return result


def _entrant(game: Game, run: Run, method: str, result: Result) -> Entrant:
    gaps, reached = [], None
    for position, point in enumerate(result.history):
        gap, passed = point.gap, point.gap <= run.tol * min(game.scales)
        # A gap to another concept is no use, and the largest regret may not tell who has it.
        if result.concept != "nash" or passed != (gap <= run.tol * max(game.scales)):
            profile = point.last if method in _ORACLES else point.average
            standings, passed = audit(game, profile, "nash", run.tol)
            gap = float(max(standing.regret for standing in standings))
        if passed and reached is None:
            reached = position
        gaps.append(gap)
        run.step("checkpoint", method=method, round=point.round, exploitability=gap)
    rounds, seconds = zip(*((point.round, point.seconds) for point in result.history), strict=True)
    return Entrant(method, rounds, tuple(gaps), seconds, reached)


def _notes(entrants: Sequence[Entrant], results: dict[str, Result]) -> tuple[str, ...]:
    notes = []
    if idle := [name for name, result in results.items() if not result.history]:
        notes.append(f"{', '.join(idle)} did not finish a round.")
    if lucky := [entrant.method for entrant in entrants if entrant.reached == 0]:
        notes.append(f"{', '.join(lucky)} began at an equilibrium; --start gives another start.")
    if others := [name for name, result in results.items() if result.concept != "nash"]:
        notes.append(
            f"Exploitability need not fall for {', '.join(others)}: "
            "in this game only a correlated or coarse correlated equilibrium is promised."
        )
    return tuple(notes)
