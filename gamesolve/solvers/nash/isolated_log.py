"""What the search for isolated equilibria shows of itself, as it runs and when it has ended."""

import math
from typing import Any

from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.settling import Finding
from gamesolve.numerics.multilinear.supports import Support
from gamesolve.solvers.nash.refining import float_key

_MOST_NUMBERS_IN_A_NOTE = 6


class Log:
    def __init__(
        self, game: Game, run: Run, max_iterations: int | None, budget: float = math.inf
    ) -> None:
        self.game, self.run = game, run
        self.meter = Meter(self._should_stop, budget, max_iterations or math.inf)
        self.shown: list[Profile] = []
        self.finished = False
        self.continua: list[Finding] = []
        self.unresolved: list[Support] = []
        self.imprecise: list[Support] = []  # with an equilibrium that fails the tolerance in floats

    @property
    def has_all_isolated(self) -> bool:
        return self.finished and not self.unresolved and not self.imprecise

    def record_dominance(self, kept: list[Ints]) -> None:
        for player, names, actions in zip(self.game.players, self.game.actions, kept, strict=True):
            if removed := sorted(set(range(len(names))) - set(actions.tolist())):
                self.run.step("dominance", player=player, dominated=[names[a] for a in removed])

    def record(self, finding: Finding) -> None:
        self.meter.count_node()
        self.meter.spend(20 + len(finding.points) * (2_000 + 10 * sum(self.game.shape)))
        if finding.continuum:
            self.continua.append(finding)
        if not finding.resolved:
            self.unresolved.append(finding.support)
        if self.run.tracing:
            self.run.step(
                "support",
                support=self._text(finding.support),
                equilibria=_outcome(finding),
                decided_by=finding.means,
            )

    def record_halt(self) -> None:
        """Say why the meter ended the search, unless it was the budget of work."""
        if not self.run.stopped and self.meter.nodes >= self.meter.most_nodes:
            self.run.stopped = "iteration limit"

    def details(self, result: Result) -> dict[str, Any]:
        is_settled = self.finished and not self.unresolved
        return {
            "continuum": True if self.continua else False if is_settled else None,
            "all_isolated_found": self.has_all_isolated,
            "continua": [
                {"support": self._names(finding.support), "sample": index}
                for finding, index in zip(self.continua, self._samples(result), strict=True)
            ],
            "unresolved": list(map(self._names, dict.fromkeys(self.unresolved + self.imprecise))),
        }

    def notes(self, result: Result, exact: bool | None) -> list[str]:
        notes = []
        if self.continua:
            numbers = sorted(index + 1 for index in self._samples(result) if index is not None)
            shown = ", ".join(f"#{number}" for number in numbers[:_MOST_NUMBERS_IN_A_NOTE])
            more = " and others" if len(numbers) > _MOST_NUMBERS_IN_A_NOTE else ""
            through = f", through {shown}{more}" if shown else ""
            notes.append(f"There is a continuum of equilibria{through}.")
            if self.has_all_isolated:
                notes.append("Every isolated equilibrium is listed.")
        if self.unresolved:
            notes.append(f"Unresolved: there may be more on {self._some_of(self.unresolved)}.")
        if self.imprecise:
            notes.append(
                f"Not listed, as decimals miss the tolerance there (try a larger --tol): "
                f"equilibria on {self._some_of(self.imprecise)}."
            )
        if exact and not all(equilibrium.exact for equilibrium in result.equilibria):
            notes.append("Decimals stand for equilibria that are irrational, or too hard to solve.")
        return notes

    def _samples(self, result: Result) -> list[int | None]:
        """For each continuum, where its sample stands in the result."""
        places = {
            float_key(found.strategies): index for index, found in enumerate(result.equilibria)
        }
        return [places.get(float_key(finding.points[0])) for finding in self.continua]

    def _some_of(self, supports: list[Support]) -> str:
        others = len(set(supports)) - 1
        return f"the support ({self._text(supports[0])})" + (f" and {others:,} more" * (others > 0))

    def _should_stop(self) -> bool:
        if self.meter.nodes:
            self.run.progress(
                f"{self.meter.nodes:,} supports tried, {len(self.shown):,} equilibria"
            )
        return self.run.should_stop()

    def _names(self, support: Support) -> list[list[str]]:
        return [
            [names[action] for action in used]
            for names, used in zip(self.game.actions, support, strict=True)
        ]

    def _text(self, support: Support) -> str:
        return "; ".join(map(", ".join, self._names(support)))


def _outcome(finding: Finding) -> str:
    if finding.continuum:
        return "continuum"
    return str(len(finding.points) or "none") if finding.resolved else "unresolved"
