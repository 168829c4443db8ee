"""Learning dynamics."""

from gamesolve.solvers.command import Command

COMMANDS: tuple[Command, ...] = ()
