"""Several iterative methods on one game, by one measure."""

from dataclasses import dataclass
from typing import Any, ClassVar

from gamesolve.model.report import Report


@dataclass(frozen=True)
class Entrant:
    """One method's checkpoints. `reached` is the position of the first within the tolerance."""

    method: str
    rounds: tuple[int, ...]
    exploitability: tuple[float, ...]
    seconds: tuple[float, ...]
    reached: int | None

    def to_dict(self, timed: bool) -> dict[str, Any]:
        history = [
            {"round": now, "exploitability": gap} | ({"seconds": seconds} if timed else {})
            for now, gap, seconds in zip(
                self.rounds, self.exploitability, self.seconds, strict=True
            )
        ]
        return {
            "method": self.method,
            "last": history[-1],
            "best": history[self.exploitability.index(min(self.exploitability))],
            "reached": None if self.reached is None else history[self.reached],
            "history": history,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison(Report):
    view: ClassVar[str] = "comparison"

    entrants: tuple[Entrant, ...]

    @property
    def timed(self) -> bool:
        return "seconds" in self.stats

    def findings(self) -> dict[str, Any]:
        return {"methods": [entrant.to_dict(self.timed) for entrant in self.entrants]}
