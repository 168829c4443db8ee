"""Verified equilibria of games, exact where they can be."""

from gamesolve.formats.reading import load
from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.version import VERSION as __version__
from gamesolve.workflows.commands import solve
from gamesolve.workflows.verify import verify

__all__ = [
    "Equilibrium",
    "Game",
    "InputError",
    "NotApplicable",
    "Result",
    "__version__",
    "load",
    "solve",
    "verify",
]
