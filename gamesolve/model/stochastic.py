"""A stochastic game: states, each with a game of its own and chances of moving on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game, Sense
from gamesolve.model.limits import MAX_CELLS, MAX_MAGNITUDE
from gamesolve.numerics.arrays import EPSILON, Array, Exacts, Floats, Ints
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.rewards import Rewards, rescale_rewards
from gamesolve.numerics.markov.segments import normalised, repeated, sums
from gamesolve.numerics.markov.transitions import Transitions
from gamesolve.numerics.rationals import Rationals, to_fraction

Kind = Literal["one-player", "zero-sum", "constant-sum", "team", "general-sum"]
Actions: TypeAlias = tuple[tuple[str, ...], ...]  # the names in one state, by player

MAX_HORIZON = 100_000
# Probabilities that miss 1 by no more than this, as printed floats do, are scaled to sum to 1.
SUM_SLACK = 1e-9
_LEAST_LEAK = Fraction(1, 10**9)


@dataclass(frozen=True)
class Tables:
    """A game's numbers as stated, in the order of `Layout`.

    `payoffs` is by player and cell. Cell k leads to `targets[starts[k] : starts[k + 1]]`.
    """

    layout: Layout
    payoffs: Rationals
    starts: Ints
    targets: Array  # the longest of the arrays, so a game keeps it in 32 bits
    chances: Rationals


class StochasticGame:
    """`payoffs[state]` is what `Game` takes. `transitions[state]` has an axis for each player and
    then one over next states, or has that last axis alone. For a large game, `transitions` is one
    SciPy sparse matrix with a row for each state and profile, in row-major order.

    `actions` is a list of names per player, or such lists for each state. `start` is a state's name
    or position, a probability per state or a mapping; by default all states are equally likely.
    """

    form: ClassVar[str] = "stochastic"

    def __init__(
        self,
        payoffs: Any,
        transitions: Any = None,
        discount: Any = None,
        *,
        horizon: int | None = None,
        start: Any = None,
        states: Sequence[str] | None = None,
        players: Sequence[str] | None = None,
        actions: Sequence[Any] | None = None,
        name: str = "game",
        sense: Sense = "payoff",
    ) -> None:
        from gamesolve.model import stochastic_arrays as arrays

        if sense not in ("payoff", "cost"):
            raise InputError(f"unknown sense '{sense}'", "Use 'payoff' or 'cost'")
        if not isinstance(payoffs, Tables):
            payoffs = arrays.tables(payoffs, transitions, players)
        self.tables: Tables = replace(payoffs, targets=payoffs.targets.astype(np.int32, copy=False))
        self.layout: Layout = self.tables.layout
        self.name, self.sense = name, sense
        self.horizon = checked_horizon(horizon, self.layout.slots)
        self.discount = checked_discount(discount, self.horizon)
        self.players = arrays.player_names(players, self.layout.players)
        self.states = arrays.names(states, self.layout.states, "states")
        self.actions: Sequence[Actions] = arrays.action_names(actions, self.layout, self.states)
        self.start: Rationals | None = arrays.start_chances(start, self.states)
        self.numbers = -self.tables.payoffs if sense == "cost" else self.tables.payoffs
        self._check_numbers()

    def __repr__(self) -> str:
        return f"<StochasticGame {self.name!r}: {self.headline()}>"

    @property
    def sign(self) -> int:
        return -1 if self.sense == "cost" else 1

    @property
    def stages(self) -> int:
        """How many policies make up a strategy."""
        return self.horizon or 1

    @cached_property
    def rewards(self) -> Rewards:
        return rescale_rewards(self.numbers, self.layout)

    @property
    def scales(self) -> tuple[float, ...]:
        """For each player, the size of payoffs in one step. A tolerance is a fraction of this."""
        return self.rewards.scales

    @cached_property
    def arena(self) -> Arena:
        """The game in floats. Rewards are payoffs less a typical one, in units of the scale."""
        tables, rewards = self.tables, self.rewards.values
        chances = tables.chances.floats
        if np.abs(sums(chances, tables.starts) - 1).max() > 2 * EPSILON:
            chances = normalised(chances, tables.starts)
        moves = Transitions(tables.starts, tables.targets, chances)
        return Arena(self.layout, moves, rewards, float(self.discount), float(1 - self.discount))

    @cached_property
    def exact_arena(self) -> Arena:
        """The game in Fractions, with what players maximise as rewards."""
        tables = self.tables
        chances = normalised(tables.chances.fractions(), tables.starts)
        moves = Transitions(tables.starts, tables.targets, chances)
        return Arena(self.layout, moves, self.numbers.fractions(), self.discount, 1 - self.discount)

    @cached_property
    def kind(self) -> Kind:
        """Up to the rounding of floats. Answers are verified against the payoffs as given."""
        rewards, scales = self.arena.rewards, self.scales
        if len(rewards) == 1:
            return "one-player"
        typical = int(np.abs(rewards[0]).argmin())
        first = rewards[0] - rewards[0, typical]
        slack = 1e-12 * (1 + np.abs(first))

        def mirrors(player: int, sign: int) -> bool:
            theirs = (rewards[player] - rewards[player, typical]) * (scales[player] / scales[0])
            return bool((np.abs(first - sign * theirs) <= slack).all())

        if len(rewards) == 2 and mirrors(1, -1):
            total = self.numbers.floats[:, typical].sum()
            return "zero-sum" if abs(total) <= 1e-12 * scales[0] else "constant-sum"
        return "team" if all(mirrors(p, 1) for p in range(1, len(rewards))) else "general-sum"

    @property
    def is_constant_sum(self) -> bool:
        return self.kind in ("zero-sum", "constant-sum")

    @cached_property
    def start_chances(self) -> Floats:
        chances = np.ones(len(self.states)) if self.start is None else self.start.floats
        return np.asarray(chances / chances.sum())

    def exact_start(self) -> Exacts:
        count = len(self.states)
        chances = np.full(count, Fraction(1)) if self.start is None else self.start.fractions()
        return np.asarray(chances / chances.sum())

    def with_rules(self, discount: Any = None, horizon: int | None = None) -> "StochasticGame":
        """The same game with another discount or horizon."""
        return StochasticGame(
            self.tables,
            discount=self.discount if discount is None else discount,
            horizon=self.horizon if horizon is None else horizon,
            start=None if self.start is None else self.start.fractions(),
            states=self.states,
            players=self.players,
            actions=self.actions,
            name=self.name,
            sense=self.sense,
        )

    def stage_game(self, state: int) -> Game:
        """One state's payoffs, without what follows."""
        shape = (len(self.players), *self.layout.sizes[state].tolist())
        cells = self.layout.cells_of(state)
        return Game(
            self.tables.payoffs.rearranged(lambda array: array[:, cells].reshape(shape)),
            players=self.players,
            actions=self.actions[state],
            name=self.states[state],
            sense=self.sense,
        )

    def place_of(self, cell: int) -> str:
        """A cell in words, for a message."""
        state = int(np.searchsorted(self.layout.cell_starts, cell, side="right")) - 1
        profile = np.unravel_index(cell - self.layout.cell_starts[state], self.layout.sizes[state])
        names = (labels[a] for labels, a in zip(self.actions[state], profile, strict=True))
        return f"state '{self.states[state]}' after ({', '.join(names)})"

    def normal_form(self) -> Game:
        raise NotApplicable("a stochastic game has no single payoff table", "Use nash")

    def headline(self) -> str:
        count, terms = len(self.states), []
        if self.discount != 1:
            terms.append(f"discount {float(self.discount):.10g}")
        if self.horizon:
            terms.append(f"horizon {self.horizon:,}")
        states = f"{count:,} state{'s' * (count != 1)}"
        return ", ".join([f"{self.kind} stochastic game", states, *terms])

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "players": list(self.players),
            "type": "stochastic",
            "sense": self.sense,
            "kind": self.kind,
            "discount": float(self.discount),
            "horizon": self.horizon,
            "states": {
                state: {"actions": [list(labels) for labels in actions]}
                for state, actions in zip(self.states, self.actions, strict=True)
            },
        }

    def _check_numbers(self) -> None:
        tables, chances = self.tables, self.tables.chances.floats
        steps = self.horizon or float(1 / (1 - self.discount))
        in_range = (np.abs(tables.payoffs.floats) <= MAX_MAGNITUDE / steps).all(axis=0)
        if not in_range.all():
            raise InputError(
                f"a payoff in {self.place_of(int(in_range.argmin()))} is out of range",
                f"Use finite payoffs whose sum over time is at most {MAX_MAGNITUDE:g}",
            )
        if not (chances >= 0).all():
            cell = int(
                repeated(np.arange(self.layout.cells), tables.starts)[(chances >= 0).argmin()]
            )
            problem = f"a probability in {self.place_of(cell)} is negative or no number"
            raise InputError(problem, "Use numbers from 0 to 1")
        totals = sums(np.append(chances, 0), tables.starts) * (np.diff(tables.starts) > 0)
        if (wrong := np.abs(totals - 1) > SUM_SLACK).any():
            cell = int(wrong.argmax())
            raise bad_sum(f"the probabilities in {self.place_of(cell)}", float(totals[cell]))


