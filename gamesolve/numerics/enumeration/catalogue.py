"""From the leaves of a search to extreme equilibria, maximal convex sets and components.

A leaf is a convex set of equilibria. The leaf that holds an inner point of a maximal convex set
holds all of that set, so the maximal sets are among the leaves and need no search for cliques.
"""

from collections import deque
from collections.abc import Iterator
from typing import TypeAlias

from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.polytopes import Faces, Leaf, Polytopes
from gamesolve.numerics.enumeration.vertices import Weights, vertices

Pair: TypeAlias = tuple[Weights, Weights]

_RECENT_COVERS = 16


class Catalogue:
    """Numbers the extreme equilibria in the order in which they are found."""

    def __init__(self, polytopes: Polytopes) -> None:
        self._polytopes = polytopes
        self._numbers: dict[Pair, int] = {}
        self._vertices: tuple[dict[int, list[Weights]], ...] = ({}, {})
        # The leaves that are more than a point, and for each variable of each side a mask of
        # those on which it is not zero.
        self._continua: list[tuple[Leaf, list[int]]] = []
        self._continua_using = [[0] * polytopes.labels[1].stop for _ in (0, 1)]
        self._recent_covers: deque[Leaf] = deque(maxlen=_RECENT_COVERS)

    def covers(self, leaf: Leaf) -> bool:
        """Whether a continuum that is already recorded holds this leaf."""
        if not self._continua:
            return False
        # Leaves that follow one another tend to lie in the same few continua.
        first, second = ~leaf[0], ~leaf[1]
        for cover in self._recent_covers:
            if not (cover[0] & first or cover[1] & second):
                return True
        if containing := self._containing(leaf):
            self._recent_covers.appendleft(self._continua[containing.bit_length() - 1][0])
        return bool(containing)

    def add(self, faces: Faces) -> Iterator[Pair]:
        """Record a leaf, and yield its extreme equilibria that are new."""
        leaf = faces[0].zeros, faces[1].zeros
        if self.covers(leaf):
            return
        held, numbers = [], self._numbers
        rows, columns = self._corners(faces[0], 0), self._corners(faces[1], 1)
        for row in rows:
            faces[0].meter.spend(4 * len(columns))
            for column in columns:
                count = len(numbers)
                held.append(numbers.setdefault((row, column), count))
                if held[-1] == count:
                    yield row, column
        if len(held) > 1:
            for zeros, using in zip(leaf, self._continua_using, strict=True):
                for label in members(self._polytopes.every_label ^ zeros):
                    using[label] |= 1 << len(self._continua)
            self._continua.append((leaf, held))

    def components(self) -> Iterator[list[list[int]]]:
        """For each connected component, its maximal convex sets. The search must be complete."""
        maximal = [held for leaf, held in self._continua if self._containing(leaf).bit_count() == 1]
        sets_at: list[list[int]] = [[] for _ in self._numbers]
        for index, held in enumerate(maximal):
            for number in held:
                sets_at[number].append(index)
        yield from ([[number]] for number, sets in enumerate(sets_at) if not sets)
        seen = set()
        for start in range(len(maximal)):
            if start not in seen:
                seen.add(start)
                reached = [start]
                for index in reached:
                    for number in maximal[index]:
                        reached += [other for other in sets_at[number] if other not in seen]
                        seen.update(sets_at[number])
                        sets_at[number] = []
                yield [maximal[index] for index in reached]

    def _containing(self, leaf: Leaf) -> int:
        containing = (1 << len(self._continua)) - 1
        for zeros, using in zip(leaf, self._continua_using, strict=True):
            for label in members(self._polytopes.every_label ^ zeros):
                containing &= using[label]
                if not containing:
                    return 0
        return containing

    def _corners(self, face: Face, side: int) -> list[Weights]:
        known = self._vertices[side]
        if face.zeros not in known:
            known[face.zeros] = vertices(face, self._polytopes.labels[side])
        return known[face.zeros]
