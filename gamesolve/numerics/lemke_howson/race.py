"""Which path to follow next, and how far, when labels race.

Where supports are small, a few paths are very short and the rest are far longer, so short tries
of many labels win. Where supports are large, all paths are alike and every try is wasted. So one
leader is never abandoned, and lanes of ever longer tries each take a share of its pivots.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gamesolve.numerics.lemke_howson.path import Path, Polyhedra

_SHORTEST_TRY = 16
_LANE_GROWTH = 16
_LEADER_GROWTH = 1.25


@dataclass
class _Lane:
    length: int
    share: float  # of the leader's pivots
    tried: int = 0


def promising_labels(floats: Polyhedra) -> list[int]:
    """Labels by what their action loses against the best reply to it.

    Nothing is lost in a pure equilibrium, and a small loss often means a short path.
    """
    first, second = (matrix[1:] for matrix in floats.matrices)
    replies = [rows[:, 1:].argmax(axis=1) for rows in (first, second)]
    losses = [
        theirs[reply, 1 + best[reply]] - theirs[reply, 1 + np.arange(len(reply))]
        for theirs, reply, best in zip((second, first), replies, replies[::-1], strict=True)
    ]
    order: list[int] = np.argsort(np.concatenate(losses), kind="stable").tolist()
    return order


def turns(polyhedra: Polyhedra, labels: Sequence[int], tries: bool) -> Iterator[tuple[Path, int]]:
    """Paths, each with the pivot up to which to follow it. A lost leader gives way to the next."""
    for place, label in enumerate(labels):
        leader, lanes = Path(polyhedra, label), [_Lane(_SHORTEST_TRY, share=1)]
        rivals = labels[place + 1 :] if tries else ()
        while leader.outcome == "walking":
            yield leader, int(leader.pivots * _LEADER_GROWTH) + _SHORTEST_TRY
            if leader.pivots >= lanes[-1].length:
                lanes.append(_Lane(lanes[-1].length * _LANE_GROWTH, share=0.25))
            for lane in lanes:
                due = int(leader.pivots * lane.share / lane.length)
                for rival in rivals[lane.tried : due]:
                    yield Path(polyhedra, rival), lane.length
                lane.tried = due
