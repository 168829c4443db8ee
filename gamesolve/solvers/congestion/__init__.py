"""Congestion and routing games."""

from gamesolve.solvers.command import Command

_GROUP = "Understand a game's structure"
_FORM = "congestion"

COMMANDS = (
    Command("nash", "solvers.congestion.commands:nash", "Find Nash equilibria", form=_FORM),
    Command("potential", "solvers.congestion.commands:potential", _GROUP, tol=None, form=_FORM),
    Command("brd", "solvers.congestion.commands:brd", _GROUP, form=_FORM),
    Command("poa", "solvers.congestion.commands:poa", _GROUP, form=_FORM),
)
