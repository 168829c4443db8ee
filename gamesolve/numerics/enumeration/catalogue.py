"""From the leaves of a search to extreme equilibria, maximal convex sets and components.

A leaf is a convex set of equilibria. The leaf that holds an inner point of a maximal convex set
holds all of that set, so the maximal sets are among the leaves and need no search for cliques.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.polytopes import Faces, Polytopes
from gamesolve.numerics.enumeration.vertices import Weights, vertices

Pair: TypeAlias = tuple[Weights, Weights]
Leaf: TypeAlias = tuple[int, int]  # the variables that are zero on each side


class Catalogue:
    """Numbers the extreme equilibria in the order in which they are found."""

    def __init__(self, polytopes: Polytopes) -> None:
        self.numbers: dict[Pair, int] = {}
        self._labels = polytopes.labels
        self._vertices: tuple[dict[int, list[Weights]], ...] = ({}, {})
        self._convex_sets: dict[Leaf, list[int]] = {}

    def add(self, faces: Faces) -> Iterator[Pair]:
        """Record a leaf, and yield its extreme equilibria that are new."""
        held = []
        rows, columns = self._corners(faces[0], 0), self._corners(faces[1], 1)
        for row in rows:
            faces[0].meter.spend(4 * len(columns))
            for column in columns:
                count = len(self.numbers)
                held.append(self.numbers.setdefault((row, column), count))
                if held[-1] == count:
                    yield row, column
        self._convex_sets[faces[0].zeros, faces[1].zeros] = held

    def components(self) -> list[list[list[int]]]:
        """For each connected component, its maximal convex sets. The search must be complete."""
        if all(len(held) == 1 for held in self._convex_sets.values()):
            return [[[number]] for number in range(len(self.numbers))]
        maximal: list[list[int]] = []
        sets_at = [0] * len(self.numbers)  # for each equilibrium, a mask of the sets that hold it
        for held in sorted(self._convex_sets.values(), key=len, reverse=True):
            containing = -1
            for number in held:
                containing &= sets_at[number]
            if not containing:
                for number in held:
                    sets_at[number] |= 1 << len(maximal)
                maximal.append(held)
        return _connected(maximal, sets_at)

    def _corners(self, face: Face, side: int) -> list[Weights]:
        known = self._vertices[side]
        if face.zeros not in known:
            known[face.zeros] = vertices(face, self._labels[side])
        return known[face.zeros]


def _connected(convex_sets: list[list[int]], sets_at: list[int]) -> list[list[list[int]]]:
    components = defaultdict(list)
    unseen = (1 << len(convex_sets)) - 1
    while unseen:
        start = frontier = unseen & -unseen
        while frontier:
            unseen &= ~frontier
            touching = 0
            for index in members(frontier):
                components[start].append(convex_sets[index])
                for number in convex_sets[index]:
                    touching |= sets_at[number]
            frontier = touching & unseen
    return list(components.values())
