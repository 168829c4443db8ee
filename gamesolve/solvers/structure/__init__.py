"""The structure of a game in normal form."""

from gamesolve.solvers.command import Command

COMMANDS: tuple[Command, ...] = ()
