"""A game's payoffs with the best responses marked."""

from dataclasses import dataclass
from typing import Any, ClassVar

from gamesolve.formats.matrices import stated_numbers
from gamesolve.model.game import Game
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Bools


@dataclass(frozen=True, kw_only=True, eq=False)
class PayoffListing(Report):
    view: ClassVar[str] = "show"

    game: Game
    best_responses: Bools  # in the shape of the game's payoffs
    full: bool

    def findings(self) -> dict[str, Any]:
        numbers = stated_numbers(self.game)
        return {
            "payoffs": numbers.floats.tolist(),
            "exact": {"payoffs": plain(numbers.fractions())},
            "best_responses": self.best_responses.tolist(),
        }
