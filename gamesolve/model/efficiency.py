"""The social optimum, and how far equilibria fall short of it, in any form of game."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from gamesolve.model.amounts import amount
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Number

_LARGEST_RATIO = 10**308  # that a float can hold

Kind = Literal["pure", "nash", "ce", "cce"]
# How a ratio stands to the true price: it is a lower bound, an upper bound, or neither.
Bound = Literal["lower", "upper", "estimate"]


@dataclass(frozen=True)
class Total:
    """The sum of payoffs, or of costs, at a verified point. `details` says where, in JSON.

    `proven` says that no point of its kind is more extreme.
    """

    value: Number
    proven: bool
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {**amount("total", self.value), "proven": self.proven, **plain(self.details)}


@dataclass(frozen=True)
class Extremes:
    """The best and worst equilibria known of one kind. `exists` is None where that is unknown."""

    kind: Kind
    best: Total | None = None
    worst: Total | None = None
    exists: bool | None = True


@dataclass(frozen=True)
class Price:
    """At least 1. The ratio is None where signs make it meaningless, and may be infinite."""

    ratio: Number | None
    loss: Number  # the difference from the optimum, which always has a meaning
    bound: Bound | None

    def to_dict(self) -> dict[str, Any]:
        infinite = self.ratio == math.inf
        ratio = amount("ratio", None if infinite else self.ratio)
        return {**ratio, "infinite": infinite, **amount("loss", self.loss), "bound": self.bound}


@dataclass(frozen=True, kw_only=True, eq=False)
class Efficiency(Report):
    view: ClassVar[str] = "efficiency"

    optimum: Total
    optimum_at: str  # in words, such as "(stop, go)"; may be empty
    extremes: tuple[Extremes, ...]

    def anarchy(self, extremes: Extremes) -> Price | None:
        if (worst := extremes.worst) is None:
            return None
        return self._price(worst.value, None if worst.proven and self.optimum.proven else "lower")

    def stability(self, extremes: Extremes) -> Price | None:
        if (best := extremes.best) is None:
            return None
        if self.optimum.proven:
            return self._price(best.value, None if best.proven else "upper")
        return self._price(best.value, "lower" if best.proven else "estimate")

    def _price(self, total: Number, bound: Bound | None) -> Price:
        optimum = self.optimum.value
        high, low = (total, optimum) if self.game.sense == "cost" else (optimum, total)
        high = max(high, low)  # rounding may have put an equilibrium past the optimum
        ratio: Number | None = None
        if low >= 0 and high > 0:
            ratio = high / low if high / _LARGEST_RATIO < low else math.inf
        return Price(ratio, high - low, bound)

    def findings(self) -> dict[str, Any]:
        return {
            "status": "partial" if self.stopped else "solved",
            "optimum": self.optimum.to_dict(),
            "concepts": {extremes.kind: self._fields(extremes) for extremes in self.extremes},
        }

    def _fields(self, extremes: Extremes) -> dict[str, Any]:
        parts: dict[str, Total | Price | None] = {
            "best": extremes.best,
            "worst": extremes.worst,
            "price_of_stability": self.stability(extremes),
            "price_of_anarchy": self.anarchy(extremes),
        }
        return {"exists": extremes.exists} | {k: v and v.to_dict() for k, v in parts.items()}
