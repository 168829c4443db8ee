"""Bring payoffs of any size and offset to floats near 1, with a bound on what rounding lost."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Array, Floats
from gamesolve.numerics.rationals import Rationals, to_fraction

_SAMPLE = 4_096
# An offset this many times the typical spread has cost the floats too many digits.
_HARMFUL_OFFSET = 2.0**12
_FAINTEST_VISIBLE_GAIN = 1e-12


@dataclass(frozen=True)
class Rescaled:
    """payoff = centre + unit * value, where `unit` is the range and values lie in [-1, 1].

    The centre is a typical payoff, so ordinary payoffs keep their digits beside a huge penalty.
    A value is within `error * (abs(value) + floor)` of the true one.
    """

    values: Floats
    centre: Fraction
    unit: float
    exact_unit: Fraction
    floor: float
    error: float = 2 * EPSILON

    def rounding(self, terms: int, magnitude: float = 1.0) -> float:
        """A bound on the error of an average over `terms` values of this mean magnitude."""
        return (terms + 4) * EPSILON * magnitude + self.error * (magnitude + self.floor)


@dataclass(frozen=True)
class Scaling:
    """A Rescaled before its values are worked out, for searches that read few of them."""

    source: Floats
    shift: float
    divisor: float
    centre: Fraction
    unit: Fraction
    floor: float

    def values_of(self, part: Floats) -> Floats:
        """The values of some entries of `source`."""
        values = part - self.shift
        values /= self.divisor
        return values

    def applied(self) -> Rescaled:
        values = self.values_of(self.source)
        return Rescaled(values, self.centre, float(self.unit), self.unit, self.floor)


def rescale(numbers: Rationals) -> Rescaled:
    return find_scaling(numbers, float(numbers.floats.max() - numbers.floats.min())).applied()


def find_scaling(numbers: Rationals, unit: float) -> Scaling:
    """`unit` is the range of the floats."""
    floats = numbers.floats
    sample = np.sort(floats.flat[:: floats.size // 101 + 1])
    middle = float(sample[len(sample) // 2])
    spread = float(sample[len(sample) * 3 // 4] - sample[len(sample) // 4])
    offset_is_harmful = abs(middle) > _HARMFUL_OFFSET * (spread or unit)
    if offset_is_harmful or unit < 1e-290:
        return _exact_scaling(numbers)
    floor = abs(middle) / unit + 1e-300
    return Scaling(floats, middle, unit, to_fraction(middle), Fraction(unit), floor)


def _exact_scaling(numbers: Rationals) -> Scaling:
    integers, denominator = numbers.short_decimals() or numbers.integers()
    sample = sorted(integers.flat[:: integers.size // 101 + 1].tolist())
    middle = sample[len(sample) // 2]
    width = int(integers.max() - integers.min()) or denominator
    values = ((integers - middle) / width).astype(np.float64)
    unit = Fraction(width, denominator)
    return Scaling(values, 0.0, 1.0, Fraction(middle, denominator), unit, 1e-300)


def payoff_scale(numbers: Rationals, scaling: Scaling, axis: int) -> float:
    """The smaller of the range and four times the typical gain from switching along `axis`."""
    unit, gain = float(scaling.unit), typical_gain(scaling.source, axis, scaling.values_of)
    if gain > _FAINTEST_VISIBLE_GAIN:
        return min(1.0, 4 * float(gain)) * unit
    # A huge term that only the other players control hides the gains from floats.
    integers, denominator = numbers.short_decimals() or numbers.integers()
    exact_gain = int(typical_gain(integers, axis))
    return min(unit, 4 * exact_gain / denominator) if exact_gain else unit


def typical_gain(values: Array, axis: int, read: Callable[[Array], Array] = np.asarray) -> Any:
    """The lower median of the non-zero gains from switching to a best action, or 0."""
    size = values.shape[axis]
    cube = values.reshape(math.prod(values.shape[:axis]), size, -1)
    profiles = values.size // size
    for wanted in (max(16, _SAMPLE // size), profiles):
        chosen = np.linspace(0, profiles - 1, min(wanted, profiles), dtype=np.int64)
        before, after = np.divmod(chosen, cube.shape[2])
        rows = read(cube[before, :, after])
        gains = rows.max(axis=1, keepdims=True) - rows
        gains = gains[gains > 0]
        if len(gains):
            middle = (len(gains) - 1) // 2
            return np.partition(gains, middle)[middle]
    return 0
