"""A face as a simplex dictionary in floats, and what can be proven from it. For kernels.

While a dictionary's entries are small whole numbers, pivots keep them exact and a row is its own
proof. After that, a row only proposes multipliers, which are checked against the payoffs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesolve.numerics.arrays import EPSILON, Floats, Ints

# The state of a variable. A suspect one looks zero all over the face, but there is no proof.
LIVE, SUSPECT, TO_FIX, ZERO = range(4)
# The fields of a header. CEILING bounds the other player's payoff, times the sign of the goal.
COLUMNS, DETERMINANT, IS_EXACT, CEILING = range(4)
# What became of a face.
OPEN, EMPTY, UNSURE = range(3)

_TOLERANCE = 1e-11
_FAINTEST_FALL = 1e-30
_LEAST_ROOM = 1e-6
# Below this, a sum of two rounded products is within a quarter of the whole number it stands for.
_LARGEST_EXACT_TERM = 2.0**46


class FaceStack(NamedTuple):
    """One side's faces along a path of the search, a slot for each.

    determinant * basic[r] = tables[0, r] + sum over c >= 1 of tables[c, r] * nonbasic[c]. The
    last row is the sum of the weights. Slacks fixed at zero keep their columns, for certificates.
    """

    tables: Floats
    basic: Ints
    nonbasic: Ints
    states: NDArray[np.int8]
    headers: Floats
    limits: Floats  # the payoffs, at least 1, each within a relative EPSILON of its true value
    top: float
    first_weight: int
    first_slack: int
    falls: Floats  # working space, an entry for each row


def copy_slot(stack: FaceStack, slot: int) -> None:
    """Fill a slot from the one before it."""
    for column in range(int(stack.headers[slot - 1, COLUMNS])):
        stack.nonbasic[slot, column] = stack.nonbasic[slot - 1, column]
        for row in range(stack.tables.shape[2]):
            stack.tables[slot, column, row] = stack.tables[slot - 1, column, row]
    for row in range(stack.basic.shape[1]):
        stack.basic[slot, row] = stack.basic[slot - 1, row]
    for label in range(stack.states.shape[1]):
        stack.states[slot, label] = stack.states[slot - 1, label]
    for field in range(stack.headers.shape[1]):
        stack.headers[slot, field] = stack.headers[slot - 1, field]


def pivot(stack: FaceStack, slot: int, row: int, column: int) -> None:
    table, header = stack.tables[slot], stack.headers[slot]
    columns, old, element = int(header[COLUMNS]), header[DETERMINANT], table[column, row]
    exact = header[IS_EXACT] > 0
    if exact:
        largest = old
        for c in range(columns):
            for r in range(table.shape[1]):
                largest = max(largest, abs(table[c, r]))
        exact = largest * largest < _LARGEST_EXACT_TERM * old
    new = abs(element) if exact else 1.0
    growth = new / old
    for c in range(columns):
        if c != column:
            factor = table[c, row] / element
            step = factor * growth
            for r in range(table.shape[1]):
                table[c, r] = table[c, r] * growth - table[column, r] * step
            table[c, row] = -factor * new
    table[column, row] = old
    growth = new / element
    for r in range(table.shape[1]):
        table[column, r] *= growth
    if exact:
        for c in range(columns):
            for r in range(table.shape[1]):
                table[c, r] = np.rint(table[c, r])
    header[DETERMINANT], header[IS_EXACT] = new, 1.0 if exact else 0.0
    entering = stack.nonbasic[slot, column]
    stack.nonbasic[slot, column] = stack.basic[slot, row]
    stack.basic[slot, row] = entering


def entering_column(stack: FaceStack, slot: int, row: int, sign: float, stalled: bool) -> int:
    """The column that lowers `sign` times a row fastest, or 0. In a stall, Bland's rule."""
    best, steepest = 0, -_TOLERANCE
    for column in range(1, int(stack.headers[slot, COLUMNS])):
        label, rate = stack.nonbasic[slot, column], sign * stack.tables[slot, column, row]
        if rate < steepest and stack.states[slot, label] < TO_FIX:
            if not stalled:
                best, steepest = column, rate
            elif best == 0 or label < stack.nonbasic[slot, best]:
                best = column
    return best


