"""The commands for stochastic games. Every start-up imports this, so it imports little."""

from typing import TYPE_CHECKING, Annotated, Literal

from gamesolve.model.options import Exact, Iterations, MaxIterations, Option
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.model.run import Run

if TYPE_CHECKING:
    from gamesolve.model.stochastic import StochasticGame

Method = Literal[
    "newton",
    "shapley",
    "policy-iteration",
    "potential",
    "value-iteration",
    "homotopy",
    "backward-induction",
]
Algorithm = Literal["minimax-q", "nash-q", "team-q", "independent-q"]
Schedule = Literal["rescaled", "polynomial", "harmonic", "constant"]


def nash(
    game: "StochasticGame",
    run: Run,
    *,
    method: Annotated[
        Method | None, Option("Stochastic games: the method. Default: by the kind of game.")
    ] = None,
    one: Annotated[bool, Option("Find just one equilibrium.")] = False,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find one Markov perfect equilibrium.

    $ gamesolve nash games/big-match.yaml
    """
    from gamesolve.solvers.stochastic.automatic import find_equilibrium

    return find_equilibrium(game, run, method, exact, max_iterations)


def learn(
    game: "StochasticGame",
    run: Run,
    *,
    algorithm: Annotated[
        Algorithm | None, Option("What a state is taken to be worth. Default: by the kind of game.")
    ] = None,
    schedule: Annotated[
        Schedule,
        Option(
            "The learning rate after n visits: 1/(1 + (1 - discount) n), 1/(1 + n)^0.75, "
            "1/(1 + n), or 1; each times --rate."
        ),
    ] = "rescaled",
    rate: Annotated[
        float | None,
        Option(
            "The first learning rate. Default: 1; 0.1 if constant.", metavar="X", above=0, at_most=1
        ),
    ] = None,
    explore: Annotated[
        float,
        Option("A player's chance of a random action.", metavar="X", at_least=0, at_most=1),
    ] = 0.5,
    explore_decay: Annotated[
        float | None,
        Option(
            "After n visits to a state, divide --explore by sqrt(1 + X n). "
            "Default: 0; 0.01 for independent-q.",
            metavar="X",
            at_least=0,
        ),
    ] = None,
    restart: Annotated[
        float,
        Option(
            "The chance, after each step, of starting again in a random state.",
            metavar="X",
            at_least=0,
            at_most=1,
        ),
    ] = 0.2,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Learn a stochastic game from sampled play, by multi-agent Q-learning.

    The learners see only the steps that they play. What they learn is then judged against the
    whole game, so the regret reported is its true exploitability.

    $ gamesolve learn games/big-match.yaml --algorithm minimax-q --iterations 2000
    """
    from gamesolve.solvers.stochastic.learning import learn_from_play, settings_for

    settings = settings_for(game, algorithm, schedule, rate, explore, explore_decay, restart)
    return learn_from_play(game, run, settings, iterations, max_iterations)


def psro(
    game: "StochasticGame",
    run: Run,
    *,
    meta: Annotated[
        Literal["nash", "uniform", "last", "previous"], Option("What a new policy responds to.")
    ] = "nash",
    oracle: Annotated[
        Literal["exact", "q-learning"],
        Option("Stochastic games: how a best response is found."),
    ] = "exact",
    oracle_steps: Annotated[
        int | None,
        Option(
            "Steps of Q-learning for one response. Default: 2,000 for each of the actions in "
            "all states.",
            metavar="N",
            at_least=1,
        ),
    ] = None,
    iterations: Iterations = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Grow each player's population of policies by best responses.

    $ gamesolve psro games/big-match.yaml --trace
    """
    from gamesolve.solvers.stochastic.populations import grow_populations

    return grow_populations(game, run, meta, oracle, oracle_steps, iterations, max_iterations)


def show(
    game: "StochasticGame",
    run: Run,
    *,
    full: Annotated[bool, Option("Print every row of a large game.")] = False,
) -> Report:
    """Print each state's payoffs and transitions.

    $ gamesolve show games/big-match.yaml
    """
    from gamesolve.model.stochastic_result import StateListing

    return StateListing(game=game, full=full)
