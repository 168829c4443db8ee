"""The `do` command: the double oracle method, on a table of payoffs or on an OracleGame."""

import math

import numpy as np

from gamesolve.formats.profiles import parse_profile
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations, Start
from gamesolve.model.oracle_game import OracleGame
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.matrix_game.basis import Effort
from gamesolve.solvers.zero_sum.oracle import MatrixOracle
from gamesolve.solvers.zero_sum.record import Record
from gamesolve.solvers.zero_sum.restricted import RestrictedGame
from gamesolve.solvers.zero_sum.value import exact_allowance, require_constant_sum


def double_oracle(
    game: Game,
    run: Run,
    *,
    start: Start = None,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Solve a two-player constant-sum game by the double oracle method.

    Solves the game of a few actions, adds each player's best reply, and repeats until the bounds
    on the value meet. It starts from the actions that --start uses, or else from the first.

    $ gamesolve do games/rps.yaml --start rock,rock --trace
    """
    require_constant_sum(game, "do")
    first = [[0], [0]]
    if start is not None:
        first = [np.flatnonzero(strategy).tolist() for strategy in parse_profile(game, start)]
    effort = Effort(run.should_stop, max_exact_work=exact_allowance(game, exact))
    restricted = RestrictedGame(MatrixOracle(game), first, effort)
    record = Record(run, restricted, max_iterations, game.actions, game.sense)

    def slack() -> float:
        return run.tol * min(game.scales)

    record.follow(restricted.steps(exact, slack))
    result = record.concluded(game, exact)
    if result.status == "partial" and record.met and record.may_go_on():
        # Rounding made the bounds seem to meet.
        effort.max_exact_work = math.inf
        record.follow(restricted.steps(True, slack))
        return record.concluded(game, exact)
    return result


def on_oracle_game(
    game: OracleGame,
    run: Run,
    *,
    start: Start = None,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """The double oracle method. The oracle is given Fractions only if `exact` asks for them."""
    from gamesolve.solvers.zero_sum.explored import Explored

    explored = Explored(game)
    first = [mixture.actions for mixture in explored.starting_mixtures(start)]
    restricted = RestrictedGame(explored, first, Effort(run.should_stop))
    record = Record(run, restricted, max_iterations, explored.labels, game.sense)
    for slack in (lambda: run.tol * explored.scale, lambda: 0.0):
        record.follow(restricted.steps(bool(exact), slack))
        explored.witness(record.best)
        result = record.concluded(explored.game, bool(exact))
        if result.status == "solved" or not (record.met and record.may_go_on()):
            break
        # Rounding, or a scale that the last replies lowered, made the bounds seem to meet.
        restricted.distrusts_floats = True
    return explored.with_actions(result)
