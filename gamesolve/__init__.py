"""Verified equilibria of games, exact where they can be."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gamesolve.model.version import VERSION

if TYPE_CHECKING:
    from gamesolve.formats.reading import load as load
    from gamesolve.formats.reading import load_all as load_all
    from gamesolve.formats.writing import save as save
    from gamesolve.generators import generate as generate
    from gamesolve.model.congestion import CongestionGame as CongestionGame
    from gamesolve.model.errors import InputError as InputError
    from gamesolve.model.errors import NotApplicable as NotApplicable
    from gamesolve.model.game import Game as Game
    from gamesolve.model.oracle_game import OracleGame as OracleGame
    from gamesolve.model.result import Equilibrium as Equilibrium
    from gamesolve.model.result import Result as Result
    from gamesolve.model.stochastic import StochasticGame as StochasticGame
    from gamesolve.workflows.commands import solve as solve
    from gamesolve.workflows.online import online as online
    from gamesolve.workflows.plots import plot as plot
    from gamesolve.workflows.rank import rank as rank
    from gamesolve.workflows.simulate import simulate as simulate
    from gamesolve.workflows.verify import verify as verify

__version__ = VERSION

# Each name is imported on first use, so that a small job loads only what it needs.
_HOMES = {
    "CongestionGame": "model.congestion",
    "Equilibrium": "model.result",
    "Game": "model.game",
    "InputError": "model.errors",
    "NotApplicable": "model.errors",
    "OracleGame": "model.oracle_game",
    "Result": "model.result",
    "StochasticGame": "model.stochastic",
    "generate": "generators",
    "load": "formats.reading",
    "load_all": "formats.reading",
    "online": "workflows.online",
    "plot": "workflows.plots",
    "rank": "workflows.rank",
    "save": "formats.writing",
    "simulate": "workflows.simulate",
    "solve": "workflows.commands",
    "verify": "workflows.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gamesolve' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"gamesolve.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
