"""Exact equilibria of games whose payoffs sum to a constant only up to the rounding of floats.

Optimal strategies for the first player's payoffs then leave the second a regret near 1e-16.
"""

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Ints, spread
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.exact import solve_integer_game

# Without --exact, the last digits are not worth more work than this.
_MOST_PIVOTS_UNASKED = 300


def exact_equilibrium(game: Game, run: Run, optimal: Profile, insist: bool) -> Profile | None:
    """An equilibrium of the payoffs as given, from optimal strategies for the first player's."""
    from gamesolve.solvers.nash.lemke_paths import Search

    held = [np.flatnonzero(strategy) for strategy in optimal]
    profile = _with_second_payoffs(game, run, optimal, held)
    pivots = 0
    while profile is not None:
        verdict = audit(game, profile, "nash", 0.0)
        if verdict.passed:
            return profile
        if not insist and pivots >= _MOST_PIVOTS_UNASKED:
            break
        # Rounding has broken ties, and differently for each player: a general game, but small.
        held = [
            np.union1d(actions, [standing.deviation[None]])
            for actions, standing in zip(held, verdict.standings, strict=True)
        ]
        quiet = Run(tol=0.0, deadline=run.deadline, observer=run.observer)
        limit = None if insist else _MOST_PIVOTS_UNASKED - pivots
        search = Search(game.restricted(held), quiet, True, limit)
        search.find_one(None)
        pivots += search.pivots
        profile = list(map(spread, search.found[0], held, game.shape)) if search.found else None
    run.should_stop()
    return None


def _with_second_payoffs(
    game: Game, run: Run, optimal: Profile, held: list[Ints]
) -> Profile | None:
    """The first player mixes to make the second indifferent, so it is their payoffs that count."""
    payoffs, _ = game.integer_block(1, held)
    places = np.arange(min(payoffs.shape))
    found = solve_integer_game(-payoffs, Basis(places, places), Effort(run.should_stop))
    if found is None:
        return None
    return [spread(found.strategies[0], held[0], game.shape[0]), optimal[1]]
