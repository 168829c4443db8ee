"""Verified equilibria of games, exact where they can be."""

from gamesolve.formats.reading import load, load_all
from gamesolve.formats.writing import save
from gamesolve.generators import generate
from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.version import VERSION as __version__
from gamesolve.workflows.commands import solve
from gamesolve.workflows.online import online
from gamesolve.workflows.verify import verify

__all__ = [
    "Equilibrium",
    "Game",
    "InputError",
    "NotApplicable",
    "Result",
    "__version__",
    "generate",
    "load",
    "load_all",
    "online",
    "save",
    "solve",
    "verify",
]
