"""A table of how agents fared, and the ratings drawn from it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game, Sense
from gamesolve.model.limits import MAX_MAGNITUDE
from gamesolve.model.report import Report
from gamesolve.numerics.arrays import Floats

TableKind = Literal["win-rates", "margins", "tasks"]


class Scores:
    """A row for each agent, and a column for each opponent or task. NaN is a blank."""

    form: ClassVar[str] = "scores"

    def __init__(
        self,
        values: Any,
        rows: Sequence[str] | None = None,
        columns: Sequence[str] | None = None,
        name: str = "table",
    ) -> None:
        fix = f"Give a row for each agent, of finite numbers up to {MAX_MAGNITUDE:g}"
        try:
            self.values: Floats = np.array(values, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            raise InputError("the table is ragged or is not all numbers", fix) from None
        if self.values.ndim != 2 or not self.values.size:
            raise InputError(f"the table has shape {self.values.shape}", fix)
        if (np.abs(self.values) > MAX_MAGNITUDE).any():
            raise InputError("a number in the table is out of range", fix)
        height, width = self.values.shape
        self.rows = _names(rows, height, "rows")
        self.columns = _names(columns, width, "columns")
        self.name = name
        self.players: tuple[str, ...] = ()
        self.sense: Sense = "payoff"

    def normal_form(self) -> Game:
        raise NotApplicable("a table of scores is no game", "Use rank")

    def headline(self) -> str:
        return f"{'x'.join(map(str, self.values.shape))} table"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "shape": list(self.values.shape)}


def _names(given: Sequence[str] | None, count: int, what: str) -> tuple[str, ...] | None:
    names = None if given is None else tuple(map(str, given))
    if names is not None and not count == len(names) == len(set(names)):
        raise InputError(
            f"the {count} {what} do not have {count} different names", "Give each a name of its own"
        )
    return names


@dataclass(frozen=True)
class Rating:
    """Copies share their `weight`. `mean` is the plain average, which copies do move."""

    name: str
    rank: int
    rating: float
    weight: float
    mean: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking(Report):
    """Agents from the best, and tasks from the hardest. `regret` is in the ratings' unit."""

    view: ClassVar[str] = "ranking"

    game: Scores
    kind: TableKind
    unit: str
    status: Literal["solved", "partial"]
    agents: tuple[Rating, ...]
    tasks: tuple[Rating, ...]
    copies: tuple[tuple[str, ...], ...]
    regret: float

    @property
    def exit_code(self) -> int:
        return super().exit_code or (3 if self.status == "partial" else 0)

    @property
    def ratings(self) -> dict[str, float]:
        return {agent.name: agent.rating for agent in self.agents}

    def findings(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "unit": self.unit,
            "status": self.status,
            "agents": list(map(asdict, self.agents)),
            **({"tasks": list(map(asdict, self.tasks))} if self.kind == "tasks" else {}),
            "copies": list(map(list, self.copies)),
            "regret": self.regret,
        }
