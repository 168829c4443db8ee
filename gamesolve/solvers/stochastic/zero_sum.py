"""Two-player constant-sum games: Shapley's value iteration, and Newton's method on its equation.

Adding one number to every state's value changes no stage game. So values are kept near zero, and
a residual is measured by its span. A policy's regret is at most that span over 1 - discount.
"""

from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Floats
from gamesolve.numerics.markov.chain import Chain
from gamesolve.solvers.stochastic.search import Search
from gamesolve.solvers.stochastic.stage_games import StageGames

# Newton steps that may fail to halve the least residual, before safe steps join in.
_PATIENCE = 16
_SAFE_STEP_EVERY = 4
_EXPECTED_NEWTON_STEPS = 6
# A residual this small beside the values, which no longer falls, is rounding error.
_NOISE = 1e-11


class _Iterate(NamedTuple):
    values: Floats  # the first player's
    residual: Floats
    policy: Floats
    span: float


class _Operator:
    def __init__(self, search: Search) -> None:
        self.search, self.arena = search, search.game.arena
        # The second player's scale may differ a little, or be the smaller where noise is all.
        self.aim = search.aim * self.arena.leak * min(search.game.scales) / search.game.scales[0]
        self.stages = StageGames(self.arena.layout, search.run, True, self.aim / 8)

    def apply(self, values: Floats, step: str) -> _Iterate:
        arena, values = self.arena, values - np.median(values)
        payoffs = np.empty((2, arena.layout.cells))
        payoffs[0] = arena.rewards[0] + arena.discount * arena.transitions.expected(values)
        np.negative(payoffs[0], out=payoffs[1])
        residual = self.stages.solve(payoffs)[0] - values
        span = float(np.ptp(residual))
        bound = span * self.search.game.scales[0] / arena.leak
        self.search.count(f"regret at most {bound:.3g}")
        self.search.run.step(
            "iteration", iteration=self.search.iterations, by=step, regret_at_most=bound
        )
        return _Iterate(values, residual - np.median(residual), self.stages.policy.copy(), span)

    def evaluate(self, here: _Iterate, leak: float) -> Floats:
        """The values of both players' policies, looking about 1 / `leak` steps ahead."""
        moves = self.arena.play(here.policy).of(self.arena.transitions)
        enough = max(self.aim / 10, here.span * min(1.0, here.span) * leak)
        chain = Chain(moves, 1 - leak, self.search.run.should_stop)
        return np.asarray(here.values + chain.values(here.residual, enough))

    def hoffman_karp(self, held: _Iterate, least_span: float) -> _Iterate:
        """Go to the values of the first player's policy against the best response to it."""
        arena = self.arena
        process, _ = arena.facing(held.policy, 1)
        rewards = arena.opposition(held.policy, 1).average(arena.rewards[0])
        reply = process.solve(-rewards, least_span * arena.leak / 100, self.search.run.should_stop)
        return self.apply(-reply.values, "Hoffman-Karp")

    def offer(self, policy: Floats) -> None:
        """Near a discount of 1, the verifier's values have more right digits than floats can
        find, so a policy that it refuses gets a step from those.
        """
        search = self.search
        verdict = search.judge(policy)
        if not verdict.passed and not search.should_stop():
            values = verdict.standings[0].values[0].astype(np.float64) / search.game.scales[0]
            search.offer(self.apply(values, "refinement").policy)

    def is_settled(self, best: _Iterate, is_stuck: bool) -> bool:
        size = 1 + float(np.abs(best.values).max())
        return (
            best.span <= max(self.aim, EPSILON)
            or (is_stuck and best.span <= _NOISE * size)
            or self.search.should_stop()
        )


def shapley(search: Search) -> None:
    """Shapley (1953). Each step shrinks the span by the discount or more."""
    operator = _Operator(search)
    operator.stages.expect(int(min(30, 10 / operator.arena.leak)))
    best = here = operator.apply(np.zeros(operator.arena.layout.states), "value iteration")
    while not operator.is_settled(best, is_stuck=here is not best):
        here = operator.apply(here.values + here.residual, "value iteration")
        best = here if here.span < best.span else best
    operator.offer(best.policy)


def newton(search: Search) -> None:
    """Evaluate both players' policies (Pollatschek and Avi-Itzhak 1969), which is fast but may
    cycle. So a step that does harm makes the next look less far ahead. While even that stalls,
    steps are added of Hoffman and Karp's sequence (1966), which converges from anywhere.
    """
    operator = _Operator(search)
    arena = operator.arena
    operator.stages.expect(_EXPECTED_NEWTON_STEPS)
    best = here = operator.apply(np.zeros(arena.layout.states), "start")
    goal, idle, leak, safe = best.span / 2, 0, arena.leak, None
    while not operator.is_settled(best, is_stuck=idle > 1):
        if idle >= _PATIENCE and idle % _SAFE_STEP_EVERY == 0:
            safe = operator.hoffman_karp(safe or best, best.span)
            here = safe if safe.span < best.span else here
        else:
            before, here = here, operator.apply(operator.evaluate(here, leak), "Newton")
            leak = max(arena.leak, leak / 2) if here.span < before.span else min(1.0, 4 * leak)
        best = here if here.span < best.span else best
        goal, idle, safe = (best.span / 2, 0, None) if best.span <= goal else (goal, idle + 1, safe)
    operator.offer(best.policy)
