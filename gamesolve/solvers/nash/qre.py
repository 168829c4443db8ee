"""Logit quantal response equilibria, and the Nash equilibrium that they lead to."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated

import numpy as np

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.limits import MAX_MAGNITUDE
from gamesolve.model.options import Exact, MaxIterations, Option
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.homotopy.indifference import equilibria_near
from gamesolve.numerics.homotopy.logit import SATURATION
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.candidates import Candidates
from gamesolve.solvers.nash.logit_branch import Branch
from gamesolve.solvers.nash.qre_claims import Fit, logit_fit

MOST_ACTIONS = 3_000

# The precision from which the branch is taken to show its limit.
_LIMIT_PRECISION = 1e8
# Rounding may end a branch early. From this precision on, its limit is in sight even so.
_LEAST_PRECISION = 1e5
# Newton's method has left the branch if it moves a probability by more than this.
_NEARBY = 0.02
_JUST_SHORT = 1e-4

Lambda = Annotated[
    float | None,
    Option(
        "Stop at this precision, per unit of payoff. Default: go on to the Nash limit.",
        ("--lambda",),
        metavar="X",
        at_least=0,
        at_most=MAX_MAGNITUDE,
    ),
]


def qre(
    game: Game,
    run: Run,
    *,
    lambda_: Lambda = None,
    branch: Annotated[bool, Option("Add the points along the branch to the JSON.")] = False,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Follow the logit quantal response equilibria to a given lambda, or to a Nash equilibrium.

    Each action is played with a chance in proportion to exp(lambda x its expected payoff). The
    branch starts at lambda = 0, where all actions are equally likely.

    $ gamesolve qre games/stag-hunt.nfg
    $ gamesolve qre games/chicken.yaml --lambda 0.5
    """
    if sum(game.shape) > MOST_ACTIONS:
        raise NotApplicable(f"qre takes up to {MOST_ACTIONS:,} actions in all", "Use nash --one")
    if exact and lambda_ is not None:
        raise InputError(
            "a quantal response equilibrium has no exact form", "Leave out --exact or --lambda"
        )
    path = Branch(game, run, max_iterations)
    result = _limit(path, exact) if lambda_ is None else _at(path, float(lambda_))
    if run.tracing:
        path.trace()
    events = [point.event for point in path.points]
    stats = {"iterations": path.steps, "turning_points": events.count("turning point")}
    details = dict(result.details)
    if branch:
        details["branch"] = [{"lambda": p.lambda_, "strategies": p.strategies} for p in path.points]
    return replace(result, details=details, notes=(*result.notes, *_remarks(path)), stats=stats)


def _limit(path: Branch, exact: bool | None) -> Result:
    game, run = path.game, path.run
    found = Candidates(game, run, exact)
    for points in path.attempts():
        point = _seek_limit(path, points, found)
        if found.verified:
            result, note = found.result(), "It is the limit of the logit branch as lambda grows."
            return replace(result, notes=(note, *result.notes))
    found.offer(path.strategies(point))
    result = found.result(unfinished=run.stopped is not None)
    note = f"The branch was followed to lambda = {path.points[-1].lambda_:g}."
    hint = () if run.stopped else ("nash --one tries other paths.",)
    return replace(result, notes=(note, *result.notes, *hint))


def _seek_limit(path: Branch, points: Iterator[Floats], found: Candidates) -> Floats:
    """Go on until an equilibrium is verified next to the branch. Returns the last point."""
    due = _LIMIT_PRECISION
    for point in points:
        if (precision := path.logit.precision(point)) >= due:
            due = 10 * precision
            _offer_limits(path, point, found)
            if found.verified:
                return point
    if precision >= _LEAST_PRECISION:
        _offer_limits(path, point, found)
    return point


def _offer_limits(path: Branch, point: Floats, found: Candidates) -> None:
    for limit in _limits(path, point):
        found.offer(path.logit.game.split(limit))
        if found.is_exact:
            return
    found.refine()


def _limits(path: Branch, point: Floats) -> Iterator[Floats]:
    logit = path.logit
    profile, precision = logit.profile(point), min(logit.precision(point), SATURATION)
    for limit in equilibria_near(logit.game, profile, precision, path.run.should_stop):
        if np.abs(limit - profile).max() <= _NEARBY:
            yield limit


def _at(path: Branch, lambda_: float) -> Result:
    game, run = path.game, path.run
    for points in path.attempts(lambda_):
        fit, arrived = _landing(path, deque(points, maxlen=1)[0], lambda_)
        solved = arrived and fit.passes(run.tol)
        if solved or (arrived and path.is_precise):
            break
    # `conclude` supplies the payoffs, and the regrets as a Nash equilibrium.
    result = conclude(game, run, "qre", [fit.profile])
    as_nash = result.equilibria[0]
    details = {"residual": fit.residual, "nash_regret": as_nash.regret}
    notes = [
        f"At lambda = {lambda_:g} the residual, the largest gap between a probability and its "
        f"logit response, is {fit.residual:.2g}. A best reply would gain {as_nash.regret:.6g}."
    ]
    if not arrived:
        notes.append(f"The branch was followed to lambda = {path.points[-1].lambda_:g}.")
    elif not solved or fit.residual > run.tol:
        notes.append("At this lambda, rounding the probabilities can cause such a residual.")
    return replace(
        result,
        status="solved" if solved else "partial",
        stopped=None if solved else run.stopped,
        equilibria=(
            replace(as_nash, regrets=fit.regrets, accepted=fit.passes(run.tol), details=details),
        ),
        details={"lambda": lambda_},
        notes=tuple(notes),
    )


def _landing(path: Branch, point: Floats, lambda_: float) -> tuple[Fit, bool]:
    """The best fit by the last point of the branch, and whether that point stands for `lambda_`."""
    logit, target = path.logit, lambda_ * path.unit
    last = logit.profile(point)
    # The follower stops just short of a singular point, and for good once rounding takes over.
    at_limit = logit.precision(point) >= _LIMIT_PRECISION
    arrived = at_limit or bool(point[-1] >= target * (1 - _JUST_SHORT))
    profiles = [last]
    if arrived:
        settled = logit.profile(logit.settled(point, target, path.run.should_stop))
        if np.abs(settled - last).max() <= _NEARBY:
            profiles.insert(0, settled)
    for profile in chain(profiles, _limits(path, point) if at_limit else ()):
        fit = logit_fit(path.game, logit.game.tensors, logit.game.split(profile), lambda_)
        if fit.passes(path.run.tol):
            return fit, arrived
    return logit_fit(path.game, logit.game.tensors, logit.game.split(profiles[0]), lambda_), arrived


def _remarks(path: Branch) -> Iterator[str]:
    if forks := [point.lambda_ for point in path.points if point.event == "bifurcation"]:
        yield f"Another branch crosses at lambda = {forks[0]:.4g}; this one goes straight on."
    if path.nudge:
        yield f"A random bias of {path.nudge:g} led past a singular point; --seed changes it."
