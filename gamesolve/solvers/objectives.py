"""What --objective asks for, when a game has many equilibria to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal

from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game
from gamesolve.model.options import Option
from gamesolve.model.report import fraction_text
from gamesolve.numerics.arrays import Number

Kind = Literal["welfare", "worst", "fair", "player", "entropy"]

PAYOFF_KINDS: tuple[Kind, ...] = ("welfare", "worst", "fair", "player")

_LONGEST_FRACTION = 16
_HELP = (
    "Which equilibrium to pick: welfare (the best total; ties go to the worst-off player), "
    "worst (the worst total), fair (the best for the worst-off player), "
)
Objective = Annotated[
    str | None, Option(_HELP + "or player:NAME (the best for that player).", metavar="GOAL")
]
ObjectiveOrEntropy = Annotated[
    str,
    Option(
        _HELP + "player:NAME (the best for that player), or entropy (the most spread out).",
        metavar="GOAL",
    ),
]


@dataclass(frozen=True)
class Goal:
    """A parsed objective. `weights` are to be maximised; fair and entropy have none.

    Payoffs given to a goal are in the game's own sense, as an Equilibrium holds them.
    """

    kind: Kind
    name: str
    weights: tuple[int, ...] | None = None

    def value(self, game: Game, payoffs: Sequence[Any]) -> Any:
        """The total, the worst-off player's payoff, or the chosen player's."""
        if self.weights is None:
            return max(payoffs) if game.sense == "cost" else min(payoffs)
        return sum(payoff for payoff, weight in zip(payoffs, self.weights, strict=True) if weight)

    def details(self, value: Number) -> dict[str, Any]:
        """The objective's field in JSON."""
        exact = fraction_text(value) if isinstance(value, Fraction) else None
        return {"objective": {"name": self.name, "value": float(value), "exact": exact}}

    def note(self, game: Game, value: Number, *, optimal: bool = True) -> str:
        """The objective's value in words."""
        total = "total cost" if game.sense == "cost" else "welfare"
        quantity = {
            "welfare": total,
            "worst": total,
            "fair": f"{game.sense} of the worst-off player",
            "player": f"{game.sense} of {self.name.partition(':')[2]}",
            "entropy": "entropy in nats",
        }[self.kind]
        text = fraction_text(value) if isinstance(value, Fraction) else ""
        if not 0 < len(text) <= _LONGEST_FRACTION:
            text = f"{float(value):.12g}"
        if not optimal:
            return f"The {quantity} is {text} here, which may not be the optimum."
        lowest = self.kind != "entropy" and (self.kind == "worst") != (game.sense == "cost")
        return f"The {'lowest' if lowest else 'highest'} {quantity} is {text}."


def parse_objective(text: str, game: Game, kinds: Sequence[Kind] = PAYOFF_KINDS) -> Goal:
    """The goal that `text` names, among the kinds that a command offers."""
    word, colon, name = str(text).partition(":")
    kind = next((kind for kind in kinds if kind == word.lower()), None)
    count = len(game.players)
    if kind == "player" and name:
        chosen = game.player_index(name)
        weights = tuple(int(player == chosen) for player in range(count))
        return Goal(kind, f"player:{game.players[chosen]}", weights)
    if kind is None or kind == "player" or colon:
        choices = [f"player:{game.players[0]}" if k == "player" else k for k in kinds]
        raise InputError(f"--objective cannot be '{text}'", suggestion(str(text), choices))
    return Goal(kind, kind, {"welfare": (1,) * count, "worst": (-1,) * count}.get(kind))