def bad_sum(what: str, total: float) -> InputError:
    return InputError(f"{what} sum to {total:.12g}", "Make them sum to 1; write a third as 1/3")


def checked_horizon(horizon: Any, slots: int = 1) -> int | None:
    if horizon is None:
        return None
    most = min(MAX_HORIZON, MAX_CELLS // slots)
    if (
        not isinstance(horizon, int | np.integer | Fraction)
        or horizon % 1
        or not 1 <= horizon <= most
    ):
        raise InputError(f"the horizon cannot be {horizon}", f"Give a whole number, 1 to {most:,}")
    return int(horizon)


def checked_discount(discount: Any, horizon: int | None) -> Fraction:
    if discount is None and not horizon:
        raise InputError("the game has no discount", "Give one such as 0.9, or give a horizon")
    try:
        value = Fraction(1) if discount is None else to_fraction(discount)
        shown = f"{float(value):.15g}"
    except (TypeError, ValueError, ArithmeticError):
        raise InputError(f"the discount cannot be {discount!r}", "Give one such as 0.9") from None
    if not 0 <= value <= (1 if horizon else 1 - _LEAST_LEAK):
        fix = "Give 0 to 1" if horizon else "Give 0 to 0.999999999; a discount of 1 needs a horizon"
        raise InputError(f"the discount cannot be {shown}", fix)
    return value
