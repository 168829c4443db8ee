"""The structure of a game in normal form."""

from gamesolve.solvers.command import Command

_GROUP = "Understand a game's structure"

COMMANDS = (
    Command(
        "dominance", "solvers.structure.dominance:dominance", _GROUP, tol=None, extras=("reduced",)
    ),
    Command("minimax", "solvers.structure.safety:minimax", _GROUP),
    Command("best-response", "solvers.structure.best_response:best_response", _GROUP, tol=None),
    Command("potential", "solvers.structure.potential:potential", _GROUP, tol=None),
    Command("decompose", "solvers.structure.decompose:decompose", _GROUP, tol=None),
    Command("brd", "solvers.structure.dynamics:brd", _GROUP),
    Command("poa", "solvers.structure.anarchy:poa", _GROUP),
)
