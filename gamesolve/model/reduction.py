"""What iterated removal of dominated actions did to a game."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal

from gamesolve.model.game import Game
from gamesolve.model.report import Report, fraction_text

Strength = Literal["strict", "weak"]


@dataclass(frozen=True)
class Removal:
    """`by` is a mixture of the other actions that the player had when the round began."""

    round: int
    player: int
    action: int
    by: Mapping[int, Fraction]
    strength: Strength

    def to_dict(self, game: Game) -> dict[str, Any]:
        labels = game.actions[self.player]
        return {
            "round": self.round,
            "player": game.players[self.player],
            "action": labels[self.action],
            "dominance": self.strength,
            "by": {labels[action]: float(weight) for action, weight in self.by.items()},
            "exact_by": {labels[action]: fraction_text(w) for action, w in self.by.items()},
        }


@dataclass(frozen=True)
class Dominant:
    """An action that dominates each other action of its player, in the whole game."""

    player: int
    action: int
    strength: Strength

    def to_dict(self, game: Game) -> dict[str, Any]:
        return {
            "player": game.players[self.player],
            "action": game.actions[self.player][self.action],
            "dominance": self.strength,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Reduction(Report):
    """Unless it `stopped`, no remaining action is dominated."""

    view: ClassVar[str] = "reduction"

    game: Game
    strength: Strength
    mixed: bool  # whether mixtures may dominate
    removals: tuple[Removal, ...]
    remaining: tuple[tuple[int, ...], ...]
    dominant: tuple[Dominant, ...]

    @cached_property
    def reduced(self) -> Game:
        return self.game.restricted(self.remaining)

    @property
    def solvable(self) -> bool | None:
        """Whether one profile is left; None if that is not yet known."""
        if all(len(kept) == 1 for kept in self.remaining):
            return True
        return None if self.stopped else False

    def findings(self) -> dict[str, Any]:
        game = self.game
        return {
            "status": "partial" if self.stopped else "solved",
            "dominance": self.strength,
            "mixed": self.mixed,
            "dominant": [dominant.to_dict(game) for dominant in self.dominant],
            "removed": [removal.to_dict(game) for removal in self.removals],
            "remaining": [
                [labels[action] for action in kept]
                for labels, kept in zip(game.actions, self.remaining, strict=True)
            ],
            "solvable": self.solvable,
        }