def leaving_row(stack: FaceStack, slot: int, column: int, favourite: int) -> int:
    """The row that blocks a column first, or -1. Ties go to `favourite`, then the least label."""
    best, nearest = -1, np.inf
    for row in range(stack.basic.shape[1]):
        rate, value = stack.tables[slot, column, row], stack.tables[slot, 0, row]
        if rate < -_TOLERANCE:
            distance = value / -rate if value > _TOLERANCE else 0.0
            if distance < nearest or (
                distance == nearest
                and best != favourite
                and (row == favourite or stack.basic[slot, row] < stack.basic[slot, best])
            ):
                best, nearest = row, distance
    return best


def minimise(stack: FaceStack, slot: int, row: int, sign: float) -> int:
    """Lower `sign` times a row. OPEN if its variable reaches zero, EMPTY if it stops short."""
    is_variable, stalled = row < stack.basic.shape[1], False
    for _ in range(20 * stack.states.shape[1]):
        if is_variable and stack.tables[slot, 0, row] <= _TOLERANCE:
            column = entering_column(stack, slot, row, 1.0, False)
            column = column or entering_column(stack, slot, row, -1.0, False)
            leaving = row
            if not column:
                return OPEN
        else:
            column = entering_column(stack, slot, row, sign, stalled)
            if not column:
                return EMPTY
            leaving = leaving_row(stack, slot, column, row)
            if leaving < 0:
                break
        stalled = stack.tables[slot, 0, leaving] <= _TOLERANCE
        pivot(stack, slot, leaving, column)
        if leaving == row:
            return OPEN
    return UNSURE


def fix_variables(stack: FaceStack, slot: int, scratch: Floats) -> int:
    """Make zero each variable that is marked TO_FIX."""
    for row in range(stack.basic.shape[1]):
        if stack.states[slot, stack.basic[slot, row]] == TO_FIX:
            outcome = minimise(stack, slot, row, 1.0)
            if outcome == EMPTY and not stack.headers[slot, IS_EXACT]:
                total, largest = certificate(stack, slot, row, 1.0, scratch)
                return EMPTY if total > 0 and total > largest else UNSURE
            if outcome != OPEN:
                return outcome
    for label in range(stack.states.shape[1]):
        if stack.states[slot, label] == TO_FIX:
            stack.states[slot, label] = ZERO
    return OPEN


def certificate(
    stack: FaceStack, slot: int, row: int, sign: float, scratch: Floats
) -> tuple[float, float]:
    """Numbers for which `total <= largest * sum(x)` is proven all over the face.

    For any multipliers w of the constraints, w.s + (w' limits).x = sum(w). The row proposes w;
    where w is not positive on any slack that may be, w.s <= 0. Since sum(x) <= 1, a total above
    both 0 and `largest` is Farkas' proof that the face is empty.
    """
    slacks, weights = stack.limits.shape
    for weight in range(weights):
        scratch[weight] = 0.0
    total, size = 0.0, 0.0
    for column in range(int(stack.headers[slot, COLUMNS])):
        if column:
            label, multiplier = (
                stack.nonbasic[slot, column],
                -sign * stack.tables[slot, column, row],
            )
        elif row < slacks:
            label, multiplier = stack.basic[slot, row], stack.headers[slot, DETERMINANT]
        else:
            continue
        slack = label - stack.first_slack
        if 0 <= slack < slacks and (multiplier < 0 or stack.states[slot, label] >= TO_FIX):
            total += multiplier
            size += abs(multiplier)
            for weight in range(weights):
                scratch[weight] += multiplier * stack.limits[slack, weight]
    if not 1e-100 < size < 1e100:  # also NaN; in this range nothing overflows or vanishes
        return 0.0, np.inf
    largest = -np.inf
    for weight in range(weights):
        if stack.states[slot, stack.first_weight + weight] < TO_FIX:
            largest = max(largest, scratch[weight])
    rounding = (slacks + 4) * EPSILON * size * stack.top
    return total - rounding, largest + rounding


