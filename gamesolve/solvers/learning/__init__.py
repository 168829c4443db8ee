"""Learning dynamics."""

from gamesolve.solvers.command import Command

_GROUP = "Watch players learn"

COMMANDS: tuple[Command, ...] = tuple(
    Command(name, f"solvers.learning.{module}:{name}", _GROUP, tol=1e-3, extras=("history",))
    for name, module in (
        ("fp", "fictitious"),
        ("mwu", "exponential"),
        ("rm", "matching"),
        ("ftpl", "exponential"),
        ("swap", "matching"),
        ("replicator", "exponential"),
        ("odo", "online_oracle"),
        ("psro", "psro"),
    )
) + tuple(
    Command(name, f"solvers.learning.oracle_games:{name}", _GROUP, tol=1e-3, form="oracle")
    for name in ("odo", "psro")
)
