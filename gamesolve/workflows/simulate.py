"""Play a saved result of a stochastic game."""

from functools import partial
from typing import Annotated, Any

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import AnyGame
from gamesolve.model.options import Option, Seed, TimeLimit
from gamesolve.model.report import Report
from gamesolve.model.run import Observer
from gamesolve.solvers.command import checked_options, parameters_of
from gamesolve.workflows.commands import perform


def simulate(
    game: AnyGame,
    result: Any,
    *,
    episodes: Annotated[
        int | None,
        Option("How many to play. Default: 10,000; fewer if long.", metavar="N", at_least=2),
    ] = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    observer: Observer | None = None,
) -> Any:
    """Each player's mean sampled return under a Result or its `to_dict()`, beside its value."""
    from gamesolve.model.stochastic import StochasticGame
    from gamesolve.solvers.stochastic.simulation import sample_returns

    if not isinstance(game, StochasticGame):
        raise NotApplicable("simulate is for stochastic games", "Use verify")
    saved = result.to_dict() if isinstance(result, Report) else result
    if not isinstance(saved, dict):
        raise InputError("the second argument is no result", "Give what solve(...) returned")
    given = {"episodes": episodes, "seed": seed, "time_limit": time_limit}
    options = checked_options(given, parameters_of(simulate), "simulate") | {"seed": seed}
    work = partial(sample_returns, game, saved, episodes)
    return perform("simulate", work, options, observer=observer)
