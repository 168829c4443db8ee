"""What each player gains, in each state, by a best response to the others' policies.

Values are large, and gains at an equilibrium are tiny. So rewards are first replaced by their
advantages over rough values, which changes no difference between two policies (Ng, Harada and
Russell 1999). The best-response problem in those rewards has tiny values, with tinier errors.
"""

from typing import Any, NamedTuple

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Array, Floats, Ints, Stop, never
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.chain import Chain
from gamesolve.numerics.markov.mdp import Mdp
from gamesolve.numerics.markov.segments import first_best, maxima, repeated, sums
from gamesolve.numerics.stopping import poll


class Gains(NamedTuple):
    """One player's lot, by stage and state. No true gain exceeds the largest plus `doubt`."""

    values: Array
    gains: Array
    replies: Ints  # the best action
    edges: Array  # what it adds to the player's own strategy, if best play follows
    doubt: float


class Precision(NamedTuple):
    """A game and a policy by stage and slot, in numbers with this relative rounding error."""

    arena: Arena
    policy: Array
    roundoff: Any

    def error_rate(self) -> Any:
        """Bounds the error of an expected payoff, over the expected size of its terms."""
        layout = self.arena.layout
        longest_row = int(np.diff(self.arena.transitions.starts).max())
        factors = int(layout.sizes.sum(axis=1).max()) + layout.players
        return self.roundoff * (self.arena.longest_sum + longest_row + factors + 16)


def discounted_gains(
    rough: Precision, fine: Precision, floors: list[Any], negligible: float, stop: Stop
) -> list[Gains]:
    """`rough` is in floats. `fine` gives the advantages, and may be the same.

    A player's rewards are in error by the roundoff times their size plus that player's floor.
    """
    arena, policy = rough.arena, rough.policy[0]
    chain, earnings = arena.chain(policy, stop)
    found = []
    for player, values in enumerate(chain.values(earnings)):
        level = float(np.median(values))
        sizes = _reward_sizes(fine, player)  # before the process takes up room
        process, rewards = arena.facing(policy, player)
        sharp = (process, rewards) if fine is rough else fine.arena.facing(fine.policy[0], player)
        shaped = _advantages(fine, player, *sharp, sizes, values - level, level, floors[player])
        own = policy[arena.layout.choices[player][0]]
        gains = _best_response(process, chain, own, shaped, rough, negligible, stop)
        found.append(gains._replace(values=gains.values + values))
        del process, rewards, sharp, shaped  # a large game has no room for two players' at once
    return found


class _Shaped(NamedTuple):
    advantages: Floats  # by choice
    errors: Floats
    drift: Floats  # the policy's own advantage, by state
    drift_error: float


def _reward_sizes(fine: Precision, player: int) -> Array:
    return fine.arena.opposition(fine.policy[0], player).average(np.abs(fine.arena.rewards[player]))


def _advantages(
    fine: Precision,
    player: int,
    process: Mdp,
    rewards: Array,
    sizes: Array,
    relative: Array,
    level: Any,
    floor: Any,
) -> _Shaped:
    arena, policy, number = fine.arena, fine.policy[0], type(fine.roundoff)
    if number is not float:
        relative = np.array([number(value) for value in relative.tolist()])
    income, here = arena.leak * number(level), repeated(relative, process.starts)
    advantages = process.backup(rewards, relative) - here - income
    sizes = process.backup(sizes, np.abs(relative)) + np.abs(here) + abs(income)
    errors = fine.error_rate() * sizes + fine.roundoff * floor
    own = policy[arena.layout.choices[player][0]]
    drift, drift_errors = (sums(own * terms, process.starts) for terms in (advantages, errors))
    return _Shaped(
        advantages.astype(float),
        errors.astype(float),
        drift.astype(float),
        float(drift_errors.max()),
    )


def _best_response(
    process: Mdp,
    chain: Chain,
    own: Floats,
    shaped: _Shaped,
    rough: Precision,
    negligible: float,
    stop: Stop,
) -> Gains:
    """If no backup raises w by more than e, no policy earns more than w + e / (1 - discount)."""
    leak, rate = rough.arena.leak, rough.error_rate()
    plan = process.solve(shaped.advantages, negligible * leak, stop)
    worth = process.backup(shaped.advantages, plan.values)
    excess = worth - repeated(plan.values, process.starts)
    excess += shaped.errors + 4 * EPSILON * np.abs(shaped.advantages)
    earned = chain.values(shaped.drift, negligible * leak / 10)
    missed = shaped.drift + chain.discount * chain.transitions.expected(earned) - earned
    rounding = 4 * rate * (np.abs(plan.values).max() + np.abs(earned).max())
    doubt = (max(0.0, excess.max()) + np.abs(missed).max() + shaped.drift_error + rounding) / leak
    edges = worth[plan.choices] - sums(own * worth, process.starts)
    parts = (earned, plan.values - earned, plan.choices - process.starts[:-1], edges)
    values, gains, replies, edges = (part[None] for part in parts)
    return Gains(values, gains, replies, edges, float(doubt))


def exact_gains(arena: Arena, policy: Array) -> list[Gains]:
    """For a discounted game and a policy in Fractions."""
    found = []
    for player, values in enumerate(arena.values(policy)):
        process, rewards = arena.facing(policy, player)
        advantages = process.backup(rewards, values) - repeated(values, process.starts)
        gains, worth = 0 * values, advantages
        if advantages.max() > 0:
            gains = process.solve(advantages).values
            worth = process.backup(advantages, gains)
        best = first_best(worth, process.starts)
        edges = worth[best] - sums(policy[arena.layout.choices[player][0]] * worth, process.starts)
        replies = best - process.starts[:-1]
        found.append(Gains(values[None], gains[None], replies[None], edges[None], 0.0))
    return found


def finite_gains(fine: Precision, floors: list[Any], stop: Stop = never) -> list[Gains]:
    """By backward induction, with a running bound on its rounding errors."""
    return [_finite_gains(fine, player, floor, stop) for player, floor in enumerate(floors)]


def _finite_gains(fine: Precision, player: int, floor: Any, stop: Stop) -> Gains:
    arena, rate = fine.arena, fine.error_rate()
    slots, starts = arena.layout.choices[player]
    rewards = arena.rewards[player]
    immediate = np.array([rewards, rewards, rate * np.abs(rewards) + fine.roundoff * floor])
    # The policy's values and the best ones, both less a common level; and their error.
    ahead = np.full((3, arena.layout.states), 0 * fine.roundoff)
    level, doubt, stages = 0 * fine.roundoff, 0.0, []
    for policy in fine.policy[::-1]:
        poll(stop)
        ahead[2] += rate * (np.abs(ahead[0]) + np.abs(ahead[1]))
        by_cell = immediate + arena.discount * arena.transitions.expected(ahead)
        kept, worth, errors = arena.opposition(policy, player).average(by_cell)
        own, best = policy[slots], first_best(worth, starts)
        values, edges = sums(own * kept, starts), worth[best] - sums(own * worth, starts)
        hidden = maxima(worth - repeated(worth[best], starts) + errors, starts)
        errors = np.maximum(hidden, sums(own * errors, starts))
        shift = np.sort(values)[len(values) // 2]
        level = arena.discount * level + shift
        ahead = np.array([values - shift, worth[best] - shift, errors])
        doubt = max(doubt, 2 * float(errors.max()))
        stages.append((ahead[0] + level, worth[best] - values, best - starts[:-1], edges))
    values, gains, replies, edges = (np.array(part[::-1]) for part in zip(*stages, strict=True))
    return Gains(values, gains, replies, edges, doubt)
