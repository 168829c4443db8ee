"""A game in normal form."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.limits import MAX_MAGNITUDE, check_size
from gamesolve.numerics.arrays import EPSILON, Exacts, Floats, Ints
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import Rescaled, Scaling, find_scaling, payoff_scale

Sense = Literal["payoff", "cost"]
GameType = Literal["zero-sum", "constant-sum", "team", "symmetric", "general"]

# Up to this many payoffs, all are made exact at once.
SMALL_GAME_PAYOFFS = 512


class AnyGame(Protocol):
    """What results and commands need of a game, whatever its form."""

    form: ClassVar[str]
    name: str
    players: tuple[str, ...]
    sense: Sense

    def normal_form(self) -> "Game":
        """The same game as payoff tensors; NotApplicable where there are none of a fit size."""

    def headline(self) -> str: ...

    def to_dict(self) -> dict[str, Any]: ...


class Game:
    """A payoff tensor per player, in which axis k is player k's action.

    `payoffs` takes arrays or nested lists of ints, floats or Fractions. A float stands for its
    shortest decimal, so 0.1 is 1/10. One matrix alone is a zero-sum game, unless `players`
    names just one. With `sense="cost"` the numbers are costs. `numbers` (exact) and `payoffs`
    (floats) hold what players maximise, so they hold costs negated.
    """

    form: ClassVar[str] = "normal"

    def __init__(
        self,
        payoffs: Any,
        *,
        players: Sequence[str] | None = None,
        actions: Sequence[Sequence[str]] | None = None,
        name: str = "game",
        sense: Sense = "payoff",
    ) -> None:
        if sense not in ("payoff", "cost"):
            raise InputError(f"unknown sense '{sense}'", "Use 'payoff' or 'cost'")
        numbers = _tensors(payoffs, one_player=players is not None and len(players) == 1)
        self.numbers = -numbers if sense == "cost" else numbers
        self.payoffs: Floats = np.ascontiguousarray(self.numbers.floats)
        self.payoffs.flags.writeable = False
        self.shape: tuple[int, ...] = self.payoffs.shape[1:]
        least, most = _extremes(self.payoffs)
        self._ranges = [high - low for low, high in zip(least, most, strict=True)]
        self._rounding = 2 * len(self.shape) * EPSILON * max(*most, -min(least))
        self.name = name
        self.sense = sense
        count = len(self.shape)
        if players is None:
            players = ("Row", "Column") if count == 2 else [f"P{k + 1}" for k in range(count)]
        self.players = checked_labels(players, count, "players")
        if actions is None:
            actions = [[str(k + 1) for k in range(size)] for size in self.shape]
        if len(actions) != count:
            raise InputError(
                f"there are {len(actions)} lists of actions for {count} players",
                "Give one list for each player",
            )
        self.actions = tuple(
            checked_labels(labels, size, f"actions of {player}")
            for labels, size, player in zip(actions, self.shape, self.players, strict=True)
        )

    def __repr__(self) -> str:
        return f"<Game {self.name!r}: {self.headline()}>"

    @property
    def sign(self) -> int:
        """Turns a payoff into the game's own sense."""
        return -1 if self.sense == "cost" else 1

    @cached_property
    def scalings(self) -> tuple[Scaling, ...]:
        """How to get any part of `rescaled` without the cost of the rest."""
        return tuple(find_scaling(self.numbers[p], width) for p, width in enumerate(self._ranges))

    @cached_property
    def rescaled(self) -> tuple[Rescaled, ...]:
        """Each player's payoffs as floats in [-1, 1], in which searches run."""
        return tuple(scaling.applied() for scaling in self.scalings)

    @cached_property
    def scales(self) -> tuple[float, ...]:
        """Each player's payoff scale, of which a tolerance is a fraction."""
        return tuple(
            payoff_scale(self.numbers[player], scaling, player)
            for player, scaling in enumerate(self.scalings)
        )

    @cached_property
    def is_constant_sum(self) -> bool:
        """Whether payoffs add up to the same in every cell, up to the rounding of floats."""
        count = len(self.shape)
        if count == 1:
            return False
        cells = self.payoffs.reshape(count, -1)
        first, last = cells[:, 0].tolist(), cells[:, -1].tolist()
        if abs(sum(first) - sum(last)) > self._rounding:
            return False
        totals = cells.sum(axis=0)
        if totals.max() - totals.min() > self._rounding:
            return False
        if count == 2 and self.numbers.lookup is None and not totals.any():
            return True
        # Under a large offset or penalty, rounding is coarse enough to hide real differences.
        negligible = 1e-12 * min(self.scales)
        if self._rounding <= negligible:
            return True
        integers, denominator = self.integers
        sums = integers.sum(axis=0).ravel().tolist()
        return Fraction(max(sums) - min(sums), denominator) <= negligible

    @cached_property
    def type(self) -> GameType:
        """The first of the types that fits."""
        count = len(self.shape)
        if self.is_constant_sum:
            total = self.payoffs.reshape(count, -1)[:, 0].sum()
            return "zero-sum" if abs(total) <= self._rounding else "constant-sum"
        if count > 1 and all(self.numbers[0].equals(self.numbers[p]) for p in range(1, count)):
            return "team"
        if count == 2 and self.numbers[0].equals(self.numbers[1].rearranged(np.transpose)):
            return "symmetric"
        return "general"

    def integer_block(self, player: int, actions: Sequence[Ints]) -> tuple[Exacts, int]:
        """One player's exact payoffs on the given actions of each player, over a denominator."""
        if self.payoffs.size > SMALL_GAME_PAYOFFS and "integers" not in self.__dict__:
            return self.numbers[(player, *np.ix_(*actions))].integers()
        integers, denominator = self.integers
        block = integers[player]
        for axis, chosen in enumerate(actions):
            block = block.take(chosen, axis)
        return block, denominator

    @cached_property
    def integers(self) -> tuple[Exacts, int]:
        """All exact payoffs over one denominator. Large games want `integer_block`."""
        return self.numbers.integers()

    def restricted(self, actions: Sequence[Sequence[int] | Ints]) -> "Game":
        """The game in which each player has only the given actions."""
        numbers = self.numbers[np.ix_(np.arange(len(self.shape)), *map(np.asarray, actions))]
        return Game(
            -numbers if self.sense == "cost" else numbers,
            players=self.players,
            actions=[
                [names[a] for a in kept] for names, kept in zip(self.actions, actions, strict=True)
            ],
            name=self.name,
            sense=self.sense,
        )

    def normal_form(self) -> "Game":
        return self

    def player_index(self, name: str) -> int:
        return find_label(name, self.players, "player")

    def action_index(self, player: int, name: str) -> int:
        return find_label(name, self.actions[player], f"action of {self.players[player]}")

    def cell_labels(self, cell: Sequence[int] | Ints) -> list[str]:
        return [labels[action] for labels, action in zip(self.actions, cell, strict=True)]

    def headline(self) -> str:
        kind = "" if self.type == "general" else f" {self.type}"
        return f"{'x'.join(map(str, self.shape))}{kind} game"

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "players": list(self.players),
            "actions": [list(labels) for labels in self.actions],
            "type": self.type,
            "sense": self.sense,
        }


