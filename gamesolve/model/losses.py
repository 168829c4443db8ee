"""A sequence of losses for one learner, and the report of how the learner fared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game, Sense
from gamesolve.model.limits import MAX_MAGNITUDE
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Floats


class Losses:
    """A row of losses for each round, and a column for each action."""

    form: ClassVar[str] = "losses"

    def __init__(
        self, rows: Any, actions: Sequence[str] | None = None, name: str = "losses"
    ) -> None:
        fix = f"Give a row a round, with a finite loss up to {MAX_MAGNITUDE:g} for each action"
        try:
            self.rows: Floats = np.array(rows, dtype=np.float64, order="C")
        except (TypeError, ValueError, OverflowError):
            raise InputError("the losses are ragged or are not all numbers", fix) from None
        if self.rows.ndim != 2 or not self.rows.size:
            raise InputError(f"the losses have shape {self.rows.shape}", fix)
        if not np.abs(self.rows).max() <= MAX_MAGNITUDE:
            raise InputError("a loss is out of range", fix)
        size = self.rows.shape[1]
        self.actions = tuple(map(str, range(1, size + 1) if actions is None else actions))
        if not size == len(self.actions) == len(set(self.actions)):
            raise InputError(
                f"the {size} actions do not have {size} different names",
                "Give each a name of its own",
            )
        self.name = name
        self.players: tuple[str, ...] = ("Learner",)
        self.sense: Sense = "cost"

    def interval(self) -> tuple[float, float]:
        """Where the learner is told that losses lie: [0, 1] if they do, or else their own range."""
        low, high = float(self.rows.min()), float(self.rows.max())
        if low >= 0 and high <= 1:
            return 0.0, 1.0
        return (low, high) if low < high else (min(low, 0.0), max(high, 0.0))

    def normal_form(self) -> Game:
        raise NotApplicable("a sequence of losses is no game", "Use online")

    def headline(self) -> str:
        return f"{len(self.rows):,}x{len(self.actions):,} losses (rounds by actions)"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "actions": list(self.actions), "rounds": len(self.rows)}


@dataclass(frozen=True, eq=False)
class Regrets:
    """Averages over the rounds so far, in the units of the losses. None is "not known"."""

    round: int
    loss: float
    best_action: int
    external: float
    external_bound: float | None
    swap: float | None
    swap_bound: float | None
    average: Floats
    last: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class OnlineReport(Report):
    view: ClassVar[str] = "online"

    game: Losses
    learner: str
    history: tuple[Regrets, ...]
    effective_set: tuple[str, ...] | None = None

    @property
    def final(self) -> Regrets:
        return self.history[-1]

    def findings(self) -> dict[str, Any]:
        final = self.final
        document = {
            "learner": self.learner,
            "status": "partial" if self.stopped else "solved",
            "loss": final.loss,
            "best_action": self.game.actions[final.best_action],
            "external_regret": final.external,
            "external_bound": final.external_bound,
            "swap_regret": final.swap,
            "swap_bound": final.swap_bound,
            "average": plain(final.average),
            "last_iterate": plain(final.last),
        }
        if self.effective_set is not None:
            document["effective_set"] = list(self.effective_set)
        return document
