"""The `info` command."""

import numpy as np

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.analysis.dominance import remove_dominated
from gamesolve.analysis.overview import Overview, Profiles, is_symmetric, is_team, pareto_optimal
from gamesolve.analysis.potential import Potential, find_potential
from gamesolve.model.game import Game
from gamesolve.model.run import Run
from gamesolve.numerics.whole_numbers import Stopped


def info(game: Game, run: Run) -> Overview:
    """Describe a game: its size, its kind, its best outcomes and the commands that fit.

    $ gamesolve info games/prisoners-dilemma.yaml
    """
    properties: dict[str, bool | None] = {
        "constant_sum": game.is_constant_sum,
        "zero_sum": game.type == "zero-sum",
        "team": is_team(game),
        "symmetric": is_symmetric(game),
    } | dict.fromkeys(["potential", "dominance_solvable", "weakly_dominance_solvable"])
    pure = pareto = None
    try:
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
        commands=_commands(game),
        stopped=run.stopped if None in properties.values() else None,
    )


def _commands(game: Game) -> dict[str, tuple[str, ...]]:
    two = len(game.shape) == 2
    duel = two and game.is_constant_sum
    purposes = {
        "Nash equilibria": "lp do " * duel + "nash pure" + " lemke-howson support-enum" * two,
        "Other equilibria": "ce cce qre",
        "Learning": "fp mwu rm ftpl swap replicator" + " odo" * duel,
        "Structure": "dominance minimax best-response potential decompose brd poa",
    }
    return {purpose: tuple(names.split()) for purpose, names in purposes.items()}
