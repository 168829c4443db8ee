"""Stochastic games."""

from gamesolve.solvers.command import Command

_MODULE = "solvers.stochastic.commands"
_LEARNING = "Watch players learn"

COMMANDS = (
    Command("nash", f"{_MODULE}:nash", "Find Nash equilibria", form="stochastic"),
    Command("learn", f"{_MODULE}:learn", _LEARNING, 1e-3, "stochastic", extras=("history",)),
    Command("psro", f"{_MODULE}:psro", _LEARNING, 1e-3, "stochastic", extras=("history",)),
    Command("show", f"{_MODULE}:show", "Work with game files", tol=None, form="stochastic"),
)
