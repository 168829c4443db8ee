"""The best equilibrium by branch and bound.

At an equilibrium, a player's payoff is set by the other's strategy alone: it is 1 / sum(x) on that
side. So a linear program on each face bounds it, and on a leaf the two payoffs can be optimised
apart. Even the max-min optimum is therefore reached at a pair of vertices.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import TypeAlias

from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.polytopes import Cut, Faces, Polytopes
from gamesolve.numerics.enumeration.vertices import current_vertex

Strategy: TypeAlias = list[Fraction]
# The score, whether it is attained, and what breaks ties. Greater is better.
Merit: TypeAlias = tuple[Fraction, bool, Fraction]

# The weight that a required action's strategy gets where any weight at all is a loss.
_SMALL_SHARE = Fraction(1, 100)


@dataclass(frozen=True)
class Candidate:
    """`limit` holds the payoffs that its convex set comes arbitrarily close to, or reaches."""

    strategies: tuple[Strategy, Strategy]
    limit: tuple[Fraction, Fraction]
    merit: Merit

    @property
    def attained(self) -> bool:
        return self.merit[1]


class Optimum:
    """Keeps the best equilibrium offered that uses all the `required` actions.

    The score is the sum of the players' payoffs under `weights`, which share a sign, or without
    weights the lesser payoff. With weights of zero, the first equilibrium is as good as any.
    """

    def __init__(self, polytopes: Polytopes, weights: Sequence[int] | None, required: int) -> None:
        self._polytopes, self._required = polytopes, required
        # Everything here goes by side, and side p sets the other player's payoff.
        self._weights = None if weights is None else (weights[1], weights[0])
        self.sign = 1 if weights is None else (sum(weights) > 0) - (sum(weights) < 0)
        self.best: Candidate | None = None

    def is_unbeatable(self) -> bool:
        extremes = self._polytopes.tops if self.sign > 0 else (1, 1)
        return not self._beats_best([self._payoff(s, Fraction(extremes[s])) for s in (0, 1)])

    def promising(self, faces: Faces) -> bool:
        return self.best is None or self._beats_best(self._ceilings(faces))

    def cuts(self) -> list[Cut]:
        if self.best is None:
            return []
        score, steps, offsets = self.best.merit[0], self._polytopes.steps, self._polytopes.offsets
        if self._weights is None:
            return [((steps[0], 0), score - offsets[0]), ((0, steps[1]), score - offsets[1])]
        first, second = self._weights
        floor = score - first * offsets[0] - second * offsets[1]
        return [((abs(first) * steps[0], abs(second) * steps[1]), floor)]

    def offer(self, leaf: Faces) -> None:
        ceilings = self._ceilings(leaf)
        if not self._beats_best(ceilings):
            return
        score = self._merit(ceilings)[0]
        first, second = (self._strategy(leaf[s], s, ceilings[s], score) for s in (0, 1))
        reached, _, tie_break = self._merit([self._earned(0, first), self._earned(1, second)])
        merit = score, reached == score, tie_break
        if self.best is None or merit > self.best.merit:
            self.best = Candidate((first, second), (ceilings[1], ceilings[0]), merit)

    def _beats_best(self, payoffs: Sequence[Fraction]) -> bool:
        return self.best is None or self._merit(payoffs) > self.best.merit

    def _merit(self, payoffs: Sequence[Fraction]) -> Merit:
        first, second = payoffs
        if self._weights is None:
            return min(first, second), True, first + second
        tie_break = min(first, second) if min(self._weights) > 0 else Fraction(0)
        return self._weights[0] * first + self._weights[1] * second, True, tie_break

    def _matters(self, side: int) -> bool:
        return self._weights is None or self._weights[side] != 0

    def _ceilings(self, faces: Faces) -> list[Fraction]:
        """The best payoff that each side can set, in the direction of the sign."""
        ceilings = []
        for side, face in enumerate(faces):
            value = Fraction(self._polytopes.tops[side])
            if self._matters(side):
                total = face.optimise_sum(self._polytopes.labels[side], self.sign)
                value = min(value, 1 / total) if total else value
            ceilings.append(self._payoff(side, value))
        return ceilings

    def _payoff(self, side: int, value: Fraction) -> Fraction:
        return self._polytopes.offsets[side] + self._polytopes.steps[side] * value

    def _earned(self, side: int, strategy: Strategy) -> Fraction:
        values = (sum(map(mul, row, strategy), Fraction(0)) for row in self._polytopes.limits[side])
        return self._payoff(side, max(values))

    def _strategy(self, face: Face, side: int, ceiling: Fraction, score: Fraction) -> Strategy:
        """A best point of the face that uses the required actions, or failing that one near it."""
        labels, optimal = self._polytopes.labels[side], face.copy()
        if self._matters(side):
            optimal.keep_optimum(labels, self.sign)
        required = self._required & self._polytopes.own[side]
        best = _point_using(optimal, labels, required & ~optimal.zeros)
        if not required & optimal.zeros:
            return best
        worse, share = _point_using(face.copy(), labels, required & optimal.zeros), _SMALL_SHARE
        if self._weights is None and ceiling > score:  # the better-off player has some to spare
            loss = ceiling - self._earned(side, worse)
            share = min(Fraction(1, 2), (ceiling - score) / loss)
        return [(1 - share) * good + share * bad for good, bad in zip(best, worse, strict=True)]


def _point_using(face: Face, labels: range, required: int) -> Strategy:
    """A vertex if one turns up that uses the required actions, or else the mean of a few."""
    corners: list[tuple[int, ...]] = []
    for label in members(required):
        if not any(corner[label - labels.start] for corner in corners):
            face.optimise_sum(range(label, label + 1), -1)
            corners.append(current_vertex(face, labels))
    corners = corners or [current_vertex(face, labels)]
    return [
        sum((Fraction(corner[k], sum(corner) * len(corners)) for corner in corners), Fraction(0))
        for k in range(len(labels))
    ]
