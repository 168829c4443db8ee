"""Branching on labels in floats. It discards a subtree only on proof, and reports the rest."""

from typing import NamedTuple

from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.enumeration.float_face import (
    CEILING,
    EMPTY,
    LIVE,
    OPEN,
    SUSPECT,
    TO_FIX,
    UNSURE,
    ZERO,
    FaceStack,
    certificate,
    copy_slot,
    drop_unused_columns,
    find_hidden_zeros,
    fix_variables,
    minimise,
    read_distances,
)
from gamesolve.numerics.kernel import Kernel

# The fields of a position, after each side's slot. A depth of -1 means that the search is over.
DEPTH = 2
# Added to distances, so that a label at zero on one side still ranks by the other side.
_NEAR = 0.05


class Path(NamedTuple):
    """The decisions that lead to the next node. A label is tried as used, then as unused."""

    position: Ints
    trail: Ints
    used: Bools


@Kernel
def screen_nodes(
    stacks: tuple[FaceStack, FaceStack],
    path: Path,
    sign: float,
    cuts: Floats,
    most_nodes: int,
    scratch: Floats,
    reports: Bools,
) -> tuple[int, int]:
    """Go on until `reports` is full or the nodes are spent. Returns how many of each.

    A report holds each side's zeros and the used labels of a leaf, or of a node that floats could
    not decide. With a `sign`, a node is also discarded where, for some row of `cuts`, the sides'
    ceilings weighted by its first two numbers fall short of the third.
    """
    position, nodes, reported = path.position, 0, 0
    while position[DEPTH] >= 0 and nodes < most_nodes and reported < len(reports):
        nodes += 1
        outcome = OPEN
        for side in range(2):
            if outcome == OPEN and (position[DEPTH] == 0 or side == _last_side(stacks, path)):
                outcome = _settle(stacks[side], position[side], path.used, sign, scratch[0])
        if outcome == OPEN and sign != 0 and _is_cut_off(stacks, position, cuts):
            outcome = EMPTY
        label = _most_violated(stacks, position, scratch) if outcome == OPEN else -1
        if label >= 0:
            path.trail[position[DEPTH]], path.used[label] = label, True
            position[DEPTH] += 1
        else:
            if outcome != EMPTY:
                _report(stacks, path, reports[reported])
                reported += 1
            _backtrack(stacks, path)
        if position[DEPTH] > 0:
            side = _last_side(stacks, path)
            position[side] += 1
            copy_slot(stacks[side], position[side])
            stacks[side].states[position[side], path.trail[position[DEPTH] - 1]] = TO_FIX
    return nodes, reported


def _last_side(stacks: tuple[FaceStack, FaceStack], path: Path) -> int:
    """The side on which the last decision fixed a variable."""
    label = path.trail[path.position[DEPTH] - 1]
    return 1 if (label >= stacks[1].first_weight) != path.used[label] else 0


def _backtrack(stacks: tuple[FaceStack, FaceStack], path: Path) -> None:
    position = path.position
    while position[DEPTH] > 0:
        position[_last_side(stacks, path)] -= 1
        label = path.trail[position[DEPTH] - 1]
        if path.used[label]:
            path.used[label] = False
            return
        position[DEPTH] -= 1
    position[DEPTH] = -1


def _settle(stack: FaceStack, slot: int, used: Bools, sign: float, scratch: Floats) -> int:
    """Apply a slot's new zeros. It is EMPTY also if it is the origin or lacks a used action."""
    outcome = fix_variables(stack, slot, scratch)
    if outcome != OPEN:
        return outcome
    find_hidden_zeros(stack, slot, scratch)
    drop_unused_columns(stack, slot)
    possible = 0
    for label in range(stack.first_weight, stack.first_weight + stack.limits.shape[1]):
        state = stack.states[slot, label]
        possible += state != ZERO
        if used[label] and state != LIVE:
            return UNSURE if state == SUSPECT else EMPTY
    if not possible:
        return EMPTY
    if sign != 0:
        # The other player's payoff is 1 / sum(x).
        sum_row = stack.basic.shape[1]
        minimise(stack, slot, sum_row, sign)
        total, largest = certificate(stack, slot, sum_row, sign, scratch)
        if sign * total > 0:
            stack.headers[slot, CEILING] = min(stack.headers[slot, CEILING], largest / abs(total))
    return OPEN


def _is_cut_off(stacks: tuple[FaceStack, FaceStack], position: Ints, cuts: Floats) -> bool:
    first, second = stacks[0].headers[position[0], CEILING], stacks[1].headers[position[1], CEILING]
    cut_off = False
    for cut in range(len(cuts)):
        cut_off |= cuts[cut, 0] * first + cuts[cut, 1] * second < cuts[cut, 2]
    return cut_off


def _most_violated(stacks: tuple[FaceStack, FaceStack], position: Ints, values: Floats) -> int:
    """The open label that is farthest from zero on both sides; -1 if none, or out of slots."""
    for side in range(2):
        if position[side] + 1 == len(stacks[side].tables):
            return -1
        read_distances(stacks[side], position[side], values[side])
    first, second = stacks[0].states[position[0]], stacks[1].states[position[1]]
    best, largest = -1, -1.0
    for label in range(len(first)):
        product = (values[0, label] + _NEAR) * (values[1, label] + _NEAR)
        if product > largest and first[label] == LIVE and second[label] == LIVE:
            best, largest = label, product
    return best


def _report(stacks: tuple[FaceStack, FaceStack], path: Path, report: Bools) -> None:
    for label in range(len(path.used)):
        for side in range(2):
            report[side, label] = stacks[side].states[path.position[side], label] >= TO_FIX
        report[2, label] = path.used[label]
