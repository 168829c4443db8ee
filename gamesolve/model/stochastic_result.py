"""What the commands report of a stochastic game."""

from dataclasses import dataclass
from typing import Any, ClassVar

from gamesolve.model.game import AnyGame
from gamesolve.model.report import Report, plain
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Array, Exacts, Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkovEquilibrium(Equilibrium):
    """`policy` is by stage and slot, and `values` by stage, player and state. Without a horizon
    there is one stage. `strategies` are those of the likeliest start.
    """

    game: StochasticGame
    policy: Floats
    values: Floats
    regret_bound: float  # proven, with every rounding error counted
    exact_policy: Exacts | None = None
    exact_values: Exacts | None = None

    def strategies_in(self, state: str, stage: int = 0) -> tuple[Floats, ...]:
        return self.game.layout.strategies(self.policy[stage], self.game.states.index(state))

    def to_dict(self, game: AnyGame) -> dict[str, Any]:
        document: dict[str, Any] = super().to_dict(game) | {"regret_bound": self.regret_bound}
        if self.exact_policy is not None and self.exact_values is not None:
            document["exact"] |= self._by_state(self.exact_policy, self.exact_values)
        return document | self._by_state(self.policy, self.values)

    def _by_state(self, policy: Array, values: Array) -> dict[str, Any]:
        edges, count = self.game.layout.block_starts.tolist(), len(self.game.players)
        stages = []
        for chances, worth in zip(plain(policy), plain(values.swapaxes(1, 2)), strict=True):
            blocks = [chances[edges[k] : edges[k + 1]] for k in range(len(edges) - 1)]
            stages.append(
                {
                    state: {"strategies": blocks[k * count : (k + 1) * count], "values": worth[k]}
                    for k, state in enumerate(self.game.states)
                }
            )
        return {"states": stages[0]} | ({"stages": stages} if self.game.horizon else {})


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MarkovResult(Result):
    view: ClassVar[str] = "stochastic"


@dataclass(frozen=True, kw_only=True, eq=False)
class StateListing(Report):
    view: ClassVar[str] = "stochastic_listing"

    full: bool

    def findings(self) -> dict[str, Any]:
        game = self.game
        assert isinstance(game, StochasticGame)
        counts = {"profiles": game.layout.cells, "transitions": len(game.tables.targets)}
        return {"size": {"states": len(game.states), **counts}}


@dataclass(frozen=True, kw_only=True, eq=False)
class Simulation(Report):
    """By player, in the game's own sense: the value claimed, the mean return and its error."""

    view: ClassVar[str] = "simulation"

    episodes: int
    values: Floats
    means: Floats
    errors: Floats
    consistent: bool

    def findings(self) -> dict[str, Any]:
        columns = (self.game.players, *map(plain, (self.values, self.means, self.errors)))
        keys = ("player", "value", "mean", "standard_error")
        return {
            "episodes": self.episodes,
            "consistent": self.consistent,
            "returns": [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)],
        }
