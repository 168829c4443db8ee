"""The one learner abstraction: a rule for each player, and all that each has learned."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.learning import layout
from gamesolve.numerics.learning.layout import LAST, PLAY, PRIOR, SPARE, TOTAL

MOST_SWAP_ACTIONS = 2_000
SINGLE_ORACLE_RATE = math.sqrt(8)  # times sqrt(ln k / rounds in the window)
# Sums of values stay far below 1e100, so no exponent overflows.
_LARGEST_RATE = 1e200
_MOST_NOISE = 2**17
_STEPS_PER_ACTION = 12


@dataclass(frozen=True)
class Rule:
    """How a player learns from values that span at most 1. `layout` explains the numbers."""

    code: int
    rate: float = 0.0
    decay: float = 0.0
    optimism: float = 0.0
    clip: float = math.inf
    patience: float = 0.0
    swap: bool = False  # run the rule once per action, against swap regret


def hedge_rate(size: int) -> float:
    """Over sqrt(t), the rate that holds regret to sqrt(T ln n) after any number of rounds T."""
    return 2 * math.sqrt(math.log(size))


class Learners:
    """Learners who play `start` in their first round."""

    def __init__(self, rules: Sequence[Rule], start: Sequence[Floats], seed: int) -> None:
        self.sizes = np.array([len(strategy) for strategy in start], dtype=np.int64)
        advisers = [len(s) if rule.swap else 0 for rule, s in zip(rules, start, strict=True)]
        rows = len(rules) + sum(advisers)
        self.state = np.zeros((layout.FIELDS, rows, self.sizes.max()))
        self.dials = np.zeros((rows, layout.DIALS))
        self.work_per_round = _STEPS_PER_ACTION * int(self.sizes.sum()) + sum(
            size**2 * (_STEPS_PER_ACTION + min(size, 32) // 3) for size in advisers
        )
        draws = any(rule.code in (layout.PERTURBED_LEADER, layout.EXP3) for rule in rules)
        self._random = np.random.default_rng(seed) if draws else None
        for player, (rule, strategy) in enumerate(zip(rules, start, strict=True)):
            first = len(rules) + sum(advisers[:player]) if rule.swap else 0
            self._set_dials(player, rule, first)
            self._set_start(player, rule, strategy)
            self.state[PLAY, first : first + advisers[player], : len(strategy)] = strategy

    def _set_dials(self, player: int, rule: Rule, first_adviser: int) -> None:
        dials = self.dials[player]
        dials[layout.RULE] = rule.code
        dials[layout.RATE] = min(rule.rate, _LARGEST_RATE)
        dials[layout.DECAY] = rule.decay
        dials[layout.OPTIMISM] = rule.optimism
        dials[layout.CLIP] = rule.clip
        dials[layout.PATIENCE] = rule.patience
        dials[layout.ADVISERS] = first_adviser

    def _set_start(self, player: int, rule: Rule, strategy: Floats) -> None:
        state, used = self.state[:, player, : len(strategy)], strategy > 0
        state[PLAY] = strategy
        if rule.code == layout.SINGLE_ORACLE:
            state[PRIOR, ~used] = -math.inf
            self.dials[player, layout.MEMBERS] = used.sum()
        elif rule.code == layout.REPLICATOR or (rule.code == layout.HEDGE and used.all()):
            state[PRIOR] = -math.inf
            np.log(strategy / strategy.max(), out=state[PRIOR], where=used)
        elif rule.code == layout.HEDGE:  # a weight of 0 could never grow
            state[PRIOR] = np.log(0.99 * strategy + 0.01 / len(strategy))
        elif self._random:
            state[SPARE] = strategy
            state[PLAY] = self._random.multinomial(1, strategy)

    def rounds_per_draw(self, rounds: int) -> int:
        """How many of these rounds to draw noise for at once."""
        if self._random is None:
            return rounds
        return max(1, min(rounds, _MOST_NOISE // (len(self.sizes) * self.state.shape[2])))

    def noise(self, rounds: int) -> Floats:
        """Gumbel noise by round, player and action; none for rules that draw nothing."""
        if self._random is None:
            return np.empty((0, 0, 0))
        return self._random.gumbel(size=(rounds, len(self.sizes), self.state.shape[2]))

    def views(self, field: int) -> tuple[Floats, ...]:
        return tuple(self.state[field, player, :size] for player, size in enumerate(self.sizes))

    def effective_sets(self) -> list[Ints]:
        """The actions that each single oracle has taken up."""
        return [np.flatnonzero(prior == 0) for prior in self.views(PRIOR)]

    def oracle_regrets(self) -> list[float]:
        """Each single oracle's summed regret against its best fixed action."""
        return [float(regrets.max()) for regrets in self.views(SPARE)]

    def totals(self) -> tuple[Floats, ...]:
        return tuple(view.copy() for view in self.views(TOTAL))

    def last(self) -> tuple[Floats, ...]:
        return tuple(view / view.sum() for view in self.views(LAST))
