"""Congestion and routing games."""

from gamesolve.solvers.command import Command

COMMANDS: tuple[Command, ...] = ()
