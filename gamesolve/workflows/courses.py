"""A run again, in steps short enough to draw as a smooth curve."""

import math
from dataclasses import replace

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.history import Checkpoint
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.homotopy.follower import Care
from gamesolve.solvers.nash.logit_branch import Branch, BranchPoint
from gamesolve.workflows.commands import solve

_REPLAYED_ROUNDS = 1_000
_REPLAYS = 120
_FINER = 100
_MOST_ACTIONS_TO_REFINE = 200
_SETTLED = 0.002  # a change in a probability that is too small to see


def early_course(result: Result, run: Run) -> list[Checkpoint]:
    """A learner's first rounds. Its history skips whole orbits, so it is replayed to more stops.

    The stops are spaced as squares, since an orbit at round t takes about sqrt(t) rounds. An
    oracle method jumps from one restricted game to the next, and has no course.
    """
    if "averaged_rounds" not in result.details:
        return []
    rounds = min(_REPLAYED_ROUNDS, result.history[-1].round)
    stops = {math.ceil(rounds * stop**2 / _REPLAYS**2) for stop in range(1, _REPLAYS + 1)}
    course = [result.history[0]]
    for stop in sorted(stops - {1}):
        if run.should_stop():
            break
        options = {**result.options, "max_iterations": stop}
        course.append(solve(result.game, result.method, **options).history[-1])
    return course


def branch_course(result: Result, game: Game, run: Run) -> list[BranchPoint]:
    """The logit branch, up to the lambda that was asked for or to where it stops moving."""
    listed = result.details.get("branch")
    if listed is None:
        options = {**result.options, "branch": True}
        listed = solve(game, "qre", observer=run.observer, **options).details["branch"]
    points = [BranchPoint(point["lambda"], point["strategies"], "") for point in listed]
    if "lambda" not in result.details:
        moving = [k for k, point in enumerate(points) if _distance(point, points[-1]) > _SETTLED]
        points = points[: max(moving, default=0) + 3]
    if sum(game.shape) > _MOST_ACTIONS_TO_REFINE:
        return points
    finer = _in_short_steps(game, run, points[-1].lambda_)
    # The solver may have nudged its way past a singular point, which this plain walk cannot.
    arrived = math.isclose(finer[-1].lambda_, points[-1].lambda_)
    return finer if arrived and _distance(finer[-1], points[-1]) <= _SETTLED else points


def _in_short_steps(game: Game, run: Run, lambda_: float) -> list[BranchPoint]:
    branch = Branch(game, run, None)
    curve = branch.logit.curve(Care())
    finer = replace(curve, weights=lambda point: _FINER * curve.weights(point))
    return [
        BranchPoint(float(station.point[-1]) / branch.unit, branch.strategies(station.point), "")
        for station in finer.follow(branch.logit.start(), lambda_ * branch.unit, run.should_stop)
    ]


def _distance(one: BranchPoint, other: BranchPoint) -> float:
    return float(np.abs(np.concatenate(one.strategies) - np.concatenate(other.strategies)).max())
