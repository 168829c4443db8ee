"""The commands ce and cce."""

from dataclasses import replace

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Exact
from gamesolve.model.points import Concept
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.entropy import entropy
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.correlated.optimum import optimise
from gamesolve.solvers.correlated.program import Aim
from gamesolve.solvers.correlated.spread import most_spread_out
from gamesolve.solvers.objectives import PAYOFF_KINDS, Goal, ObjectiveOrEntropy, parse_objective


def ce(
    game: Game, run: Run, *, objective: ObjectiveOrEntropy = "welfare", exact: Exact = None
) -> Result:
    """Find the best correlated equilibrium.

    A mediator draws a cell and tells each player only their own action. Nobody gains by
    disobeying. Works for any number of players.

    $ gamesolve ce games/chicken.yaml
    $ gamesolve ce games/traffic-light.yaml --objective player:1
    """
    return _solve(game, run, "ce", objective, exact)


def cce(
    game: Game, run: Run, *, objective: ObjectiveOrEntropy = "welfare", exact: Exact = None
) -> Result:
    """Find the best coarse correlated equilibrium.

    Each player chooses before the draw between following a mediator and playing one fixed
    action. Nobody gains by the fixed action. Works for any number of players.

    $ gamesolve cce games/three-pennies.yaml
    $ gamesolve cce games/chicken.yaml --objective worst
    """
    return _solve(game, run, "cce", objective, exact)


def _solve(game: Game, run: Run, concept: Concept, objective: str, exact: bool | None) -> Result:
    goal = parse_objective(objective, game, (*PAYOFF_KINDS, "entropy"))
    if goal.kind != "entropy":
        optimum = optimise(game, run, concept, _aims(goal, len(game.players)), exact)
    elif exact:
        raise NotApplicable(
            "the probabilities of maximum entropy are irrational in general", "Leave out --exact"
        )
    else:
        optimum = most_spread_out(game, run, concept)
    result = conclude(
        game,
        run,
        concept,
        [optimum.point],
        unfinished=not optimum.proven,
        keep_exact=exact is not False,
        stats=optimum.stats,
    )
    found = result.equilibria[0]
    if goal.kind == "entropy":
        value = entropy(optimum.point.probabilities)
    else:
        value = goal.value(game, (found.exact or found).payoffs)
    note = goal.note(game, value, optimal=result.status == "solved")
    return replace(result, details=goal.details(value), notes=(note,))


def _aims(goal: Goal, players: int) -> list[Aim]:
    """The goal, and what breaks its ties."""
    if goal.kind == "worst":
        return [goal.weights]
    return [goal.weights, None if goal.kind == "welfare" else (1,) * players]
