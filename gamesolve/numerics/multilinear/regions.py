"""Parts of a product of simplices that are such products themselves, many at a time."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from gamesolve.numerics.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Regions:
    owners: Ints  # the system that each belongs to
    depths: Ints  # how often it was shrunk or halved
    simplices: list[Floats]  # each by (region, vertex, coordinate)

    @classmethod
    def whole(cls, sizes: tuple[int, ...], count: int) -> "Regions":
        """The whole product, once for each of `count` systems."""
        simplices = [np.tile(np.eye(size), (count, 1, 1)) for size in sizes]
        return cls(np.arange(count), np.zeros(count, dtype=np.int64), simplices)

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, chosen: Array | slice) -> "Regions":
        return Regions(
            self.owners[chosen], self.depths[chosen], [part[chosen] for part in self.simplices]
        )

    def __add__(self, other: "Regions") -> "Regions":
        return Regions(
            np.concatenate([self.owners, other.owners]),
            np.concatenate([self.depths, other.depths]),
            [np.concatenate(pair) for pair in zip(self.simplices, other.simplices, strict=True)],
        )

    def centres(self) -> Floats:
        return np.concatenate([part.mean(axis=1) for part in self.simplices], axis=1)

    def edge_lengths(self) -> Floats:
        squares = []
        for vertices in self.simplices:
            first, second = _edges(vertices.shape[1])
            spans = vertices[:, first] - vertices[:, second]
            squares.append(np.einsum("nec,nec->ne", spans, spans))
        lengths: Floats = np.sqrt(np.concatenate(squares, axis=1))
        return lengths

    def halves(self) -> "Regions":
        """Each region cut at the middle of its longest edge."""
        if not len(self):
            return self
        halves, longest = self[np.arange(len(self)).repeat(2)], self.edge_lengths().argmax(axis=1)
        for vertices in halves.simplices:
            edges = _edges(vertices.shape[1])
            cut = np.flatnonzero((longest >= 0) & (longest < edges.shape[1]))
            first, second = edges[:, longest[cut]]
            middles = (vertices[2 * cut, first] + vertices[2 * cut, second]) / 2
            vertices[2 * cut, first] = vertices[2 * cut + 1, second] = middles
            longest -= edges.shape[1]
        halves.depths[:] += 1
        return halves


@cache
def _edges(size: int) -> Ints:
    return np.array(list(combinations(range(size), 2))).T
