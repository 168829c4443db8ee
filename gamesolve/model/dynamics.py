"""Best-response dynamics in any form of game: its options, its moves and its report."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Literal

from gamesolve.model.amounts import amount
from gamesolve.model.options import Option
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Number

MAX_RECORDED_MOVES = 10_000

RuleName = Literal["max-gain", "round-robin", "random"]
Rule = Annotated[
    RuleName,
    Option("Who moves next: whoever gains most, each in turn, or anyone who gains."),
]
Epsilon = Annotated[
    float,
    Option(
        "Move only to gain more than X; in a congestion game, more than X times the present cost.",
        metavar="X",
        at_least=0,
    ),
]

# At an epsilon-equilibrium somebody still gains by moving, but no more than --epsilon allows.
Ending = Literal["equilibrium", "epsilon-equilibrium", "cycle", "stopped"]


@dataclass(frozen=True)
class Move:
    """One player's switch. The gain is a rise in payoff or a fall in cost.

    The potential is that after the move, in the game's own sense; None if the game has none.
    """

    player: str
    before: str
    after: str
    gain: Number
    potential: Number | None = None

    def to_dict(self) -> dict[str, Any]:
        names = {"player": self.player, "from": self.before, "to": self.after}
        return names | amount("gain", self.gain) | amount("potential", self.potential)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dynamics(Result):
    """A run, whose last state is the one entry of `equilibria`, accepted or not.

    `moves` holds the first MAX_RECORDED_MOVES of the `steps` moves. In a cycle, the last
    `cycle_length` steps lead from the last state back to it.
    """

    view: ClassVar[str] = "dynamics"

    ending: Ending
    steps: int
    moves: tuple[Move, ...]
    start: Any  # as JSON shows it
    first_potential: Number | None = None
    last_potential: Number | None = None
    cycle_length: int | None = None
    state_view: str = "equilibria"  # the view whose tables show the last state

    @classmethod
    def ending_at(cls, last: Result, **facts: Any) -> "Dynamics":
        """The verified last state, with the facts of the run."""
        return cls(**{field.name: getattr(last, field.name) for field in fields(Result)} | facts)

    @property
    def exit_code(self) -> int:
        return super().exit_code if self.ending == "stopped" else 0

    def findings(self) -> dict[str, Any]:
        return super().findings() | {
            "ending": self.ending,
            "start": self.start,
            "steps": self.steps,
            "cycle_length": self.cycle_length,
            **amount("first_potential", self.first_potential),
            **amount("last_potential", self.last_potential),
            "moves": [move.to_dict() for move in self.moves],
        }
