"""A mixed strategy over actions of any kind, which need not be numbered."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from gamesolve.numerics.arrays import Array, Number

Action = TypeVar("Action", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Mixture(Generic[Action]):
    """Positive weights that sum to 1, all floats or all Fractions."""

    actions: list[Action]
    weights: Array

    @classmethod
    def pure(cls, action: Action) -> "Mixture[Action]":
        return cls([action], np.ones(1))

    @classmethod
    def among(cls, actions: list[Action], strategy: Array) -> "Mixture[Action]":
        """From a probability for each action, of which some may be zero."""
        support = strategy.nonzero()[0]
        return cls([actions[k] for k in support.tolist()], strategy[support])

    def as_dict(self) -> dict[Action, Number]:
        return dict(zip(self.actions, self.weights.tolist(), strict=True))
