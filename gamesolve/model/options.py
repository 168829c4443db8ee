"""Options are declared once, as annotations, for both the Python API and the command line."""

from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Option:
    """Describes a keyword parameter: `label: Annotated[int | None, Option("...")] = None`.

    The flag is the parameter's name with hyphens unless `flags` gives others. A `Literal` type
    lists the choices, and a `list[str]` may be repeated.
    """

    help: str
    flags: tuple[str, ...] = ()
    metavar: str | None = None
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None


Tolerance = Annotated[
    float | None,
    Option(
        "Largest regret accepted, as a fraction of each player's payoff scale. "
        "Default: 1e-9; 1e-3 for learners.",
        metavar="X",
        at_least=0,
    ),
]
Seed = Annotated[int, Option("Seed for every random choice.", metavar="N", at_least=0)]
TimeLimit = Annotated[
    float | None, Option("Give up after S seconds and print the best so far.", metavar="S", above=0)
]
Trace = Annotated[bool, Option("Show the steps of the method.")]
Timing = Annotated[bool, Option("Add times to the statistics.")]
Exact = Annotated[
    bool | None,
    Option(
        "Force exact fractions, or skip them. Default: exact up to a size.", ("--exact/--float",)
    ),
]
# Typed on the command line as text; from Python also a strategy or an action per player.
Start = Annotated[
    Any, Option("Where to start, such as 'rock,paper' or '1/2,1/2; 1,0'.", metavar="PROFILE")
]
Iterations = Annotated[int | None, Option("Run exactly N rounds.", metavar="N", at_least=1)]
MaxIterations = Annotated[
    int | None, Option("Give up after N steps and print the best so far.", metavar="N", at_least=1)
]
