"""The leaves of a subtree: floats screen the nodes where that pays, and exact numbers decide."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from gamesolve.numerics.enumeration.face import Face
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import Cut, Faces, Leaf, Polytopes, Subtree
from gamesolve.numerics.enumeration.search import ExactSearch, Watcher
from gamesolve.numerics.kernel import WORK_WORTH_IMPORTING_NUMBA

if TYPE_CHECKING:
    from gamesolve.numerics.enumeration.screen import Screen, Survivor

# Sizes count pairs of supports of equal size. Up to 5x5, floats would save nothing.
TOO_SMALL_TO_SCREEN = math.comb(10, 5)
# Up to 14x14, the exact search often ends before Numba would have been imported. A larger game
# gets a shorter head start, in case it is an easy one.
_LARGEST_WITH_LONG_START = math.comb(28, 14)
_LONG_START = 4_000_000
_SHORT_START = 200_000


class Bound(Protocol):
    """Says which nodes cannot improve on what is known."""

    sign: int

    def promising(self, faces: Faces) -> bool: ...

    def cuts(self) -> Sequence[Cut]: ...


class Engine:
    """`known` says of a convex set that it need not be looked at.

    Unless `repeatable`, the change to floats may come sooner in a process that has the kernel
    loaded. That changes the order of the leaves and the counts, but not their union.
    """

    def __init__(
        self,
        polytopes: Polytopes,
        meter: Meter,
        *,
        known: Callable[[Leaf], bool] | None = None,
        bound: Bound | None = None,
        watcher: Watcher | None = None,
        repeatable: bool = True,
    ) -> None:
        self.polytopes, self.meter, self.known, self.bound = polytopes, meter, known, bound
        self.repeatable = repeatable
        self._exact = ExactSearch(polytopes, meter, bound.promising if bound else None, watcher)
        self._screen: Screen | None = None
        self._waiting: list[Subtree] = []
        self._survivors: list[Survivor] = []
        self._faces: tuple[dict[int, Face | None], ...] = ({}, {})
        self._work_reported = 0

    def leaves(self, subtree: Subtree) -> Iterator[Faces]:
        """Convex sets of equilibria that cover the subtree. Raises Stopped as the meter says."""
        exact = self._exact
        exact.add(subtree)
        if exact.opposed or self.polytopes.size <= TOO_SMALL_TO_SCREEN:
            return exact.leaves()
        return self._screened_leaves()

    def pending(self) -> list[Subtree]:
        """What remains after Stopped. Searching these, in any order, finds every missing leaf."""
        survivors = [self._subtree(survivor) for survivor in self._survivors]
        screened = self._screen.pending() if self._screen else []
        return self._exact.pending() + survivors + screened + self._waiting[::-1]

    def _screened_leaves(self) -> Iterator[Faces]:
        from gamesolve.numerics.enumeration.screen import Screen, fits_in_memory

        exact = self._exact
        yield from exact.leaves(self._floats_pay if fits_in_memory(self.polytopes) else None)
        self._waiting = exact.pending()[::-1]
        if not self._waiting:
            return
        exact.clear()
        screen = self._screen = Screen(
            self.polytopes, self.meter, self.bound.sign if self.bound else 0
        )
        while screen.busy or self._waiting:
            self.meter.spend(100)
            if not screen.busy:
                screen.start(self._waiting.pop())
            self._survivors = screen.advance(self.bound.cuts() if self.bound else ())
            # Large sets go first, since most small ones lie inside them.
            self._survivors.sort(key=lambda s: -s.zeros[0].bit_count() - s.zeros[1].bit_count())
            while self._survivors:
                yield from self._decide_last_survivor()

    def _floats_pay(self) -> bool:
        from gamesolve.numerics.enumeration.screen_kernel import screen_nodes

        if self._exact.watcher and self._exact.watcher.is_listening():
            return False
        is_small = self.polytopes.size <= _LARGEST_WITH_LONG_START
        if self.meter.work >= (_LONG_START if is_small else _SHORT_START):
            return True
        if self.repeatable:
            return False
        work, self._work_reported = self.meter.work - self._work_reported, self.meter.work
        steps = work * WORK_WORTH_IMPORTING_NUMBA / _LONG_START
        return screen_nodes.for_work(steps) is not screen_nodes.interpreted

    def _decide_last_survivor(self) -> Iterator[Faces]:
        zeros, used = survivor = self._survivors[-1]
        if zeros[0] | zeros[1] != self.polytopes.every_label:
            self._exact.add(self._subtree(self._survivors.pop()))
            yield from self._exact.leaves()
            return
        if not (self.known and self.known(survivor.zeros)):
            first = self._face(0, zeros[0], used)
            second = first and self._face(1, zeros[1], used)
            if first and second:
                yield first, second
        self._survivors.pop()

    def _face(self, side: int, zeros: int, used: int) -> Face | None:
        faces = self._faces[side]
        if zeros not in faces:
            faces[zeros] = self.polytopes.face_by_flint(side, zeros, self.meter)
        face = faces[zeros]
        return face if face and self.polytopes.allows(side, face, used) else None

    def _subtree(self, survivor: "Survivor") -> Subtree:
        (first, second), own = survivor.zeros, self.polytopes.own
        return Subtree(survivor.used, first & own[0] | second & own[1])
