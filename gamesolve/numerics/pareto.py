"""The points that no other point beats in one coordinate without losing in another."""

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints, Stop
from gamesolve.numerics.stopping import poll

_PIVOTS_BEFORE_SORTING = 4
_WORK_PER_PIVOT = 20_000  # NumPy's overhead, in comparisons


def pareto_front(points: Floats, budget: float, stop: Stop) -> tuple[Ints, bool]:
    """The columns that are maximal, in order, and whether `budget` comparisons found them all.

    The point with the best sum is maximal, and usually beats most of the others.
    """
    left = np.arange(points.shape[1])
    scores = np.zeros(len(left))
    for row in points:
        scores += (row - row.min()) / (np.ptp(row) or 1.0)
    front: list[Ints] = []
    while len(left) and (budget > 0 or len(points) == 2):
        poll(stop)
        if len(points) == 2 and len(front) == _PIVOTS_BEFORE_SORTING:
            return np.sort(np.concatenate([*front, left[_front_in_plane(points)]])), True
        budget -= points.size + _WORK_PER_PIVOT
        best = np.flatnonzero(scores == scores.max())
        for row in points:  # rounding may have tied the sums of unequal points
            if len(best) > 1:
                best = best[row[best] == row[best].max()]
        front.append(left[best])
        unbeaten = np.flatnonzero((points > points[:, best[:1]]).any(axis=0))
        points, scores, left = points.take(unbeaten, 1), scores[unbeaten], left[unbeaten]
    return np.sort(np.concatenate(front)), not len(left)


def _front_in_plane(points: Floats) -> Ints:
    order = np.lexsort(points[::-1])[::-1]
    first, second = points[:, order]
    new = np.append(True, (first[1:] != first[:-1]) | (second[1:] != second[:-1]))
    record = np.append(True, second[1:] > np.maximum.accumulate(second)[:-1])
    return np.asarray(order[record[new][np.cumsum(new) - 1]])
