"""Which path to follow next, and how far, when labels race.

Where supports are small, a few paths are very short and the rest are far longer, so short tries
of many labels win. Where supports are large, all paths are alike and every try is wasted. So one
leader is never abandoned, and lanes of ever longer tries each take a share of its pivots.
Those shares shrink once the leader's support is large.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.lemke_howson.path import FloatPolyhedra, Path, Polyhedra
from gamesolve.numerics.lemke_howson.vertex import support

_SHORTEST_TRY = 16
_LANE_GROWTH = 16
_LEADER_GROWTH = 1.25
_SMALL_SUPPORT = 48
_BAND = 32


@dataclass
class _Lane:
    length: int
    share: float  # of the pivots that the leader has earned for tries
    tried: int = 0


def promising_labels(floats: FloatPolyhedra) -> list[int]:
    """Labels by what their action loses against the best reply to it.

    Nothing is lost in a pure equilibrium, and a small loss often means a short path.
    """
    first, second = (scaling.source for scaling in floats.scalings)
    replies = _best_columns(second), _best_rows(first)
    losses = []
    for player, payoffs in enumerate((first, second.T)):
        reply, values_of = replies[player], floats.scalings[player].values_of
        best = values_of(payoffs[replies[1 - player][reply], reply])
        earned = values_of(payoffs[np.arange(len(reply)), reply])
        losses.append(best * floats.factors[player] - earned * floats.factors[player])
    order: list[int] = np.argsort(np.concatenate(losses), kind="stable").tolist()
    return order


def _bands(payoffs: Floats) -> Iterator[Floats]:
    return (payoffs[start : start + _BAND] for start in range(0, len(payoffs), _BAND))


def _best_columns(payoffs: Floats) -> Ints:
    """A band at a time, since `argmax` copies an array that is read-only."""
    return np.concatenate([band.argmax(axis=1) for band in _bands(payoffs)])


def _best_rows(payoffs: Floats) -> Ints:
    """`argmax(axis=0)` without its transposed copy: each column's best band, then its best row."""
    height, width = payoffs.shape
    tops = np.array([band.max(axis=0) for band in _bands(payoffs)])
    rows = np.minimum(tops.argmax(axis=0)[:, None] * _BAND + np.arange(_BAND), height - 1)
    columns = np.arange(width)
    best: Ints = rows[columns, payoffs[rows, columns[:, None]].argmax(axis=1)]
    return best


def turns(polyhedra: Polyhedra, labels: Sequence[int], tries: bool) -> Iterator[tuple[Path, int]]:
    """Paths, each with the pivot up to which to follow it. A lost leader gives way to the next."""
    for place, label in enumerate(labels):
        leader, lanes = Path(polyhedra, label), [_Lane(_SHORTEST_TRY, share=1)]
        rivals = labels[place + 1 :] if tries else ()
        earned = 0.0
        while leader.outcome == "walking":
            before = leader.pivots
            yield leader, int(before * _LEADER_GROWTH) + _SHORTEST_TRY
            size = max(_SMALL_SUPPORT, len(support(leader.vertices[0])))
            earned += (leader.pivots - before) * (_SMALL_SUPPORT / size) ** 2
            if earned >= lanes[-1].length:
                lanes.append(_Lane(lanes[-1].length * _LANE_GROWTH, share=0.25))
            for lane in lanes:
                due = int(earned * lane.share / lane.length)
                for rival in rivals[lane.tried : due]:
                    yield Path(polyhedra, rival), lane.length
                lane.tried = due
