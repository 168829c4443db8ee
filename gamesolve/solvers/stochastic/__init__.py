"""Stochastic games."""

from gamesolve.solvers.command import Command

_MODULE = "solvers.stochastic.commands"

COMMANDS = (
    Command("nash", f"{_MODULE}:nash", "Find Nash equilibria", form="stochastic"),
    Command(
        "learn",
        f"{_MODULE}:learn",
        "Watch players learn",
        tol=1e-3,
        form="stochastic",
        extras=("history",),
    ),
    Command("show", f"{_MODULE}:show", "Work with game files", tol=None, form="stochastic"),
)
