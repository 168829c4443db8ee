"""Correlated and coarse correlated equilibria."""

from gamesolve.solvers.command import Command

_GROUP = "Find correlated equilibria"

COMMANDS = (
    Command("ce", "solvers.correlated.commands:ce", _GROUP, extras=("plot",)),
    Command("cce", "solvers.correlated.commands:cce", _GROUP, extras=("plot",)),
)
