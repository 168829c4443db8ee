"""Congestion and routing games."""

from functools import partial

from gamesolve.solvers.command import Command

_GROUP = "Understand a game's structure"
_command = partial(Command, form="congestion", extras=("plot",))

COMMANDS = (
    _command("nash", "solvers.congestion.commands:nash", "Find Nash equilibria"),
    _command("potential", "solvers.congestion.commands:potential", _GROUP, tol=None),
    _command("brd", "solvers.congestion.commands:brd", _GROUP),
    _command("poa", "solvers.congestion.commands:poa", _GROUP),
)
