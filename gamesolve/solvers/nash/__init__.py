"""Nash equilibria of general games."""

from gamesolve.solvers.command import Command

_GROUP = "Find Nash equilibria"

COMMANDS = (
    Command("nash", "solvers.nash.automatic:nash", _GROUP, extras=("plot",)),
    Command("support-enum", "solvers.nash.support_enum:support_enum", _GROUP, extras=("plot",)),
    Command("lemke-howson", "solvers.nash.lemke_howson:lemke_howson", _GROUP, extras=("plot",)),
    Command("pure", "solvers.nash.pure:pure", _GROUP),
    Command("qre", "solvers.nash.qre:qre", _GROUP, extras=("plot",)),
)
