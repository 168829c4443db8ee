"""The two best-response polytopes of a pair of payoff matrices, and the parts of their search."""

from math import gcd
from typing import NamedTuple, TypeAlias

from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.enumeration.face import Face
from gamesolve.numerics.enumeration.meter import Meter

Faces: TypeAlias = tuple[Face, Face]


class Subtree(NamedTuple):
    """The equilibria that give the `used` actions positive probability, and the `unused` none.

    The two halves of a subtree share no equilibrium, and each can be searched on its own.
    """

    used: int = 0
    unused: int = 0

    def decided(self, label: int, used: bool) -> "Subtree":
        if used:
            return Subtree(self.used | 1 << label, self.unused)
        return Subtree(self.used, self.unused | 1 << label)


class Polytopes:
    """Side p holds player p's strategies, and is bounded by the other player's payoffs.

    In `limits[p]`, those payoffs are moved to start at 1: payoff = offset + step * entry.
    """

    def __init__(self, payoffs: Exacts) -> None:
        _, rows, columns = payoffs.shape
        self.labels = (range(rows), range(rows, rows + columns))
        self.own = ((1 << rows) - 1, (1 << rows + columns) - (1 << rows))
        self.every_label = (1 << rows + columns) - 1
        self.limits: list[list[list[int]]] = []
        self.offsets: list[int] = []
        self.steps: list[int] = []
        self.tops: list[int] = []
        for matrix in (payoffs[1].T, payoffs[0]):
            entries = matrix.ravel().tolist()
            least = min(entries)
            step = gcd(*[entry - least for entry in entries]) or 1
            offset = least - step
            self.limits.append([[(e - offset) // step for e in row] for row in matrix.tolist()])
            self.offsets.append(offset)
            self.steps.append(step)
            self.tops.append((max(entries) - offset) // step)

    def are_opposed(self) -> bool:
        """Whether the game is exactly constant-sum, once each player's payoffs are rescaled."""
        first, second = self.limits
        total = self.tops[0] + 1
        return self.tops[0] == self.tops[1] and all(
            entry + second[row][column] == total
            for column, entries in enumerate(first)
            for row, entry in enumerate(entries)
        )

    def faces(self, subtree: Subtree, meter: Meter) -> Faces | None:
        """The faces on which unused actions have no weight and used ones are best responses."""
        faces = []
        for side in (0, 1):
            zeros, start = subtree.unused & self.own[side], self.labels[side].start
            kept = [label for label in self.labels[side] if not zeros >> label & 1]
            rows = [[-row[label - start] for label in kept] + [1] for row in self.limits[side]]
            face = Face(rows, list(self.labels[1 - side]), kept, zeros, meter)
            tight = subtree.used & self.own[1 - side]
            if tight and not face.fix(tight):
                return None
            faces.append(face)
        return faces[0], faces[1]
