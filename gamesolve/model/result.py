"""The equilibria that a solver found, and what is known about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Literal, TypeAlias

from gamesolve.model.game import AnyGame, Game
from gamesolve.model.history import Checkpoint
from gamesolve.model.points import Concept, Joint
from gamesolve.model.report import Report, fraction_text, plain
from gamesolve.numerics.arrays import Exacts, Floats

# For each connected component, its maximal convex sets, as indices of equilibria.
Components: TypeAlias = tuple[tuple[tuple[int, ...], ...], ...]


@dataclass(frozen=True, eq=False)
class ExactValues:
    strategies: tuple[Exacts, ...]
    payoffs: tuple[Fraction, ...]
    distribution: Exacts | None = None


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """A judged point. Payoffs are in the game's own sense; `details` adds JSON fields."""

    strategies: tuple[Floats, ...]
    payoffs: tuple[float, ...]
    regrets: tuple[float, ...]
    accepted: bool  # whether every regret is within the tolerance
    exact: ExactValues | None = None
    distribution: Joint | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def regret(self) -> float:
        return max(self.regrets)

    def to_dict(self, game: AnyGame) -> dict[str, Any]:
        document: dict[str, Any] = {
            "strategies": [strategy.tolist() for strategy in self.strategies],
            "payoffs": list(self.payoffs),
            "regret": self.regret,
            "exact": None,
        }
        if exact := self.exact:
            document["exact"] = {
                "strategies": [list(map(fraction_text, s.tolist())) for s in exact.strategies],
                "payoffs": list(map(fraction_text, exact.payoffs)),
            }
            if exact.distribution is not None:
                document["exact"]["distribution"] = list(map(fraction_text, exact.distribution))
        if (joint := self.distribution) and isinstance(game, Game):
            document["distribution"] = [
                {"actions": game.cell_labels(cell), "probability": probability}
                for cell, probability in zip(
                    joint.cells.tolist(), joint.probabilities.tolist(), strict=True
                )
            ]
        return document | plain(self.details) if self.details else document


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(Report):
    """`details` adds JSON fields, such as a game's value. `notes` says the same in words."""

    view: ClassVar[str] = "equilibria"

    concept: Concept
    status: Literal["solved", "partial"]
    complete: bool
    equilibria: tuple[Equilibrium, ...]
    components: Components | None = None
    kind: str = ""  # such as "pure", where only equilibria of one kind were sought
    exhaustive: bool = False  # whether none of that kind is missing
    history: tuple[Checkpoint, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def exit_code(self) -> int:
        # A learner that ran the --iterations asked for has done its job, converged or not.
        if self.status == "partial" and not self.stopped and "iterations" not in self.options:
            return 3
        return super().exit_code

    def __repr__(self) -> str:
        return (
            f"<Result of {self.method} on {self.game.name!r}: {self.status}, "
            f"{len(self.equilibria)} found{', complete' if self.complete else ''}>"
        )

    def findings(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "concept": self.concept,
            "status": self.status,
            "complete": self.complete,
            "equilibria": [equilibrium.to_dict(self.game) for equilibrium in self.equilibria],
        }
        if self.kind:
            document |= {"kind": self.kind, "exhaustive": self.exhaustive}
        if self.components is not None:
            document["components"] = plain(self.components)
        return document | plain(self.details) if self.details else document
