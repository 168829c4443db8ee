"""What `minimax` returns."""

from dataclasses import dataclass
from typing import ClassVar

from gamesolve.model.result import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Safety(Result):
    """Its one entry holds a safety strategy per player, and as payoffs what each guarantees.

    A regret is the most that another strategy could add to the guarantee.
    """

    view: ClassVar[str] = "safety"
