"""A game's exact potential, or the cycle of moves that rules one out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from gamesolve.model.amounts import Listing, amount
from gamesolve.model.dynamics import Move
from gamesolve.model.report import Report, plain


class Term(NamedTuple):
    """What a resource in use adds to Rosenthal's potential."""

    resource: str
    load: int
    cost: Fraction
    potential: Fraction


@dataclass(frozen=True, kw_only=True, eq=False)
class PotentialReport(Report):
    """A potential is in the game's own sense, so in a game of costs every good move lowers it.

    `listing` is what the table shows, `details` adds JSON fields, and `notes` say what was checked.
    Each move of a `cycle` comes with the profile that it starts from, as a name per player.
    """

    view: ClassVar[str] = "potential"

    exists: bool | None  # None if stopped first
    listing: Listing | None = None
    terms: tuple[Term, ...] = ()  # in a congestion game, in place of the listing
    cycle: tuple[tuple[tuple[str, ...], Move], ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def findings(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "status": "partial" if self.stopped else "solved",
            "is_potential": self.exists,
        }
        if self.cycle:
            document["cycle"] = [
                {"profile": list(profile), "player": move.player, "to": move.after}
                | amount("gain", move.gain)
                for profile, move in self.cycle
            ]
            document |= amount("cycle_gain", sum(move.gain for _, move in self.cycle))
        return document | dict(plain(self.details))
