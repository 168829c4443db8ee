"""Every isolated equilibrium of a game with any number of players."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.points import Profile, is_exact_point, pure_profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.multilinear.batches import batches
from gamesolve.numerics.multilinear.menus import menu_of, undominated
from gamesolve.numerics.multilinear.search import search
from gamesolve.numerics.multilinear.settling import Finding
from gamesolve.numerics.multilinear.supports import Payoffs
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.fraction_recovery import recover_fractions
from gamesolve.solvers.nash.isolated_log import Log
from gamesolve.solvers.nash.refining import refined, with_fractions

MOST_PAYOFFS = 300_000
MOST_ACTIONS = 2_000

# About half a second, in the units of the meter, and the sizes at which it may be enough.
_QUICK_WORK = 3_300_000
_QUICK_PAYOFFS = 5_000
_QUICK_SUPPORTS = 8_000
_QUICK_DIMENSION = 10
_SAME_ROOT = 1e-10


def find_all(
    game: Game, run: Run, *, exact: bool | None = None, max_iterations: int | None = None
) -> Result:
    """Search every support. An iteration is one support."""
    if game.payoffs.size > MOST_PAYOFFS or max(game.shape) > MOST_ACTIONS:
        raise NotApplicable(
            f"a search over supports takes up to {MOST_PAYOFFS:,} payoffs and {MOST_ACTIONS:,} "
            f"actions a player, and this is a {game.headline()}",
            "Use nash --one",
        )
    return _listed(Log(game, run, max_iterations), exact)


def find_all_if_quick(
    game: Game, run: Run, *, exact: bool | None = None, max_iterations: int | None = None
) -> Result | None:
    """As `find_all`, or None if that takes more than a fixed amount of work or finds nothing."""
    if game.payoffs.size > _QUICK_PAYOFFS or max(game.shape) > MOST_ACTIONS:
        return None
    log, steps_before = Log(game, run, max_iterations, _QUICK_WORK), len(run.steps)
    result = _listed(log, exact)
    if run.stopped or result.status == "solved":
        return result
    del run.steps[steps_before:]
    return None


def _listed(log: Log, exact: bool | None) -> Result:
    # Points are verified as they are found, so that a limit leaves no backlog to wait for.
    result = conclude(log.game, log.run, "nash", _points(log, exact), keep_exact=exact is not False)
    result = with_fractions(result, log.game, log.run, log.shown)
    if not log.finished:
        result = replace(result, status="partial", stopped=log.run.stopped)
    return replace(
        result,
        complete=result.status == "solved" and log.has_all_isolated and not log.continua,
        details=log.details(result),
        notes=(*result.notes, *log.notes(result, exact)),
        stats={"iterations": log.meter.nodes},
    )


def _points(log: Log, exact: bool | None) -> Iterator[Profile]:
    try:
        for finding in _findings(log, exact):
            log.record(finding)
            for point in finding.points:
                if shown := _presentable(log, finding, point):
                    log.shown.append(shown)
                    yield shown
                else:
                    log.imprecise.append(finding.support)
        log.finished = True
    except Stopped:
        log.record_halt()


def _presentable(log: Log, finding: Finding, point: Profile) -> Profile | None:
    """A point in floats, or fractions for it; None if neither meets the tolerance."""
    if is_exact_point(point):
        return point
    # A proven root is never swapped for a fraction nearby, which might be another equilibrium.
    is_proven = finding.resolved or finding.continuum
    if not is_proven and (fractions := recover_fractions(log.game, point)):
        return fractions
    if audit(log.game, point, "nash", log.run.tol).passed:
        return point
    if precise := refined(log.game, log.run, point, repairs=0):
        moved = np.abs(np.concatenate(precise) - np.concatenate(point)).max()
        return precise if moved <= _SAME_ROOT else None
    return None


def _findings(log: Log, exact: bool | None) -> Iterator[Finding]:
    shape, meter = log.game.shape, log.meter
    payoffs = Payoffs(log.game.integers[0])
    kept = undominated(payoffs, meter)
    log.record_dominance(kept)
    if sum(len(actions) > 1 for actions in kept) <= 1:
        yield from _with_one_chooser(shape, kept)
        return
    menus = [menu_of(payoffs, kept, player, meter) for player in range(len(shape))]
    if meter.most_work < math.inf and not _may_be_quick([menu.largest for menu in menus]):
        raise Stopped
    if log.run.is_shared and not log.run.trace and meter.most_work == meter.most_nodes == math.inf:
        from gamesolve.solvers.nash.shared_batches import shared_findings

        yield from shared_findings(log, payoffs, batches(menus, sum(shape)), exact)
        return
    for batch in batches(menus, sum(shape)):
        # One more than the limit allows is enough to meet it.
        allowed = int(min(len(batch), meter.most_nodes - meter.nodes + 1))
        yield from search(payoffs, batch[:allowed], meter, exact)


def _may_be_quick(sizes: list[int]) -> bool:
    supports = math.prod(2**size - 1 for size in sizes)
    return supports <= _QUICK_SUPPORTS and sum(sizes) - len(sizes) <= _QUICK_DIMENSION


def _with_one_chooser(shape: tuple[int, ...], kept: list[Ints]) -> Iterator[Finding]:
    """The actions that are left tie, so every mixture of them is an equilibrium."""
    support = tuple(tuple(actions.tolist()) for actions in kept)
    for cell in product(*support):
        pure = tuple((action,) for action in cell)
        yield Finding(pure, "best replies", [tuple(pure_profile(shape, cell))])
    if max(map(len, support)) > 1:
        uniform = tuple(np.full(size, Fraction(0)) for size in shape)
        for strategy, actions in zip(uniform, kept, strict=True):
            strategy[actions] = Fraction(1, len(actions))
        yield Finding(support, "best replies", [uniform], continuum=True)
