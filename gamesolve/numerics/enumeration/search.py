"""Branching on labels, in exact numbers.

Either an action has no weight, or it has some and is a best response. Each choice shrinks one of
two faces, and an empty face rules out every support below it. Where every label is zero all over
one of the faces, any pair of their points is an equilibrium: that is a leaf.
"""

from collections.abc import Callable, Iterator
from typing import Literal, Protocol, TypeAlias

from gamesolve.numerics.enumeration.face import Face, members
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import Faces, Polytopes, Subtree

Outcome: TypeAlias = Literal["impossible", "no better", "branch", "leaf"]

# Distances are whole numbers, since payoffs may be too long for floats.
_DISTANCE_UNITS = 100


class Watcher(Protocol):
    def is_listening(self) -> bool: ...

    def see(self, subtree: Subtree, outcome: Outcome) -> None: ...


class ExactSearch:
    """A depth-first search that can be left at any node: `pending` is what remains of it."""

    def __init__(
        self,
        polytopes: Polytopes,
        meter: Meter,
        promising: Callable[[Faces], bool] | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self.polytopes, self.meter = polytopes, meter
        self.promising, self.watcher = promising, watcher
        self.opposed = polytopes.are_opposed()
        # A subtree, its parent's faces if they are at hand, and the label that it decided.
        self._stack: list[tuple[Subtree, Faces | None, int]] = []

    def add(self, subtree: Subtree) -> None:
        self._stack.append((subtree, None, 0))

    def pending(self) -> list[Subtree]:
        """The subtrees that are not yet searched, the next one first."""
        return [subtree for subtree, _, _ in reversed(self._stack)]

    def clear(self) -> None:
        self._stack.clear()

    def leaves(self, pause: Callable[[], bool] | None = None) -> Iterator[Faces]:
        """Search until nothing is pending, or until `pause` says so."""
        stack, polytopes = self._stack, self.polytopes
        while stack and not (pause and pause()):
            subtree, parent, label = stack[-1]
            self.meter.count_node()
            self.meter.spend(60 + 2 * polytopes.labels[1].stop)
            faces = self._child(subtree, parent, label) if parent else self._root(subtree)
            faces = faces and self._propagated(subtree, faces)
            outcome = self._outcome(faces)
            if self.watcher:
                solved = faces and outcome == "leaf" and polytopes.supports(faces)
                self.watcher.see(solved or subtree, outcome)
            if faces and outcome == "leaf":
                yield faces
            stack.pop()
            if faces and outcome == "branch":
                label = self._most_violated(faces)
                stack.append((subtree.decided(label, False), faces, label))
                stack.append((subtree.decided(label, True), faces, label))

    def _outcome(self, faces: Faces | None) -> Outcome:
        if faces is None:
            return "impossible"
        if self.promising and not self.promising(faces):
            return "no better"
        covered = faces[0].zeros | faces[1].zeros
        return "leaf" if covered == self.polytopes.every_label else "branch"

    def _root(self, subtree: Subtree) -> Faces | None:
        polytopes, faces = self.polytopes, []
        for side, zeros in enumerate(polytopes.zeros(subtree)):
            face = polytopes.face(side, 0 if self.opposed else zeros, self.meter)
            if face is None:
                return None
            if self.opposed:
                # The equilibria are the pairs of optimal strategies: there is no need to branch.
                face.keep_optimum(polytopes.labels[side], -1)
                if not face.fix(zeros):
                    return None
            faces.append(face)
        return faces[0], faces[1]

    def _child(self, subtree: Subtree, parent: Faces, label: int) -> Faces | None:
        owner = label in self.polytopes.labels[1]
        return _fixed(parent, owner ^ (subtree.used >> label & 1), 1 << label)

    def _propagated(self, subtree: Subtree, faces: Faces) -> Faces | None:
        """Make the choices that are forced: a label never zero on one side is zero on the other."""
        allows, used = self.polytopes.allows, subtree.used
        while allows(0, faces[0], used) and allows(1, faces[1], used):
            if faces[0].zeros | faces[1].zeros == self.polytopes.every_label:
                return faces
            side, forced = 1, faces[0].never_zero() & ~faces[1].zeros
            if not forced:
                side, forced = 0, faces[1].never_zero() & ~faces[0].zeros
            if not forced:
                return faces
            smaller = _fixed(faces, side, forced)
            if smaller is None:
                return None
            faces = smaller
        return None

    def _most_violated(self, faces: Faces) -> int:
        """The open label that is farthest from zero at both vertices."""
        undecided = self.polytopes.every_label & ~(faces[0].zeros | faces[1].zeros)
        first, second = (self._distances(faces[side], side, undecided) for side in (0, 1))
        return max(members(undecided), key=lambda label: first.get(label, 1) * second.get(label, 1))

    def _distances(self, face: Face, side: int, labels: int) -> dict[int, int]:
        """For basic variables: the value over the rate at which the columns lower it, plus 1."""
        own, top = self.polytopes.own[side], self.polytopes.tops[side]
        reaches = [1 if own >> label & 1 else top for label in face.nonbasic]
        distances = {}
        for label, row in zip(face.basic, face.rows, strict=True):
            if labels >> label & 1:
                fall = sum(
                    [rate * reach for rate, reach in zip(row, reaches, strict=False) if rate < 0]
                )
                distances[label] = 1 + _DISTANCE_UNITS * top * row[-1] // (1 - fall)
        return distances


def _fixed(faces: Faces, side: int, labels: int) -> Faces | None:
    face = faces[side].copy()
    if not face.fix(labels):
        return None
    return (faces[0], face) if side else (face, faces[1])
