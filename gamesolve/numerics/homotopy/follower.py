"""Predictor-corrector continuation by arc length (Allgower and Georg, 1990).

The last coordinate of a point is the homotopy's parameter. It may fall as well as rise.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Floats, Stop, never
from gamesolve.numerics.homotopy.newton import Corrector

_FIRST_STEP = 0.2
_LONGEST_STEP = 3.0
_SHORTEST_STEP = 1e-9
# A change of orientation within so short a step is a bifurcation, not a jump to another branch.
_BIFURCATION_STEP = 1e-5
# Not a half, or steps that just hit a singular point would hit it again and again.
_SHRINK = 0.47
_MOST_CORRECTIONS = 6
_SLOWEST_CONTRACTION = 0.5


@dataclass(frozen=True)
class Care:
    """How closely to follow. A step is refused at twice the `drift` or the `turn` aimed for."""

    drift: float = 0.03  # the first correction of a predicted point
    turn: float = 0.25  # the angle between successive tangents, in radians
    accuracy: float = 1e-3  # the last correction, as a fraction of the step


class Station(NamedTuple):
    """A point on the curve. The tangent points onward."""

    point: Floats
    tangent: Floats
    orientation: float


@dataclass(frozen=True)
class Curve:
    """`weights` gives, at a point, one over the change that counts as large in each coordinate.

    All lengths and angles are taken in those units.
    """

    corrector: Corrector
    weights: Callable[[Floats], Floats] = np.ones_like
    care: Care = Care()

    def follow(self, start: Floats, end: float = math.inf, stop: Stop = never) -> Iterator[Station]:
        """Stations from `start`, until the parameter first equals `end`.

        The curve is followed round turning points, and straight through bifurcations, where the
        orientation changes. The stations end early on `stop`, or where no step succeeds.
        """
        first = self.corrector(start, _parameter_axis(start))
        here = previous = Station(start, first.tangent, first.orientation())
        yield here
        length, most_growth = _FIRST_STEP, 2.0
        while here.point[-1] < end and length >= _SHORTEST_STEP and not stop():
            with np.errstate(all="ignore"):
                outcome = self._advance(previous, here, length, end)
            if outcome is None:
                length, most_growth = length * _SHRINK, 1.0
                continue
            previous, (here, strain) = here, outcome
            yield here
            length = min(_LONGEST_STEP, length / max(strain, 1 / most_growth))
            most_growth = 2.0

    def _advance(
        self, previous: Station, here: Station, length: float, end: float
    ) -> tuple[Station, float] | None:
        """The next station, and by what factor the step was longer than it should be."""
        weights = self.weights(here.point)
        heading = _unit(here.tangent * weights)
        tangent, normal = heading / weights, heading * weights
        distance = length / np.abs(heading).max()
        # The straight line is asked, since it also passes `end` where the curve only peaks above.
        if landing := here.point[-1] + distance * tangent[-1] >= end:
            distance = (end - here.point[-1]) / tangent[-1]
        guess = here.point + distance * tangent
        if previous is not here:
            guess += _bend(previous, here.point, tangent, normal, distance)
        if landing:
            guess[-1], normal = end, _parameter_axis(guess)
        if (corrected := self._correct(guess, normal, weights, length)) is None:
            return None
        there, drift = corrected
        if landing:
            there.point[-1] = end
        turn = math.acos(max(-1.0, min(1.0, float(_unit(there.tangent * weights) @ heading))))
        jumped = there.orientation != here.orientation and length > _BIFURCATION_STEP
        if turn > 2 * self.care.turn or jumped or there.point[-1] > end:
            return None
        return there, max((drift / self.care.drift) ** (1 / 3), turn / self.care.turn)

    def _correct(
        self, point: Floats, normal: Floats, weights: Floats, length: float
    ) -> tuple[Station, float] | None:
        """Newton's method within a plane: the station reached, and the size of the first step."""
        allowed, drift = min(2 * self.care.drift, length / 2), 0.0
        for _ in range(_MOST_CORRECTIONS):
            try:
                step, tangent, orientation = self.corrector(point, normal)
            except np.linalg.LinAlgError:
                return None
            size = float(np.abs(step * weights).max())
            if not (size <= allowed and np.isfinite(tangent).all()):
                return None
            point, drift = point + step, drift or size
            if size <= self.care.accuracy * min(1.0, length):
                return Station(point, tangent, orientation()), drift
            allowed = _SLOWEST_CONTRACTION * size
        return None


def _bend(
    previous: Station, point: Floats, tangent: Floats, normal: Floats, distance: float
) -> Floats:
    """How far the parabola through the previous station departs from the tangent."""
    chord = point - previous.point
    behind = float(chord @ normal)
    return (behind * tangent - chord) * float(np.divide(distance, behind) ** 2)


def _parameter_axis(point: Floats) -> Floats:
    axis = np.zeros(len(point))
    axis[-1] = 1
    return axis


def _unit(vector: Floats) -> Floats:
    vector = vector / np.abs(vector).max()
    return np.asarray(vector / math.sqrt(vector @ vector))
