"""Correlated and coarse correlated equilibria."""

from gamesolve.solvers.command import Command

COMMANDS: tuple[Command, ...] = ()
