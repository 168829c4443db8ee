"""The principal branch of a game's logit equilibria, from lambda = 0."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.homotopy.follower import Care, Station
from gamesolve.numerics.homotopy.logit import Logit
from gamesolve.numerics.polymatrix import Polymatrix
from gamesolve.solvers.nash.gains import scaled_gains
from gamesolve.solvers.nash.refining import precise_logit

# Where a singular point blocks the way, choices are biased at random by these amounts in turn.
# Almost every bias gives a smooth curve, and a small one stays by the branch up to that point.
_NUDGES = (1e-6, 1e-4, 1e-3, 1e-2)
# A given lambda is approached as truly as floats allow, if they do.
_LATE_SATURATION = 1e14
_SMALLEST_RATE = 1e-100
_CROWDED = 0.05


@dataclass(frozen=True)
class BranchPoint:
    lambda_: float
    strategies: list[Floats]
    event: str  # "turning point" or "bifurcation", if one was passed since the last point


class Branch:
    """Follows the branch, and keeps the `points` passed. Lambda is in the game's own units."""

    def __init__(self, game: Game, run: Run, max_iterations: int | None) -> None:
        self.game, self.run, self.max_iterations = game, run, max_iterations
        self.points: list[BranchPoint] = []
        self.steps = 0
        self.nudge = 0.0
        self.is_precise = False  # whether floats have given way to more digits
        self.unit = max(game.scales)  # the curve's parameter is lambda times this
        gains = Polymatrix(scaled_gains(game))
        rates = np.maximum(np.array(game.scales) / self.unit, _SMALLEST_RATE)
        self.logit = Logit(gains, rates[gains.owners], np.zeros(gains.size))

    def attempts(self, lambda_: float = math.inf) -> Iterator[Iterator[Floats]]:
        """The curve's points up to `lambda_`; and with more digits or a nudge, as long as asked."""
        for logit in self._variants(lambda_):
            end = min(lambda_ * self.unit, 10 * logit.saturation / float(logit.rates.min()))
            yield self._follow(logit, end)
            if self.should_stop():
                return

    def _variants(self, lambda_: float) -> Iterator[Logit]:
        if lambda_ < math.inf:
            yield replace(self.logit, saturation=_LATE_SATURATION)
        yield self.logit
        logit = precise_logit(self.game, self.logit)
        if logit is not self.logit:
            self.is_precise = True
            yield logit
        noise = np.random.default_rng(self.run.seed).normal(size=logit.game.size)
        for self.nudge in _NUDGES:
            yield replace(logit, bias=self.nudge * noise)

    def should_stop(self) -> bool:
        return self.run.should_stop_after(self.steps, self.max_iterations)

    def strategies(self, point: Floats) -> list[Floats]:
        return self.logit.game.split(self.logit.profile(point))

    def _follow(self, logit: Logit, end: float) -> Iterator[Floats]:
        self.points, previous = [], None
        for station in logit.curve(Care()).follow(logit.start(), end, self.should_stop):
            self.steps += previous is not None
            self._record(station.point, _event(previous or station, station))
            previous = station
            yield station.point

    def _record(self, point: Floats, event: str) -> None:
        lambda_, strategies = float(point[-1]) / self.unit, self.strategies(point)
        self.points.append(BranchPoint(lambda_, strategies, event))
        self.run.progress(f"step {self.steps:,}, lambda {lambda_:.4g}")

    def trace(self) -> None:
        """Show the points, but for the crowd of short steps round a bifurcation."""
        shown = -math.inf
        for point in self.points:
            is_last = point is self.points[-1]
            if point.event or is_last or not math.isclose(point.lambda_, shown, rel_tol=_CROWDED):
                shown = point.lambda_
                likeliest = [
                    f"{labels[strategy.argmax()]}: {strategy.max():.3f}"
                    for labels, strategy in zip(self.game.actions, point.strategies, strict=True)
                ]
                facts = {"lambda": float(f"{shown:.4g}"), "likeliest_actions": likeliest}
                self.run.step("branch", **facts, passed=point.event)


def _event(previous: Station, station: Station) -> str:
    if station.orientation != previous.orientation:
        return "bifurcation"
    return "turning point" if (station.tangent[-1] > 0) != (previous.tangent[-1] > 0) else ""
