"""A zero-sum game that is too large to write down, and the result of solving one."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game, Sense
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Number


class OracleGame:
    """A two-player zero-sum game, known by two functions. Actions are any hashable values.

    `payoff(row, column)` is what the first player wins from the second. `best_response(player,
    mixture)` is a best action of player 0 or 1 against a dict of the other's actions and their
    probabilities. `start` holds an action for each player, and `label` names an action in output.
    """

    form: ClassVar[str] = "oracle"

    def __init__(
        self,
        payoff: Callable[[Any, Any], Any],
        best_response: Callable[[int, dict[Any, Any]], Hashable],
        start: Sequence[Hashable],
        *,
        players: Sequence[str] = ("Row", "Column"),
        name: str = "game",
        label: Callable[[Any], str] = str,
    ) -> None:
        if not all(map(callable, (payoff, best_response, label))):
            raise InputError(
                "payoff, best_response and label must be functions",
                "Give payoff(row, column) and best_response(player, mixture)",
            )
        self.payoff, self.best_response, self.label = payoff, best_response, label
        self.start = start
        self.players = Game([[0]], players=players).players
        self.name = name
        self.sense: Sense = "payoff"

    def __repr__(self) -> str:
        return f"<OracleGame {self.name!r}>"

    def normal_form(self) -> Game:
        raise NotApplicable("an OracleGame has no table of payoffs", "Use do, odo or psro")

    def headline(self) -> str:
        return "zero-sum game given by an oracle"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "players": list(self.players), "type": "oracle"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OracleResult(Result):
    """`game` is the table of the actions that were met, and `actions` are those actions.

    They include a best response to each strategy, so its regrets are those of the whole game.
    """

    game: Game
    actions: tuple[tuple[Hashable, ...], ...]

    @property
    def mixtures(self) -> tuple[dict[Hashable, Number], ...]:
        """Each player's actions in use, with their probabilities: Fractions, if exact."""
        found = self.equilibria[0]
        return tuple(
            {a: chance for a, chance in zip(own, strategy.tolist(), strict=True) if chance}
            for own, strategy in zip(self.actions, (found.exact or found).strategies, strict=True)
        )
