"""Run the float kernel over a subtree, a slice at a time."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.enumeration.face import members
from gamesolve.numerics.enumeration.float_face import LIVE, TO_FIX, FaceStack
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import EVERYTHING, Cut, Leaf, Polytopes, Subtree
from gamesolve.numerics.enumeration.screen_kernel import DEPTH, Path, screen_nodes

# Larger payoffs would not stay exact for long, so they are rescaled.
_LARGEST_WHOLE_PAYOFF = 1024
_CELLS_PER_SLICE = 4_000_000
_REPORTS_PER_SLICE = 2048
_MOST_FLOATS = 30_000_000
# Far more than the rounding of a cut, whose weights sum to 1 and ceilings are at most 1024.
_CUT_MARGIN = 1e-9
_FAR = Fraction(2 * _LARGEST_WHOLE_PAYOFF)


class Survivor(NamedTuple):
    """A node that the screen could not discard. Its equilibria all have these zeros."""

    zeros: Leaf
    used: int


def fits_in_memory(polytopes: Polytopes) -> bool:
    rows, columns = map(len, polytopes.labels)
    return (rows + 1) * (columns + 1) * (rows + columns + 4) <= _MOST_FLOATS


class Screen:
    """`sign` is that of the payoffs in the cuts that will be given, or 0 if there will be none."""

    def __init__(self, polytopes: Polytopes, meter: Meter, sign: int = 0) -> None:
        self.polytopes, self.meter, self.sign = polytopes, meter, sign
        self.advance_nodes = screen_nodes.for_work(math.inf)
        count = polytopes.labels[1].stop
        self._stacks = (_new_stack(polytopes, 0, sign != 0), _new_stack(polytopes, 1, sign != 0))
        self._root = EVERYTHING
        self._path = Path(np.full(3, -1), np.zeros(count, np.int64), np.zeros(count, np.bool_))
        self._scratch = np.zeros((2, count))
        # Under cuts, each report may raise them, so the kernel returns with the first.
        self._reports = np.zeros((1 if sign else _REPORTS_PER_SLICE, 3, count), np.bool_)

    @property
    def busy(self) -> bool:
        return bool(self._path.position[DEPTH] >= 0)

    def start(self, subtree: Subtree) -> None:
        self._root = subtree
        self._path.position[:] = self._path.used[:] = 0
        self._path.used[list(members(subtree.used))] = True
        for side, (stack, zeros) in enumerate(
            zip(self._stacks, self.polytopes.zeros(subtree), strict=True)
        ):
            table = stack.tables[0]
            table[0, :-1], table[0, -1], table[1:, :-1], table[1:, -1] = 1, 0, -stack.limits.T, 1
            stack.basic[0] = self.polytopes.labels[1 - side]
            stack.nonbasic[0, 1:] = self.polytopes.labels[side]
            stack.states[0] = LIVE
            stack.states[0, list(members(zeros))] = TO_FIX
            is_exact = self.polytopes.tops[side] <= _LARGEST_WHOLE_PAYOFF
            stack.headers[0] = len(table), 1, is_exact, stack.top if self.sign > 0 else -1

    def advance(self, cuts: Sequence[Cut] = ()) -> list[Survivor]:
        """Search one slice. Slices depend on the input alone, so the counts are repeatable."""
        meter, cells = self.meter, self._stacks[0].limits.size
        meter.count_node()
        most = int(min(_CELLS_PER_SLICE // cells, meter.most_nodes - meter.nodes)) + 1
        nodes, reported = self.advance_nodes(
            self._stacks,
            self._path,
            float(self.sign),
            self._in_floats(cuts),
            most,
            self._scratch,
            self._reports,
        )
        meter.nodes += nodes - 1
        meter.work += nodes * (6 + cells // 50) + 50 * reported
        packed = np.packbits(self._reports[:reported], axis=2, bitorder="little")
        data, width = packed.tobytes(), packed.shape[2]
        masks = [int.from_bytes(data[k : k + width], "little") for k in range(0, len(data), width)]
        return [Survivor((masks[k], masks[k + 1]), masks[k + 2]) for k in range(0, len(masks), 3)]

    def pending(self) -> list[Subtree]:
        """The subtrees that are not yet searched, the next one first."""
        if not self.busy:
            return []
        subtree, siblings = self._root, []
        for label in self._path.trail[: self._path.position[DEPTH]].tolist():
            if used := bool(self._path.used[label]):
                siblings.append(subtree.decided(label, False))
            subtree = subtree.decided(label, used)
        return [subtree, *reversed(siblings)]

    def _in_floats(self, cuts: Sequence[Cut]) -> Floats:
        """The cuts over the kernel's own payoffs, loosened by more than any rounding."""
        rows = np.zeros((len(cuts), 3))
        for row, (weights, floor) in zip(rows, cuts, strict=True):
            # A limit is 1 + stretch * (the kernel's payoff - 1).
            stretches = [_stretch(top) for top in self.polytopes.tops]
            stretched = [w * stretch for w, stretch in zip(weights, stretches, strict=True)]
            least = Fraction(floor - self.sign * (sum(weights) - sum(stretched)), sum(stretched))
            row[:2] = [weight / sum(stretched) for weight in stretched]
            row[2] = float(max(-_FAR, min(least, _FAR))) - _CUT_MARGIN
        return rows


def _stretch(top: int) -> int:
    return 1 if top <= _LARGEST_WHOLE_PAYOFF else top - 1


def _float_limits(polytopes: Polytopes, side: int, keep_payoffs: bool) -> Floats:
    """Each entry is one division of whole numbers, so it is correctly rounded."""
    limits, stretch = polytopes.limits[side], _stretch(polytopes.tops[side])
    if keep_payoffs or stretch == 1:
        return np.array([[(entry - 1 + stretch) / stretch for entry in row] for row in limits])
    # Moving and scaling the payoffs against one action changes no face's labels, and keeps digits.
    columns = []
    for column in zip(*limits, strict=True):
        least = min(column)
        width = max(column) - least or 1
        columns.append([(width + 4 * (entry - least)) / width for entry in column])
    return np.ascontiguousarray(np.transpose(columns))


def _new_stack(polytopes: Polytopes, side: int, keep_payoffs: bool) -> FaceStack:
    limits = _float_limits(polytopes, side, keep_payoffs)
    slacks, weights = limits.shape
    slots = weights + 2
    return FaceStack(
        tables=np.empty((slots, weights + 1, slacks + 1)),
        basic=np.empty((slots, slacks), np.int64),
        nonbasic=np.empty((slots, weights + 1), np.int64),
        states=np.empty((slots, slacks + weights), np.int8),
        headers=np.empty((slots, 4)),
        limits=limits,
        top=float(limits.max()),
        first_weight=polytopes.labels[side].start,
        first_slack=polytopes.labels[1 - side].start,
        falls=np.empty(slacks),
    )
