"""What `verify` says of a claimed equilibrium."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from gamesolve.model.points import Concept
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Array, Number


@dataclass(frozen=True)
class PlayerVerdict:
    """The payoff is in the game's own sense, and `scale` is what a tolerance is a fraction of.

    The best deviation is an action, or maps recommendations or states to actions.
    """

    player: str
    payoff: Number
    regret: Number
    scale: float
    deviation: str | Mapping[str, str] | None
    values: Array | None = None  # in a stochastic game, the payoff from each stage and state

    def to_dict(self) -> dict[str, Any]:
        exact = isinstance(self.regret, Fraction)
        return {
            "player": self.player,
            "payoff": float(self.payoff),
            "regret": float(self.regret),
            "exact": plain({"payoff": self.payoff, "regret": self.regret}) if exact else None,
            "deviation": plain(self.deviation),
        }


@dataclass(frozen=True)
class Judgement:
    passed: bool
    players: tuple[PlayerVerdict, ...]
    objection: str = ""  # why it failed, where the regrets do not show it

    @property
    def regret(self) -> float:
        return max(float(player.regret) for player in self.players)

    def to_dict(self) -> dict[str, Any]:
        players = [player.to_dict() for player in self.players]
        objection = {"objection": self.objection} if self.objection else {}
        return {"verified": self.passed, "regret": self.regret, "players": players, **objection}


@dataclass(frozen=True, kw_only=True, eq=False)
class Verdict(Report):
    view: ClassVar[str] = "verdict"

    concept: Concept
    judgements: tuple[Judgement, ...]

    @property
    def passed(self) -> bool:
        return all(judgement.passed for judgement in self.judgements)

    @property
    def exit_code(self) -> int:
        return 0 if self.passed else 1

    def findings(self) -> dict[str, Any]:
        claims = [judgement.to_dict() for judgement in self.judgements]
        regret = max(judgement.regret for judgement in self.judgements)
        return {
            "concept": self.concept,
            "verified": self.passed,
            "regret": regret,
            "claims": claims,
        }
