"""Long computations in exact numbers, done in steps between which they can be stopped."""

import numpy as np

from gamesolve.numerics.arrays import Exacts, Stop
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.lifting import solve_by_lifting
from gamesolve.numerics.stopping import poll

# The cube of a system's size times the bits of its entries. FLINT takes half a second for this.
_LONGEST_SOLVE = 1_500_000_000
_PRODUCTS_PER_POLL = 10_000


def solve_stoppably(
    matrix: Exacts, right: Exacts, stop: Stop, longest: int | None = None
) -> tuple[Exacts, int] | None:
    """As `solve_integers`, but it may raise `Stopped`. FLINT gets no job over `longest`."""
    size, longest = len(right), longest or _LONGEST_SOLVE
    if size**3 * 1024 > longest:
        bits = max(16, np.abs(matrix[:: size // 4 + 1]).max().bit_length())
        if size**3 * bits > longest and (found := solve_by_lifting(matrix, right, stop)):
            return found
    poll(stop)
    return solve_integers(matrix, right)


def multiply_stoppably(matrix: Exacts, vector: Exacts, stop: Stop) -> Exacts:
    """`matrix @ vector`, but it may raise `Stopped`."""
    product = np.empty(len(matrix), dtype=object)
    step = _PRODUCTS_PER_POLL // len(vector) + 1
    for first in range(0, len(matrix), step):
        poll(stop)
        product[first : first + step] = matrix[first : first + step] @ vector
    return product
