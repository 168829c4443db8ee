"""General-sum games: value iteration, which is quick but may cycle, and the logit homotopy."""

from itertools import count, islice

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.homotopy.follower import Care
from gamesolve.numerics.markov.linearised import System
from gamesolve.numerics.markov.logit import MarkovLogit, Release, equilibrium_near
from gamesolve.solvers.stochastic.search import Search
from gamesolve.solvers.stochastic.stage_games import StageGames

_MOST_SWEEPS = 100
_EXPECTED_SWEEPS = 10
# Any equilibrium will do, so a jump to another branch is no harm.
_HASTY = Care(drift=0.1, turn=0.45, accuracy=1e-2)
_FIRST_POLISH = 30.0  # the precision at which Newton's method is first tried
_POLISH_EVERY = 2.0  # and the factor between tries
_NEAR = 1e-7  # a residual worth verifying
_LAST_PRECISION = 1e9
_FIRST_BUDGET = 500  # steps on one path, before another is tried
_BUDGET_PER_STATE = 100
_BUDGET_GROWTH = 1.5
# So many paths that end in vain mean that floats cannot reach the tolerance.
_MOST_DEAD_ENDS = 12
# From this many states on, the logit path winds so much that short cuts are worth many tries.
_FEWEST_STATES_FOR_SHORT_CUTS = 60
_MOST_SHORT_CUTS = 60
_SHORT_CUT_STEPS = 60
_SHORT_CUT_PRECISION = 1e5
_LOST = -0.02  # a short cut that has turned back this far
_CALMING_SWEEPS, _CALMING_STEP = 100, 0.05
_SHAKE = 0.02
_WANDERING_SWEEPS_PER_STATE, _CALM_SWEEPS = 10, 16


def value_iteration(search: Search) -> None:
    """Solve the stage games, evaluate their equilibria, and repeat. A state keeps its supports
    while they serve, and once all states do, Newton's method finishes. Starting from the values of
    the plan of greatest welfare favours efficient equilibria.
    """
    arena, run = search.game.arena, search.run
    stages = StageGames(arena.layout, run, False, 1e-10)
    stages.expect(_EXPECTED_SWEEPS)
    welfare = np.array(search.game.scales) / max(search.game.scales) @ arena.rewards
    plan = arena.jointly().solve(welfare, 1e-9, run.should_stop)
    values = arena.values(arena.layout.pure(plan.choices), run.should_stop)
    supports, tried = stages.policy > 0, set()
    for sweep in range(_MOST_SWEEPS):
        stages.solve(arena.stage_payoffs(values))
        changed = int((supports != (stages.policy > 0)).sum())
        supports = stages.policy > 0
        search.count(f"{changed:,} actions joined or left the supports")
        if changed:
            run.step("sweep", sweep=search.iterations, actions_joined_or_left=changed)
        if search.should_stop():
            break
        if not changed and (key := supports.tobytes()) not in tried:
            tried.add(key)
            if _polish(search, stages.policy):
                return
        latest = arena.values(stages.policy, run.should_stop)
        latest -= np.median(latest, axis=1, keepdims=True)
        # Half steps calm the swings in which each state undoes another's change.
        values = latest if sweep < _EXPECTED_SWEEPS else (values + latest) / 2
    if _polish(search, stages.policy) or search.offer(stages.policy):
        return
    if arena.layout.states >= _FEWEST_STATES_FOR_SHORT_CUTS:
        _try_short_cuts(search, stages, values)


def _try_short_cuts(search: Search, stages: StageGames, values: Floats) -> None:
    """Small steps leave only a few states cycling. A short path may then settle those."""
    arena, random = search.game.arena, np.random.default_rng(search.run.seed)
    system = System(arena)
    stages.stay_near()
    for attempt in range(1, _MOST_SHORT_CUTS + 1):
        if arena.layout.players == 2 and _wander(search, stages, values):
            return
        for _ in range(_CALMING_SWEEPS):
            if search.should_stop():
                return
            values += _CALMING_STEP * (stages.solve(arena.stage_payoffs(values)) - values)
            search.count(f"sweeps before short cut {attempt}")
        path, point = Release.holding(system, stages.policy, _SHORT_CUT_PRECISION)
        stations = path.curve(_HASTY).follow(point, 1, search.should_stop)
        for station in islice(stations, 1, _SHORT_CUT_STEPS):
            point = station.point
            search.count(f"short cut {attempt}")
            if point[-1] < _LOST:
                break
        search.run.step("short cut", short_cut=attempt, share_of_the_way=float(point[-1]))
        if point[-1] == 1:
            if _polish(search, path.policy(point)):
                return
            values += _SHAKE * random.normal(size=values.shape)


def _wander(search: Search, stages: StageGames, values: Floats) -> bool:
    """Each change of supports upsets about one other state, so the changes may die out by chance.
    Moves `values` in half steps until then, and tells whether that gave an equilibrium.
    """
    arena, calm = search.game.arena, 0
    for _ in range(_WANDERING_SWEEPS_PER_STATE * arena.layout.states):
        supports = stages.policy > 0
        values += (stages.solve(arena.stage_payoffs(values)) - values) / 2
        changed = int((supports != (stages.policy > 0)).sum())
        search.count(f"{changed:,} actions joined or left the supports")
        calm = 0 if changed else calm + 1
        if calm == _CALM_SWEEPS or search.should_stop():
            return _polish(search, stages.policy)
    return False


def homotopy(search: Search) -> None:
    """Follow logit paths: first from equal chances, then from random ones."""
    system = System(search.game.arena)
    bias, dead_ends = np.zeros(system.layout.slots), 0
    first_budget = _FIRST_BUDGET + _BUDGET_PER_STATE * system.layout.states
    for attempt in count():
        budget, before = (
            int(first_budget * _BUDGET_GROWTH ** (attempt - dead_ends)),
            search.iterations,
        )
        _follow(search, MarkovLogit(system, bias), attempt + 1, budget)
        dead_ends += search.iterations - before < budget
        if search.is_solved or dead_ends == _MOST_DEAD_ENDS or search.should_stop():
            return
        bias = np.random.default_rng([search.run.seed, attempt]).normal(size=len(bias))


def _follow(search: Search, logit: MarkovLogit, path: int, budget: int) -> None:
    point, due = logit.start(), _FIRST_POLISH
    stations = logit.curve(_HASTY).follow(point, _LAST_PRECISION, search.should_stop)
    for station in islice(stations, 1, budget + 1):
        point = station.point
        search.count(f"path {path}, precision {point[-1]:.3g}")
        if point[-1] >= due:
            due = _POLISH_EVERY * point[-1]
            search.run.step("path", path=path, steps=search.iterations, precision=float(point[-1]))
            if _polish(search, logit.policy(point)):
                return
    if not _polish(search, logit.policy(point)):
        search.offer(logit.policy(point))


def _polish(search: Search, policy: Floats) -> bool:
    """Whether Newton's method reaches an equilibrium from here."""
    if search.run.should_stop():
        return False
    polished, residual = equilibrium_near(search.game.arena, policy, search.run.should_stop)
    return residual <= max(_NEAR, search.run.tol) and search.offer(polished)