def find_label(name: str, labels: Sequence[str], what: str) -> int:
    """The position of a label: as typed, or in another letter case, or as a number from 1."""
    if name in labels:
        return labels.index(name)
    alike = [k for k, label in enumerate(labels) if label.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    numbered = any(label.isdecimal() for label in labels)
    if not numbered and name.isdecimal() and len(name) < 12 and 1 <= int(name) <= len(labels):
        return int(name) - 1
    raise InputError(f"'{name}' is no {what}", suggestion(name, labels))


def _tensors(payoffs: Any, one_player: bool) -> Rationals:
    fix = "Give one tensor of real numbers per player, all of one shape, with an axis per player"
    try:
        if (
            isinstance(payoffs, list | tuple)
            and payoffs
            and isinstance(payoffs[0], np.ndarray | Rationals)
        ):
            numbers = Rationals.stack([Rationals.of(tensor) for tensor in payoffs])
        else:
            # Copied, so that later changes to the caller's array cannot reach the game.
            numbers = Rationals.of(payoffs.copy() if isinstance(payoffs, np.ndarray) else payoffs)
    except (ValueError, TypeError, OverflowError):
        raise InputError("the payoffs are ragged or are not all numbers in range", fix) from None
    if len(numbers.shape) == 2 and not one_player:
        numbers = Rationals.stack([numbers, -numbers])
    if len(numbers.shape) < 2 or numbers.shape[0] != len(numbers.shape) - 1:
        raise InputError(f"the payoffs have shape {numbers.shape}", fix)
    check_size(numbers.shape[1:])
    return numbers


def _extremes(payoffs: Floats) -> tuple[list[float], list[float]]:
    """Each player's least payoff, and each player's greatest."""
    cells = payoffs.reshape(len(payoffs), -1)
    least, most = cells.min(axis=1).tolist(), cells.max(axis=1).tolist()
    if not all(abs(extreme) <= MAX_MAGNITUDE for extreme in least + most):
        player, *cell = np.argwhere(~(np.abs(payoffs) <= MAX_MAGNITUDE))[0] + 1
        raise InputError(
            f"player {player}'s payoff in cell ({', '.join(map(str, cell))}) is out of range",
            f"Use finite payoffs up to {MAX_MAGNITUDE:g}",
        )
    return least, most


def checked_labels(labels: Sequence[str], count: int, what: str) -> tuple[str, ...]:
    names = tuple(map(str, labels))
    if len(names) != count:
        raise InputError(
            f"there are {len(names)} names for the {count} {what}", "Give one name for each"
        )
    if len(set(names)) < count:
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(f"'{repeated}' names two {what}", "Give each a name of its own")
    return names
