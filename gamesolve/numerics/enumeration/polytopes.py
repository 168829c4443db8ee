"""The two best-response polytopes of a pair of payoff matrices, and the parts of their search."""

from fractions import Fraction
from math import comb, gcd
from operator import mul
from typing import NamedTuple, TypeAlias

from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.exact_solve import solve_by_flint

Faces: TypeAlias = tuple[Face, Face]
Leaf: TypeAlias = tuple[int, int]  # a convex set of equilibria, by the zeros of its two faces
# Weights for the signed payoffs that bound the two sides, and the least sum that is of interest.
Cut: TypeAlias = tuple[tuple[int, int], Fraction]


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


EVERYTHING = Subtree()


class Polytopes:
    """Side p holds player p's strategies, and is bounded by the other player's payoffs.

    In `limits[p]`, those payoffs are moved to start at 1: payoff = offset + step * entry.
    """

    def __init__(self, payoffs: Exacts) -> None:
        _, rows, columns = payoffs.shape
        self.labels = (range(rows), range(rows, rows + columns))
        self.own = ((1 << rows) - 1, (1 << rows + columns) - (1 << rows))
        self.every_label = (1 << rows + columns) - 1
        self.size = comb(rows + columns, rows)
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

    def zeros(self, subtree: Subtree) -> tuple[int, int]:
        """On each side, the weights of unused actions and the slacks of used ones."""
        first, second = self.own
        used, unused = subtree
        return unused & first | used & second, unused & second | used & first

    def supports(self, faces: Faces) -> Subtree:
        """The actions that have weight somewhere on the faces, and those that have none."""
        unused = faces[0].zeros & self.own[0] | faces[1].zeros & self.own[1]
        return Subtree(self.every_label ^ unused, unused)

    def face(self, side: int, zeros: int, meter: Meter) -> Face | None:
        """The face on which the given variables are zero, or None if it is empty."""
        unused, start = zeros & self.own[side], self.labels[side].start
        kept = [label for label in self.labels[side] if not unused >> label & 1]
        rows = [[-row[label - start] for label in kept] + [1] for row in self.limits[side]]
        face = Face(rows, list(self.labels[1 - side]), kept, unused, meter)
        if (zeros ^ unused).bit_count() >= len(kept) and (point := face.solved(zeros)):
            return point if point.is_feasible() else None
        return face if zeros == unused or face.fix(zeros) else None

    def face_by_flint(self, side: int, zeros: int, meter: Meter) -> Face | None:
        """As `face`, but far quicker where the zeros give a square system with one solution."""
        own, other = self.labels[side], self.labels[1 - side]
        played = list(members((self.own[side] & ~zeros) >> own.start))
        if len(played) != (zeros & self.own[1 - side]).bit_count():
            return self.face(side, zeros, meter)
        meter.spend(50 + len(played) * (len(other) + len(played) ** 2))
        tight, slack, basic = [], [], [own.start + action for action in played]
        for label, limits in zip(other, self.limits[side], strict=True):
            if zeros >> label & 1:
                tight.append([limits[action] for action in played])
            else:
                slack.append([limits[action] for action in played])
                basic.append(label)
        if not played or (solution := solve_by_flint(tight, [1] * len(played))) is None:
            return self.face(side, zeros, meter)
        weights, determinant = solution
        values = weights + [determinant - sum(map(mul, row, weights)) for row in slack]
        if min(values) < 0:
            return None
        point = Face([[value] for value in values], basic, [], zeros, meter, determinant)
        if not all(values):
            point.fix(0)  # finds the other zeros
        return point

    def allows(self, side: int, face: Face, used: int) -> bool:
        """Whether a face holds a strategy that gives all the used actions some weight."""
        unused = face.zeros & self.own[side]
        return not unused & used and unused != self.own[side]
