"""The steps of a double oracle, as progress, a trace, a history and a result."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gamesolve.model.game import Game, Sense
from gamesolve.model.history import Checkpoint
from gamesolve.model.mixture import Mixture
from gamesolve.model.points import is_exact_point
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array, Number, spread
from gamesolve.solvers.zero_sum.restricted import RestrictedGame, Step
from gamesolve.solvers.zero_sum.value import conclude_with_value


class Record:
    """The steps so far, and each player's mixture with the best guarantee."""

    def __init__(
        self,
        run: Run,
        restricted: RestrictedGame[int],
        limit: int | None,
        labels: Sequence[Sequence[str]],
        sense: Sense,
    ) -> None:
        self.run, self.restricted, self.limit = run, restricted, limit or math.inf
        self.labels, self.sense = labels, sense
        self.met = False
        self.steps: list[Step[int]] = []
        self.seconds: list[float] = []
        self.best = [Mixture.pure(held[0]) for held in restricted.actions]
        self.guarantees: list[Number] = [-math.inf, -math.inf]

    def may_go_on(self) -> bool:
        if len(self.steps) >= self.limit:
            self.run.stopped = "iteration limit"
            return False
        return not self.run.should_stop()

    def follow(self, steps: Iterable[Step[int]]) -> None:
        self.met = False
        for step in steps:
            self.met = not any(step.added)
            for player, guarantee in enumerate((step.lower, -step.upper)):
                if self.met or guarantee >= self.guarantees[player]:
                    self.best[player], self.guarantees[player] = step.mixtures[player], guarantee
            self.steps.append(step)
            self.seconds.append(self.run.seconds)
            self._show(step)
            if self.met or not self.may_go_on():
                return

    def concluded(self, game: Game, exact: bool | None) -> Result:
        strategies = _vectors(self.best, game, exactly=True)
        sizes = [len(held) for held in self.restricted.actions]
        result = conclude_with_value(
            game,
            self.run,
            strategies,
            exact,
            {"iterations": len(self.steps), "pivots": self.restricted.effort.pivots},
            unfinished=not self.met or (exact is True and not is_exact_point(strategies)),
            details={"actions_found": sizes, "steps": list(map(self._fields, self.steps))},
            notes=[self._summary(sizes)],
        )
        history = (
            Checkpoint(number, float(step.regret), (), _vectors(step.mixtures, game), seconds)
            for number, (step, seconds) in enumerate(zip(self.steps, self.seconds, strict=True), 1)
        )
        return replace(result, history=tuple(history))

    def _summary(self, sizes: list[int]) -> str:
        count = f"{len(self.steps):,} step{'' if len(self.steps) == 1 else 's'}"
        outcome = "met" if self.met else "had not met"
        return f"The bounds {outcome} after {count}, with {sizes[0]} and {sizes[1]} actions found."

    def _bounds(self, step: Step[int]) -> tuple[Number, Number]:
        if self.sense == "cost":
            return 0 - step.upper, 0 - step.lower
        return step.lower, step.upper

    def _fields(self, step: Step[int]) -> dict[str, Any]:
        lower, upper = self._bounds(step)
        return {"size": step.sizes, "lower": float(lower), "upper": float(upper)}

    def _show(self, step: Step[int]) -> None:
        run, (lower, upper) = self.run, self._bounds(step)
        size = "x".join(map(str, step.sizes))
        run.progress(f"{size} restricted game, value from {float(lower):.6g} to {float(upper):.6g}")
        if run.tracing:
            rows, columns = (
                [names[action] for action in added]
                for names, added in zip(self.labels, step.added, strict=True)
            )
            run.step(
                "restricted game",
                iteration=len(self.steps),
                game=size,
                lower=lower,
                upper=upper,
                rows_added=rows,
                columns_added=columns,
            )


def _vectors(
    mixtures: Sequence[Mixture[int]], game: Game, exactly: bool = False
) -> tuple[Array, ...]:
    weights = [mixture.weights for mixture in mixtures]
    if not (exactly and is_exact_point(weights)):
        weights = [own.astype(np.float64) for own in weights]
    return tuple(map(spread, weights, [mixture.actions for mixture in mixtures], game.shape))
