"""Games with a horizon, solved from the last stage to the first."""

from contextlib import suppress

import numpy as np

from gamesolve.analysis.stochastic_regret import audit
from gamesolve.numerics.markov.segments import first_best
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.stochastic.search import Search
from gamesolve.solvers.stochastic.stage_games import StageGames


def backward_induction(search: Search) -> None:
    """Offers nothing if it is stopped, since the first stages then have no policy."""
    game = search.game
    arena, layout = game.arena, game.layout
    is_team = game.kind in ("one-player", "team")
    stages = StageGames(layout, search.run, game.is_constant_sum, search.aim / (8 * game.stages))
    if not is_team:
        stages.expect(game.stages)
    policy = np.empty((game.stages, layout.slots))
    values = np.zeros((layout.players, layout.states))
    for stage in reversed(range(game.stages)):
        if search.should_stop():
            return
        payoffs = arena.stage_payoffs(values - np.median(values, axis=1, keepdims=True))
        if is_team:
            cells = first_best(payoffs[0], layout.cell_starts)
            policy[stage], values = layout.pure(cells), payoffs[:, cells]
        else:
            if game.is_constant_sum:
                payoffs[1] = -payoffs[0]
            else:
                stages.forget()
            values = stages.solve(payoffs)
            policy[stage] = stages.policy
        search.count(f"stage {stage + 1:,}")
        mixed = np.add.reduceat(policy[stage] > 0, layout.slot_starts[:-1]) > layout.players
        search.run.step("stage", stage=stage + 1, states_with_mixing=int(mixed.sum()))
    with suppress(Stopped):
        search.best = audit(game, policy, search.run.tol, search.run.is_overdue)
