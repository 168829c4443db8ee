"""Arrays of exact numbers that cost no more than floats until exact values are asked for."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Array, Exacts, Floats, Ints

Positions: TypeAlias = tuple[Ints, ...]  # a flat index array per axis
Lookup: TypeAlias = Callable[[Positions], Sequence[Fraction | int]]

# Every decimal of up to 15 digits survives the trip through a float.
_FAITHFUL = 1e15


class Rationals:
    """Exact numbers, held as their nearest floats and a way to look up the exact values.

    Without a lookup, each float stands for its shortest decimal: 0.1 is 1/10. A lookup must be
    picklable, since games travel to worker processes.
    """

    __slots__ = ("_parts", "floats", "lookup")

    def __init__(self, floats: Floats, lookup: Lookup | None = None) -> None:
        self.floats = floats
        self.lookup = lookup
        self._parts: Sequence[Rationals] = ()

    @classmethod
    def of(cls, values: Any) -> "Rationals":
        """From an array, which may be shared, or nested lists of ints, floats or Fractions."""
        if isinstance(values, Rationals):
            return values
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"{array.dtype} is not a type of real number")
        floats = array.astype(np.float64, copy=False)
        if array.dtype.kind == "f" and isinstance(values, np.ndarray):
            return cls(floats)
        if array.dtype.kind != "O" and np.abs(floats).max(initial=0) < 2.0**53:
            return cls(floats)
        return cls(floats, partial(_from_array, np.array(values, dtype=object)))

    @classmethod
    def stack(cls, parts: Sequence["Rationals"]) -> "Rationals":
        """The parts along a new first axis."""
        floats = np.array([part.floats for part in parts])
        if all(part.lookup is None for part in parts):
            return cls(floats)
        stacked = cls(floats)
        stacked._parts = [cls(own, part.lookup) for own, part in zip(floats, parts, strict=True)]
        stacked.lookup = partial(_from_stack, stacked._parts)
        return stacked

    @property
    def shape(self) -> tuple[int, ...]:
        return self.floats.shape

    def rearranged(self, move: Callable[[Array], Array]) -> "Rationals":
        """Apply an indexing, transposition or reshaping."""
        floats = np.asarray(move(self.floats))
        if self.lookup is None:
            return Rationals(floats)
        view = _View.of(self.lookup, self.shape)
        return Rationals(
            floats, _View(view.source, tuple(np.asarray(move(o)) for o in view.origins))
        )

    def __getitem__(self, index: Any) -> "Rationals":
        if self._parts and isinstance(index, int):
            return self._parts[index]
        return self.rearranged(lambda array: array[index])

    def __neg__(self) -> "Rationals":
        return Rationals(0.0 - self.floats, self.lookup and partial(_negated, self.lookup))

    def fractions(self) -> Exacts:
        """Every entry as a Fraction. Index first where only a block is needed."""
        return _objects([Fraction(*ratio) for ratio in self._ratios()], self.shape)

    def integers(self) -> tuple[Exacts, int]:
        """Python ints and the common denominator by which they are to be divided."""
        if (short := self.short_decimals()) is not None:
            return short[0].astype(object), short[1]
        return _over_one_denominator(self._ratios(), self.shape)

    def short_decimals(self) -> tuple[Ints, int] | None:
        """Machine integers below 2**53 over a power of ten, where all can be so written."""
        if self.lookup is not None:
            return None
        largest = float(np.abs(self.floats).max(initial=0))
        sample = self.floats.flat[:8].tolist()
        for power in (10**digits for digits in range(16)):
            if largest * power >= (_FAITHFUL if power > 1 else 2.0**53):
                break
            if all(round(value * power) / power == value for value in sample):
                scaled = np.rint(self.floats * power)
                if (scaled / power == self.floats).all():
                    return np.asarray(scaled, dtype=np.int64), power
        return None

    def equals(self, other: "Rationals") -> bool:
        if self.shape != other.shape or not (self.floats == other.floats).all():
            return False
        if self.lookup is None and other.lookup is None:
            return True
        if self.lookup and other.lookup:
            mine, theirs = _View.of(self.lookup, self.shape), _View.of(other.lookup, self.shape)
            if mine.source is theirs.source and all(
                map(np.array_equal, mine.origins, theirs.origins)
            ):
                return True
        return self._ratios() == other._ratios()

    def _ratios(self) -> list[tuple[int, int]]:
        if self.lookup is None:
            return [Decimal(repr(x)).as_integer_ratio() for x in self.floats.ravel().tolist()]
        everywhere = tuple(axis.ravel() for axis in np.indices(self.shape))
        return [value.as_integer_ratio() for value in self.lookup(everywhere)]


def to_fraction(value: Any) -> Fraction:
    """The exact number that a Python or NumPy scalar stands for."""
    if isinstance(value, np.generic):
        value = value.item()
    return Fraction(Decimal(repr(value)) if isinstance(value, float) else value)


def over_common_denominator(values: Exacts) -> tuple[Exacts, int]:
    """A vector of Fractions as Python ints and their common denominator."""
    ratios = [value.as_integer_ratio() for value in values.tolist()]
    return _over_one_denominator(ratios, values.shape)


def as_fractions(numerators: Exacts, denominator: int) -> Exacts:
    tops = numerators.ravel().tolist()
    return _objects([Fraction(top, denominator) for top in tops], numerators.shape)


def _over_one_denominator(
    ratios: list[tuple[int, int]], shape: tuple[int, ...]
) -> tuple[Exacts, int]:
    common = math.lcm(*{bottom for _, bottom in ratios})
    return _objects([top and top * (common // bottom) for top, bottom in ratios], shape), common


def _objects(values: list[Any], shape: tuple[int, ...]) -> Exacts:
    return np.fromiter(values, dtype=object, count=len(values)).reshape(shape)


def _from_array(array: Exacts, positions: Positions) -> list[Fraction | int]:
    return [v if type(v) in (int, Fraction) else to_fraction(v) for v in array[positions].tolist()]


class _View:
    """A lookup into another one. `origins` says where each entry stands in that source."""

    def __init__(self, source: Lookup, origins: Positions) -> None:
        self.source, self.origins = source, origins

    @classmethod
    def of(cls, lookup: Lookup, shape: tuple[int, ...]) -> "_View":
        if isinstance(lookup, _View):
            return lookup
        return cls(lookup, tuple(np.broadcast_to(a, shape) for a in np.indices(shape, sparse=True)))

    def __call__(self, positions: Positions) -> Sequence[Fraction | int]:
        return self.source(tuple(np.ravel(origin[positions]) for origin in self.origins))


def _from_stack(parts: Sequence[Rationals], positions: Positions) -> Sequence[Fraction | int]:
    values = np.empty(len(positions[0]), dtype=object)
    for index in np.unique(positions[0]):
        chosen = positions[0] == index
        values[chosen] = parts[index][tuple(axis[chosen] for axis in positions[1:])].fractions()
    return list(values)


def _negated(lookup: Lookup, positions: Positions) -> list[Fraction | int]:
    return [-value for value in lookup(positions)]
