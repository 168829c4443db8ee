"""Two-player constant-sum games."""

from gamesolve.solvers.command import Command

COMMANDS: tuple[Command, ...] = ()
