"""The `info` command."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.analysis.dominance import remove_dominated
from gamesolve.analysis.overview import Overview, Profiles, is_symmetric, is_team, pareto_optimal
from gamesolve.analysis.potential import Potential, find_potential
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.run import Run
from gamesolve.numerics.stopping import Stopped
from gamesolve.workflows.commands import COMMANDS

if TYPE_CHECKING:
    from gamesolve.model.congestion import CongestionGame

_FOR_ZERO_SUM = ("lp", "do")
_FOR_TWO_PLAYERS = ("lemke-howson",)


def info(game: Game, run: Run) -> Overview:
    """Describe a game: its size, its kind, its best outcomes and the commands that fit.

    $ gamesolve info games/prisoners-dilemma.yaml
    """
    properties: dict[str, bool | None] = {
        "constant_sum": game.is_constant_sum,
        "zero_sum": game.type == "zero-sum",
    } | dict.fromkeys(
        ["team", "symmetric", "potential", "dominance_solvable", "weakly_dominance_solvable"]
    )
    pure = pareto = None
    try:
        properties["team"] = is_team(game, run.should_stop)
        properties["symmetric"] = is_symmetric(game, run.should_stop)
        if (stable := pure_equilibria(game, run.should_stop)) is None:
            raise Stopped
        pure = Profiles(np.flatnonzero(stable))
        properties["potential"] = isinstance(find_potential(game, stop=run.should_stop), Potential)
        pareto = pareto_optimal(game, run.should_stop)
        # What dominance leaves is a pure equilibrium; under strict dominance, the only one.
        count = len(pure.positions)
        properties["dominance_solvable"] = count == 1 and remove_dominated(game, run).solvable
        properties["weakly_dominance_solvable"] = (
            count > 0 and remove_dominated(game, run, weak=True).solvable
        )
    except Stopped:
        pass
    return Overview(
        game=game,
        properties=properties,
        pure_equilibria=pure,
        pareto_optimal=pareto,
        commands=_commands("normal", _unfit(game)),
        stopped=run.stopped if None in properties.values() else None,
    )


def congestion_info(game: "CongestionGame", run: Run) -> Overview:
    """Describe a congestion game, and its payoff table if that is small.

    $ gamesolve info games/braess.yaml
    """
    try:
        overview = info(game.normal_form(), run)
    except NotApplicable:
        overview = Overview(
            game=game,
            properties={"potential": True},
            commands=_commands("congestion"),
            notes=("It has a pure Nash equilibrium, and is too large for a payoff table.",),
        )
    sizes = {"populations": len(game.populations), "resources": len(game.resources)}
    if game.nodes:
        sizes["nodes"] = len(game.nodes)
    rising = all(curve.is_rising() for curve in game.curves)
    return replace(
        overview,
        sizes={"players": game.size} | sizes,
        properties={**overview.properties, "costs_never_fall": rising},
    )


def _commands(form: str, unfit: Collection[str] = ()) -> dict[str, tuple[str, ...]]:
    """By purpose, as --help groups them."""
    groups: dict[str, tuple[str, ...]] = {}
    for name, variants in COMMANDS.items():
        if form in variants and name not in (*unfit, "info"):
            groups[variants[form].group] = (*groups.get(variants[form].group, ()), name)
    return groups


def _unfit(game: Game) -> tuple[str, ...]:
    if len(game.shape) != 2:
        return _FOR_ZERO_SUM + _FOR_TWO_PLAYERS
    return () if game.is_constant_sum else _FOR_ZERO_SUM
