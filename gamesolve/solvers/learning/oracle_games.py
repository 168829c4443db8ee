"""`psro` and `odo` on an OracleGame."""

from gamesolve.model.options import Iterations, MaxIterations, Start
from gamesolve.model.oracle_game import OracleGame
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.solvers.learning.online_oracle import LessFrequent, with_effective_sets
from gamesolve.solvers.learning.populations import Meta, Populations

# A round may add an action each, and the payoffs between all of them are asked for.
_DEFAULT_ROUNDS = 1_000


def psro(
    game: OracleGame,
    run: Run,
    *,
    meta: Meta = "nash",
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Policy-space response oracles, with the game's own oracle."""
    from gamesolve.solvers.learning.oracle_arena import OracleArena
    from gamesolve.solvers.learning.training import follow

    arena = OracleArena(game, run)
    populations = Populations(arena, run, meta, arena.explored.starting_mixtures(start))
    if meta != "nash":
        max_iterations = max_iterations or iterations or _DEFAULT_ROUNDS
    return arena.concluded(follow(populations, run, iterations, max_iterations))


def odo(
    game: OracleGame,
    run: Run,
    *,
    less_frequent: LessFrequent = False,
    start: Start = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Online double oracle, with the game's own oracle."""
    from gamesolve.solvers.learning.oracle_arena import OracleArena
    from gamesolve.solvers.learning.single_oracles import SingleOracles
    from gamesolve.solvers.learning.training import follow

    arena = OracleArena(game, run)
    learners = SingleOracles(arena, run, arena.explored.starting_mixtures(start), less_frequent)
    limit = max_iterations or iterations or _DEFAULT_ROUNDS
    result = arena.concluded(follow(learners, run, iterations, limit))
    return with_effective_sets(
        result, result.game, learners.members, learners.regrets(), less_frequent
    )
