"""The one driver: run any dynamics, check them at log-spaced rounds, and report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count, takewhile
from typing import Any, Protocol, TypeAlias

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.history import Checkpoint
from gamesolve.model.points import Concept
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.learning.arena import gap_of
from gamesolve.solvers.learning.averages import Average, Tally, assess, is_steep

MOST_DEFAULT_ROUNDS = 10**7
_FEWEST_DEFAULT_ROUNDS = 1_000
_DEFAULT_WORK = 10**11
_MOST_ROUNDS = 10**15  # floats count exactly up to here
_MOST_TRACED_ACTIONS = 6

# Records a checkpoint for --trace, from the round, the average and the last iterate.
Tracer: TypeAlias = Callable[[Game, Run, Average, Sequence[Floats]], None]


class Rounds(Protocol):
    """Anything that is played in rounds."""

    rounds: int

    def advance(self, until: int) -> None:
        """Play on towards round `until`, for no more than a moment."""


class Dynamics(Rounds, Protocol):
    """Players who learn a game. `joint` sums their joint play, where it is kept."""

    work_per_round: int

    @property
    def joint(self) -> Floats | None: ...

    @property
    def swaps(self) -> tuple[Floats, ...]:
        """Where they are kept, [player][a, b] sums what b earns when a is played."""

    def expect(self, rounds: int) -> None:
        """Get ready for a run whose length is known."""

    def totals(self) -> tuple[Floats, ...]:
        """Each player's summed strategies."""

    def last(self) -> tuple[Floats, ...]:
        """The strategies of the latest round."""


def check_rounds() -> Iterator[int]:
    """Rounds 1 to 9, and then ten rounds in each power of ten."""
    yield from range(1, 10)
    for power in count():
        yield from (step * 10**power for step in (10, 12, 16, 20, 25, 32, 40, 50, 64, 80))


def default_round_limit(work_per_round: int) -> int:
    affordable = min(MOST_DEFAULT_ROUNDS, _DEFAULT_WORK // work_per_round)
    limit = max(_FEWEST_DEFAULT_ROUNDS, affordable)
    return max(takewhile(lambda check: check <= limit, check_rounds()))


def checkpoints(
    run: Run, dynamics: Rounds, limit: int, checks: Iterable[int] | None = None
) -> Iterator[int]:
    """Play up to `limit` rounds, pausing at each check and wherever the run is cut short."""
    if limit > _MOST_ROUNDS:
        raise InputError("there are too many rounds to count", f"Ask for at most {_MOST_ROUNDS}")
    for check in checks or check_rounds():
        until, stop = min(check, limit), False
        while dynamics.rounds < until and not stop:
            dynamics.advance(until)
            stop = dynamics.rounds < limit and run.should_stop()
        yield dynamics.rounds
        if stop or until == limit:
            return


def trace_play(game: Game, run: Run, average: Average, last: Sequence[Floats]) -> None:
    for player, name in enumerate(game.players):
        run.step(
            "play",
            round=average.last_round,
            player=name,
            strategy=by_name(game.actions[player], last[player]),
            average_regret=average.regrets[player],
        )


def by_name(actions: Sequence[str], strategy: Floats) -> dict[str, float]:
    """The likeliest few actions, in their own order."""
    likeliest = sorted((-strategy).argsort(kind="stable")[:_MOST_TRACED_ACTIONS])
    return {actions[a]: float(strategy[a]) for a in likeliest if strategy[a] > 0}


def drive(
    game: Game,
    run: Run,
    dynamics: Dynamics,
    concept: Concept,
    iterations: int | None,
    max_iterations: int | None,
    tracer: Tracer = trace_play,
) -> Result:
    """Play `iterations` rounds; or else until the verifier accepts the average, or a limit."""
    limits = [limit for limit in (iterations, max_iterations) if limit is not None]
    limit = min(limits) if limits else default_round_limit(dynamics.work_per_round)
    if iterations is not None:
        dynamics.expect(limit)
    forgets = iterations is None and is_steep(game)
    history: list[Checkpoint] = []
    best = early = None
    for now in checkpoints(run, dynamics, limit):
        tally, last = Tally(now, dynamics.totals(), dynamics.joint, dynamics.swaps), dynamics.last()
        average = assess(game, concept, tally)
        if early is not None:
            average = min(average, assess(game, concept, tally, early), key=_shortfall)
        if forgets and str(now).rstrip("0") == "1":
            early = deepcopy(tally)
        history.append(Checkpoint(now, average.gap, average.strategies, last, run.seconds))
        if run.tracing:
            tracer(game, run, average, last)
        run.progress(f"round {now:,}: gap {average.gap:.3g}")
        best = average if best is None or now == iterations else min(best, average, key=_shortfall)
        if iterations is None and average.shortfall <= run.tol:
            result = _report(game, run, concept, average, history)
            if result.status == "solved":
                return result
    assert best is not None
    if dynamics.rounds != iterations:
        run.stopped = run.stopped or "iteration limit"
    return _report(game, run, concept, best, history, cut_short=bool(iterations and run.stopped))


def with_findings(result: Result, details: dict[str, Any], notes: Sequence[str]) -> Result:
    return replace(result, details={**result.details, **details}, notes=(*result.notes, *notes))


def _shortfall(average: Average) -> float:
    return average.shortfall


def _report(
    game: Game,
    run: Run,
    concept: Concept,
    average: Average,
    history: Sequence[Checkpoint],
    cut_short: bool = False,
) -> Result:
    final = history[-1]
    last = gap_of(game, final.last, run.tol)
    notes = [f"This is the average of rounds {average.first_round:,} to {average.last_round:,}."]
    if average.first_round == average.last_round:
        notes = [f"This is the play of round {average.last_round:,}."]
    if final.round == 1 and average.shortfall <= run.tol:
        notes.append("The start is an equilibrium already; --start gives another.")
    if average.last_round < final.round:
        notes.append(f"It was the best seen. At round {final.round:,} the gap is {final.gap:.3g}.")
    spelled = _spelled(game, final.last)
    notes.append(f"The last iterate, {spelled}has Nash regret {last.regret:.3g}.")
    return conclude(
        game,
        run,
        concept,
        [average.point()],
        unfinished=cut_short,
        history=history,
        details={
            "averaged_rounds": [average.first_round, average.last_round],
            "last_iterate": {
                "strategies": final.last,
                "payoffs": list(last.payoffs),
                "regret": last.regret,
            },
        },
        notes=notes,
        stats={"iterations": final.round},
    )


def _spelled(game: Game, profile: Sequence[Floats]) -> str:
    """A short profile in words, to stand between commas in a sentence."""
    parts = []
    for actions, strategy in zip(game.actions, profile, strict=True):
        shown = [(a, p) for a, p in zip(actions, strategy.tolist(), strict=True) if p >= 0.0005]
        if len(shown) > _MOST_TRACED_ACTIONS:
            return "too long to show here, "
        parts.append(
            shown[0][0] if len(shown) == 1 else ", ".join(f"{a} {p:.3f}" for a, p in shown)
        )
    return f"({'; '.join(parts)}), "
