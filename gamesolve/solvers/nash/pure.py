"""Every equilibrium in pure strategies."""

import numpy as np

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.model.game import Game
from gamesolve.model.options import MaxIterations
from gamesolve.model.points import pure_profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.conclusion import conclude

# Each equilibrium is listed with a probability for every action.
_MOST_PROBABILITIES = 5_000_000


def pure(game: Game, run: Run, *, max_iterations: MaxIterations = None) -> Result:
    """List every equilibrium in pure strategies.

    Where there are very many, all are counted and the first are listed; --max-iterations says
    how many.

    $ gamesolve pure games/bach-stravinsky.yaml
    """
    stable = pure_equilibria(game, run.should_stop)
    if stable is None:
        return conclude(game, run, "nash", [], unfinished=True)
    cells = np.flatnonzero(stable)
    listed = cells[: max_iterations or max(1, _MOST_PROBABILITIES // sum(game.shape))]
    notes = []
    if len(listed) < len(cells):
        run.stopped = "iteration limit"
        notes = [f"There are {len(cells):,} pure equilibria; --max-iterations lists more."]
    return conclude(
        game,
        run,
        "nash",
        (
            pure_profile(game.shape, cell)
            for cell in np.transpose(np.unravel_index(listed, game.shape))
        ),
        all_of_kind="pure",
        unfinished=bool(notes),
        notes=notes,
        details={"count": len(cells)},
    )
