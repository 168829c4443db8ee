"""The part of an OracleGame that a solver has met. Here its actions are numbered."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from gamesolve.formats.profiles import distribution
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.limits import MAX_MAGNITUDE, check_size
from gamesolve.model.mixture import Mixture
from gamesolve.model.oracle_game import OracleGame, OracleResult
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Array, Floats, is_exact
from gamesolve.numerics.rationals import Positions, Rationals, to_fraction
from gamesolve.solvers.zero_sum.oracle import MatrixOracle, as_vectors, facing

# An oracle that works in floats may miss the best payoff by this much of the largest.
_ORACLE_ROUNDING = 1e-9
_SMALL_TABLE = 64
_STEPS_PER_SCALE = 1000


class Explored:
    """Every payoff between the actions met so far. Each is asked for once."""

    def __init__(self, source: OracleGame) -> None:
        self.source = source
        self.actions: tuple[list[Hashable], list[Hashable]] = [], []
        self.labels: tuple[list[str], list[str]] = [], []
        self._numbers: tuple[dict[Hashable, int], ...] = {}, {}
        self._label_uses = Counter[str](), Counter[str]()
        self._floats = np.zeros((1, 1))  # with room to grow
        self._exact: dict[tuple[int, int], Fraction] = {}  # where a float would not do
        self._game: Game | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.actions[0]), len(self.actions[1])

    @property
    def table(self) -> Floats:
        return self._floats[: self.shape[0], : self.shape[1]]

    @property
    def game(self) -> Game:
        if self._game is None or self._game.shape != self.shape:
            source, numbers = self.source, self._rationals(self.table.copy())
            self._game = Game(
                numbers, players=source.players, actions=self.labels, name=source.name
            )
        return self._game

    @property
    def scale(self) -> float:
        """A cautious payoff scale, or 0 if none shows. Penalties may be most of a small table."""
        if self.table.size > _SMALL_TABLE:
            return min(self.game.scales)
        steps = np.diff(np.unique(self.table))
        return min(*self.game.scales, _STEPS_PER_SCALE * steps.min()) if len(steps) else 0.0

    def starting_mixtures(self, start: Any) -> list[Mixture[int]]:
        """From an action, or a dict of actions and probabilities, for each player."""
        start = self.source.start if start is None else start
        if not isinstance(start, list | tuple) or len(start) != 2:
            raise InputError("the start is not a pair", "Give an action for each of two players")
        mixtures = []
        for player, own in enumerate(start):
            actions, chances = (own, own.values()) if isinstance(own, Mapping) else ([own], [1])
            weights = distribution(list(chances), "the starting probabilities").astype(np.float64)
            mixtures.append(Mixture.among([self._number(player, a) for a in actions], weights))
        return mixtures

    def payoffs(self, rows: Sequence[int], columns: Sequence[int]) -> Rationals:
        return self._rationals(self.table)[np.ix_(rows, columns)]

    def best_replies(
        self, player: int, opposing: Sequence[int], weights: Array, count: int = 1
    ) -> list[int]:
        """The oracle's one reply."""
        others = self.actions[1 - player]
        mixture = Mixture([others[number] for number in opposing], weights).as_dict()
        return [self._number(player, self.source.best_response(player, mixture))]

    def witness(self, mixtures: Sequence[Mixture[int]]) -> list[int]:
        """Meet a best response to each mixture, so that `game` shows their true regrets."""
        replies = []
        for player, opposing in enumerate(reversed(mixtures)):
            replies += self.best_replies(player, opposing.actions, opposing.weights)
            self._require_unbeaten(player, replies[-1], opposing)
        return replies

    def vectors(self, mixtures: Sequence[Mixture[int]]) -> tuple[Array, ...]:
        return as_vectors(mixtures, self.shape)

    def with_actions(self, result: Result) -> OracleResult:
        """A result on `game`, as one on the whole game."""
        parts = {field.name: getattr(result, field.name) for field in fields(result)}
        parts["details"] = {**result.details, "verified_by": "oracle"}
        parts["notes"] = (
            *result.notes,
            "Only the actions met are listed. Regrets are against the oracle's best responses.",
        )
        return OracleResult(**parts, actions=tuple(map(tuple, self.actions)))

    def _rationals(self, floats: Floats) -> Rationals:
        return Rationals(floats, partial(_look_up, floats, self._exact) if self._exact else None)

    def _require_unbeaten(self, player: int, reply: int, opposing: Mixture[int]) -> None:
        """Nothing is verified by an oracle that an action already met can beat."""
        (best,) = MatrixOracle(self.game).best_replies(
            player, opposing.actions, opposing.weights, 1
        )
        numbers = facing(self, player, [best, reply], opposing.actions)
        exactly = is_exact(opposing.weights)
        most, earned = (numbers.fractions() if exactly else numbers.floats) @ opposing.weights
        rounding = _ORACLE_ROUNDING * (np.abs(numbers.floats) @ opposing.weights).max()
        if most - earned > (0 if exactly else rounding):
            labels = self.labels[player]
            raise InputError(
                f"best_response gave player {player} the action {labels[reply]}, but "
                f"{labels[best]} earns {float(most - earned):.3g} more",
                "Return a best action: player 0 maximises the payoff, and player 1 minimises it"
                + (". With exact=True, compute in the Fractions given" if exactly else ""),
            )

    def _number(self, player: int, action: Hashable) -> int:
        try:
            number = self._numbers[player].get(action)
        except TypeError:
            raise InputError(
                f"an action of type {type(action).__name__} is not hashable",
                "Use tuples in place of lists or arrays",
            ) from None
        return self._add(player, action) if number is None else number

    def _add(self, player: int, action: Hashable) -> int:
        number = self._numbers[player][action] = self.shape[player]
        self.actions[player].append(action)
        label = str(self.source.label(action))
        self._label_uses[player][label] += 1
        uses = self._label_uses[player][label]
        self.labels[player].append(label if uses == 1 else f"{label} #{uses}")
        if number == self._floats.shape[player]:
            check_size([max(1, size) for size in self.shape])
            self._floats = np.concatenate([self._floats, np.zeros_like(self._floats)], player)
        for other in range(self.shape[1 - player]):
            self._ask(*((other, number) if player else (number, other)))
        return number

    def _ask(self, row: int, column: int) -> None:
        value = self.source.payoff(self.actions[0][row], self.actions[1][column])
        is_number = isinstance(value, int | float | Real)
        if not (is_number and -MAX_MAGNITUDE <= value <= MAX_MAGNITUDE):
            raise InputError(
                f"the payoff of {self.labels[0][row]} against {self.labels[1][column]} is "
                f"{value!r}",
                f"Return the first player's payoff: one finite number up to {MAX_MAGNITUDE:g}",
            )
        self._floats[row, column] = value
        short = isinstance(value, int | np.integer) and abs(int(value)) < 2**53
        if not (short or isinstance(value, float | np.floating)):
            self._exact[row, column] = to_fraction(value)


def _look_up(
    floats: Floats, exact: dict[tuple[int, int], Fraction], positions: Positions
) -> list[Fraction]:
    cells = zip(positions[0].tolist(), positions[1].tolist(), strict=True)
    return [exact[cell] if cell in exact else to_fraction(floats[cell]) for cell in cells]
