"""Which path to follow next, and how far, when labels race."""

from collections.abc import Iterator

from gamesolve.numerics.lemke_howson.path import Path, Polyhedra


def schedule(polyhedra: Polyhedra, alike: bool) -> Iterator[tuple[Path, float]]:
    for label in range(sum(polyhedra.shape)):
        yield Path(polyhedra, label), float("inf")