def find_hidden_zeros(stack: FaceStack, slot: int, doubtful: Floats) -> None:
    """Mark the variables that are zero all over the face, as `Face` does."""
    rows = stack.basic.shape[1]
    for row in range(rows):
        at_zero = abs(stack.tables[slot, 0, row]) <= _TOLERANCE
        doubtful[row] = at_zero and stack.states[slot, stack.basic[slot, row]] == LIVE
    for row in range(rows):
        for _ in range(20 * stack.states.shape[1]):
            if not doubtful[row]:
                break
            column = entering_column(stack, slot, row, -1.0, True)
            if not column:
                _mark_zero_row(stack, slot, row)
                doubtful[row] = False
                break
            blocking = _blocking_row(stack, slot, column, doubtful)
            if blocking >= 0:
                pivot(stack, slot, blocking, column)


def _blocking_row(stack: FaceStack, slot: int, column: int, doubtful: Floats) -> int:
    """The doubtful row of least label that a column lowers. If none, clear those it raises."""
    blocking = -1
    for row in range(stack.basic.shape[1]):
        lowered = doubtful[row] > 0 and stack.tables[slot, column, row] < -_TOLERANCE
        if lowered and (blocking < 0 or stack.basic[slot, row] < stack.basic[slot, blocking]):
            blocking = row
    if blocking < 0:
        for row in range(stack.basic.shape[1]):
            if stack.tables[slot, column, row] > _TOLERANCE:
                doubtful[row] = False
    return blocking


def _mark_zero_row(stack: FaceStack, slot: int, row: int) -> None:
    """A row at zero that nothing raises is zero, and so is every column that would lower it."""
    state = ZERO if stack.headers[slot, IS_EXACT] else SUSPECT
    for column in range(int(stack.headers[slot, COLUMNS])):
        label = stack.nonbasic[slot, column] if column else stack.basic[slot, row]
        if not column or stack.tables[slot, column, row] < -_TOLERANCE:
            stack.states[slot, label] = max(state, stack.states[slot, label])


def drop_unused_columns(stack: FaceStack, slot: int) -> None:
    columns = int(stack.headers[slot, COLUMNS])
    for column in range(columns - 1, 0, -1):
        label = stack.nonbasic[slot, column]
        is_weight = 0 <= label - stack.first_weight < stack.limits.shape[1]
        if is_weight and stack.states[slot, label] == ZERO:
            columns -= 1
            stack.nonbasic[slot, column] = stack.nonbasic[slot, columns]
            for row in range(stack.tables.shape[2]):
                stack.tables[slot, column, row] = stack.tables[slot, columns, row]
    stack.headers[slot, COLUMNS] = columns


def read_distances(stack: FaceStack, slot: int, distances: Floats) -> None:
    """How far each variable is from zero: its value, over its total fall along the vertex's edges.

    One that nothing lowers is as good as infinitely far, so a forced choice is made at once.
    """
    rows, falls = stack.basic.shape[1], stack.falls
    for label in range(len(distances)):
        distances[label] = 0.0
    for row in range(rows):
        falls[row] = _FAINTEST_FALL
    for column in range(1, int(stack.headers[slot, COLUMNS])):
        if stack.states[slot, stack.nonbasic[slot, column]] < TO_FIX:
            steepest = _FAINTEST_FALL
            for row in range(rows):
                room = stack.tables[slot, 0, row] + _LEAST_ROOM
                steepest = max(steepest, -stack.tables[slot, column, row] / room)
            length = 1 / steepest
            for row in range(rows):
                falls[row] -= min(stack.tables[slot, column, row], 0.0) * length
    for row in range(rows):
        if stack.tables[slot, 0, row] > _TOLERANCE:
            distances[stack.basic[slot, row]] = stack.tables[slot, 0, row] / falls[row]
