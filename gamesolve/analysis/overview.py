"""What kind of game this is."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.game import AnyGame, Game
from gamesolve.model.report import Report, plain
from gamesolve.numerics.arrays import Exacts, Floats, Ints, Stop
from gamesolve.numerics.pareto import pareto_front
from gamesolve.numerics.whole_numbers import in_exact_order

_MOST_LISTED = 1_000
_PARETO_BUDGET = 5e8  # about two seconds


@dataclass(frozen=True, eq=False)
class Profiles:
    """Cells by their flat positions, in order. Unless `complete`, there may be more."""

    positions: Ints
    complete: bool = True

    def first(self, game: Game, most: int) -> list[tuple[list[str], Exacts]]:
        """Their actions, and their payoffs in the game's own sense."""
        cells = np.unravel_index(self.positions[:most], game.shape)
        payoffs = game.sign * game.numbers[(slice(None), *cells)].fractions().T
        return list(zip(map(game.cell_labels, np.transpose(cells)), payoffs, strict=True))

    def to_dict(self, game: Game) -> dict[str, Any]:
        profiles = [
            {"actions": actions, "payoffs": [*map(float, payoffs)], "exact": plain(payoffs)}
            for actions, payoffs in self.first(game, _MOST_LISTED)
        ]
        return {"count": len(self.positions), "complete": self.complete, "profiles": profiles}


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview(Report):
    """Whatever is None was still unknown when the command was stopped."""

    view: ClassVar[str] = "overview"

    game: AnyGame  # a Game, unless it is too large for a payoff table
    properties: Mapping[str, bool | None]
    sizes: Mapping[str, int] = field(default_factory=dict)  # of a congestion game
    pure_equilibria: Profiles | None = None
    pareto_optimal: Profiles | None = None
    commands: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by purpose

    def findings(self) -> dict[str, Any]:
        game, status = self.game, "partial" if self.stopped else "solved"
        found: dict[str, Any] = {"status": status, **self.sizes, **self.properties}
        if isinstance(game, Game):
            found |= {
                "shape": list(game.shape),
                "cells": math.prod(game.shape),
                "pure_equilibria": self.pure_equilibria and self.pure_equilibria.to_dict(game),
                "pareto_optimal": self.pareto_optimal and self.pareto_optimal.to_dict(game),
            }
        return found | {"commands": [name for names in self.commands.values() for name in names]}


def is_team(game: Game, stop: Stop) -> bool:
    def all_alike(payoffs: Floats) -> bool:
        return all(np.array_equal(payoffs[0], other) for other in payoffs[1:])

    return len(game.shape) > 1 and _holds_exactly(all_alike, game, stop)


def is_symmetric(game: Game, stop: Stop) -> bool:
    """Whether any reordering of the players, with their actions, leaves the game as it is."""
    count = len(game.shape)

    def unchanged(payoffs: Floats) -> bool:
        first = payoffs[0]
        mirrored = all(np.array_equal(payoffs[p], first.swapaxes(0, p)) for p in range(1, count))
        return mirrored and all(
            np.array_equal(first, first.swapaxes(1, p)) for p in range(2, count)
        )

    return count > 1 and len(set(game.shape)) == 1 and _holds_exactly(unchanged, game, stop)


def _holds_exactly(equalities: Callable[[Floats], bool], game: Game, stop: Stop) -> bool:
    """Numbers whose floats differ are unequal, which usually settles it."""
    return equalities(game.payoffs) and equalities(in_exact_order(game.numbers, stop))


def pareto_optimal(game: Game, stop: Stop) -> Profiles:
    if game.is_constant_sum:
        return Profiles(np.arange(math.prod(game.shape)))
    orders = [in_exact_order(game.numbers[p], stop).ravel() for p in range(len(game.shape))]
    return Profiles(*pareto_front(np.array(orders), _PARETO_BUDGET, stop))
