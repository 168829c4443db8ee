"""Exact solutions of large, sparse integer systems, in steps short enough to be interrupted.

A float inverse gives the next digits of the solution, and an exact residual keeps the count.
Continued fractions then turn the digits into fractions (Wan, 2006).
"""

import math
from collections.abc import Iterator

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Exacts, Floats, Stop

# A limb times a digit, summed over a row, must fit in 63 bits.
_LIMB_BITS = 22
_DIGIT_BITS = 27
_LARGEST_SIZE = 2**13
_LONGEST_ENTRY = 900
_ERROR_BITS = _DIGIT_BITS + 8
_STEPS_PER_BATCH = 32
_ENTRIES_PER_POLL = 10_000


def sparse_product(matrix: Exacts, vector: Exacts) -> Exacts:
    """`matrix @ vector` without the zeros, which cost as much as other terms beside long ints."""
    rows, columns = matrix.nonzero()
    total = np.zeros(len(matrix), dtype=object)
    np.add.at(total, rows, matrix[rows, columns] * vector[columns])
    return total


def solve_by_lifting(matrix: Exacts, right: Exacts, stop: Stop) -> tuple[Exacts, int] | None:
    """Numerators and a positive denominator of x in `matrix @ x = right`.

    None if stopped, or if the matrix is too near singular for floats to lead the way.
    """
    places = matrix.nonzero()
    longest = max(np.abs(matrix[places]).max(initial=0), np.abs(right).max())
    if len(right) > _LARGEST_SIZE or longest.bit_length() > _LONGEST_ENTRY:
        return None
    # Columns of one size make unknowns of one size, whose digits can be found together.
    floats = np.zeros(matrix.shape)
    floats[places] = matrix[places]
    sizes = np.abs(floats)
    sizes /= sizes.max(axis=1, initial=1)[:, None]
    shifts = np.maximum(-np.frexp(sizes.max(axis=0))[1], 0)
    if stop() or (inverse := _inverse(np.ldexp(floats, shifts))) is None or stop():
        return None
    matrix, shifts = matrix.copy(), shifts.astype(object)
    matrix[places] <<= shifts[places[1]]
    total, bits, next_try = np.zeros(len(right), dtype=object), 0, 0
    for batch, batch_bits in _digits(matrix, inverse, right, stop):
        total, bits = (total << (batch_bits - bits)) + batch, batch_bits
        if bits >= next_try:
            next_try = bits * 4 // 3
            found = _as_fractions(total, bits, stop)
            if found and _satisfies(matrix, found[0], right * found[1], stop):
                return found[0] << shifts, found[1]
    return None


def _satisfies(matrix: Exacts, vector: Exacts, right: Exacts, stop: Stop) -> bool:
    """Whether `matrix @ vector == right` was confirmed before a stop."""
    step = _ENTRIES_PER_POLL // len(vector) + 1
    parts = (slice(first, first + step) for first in range(0, len(right), step))
    return all(
        not stop() and (sparse_product(matrix[rows], vector) == right[rows]).all() for rows in parts
    )


def _inverse(matrix: Floats) -> Floats | None:
    sizes = np.abs(matrix).max(axis=1, initial=1)
    matrix = matrix / sizes[:, None]
    try:
        inverse = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return None
    if not np.abs(inverse).max() * len(matrix) * EPSILON < 1e-3:
        return None
    scaled: Floats = inverse / sizes
    return scaled


def _digits(
    matrix: Exacts, inverse: Floats, residual: Exacts, stop: Stop
) -> Iterator[tuple[Exacts, int]]:
    """Terms `batch / 2**bits` that add up to the solution, for as long as they get smaller."""
    from scipy.sparse import csr_array, vstack

    places = matrix.nonzero()
    signs, entries, limbs = np.sign(matrix[places]), np.abs(matrix[places]), []
    while entries.any():
        limb = (signs * (entries % 2**_LIMB_BITS)).astype(np.int64)
        limbs.append(csr_array((limb, places), shape=matrix.shape))
        entries >>= _LIMB_BITS
    highest_first, bits = vstack(limbs[::-1], format="csr"), 0
    while True:
        batch = np.zeros(len(residual), dtype=object)
        for _ in range(_STEPS_PER_BATCH):
            estimate = inverse @ residual.astype(np.float64)
            shift = _DIGIT_BITS - math.frexp(max(np.abs(estimate).max(), 0.5))[1]
            if stop() or (bits and shift < 4):
                return
            digits = np.rint(np.ldexp(estimate, shift)).astype(np.int64)
            image, *lower = (highest_first @ digits).reshape(len(limbs), -1).astype(object)
            for part in lower:
                image = (image << _LIMB_BITS) + part
            # The whole part of a large solution comes first, with a negative shift.
            up, down = max(shift, 0), max(-shift, 0)
            terms = digits.astype(object)
            if down:
                image, terms = image << down, terms << down
            residual, batch = (residual << up) - image, (batch << up) + terms
            bits += up
        yield batch, bits


def _as_fractions(total: Exacts, bits: int, stop: Stop) -> tuple[Exacts, int] | None:
    """The fractions with a short common denominator that `total / 2**bits` is close to."""
    from flint import fmpz

    one, denominator = fmpz(1) << bits, fmpz(1)
    numerators, denominators = [], []
    for value in total.tolist():
        scaled = value * denominator
        before, rest, factor_before, factor = one, scaled & (one - 1), fmpz(0), fmpz(1)
        length = denominator.bit_length()
        while rest.bit_length() > factor.bit_length() + length + _ERROR_BITS and not stop():
            quotient, remainder = divmod(before, rest)
            before, rest = rest, remainder
            factor_before, factor = factor, factor_before + quotient * factor
        denominator *= factor
        if stop() or 2 * (denominator.bit_length() + _ERROR_BITS) > bits:
            return None
        numerators.append((scaled * factor + one // 2) >> bits)
        denominators.append(denominator)
    factors = {part: denominator // part for part in set(denominators)}
    tops = [int(top * factors[part]) for top, part in zip(numerators, denominators, strict=True)]
    return np.array(tops, dtype=object), int(denominator)
