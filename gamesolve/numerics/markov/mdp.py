"""Markov decision processes, solved by policy iteration (Howard 1960)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Array, Ints, Stop, is_exact, never
from gamesolve.numerics.markov.chain import Chain
from gamesolve.numerics.markov.segments import first_best, maxima
from gamesolve.numerics.markov.transitions import MOST_DENSE_STATES, Transitions

# Later rounds look further ahead, or news would travel down a corridor one state a round.
# Large processes do so from the first, since a look costs them far less than an evaluation.
_PLAIN_ROUNDS = 6
_MOST_SETBACKS = 3


class Plan(NamedTuple):
    """A choice for each state, its values, and the most that one other choice adds to them."""

    choices: Ints
    values: Array
    shortfall: Any
    is_final: bool


@dataclass(frozen=True)
class Mdp:
    """`starts` cuts the choices, which are the rows of `transitions`, into states."""

    starts: Ints
    transitions: Transitions
    discount: Any

    def backup(self, rewards: Array, values: Array) -> Array:
        return np.asarray(rewards + self.discount * self.transitions.expected(values))

    def plans(self, rewards: Array, negligible: float = 0, stop: Stop = never) -> Iterator[Plan]:
        """Ever better plans, until no choice adds more than `negligible` or rounding error."""
        choices, previous, setbacks = first_best(rewards, self.starts), None, 0
        for round_ in count():
            chain = Chain(self.transitions.rows(choices), self.discount, stop)
            values = chain.values(rewards[choices], negligible / 10)
            worth = self.backup(rewards, values)
            best = first_best(worth, self.starts)
            gains = worth[best] - worth[choices]
            error = np.abs(worth[choices] - values).max()
            noise = 0 if is_exact(values) else 4 * EPSILON * np.abs(values) + 2 * error
            better = np.asarray(gains > noise + negligible, dtype=bool)
            # Only rounding errors can make a plan no better than the last.
            setbacks += previous is not None and (values - previous).sum() <= 0
            is_final = not better.any() or setbacks == _MOST_SETBACKS
            yield Plan(choices, values, gains.max(), is_final)
            if is_final or stop():
                return
            choices, previous = np.where(better, best, choices), values
            steps = round_ + (_PLAIN_ROUNDS if len(choices) > MOST_DENSE_STATES else -_PLAIN_ROUNDS)
            if steps > 0:
                choices = self._looking_ahead(rewards, worth, choices, steps, stop)

    def solve(self, rewards: Array, negligible: float = 0, stop: Stop = never) -> Plan:
        for plan in self.plans(rewards, negligible, stop):
            latest = plan
        return latest

    def _looking_ahead(
        self, rewards: Array, worth: Array, choices: Ints, steps: int, stop: Stop
    ) -> Ints:
        for _ in range(steps):
            worth = self.backup(rewards, maxima(worth, self.starts))
            if stop():
                break
        best = first_best(worth, self.starts)
        return np.where(worth[best] > worth[choices], best, choices)
