"""What a population method needs to know of a game, whose actions may be whole policies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.mixture import Action, Mixture
from gamesolve.numerics.arrays import Floats

Mixtures: TypeAlias = Sequence[Mixture[Action]]  # one for each player, with weights in floats


@dataclass(frozen=True)
class Gap:
    """How a profile fares in the whole game. `payoffs` are in the game's own sense."""

    payoffs: tuple[float, ...]
    regrets: tuple[float, ...]
    shortfall: float  # the largest regret, as a fraction of its player's payoff scale

    @property
    def regret(self) -> float:
        return max(self.regrets)


def gap_of(game: Game, profile: Sequence[Floats], tol: float) -> Gap:
    standings = audit(game, profile, "nash", tol).standings
    regrets = tuple(float(standing.regret) for standing in standings)
    return Gap(
        payoffs=tuple(game.sign * float(standing.payoff) + 0.0 for standing in standings),
        regrets=regrets,
        shortfall=max(regret / scale for regret, scale in zip(regrets, game.scales, strict=True)),
    )


class Arena(Protocol[Action]):
    @property
    def players(self) -> Sequence[str]: ...

    @property
    def is_duel(self) -> bool:
        """Whether there are two players whose payoffs have a constant sum."""

    def payoffs(self, actions: Sequence[Sequence[Action]]) -> Floats:
        """What each player maximises, by (player, action 1, ..., action N), in any fixed unit.

        No cell is asked for twice.
        """

    def best_response(self, player: int, mixtures: Mixtures[Action]) -> Action:
        """A response to the others' mixtures. It may be approximate."""

    def exploitability(self, mixtures: Mixtures[Action]) -> Gap:
        """The true gap, however good `best_response` is."""

    def name(self, player: int, action: Action) -> str:
        """A short label, for --trace."""
