"""Verified states of a congestion game."""

from dataclasses import dataclass
from typing import ClassVar

from gamesolve.model.result import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CongestionResult(Result):
    """Each equilibrium's `details` hold its `loads` and its `routes`, as JSON shows them."""

    view: ClassVar[str] = "congestion"
