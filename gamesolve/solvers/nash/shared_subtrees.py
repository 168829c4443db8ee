"""The search of a two-player game, in slices that any process can do and a checkpoint can hold."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from gamesolve.model.run import Observer, Run
from gamesolve.numerics.arrays import Stop
from gamesolve.numerics.enumeration.engine import Engine
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import Faces, Leaf, Polytopes, Subtree
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.nash.relay import Relay

SECONDS_HERE = 0.1
SECONDS_AWAY = 0.3
# Up to 22x22, a search mostly ends before a worker could have loaded the kernel.
_LARGEST_WITH_LONG_START = math.comb(44, 22)
LONG_START = 1.0
_SHORT_START = 0.02

Known = Callable[[Leaf], bool]


class Slice(NamedTuple):
    leaves: list[Faces]
    pending: list[Subtree]
    nodes: int


def shared_leaves(
    polytopes: Polytopes, within: Subtree, known: Known, run: Run, meter: Meter
) -> Iterator[Faces]:
    """As `Engine.leaves`, with the run's workers and checkpoint."""
    agenda = Subtrees(polytopes, within, known, meter)
    search = {"kind": "subtrees", "within": _written(within)}
    if run.checkpoint and (saved := run.checkpoint.load(search, agenda.parse)):
        for leaf in saved[0]:
            # Only labels are saved. The points are computed anew, and verified like any others.
            first, second = (polytopes.face(side, leaf[side], meter) for side in (0, 1))
            if not (first and second and _is_leaf(polytopes, (first, second))):
                raise run.checkpoint.damage()
            yield first, second
        agenda.resume(*saved)
    yield from Relay(agenda, run, meter).findings()


class Subtrees:
    def __init__(self, polytopes: Polytopes, within: Subtree, known: Known, meter: Meter) -> None:
        self._polytopes, self._known, self._meter = polytopes, known, meter
        self.search_away = partial(_search_away, polytopes)
        is_small = polytopes.size <= _LARGEST_WITH_LONG_START
        self.head_start = LONG_START if is_small else _SHORT_START
        self._seconds = min(self.head_start, SECONDS_HERE)
        self.resume([], [within])

    def resume(self, leaves: list[Leaf], pending: list[Subtree]) -> None:
        self._leaves = dict.fromkeys(leaves)
        self._free, self._unsearched = pending, frozenset(pending)

    def take(self, shares: int) -> list[Subtree] | None:
        """Large and small subtrees alike, so that shares are even and the small ones get done."""
        self._free.sort(key=lambda subtree: (subtree.used | subtree.unused).bit_count())
        part = self._free[::shares]
        del self._free[::shares]
        return part or None

    def put_back(self, part: list[Subtree]) -> None:
        self._free += part

    def search_here(self, part: list[Subtree]) -> Slice:
        seconds, self._seconds = self._seconds, SECONDS_HERE
        return _search(self._polytopes, part, seconds, self._meter.should_stop, self._known)

    def settle(self, part: list[Subtree], done: Slice) -> Iterator[Faces]:
        new = {
            leaf: faces
            for faces in done.leaves
            if (leaf := (faces[0].zeros, faces[1].zeros)) not in self._leaves
            and not self._known(leaf)
        }
        self._leaves.update(dict.fromkeys(new))
        self._unsearched = self._unsearched.difference(part).union(done.pending)
        self._free += done.pending
        self._meter.nodes += done.nodes
        return (_metered(faces, self._meter) for faces in new.values())

    def state(self) -> dict[str, Any]:
        return {
            "leaves": list(map(_written, self._leaves)),
            "pending": list(map(_written, sorted(self._unsearched))),
        }

    def parse(self, state: Any) -> tuple[list[Leaf], list[Subtree]]:
        pending = [Subtree(*self._masks(text)) for text in state["pending"]]
        if any(used & unused for used, unused in pending):
            raise ValueError
        return list(map(self._masks, state["leaves"])), pending

    def _masks(self, text: str) -> tuple[int, int]:
        first, second = (int(mask, 16) for mask in str.split(text))
        if not 0 <= first | second <= self._polytopes.every_label:
            raise ValueError
        return first, second


def _written(masks: tuple[int, int]) -> str:
    return f"{masks[0]:x} {masks[1]:x}"


def _is_leaf(polytopes: Polytopes, faces: Faces) -> bool:
    is_labelled = faces[0].zeros | faces[1].zeros == polytopes.every_label
    return is_labelled and all(polytopes.allows(side, faces[side], 0) for side in (0, 1))


def _metered(faces: Faces, meter: Meter) -> Faces:
    return replace(faces[0], meter=meter), replace(faces[1], meter=meter)


def _search_away(polytopes: Polytopes, part: list[Subtree], observer: Observer) -> Slice:
    done = _search(polytopes, part, SECONDS_AWAY, lambda: observer.interrupted, lambda _: False)
    idle = Meter()
    return done._replace(leaves=[_metered(faces, idle) for faces in done.leaves])


def _search(
    polytopes: Polytopes, part: list[Subtree], seconds: float, stop: Stop, known: Known
) -> Slice:
    """The clock decides only who finds a leaf, and never which leaves are found."""
    ends = time.monotonic() + seconds
    leaves: list[Faces] = []
    continua: list[Leaf] = []

    def should_stop() -> bool:
        if meter.nodes and time.monotonic() >= ends:
            # The node in hand is finished, or one that outlasts a slice would never be.
            meter.most_nodes = meter.nodes
        return stop()

    def is_known(leaf: Leaf) -> bool:
        return known(leaf) or any(
            not (first & ~leaf[0] or second & ~leaf[1]) for first, second in reversed(continua)
        )

    meter = Meter(should_stop)
    engine = Engine(polytopes, meter, known=is_known, repeatable=False)
    # Each call stacks its subtree, and the last one's iterator works through them all.
    *_, search = [engine.leaves(subtree) for subtree in part]
    try:
        for faces in search:
            leaves.append(faces)
            if faces[0].nonbasic or faces[1].nonbasic:
                continua.append((faces[0].zeros, faces[1].zeros))
    except Stopped:
        return Slice(leaves, engine.pending(), meter.nodes)
    return Slice(leaves, [], meter.nodes)
