"""The commands for congestion games. Every start-up imports this, so the work is elsewhere."""

from typing import TYPE_CHECKING, Annotated, Any

from gamesolve.model.dynamics import Dynamics, Epsilon, Rule
from gamesolve.model.errors import InputError
from gamesolve.model.options import Exact, MaxIterations, Option, Start
from gamesolve.model.potential import PotentialReport
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.model.run import Run

if TYPE_CHECKING:
    from gamesolve.model.congestion import CongestionGame


def nash(
    game: "CongestionGame",
    run: Run,
    *,
    all: Annotated[bool, Option("List every pure equilibrium, however long it takes.")] = False,
    one: Annotated[bool, Option("Find just one equilibrium.")] = False,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find a pure Nash equilibrium of a congestion game: how many take each route.

    $ gamesolve nash games/braess.yaml
    """
    from gamesolve.solvers.congestion.equilibria import find_all, find_one

    if all and one:
        raise InputError("--all asks for every equilibrium, and --one for one", "Give just one")
    return (find_all if all else find_one)(game, run, exact is not False, max_iterations)


def potential(
    game: "CongestionGame",
    run: Run,
    *,
    at: Annotated[
        Any,
        Option("In a congestion game, the routes at which to measure it.", metavar="PROFILE"),
    ] = None,
    exact: Exact = None,
) -> PotentialReport:
    """Show Rosenthal's potential, term by term, where it is least.

    $ gamesolve potential games/braess.yaml
    $ gamesolve potential games/braess.yaml --at top=2000,bottom=2000
    """
    from gamesolve.solvers.congestion.potential import rosenthal

    return rosenthal(game, run, at, exact is not False)


def brd(
    game: "CongestionGame",
    run: Run,
    *,
    rule: Rule = "max-gain",
    epsilon: Epsilon = 0.0,
    start: Start = None,
    max_iterations: MaxIterations = None,
) -> Dynamics:
    """Run best-response dynamics in a congestion game, one player at a time.

    $ gamesolve brd games/braess.yaml --epsilon 0.1 --start top=2000,bottom=2000
    """
    from gamesolve.solvers.congestion.dynamics import play

    if epsilon >= 1:
        problem = "in a congestion game --epsilon is a fraction of the mover's cost"
        raise InputError(problem, "Give less than 1")
    return play(game, run, rule, epsilon, start, max_iterations)


def poa(
    game: "CongestionGame",
    run: Run,
    *,
    concept: Annotated[
        list[str] | None,
        Option("Only this kind: pure, nash, ce or cce. May be repeated.", metavar="KIND"),
    ] = None,
    prove: Annotated[bool, Option("Search until all is proven, however long it takes.")] = False,
    exact: Exact = None,
) -> Report:
    """Find a congestion game's least total cost, and its prices of anarchy and stability.

    $ gamesolve poa games/braess.yaml
    """
    from gamesolve.solvers.congestion.efficiency import prices

    return prices(game, run, concept, prove, exact)
