"""The loop of `psro`, for any form of game: grow the populations, and judge them as they grow."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic

from gamesolve.model.history import Checkpoint
from gamesolve.model.mixture import Action
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.solvers.learning.arena import Arena, Gap, Mixtures
from gamesolve.solvers.learning.driver import checkpoints
from gamesolve.solvers.learning.populations import MetaName, Populations

_DEFAULT_ROUNDS = 10_000
# The double oracle ends after finitely many rounds, so it need not settle for less than this.
_CLOSED = 1e-9


@dataclass(frozen=True, eq=False)
class Iterate(Generic[Action]):
    mixtures: Mixtures[Action]
    gap: Gap


@dataclass(frozen=True, eq=False)
class Check(Generic[Action]):
    """The state after a round. `answer` is the one of the two iterates that the method offers."""

    round: int
    average: Iterate[Action]
    last: Iterate[Action]
    answer: Iterate[Action]
    seconds: float


@dataclass(frozen=True, eq=False)
class Training(Generic[Action]):
    """Conclude with `best.answer.mixtures`, and with what the methods here return."""

    meta: MetaName
    checks: list[Check[Action]]
    best: Check[Action]
    members: list[list[Action]]
    cut_short: bool  # before the --iterations asked for

    def history(
        self, as_vectors: Callable[[Mixtures[Action]], tuple[Floats, ...]] = lambda _: ()
    ) -> list[Checkpoint]:
        return [
            Checkpoint(
                check.round,
                check.answer.gap.regret,
                as_vectors(check.average.mixtures),
                as_vectors(check.last.mixtures),
                check.seconds,
            )
            for check in self.checks
        ]

    def details(self, describe: Callable[[Mixtures[Action]], Any]) -> dict[str, Any]:
        """JSON fields. `describe` gives an iterate's "strategies"."""
        final = self.checks[-1]
        iterates = {
            name: {
                "strategies": describe(iterate.mixtures),
                "payoffs": iterate.gap.payoffs,
                "regret": iterate.gap.regret,
            }
            for name, iterate in (("average", final.average), ("last_iterate", final.last))
        }
        return {"actions_found": list(map(len, self.members)), **iterates}

    def notes(self) -> list[str]:
        best, final = self.best, self.checks[-1]
        if best.answer is not best.last:
            source = f"the average of rounds 1 to {best.round:,}"
        elif self.meta == "nash":
            source = f"the equilibrium of the populations in round {best.round:,}"
        else:
            source = f"the play of round {best.round:,}"
        sizes = "x".join(str(len(members)) for members in self.members)
        return [
            f"This is {source}{'' if best is final else ', the best seen'}.",
            f"At round {final.round:,} the populations are {sizes}; the average has regret "
            f"{final.average.gap.regret:.3g}, and the last iterate {final.last.gap.regret:.3g}.",
        ]

    def stats(self) -> dict[str, int]:
        return {"iterations": self.checks[-1].round}


def train(
    arena: Arena[Action],
    run: Run,
    meta: MetaName,
    start: Mixtures[Action],
    iterations: int | None,
    max_iterations: int | None,
) -> Training[Action]:
    """Play `iterations` rounds; or else until the gap is within the tolerance, or a limit."""
    return follow(Populations(arena, run, meta, start), run, iterations, max_iterations)


def follow(
    populations: Populations[Action], run: Run, iterations: int | None, max_iterations: int | None
) -> Training[Action]:
    meta = populations.meta
    limit = min(filter(None, (iterations, max_iterations)), default=_DEFAULT_ROUNDS)
    target = min(run.tol, _CLOSED) if meta == "nash" else run.tol
    checks: list[Check[Action]] = []
    for now in checkpoints(run, populations, limit, count(1) if meta == "nash" else None):
        if checks and (now == checks[-1].round or (populations.is_closed and now < limit)):
            if iterations is None:
                break
            continue
        checks.append(_check(populations, run))
        if iterations is None and checks[-1].answer.gap.shortfall <= target:
            break
    else:
        if populations.rounds != iterations:
            run.stopped = run.stopped or "iteration limit"
    best = checks[-1]
    if best.round != iterations:
        best = min(checks, key=lambda check: check.answer.gap.shortfall)
    return Training(meta, checks, best, populations.members, bool(iterations and run.stopped))


def _check(populations: Populations[Action], run: Run) -> Check[Action]:
    arena, now = populations.arena, populations.rounds
    average, last = (
        Iterate(mixtures, arena.exploitability(mixtures))
        for mixtures in (populations.average(), populations.last)
    )
    offered = {"nash": [last], "uniform": [average]}.get(populations.meta, [last, average])
    answer = min(offered, key=lambda iterate: iterate.gap.shortfall)
    run.progress(f"round {now:,}: gap {answer.gap.regret:.3g}")
    if run.tracing:
        for player, members in enumerate(populations.members):
            run.step(
                "population",
                round=now,
                player=arena.players[player],
                newest=[arena.name(player, action) for action in populations.newest[player]],
                size=len(members),
                regret=last.gap.regrets[player],
                average_regret=average.gap.regrets[player],
            )
    return Check(now, average, last, answer, run.seconds)
