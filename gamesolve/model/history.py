"""How an iterative method got on, at log-spaced rounds."""

from dataclasses import dataclass

from gamesolve.numerics.arrays import Floats


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """`gap` is the regret of the reported point, in payoff units. Strategies are per player."""

    round: int
    gap: float
    average: tuple[Floats, ...] = ()
    last: tuple[Floats, ...] = ()
    seconds: float = 0.0  # since the run began; shown only with --timing
