"""The pivot step and the lexicographic ratio test, shared by the pivoting methods.

A dictionary has a row per basic variable and a column per nonbasic one, then the right-hand side:

    basic[r] + sum over c of table[r, c] * nonbasic[c] = table[r, -1]

An integer dictionary holds those entries times the basis' determinant, so it needs no fractions.
"""

from gamesolve.numerics.arrays import Array, Exacts, Ints


def pivot(table: Array, row: int, column: int) -> None:
    """Exchange a basic and a nonbasic variable, in place. Kernels may call this."""
    pivot_row = table[row]
    inverse = 1 / pivot_row[column]
    pivot_row[column] = 1
    for c in range(len(pivot_row)):
        pivot_row[c] *= inverse
    for r in range(table.shape[0]):
        factor = table[r, column]
        if r != row and factor != 0:
            other_row = table[r]
            other_row[column] = 0
            for c in range(len(pivot_row)):
                other_row[c] -= factor * pivot_row[c]


def integer_pivot(table: Exacts, determinant: int, row: int, column: int) -> tuple[Exacts, int]:
    """The integer dictionary after the exchange, and its determinant, which stays positive."""
    element, pivot_row, pivot_column = table[row, column], table[row], table[:, column]
    after = (table * element - pivot_column[:, None] * pivot_row) // determinant
    after[row] = pivot_row
    after[:, column] = -pivot_column
    after[row, column] = determinant
    return (after, element) if element > 0 else (-after, -element)


def leaving_row(
    table: Array, column: int, basic: Ints, nonbasic: Ints, first_slack: int, tolerance: float
) -> int:
    """The row that blocks `column` first, or -1 if none does. Kernels may call this.

    Ties are broken as if the right-hand side of the k-th constraint, whose slack is variable
    `first_slack + k`, were raised by epsilon^k. No basis is then visited twice. Exact
    dictionaries take a tolerance of 0. Rows past `len(basic)`, such as an objective, never block.
    """
    best = -1
    for row in range(len(basic)):
        if table[row, column] <= tolerance:
            continue
        if best < 0:
            best = row
            continue
        here, there = table[row, column], table[best, column]
        margin = tolerance * max(here, there)
        lead = table[row, -1] * there - table[best, -1] * here
        slack = first_slack
        while abs(lead) <= margin and slack < first_slack + len(basic):
            lead = there * int(basic[row] == slack) - here * int(basic[best] == slack)
            for c in range(len(nonbasic)):
                if nonbasic[c] == slack:
                    lead = table[row, c] * there - table[best, c] * here
            slack += 1
        if lead < 0:
            best = row
    return best
