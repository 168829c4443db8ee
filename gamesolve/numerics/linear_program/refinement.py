"""Mend a basis that is almost optimal, with floats that are zoomed in on what is wrong with it.

The dictionary at the basis is computed exactly and only then rounded, so the ill conditioning that
misled floats is gone from it (after Gleixner, Steffy and Wolter, 2016).
"""

import numpy as np

from gamesolve.numerics.arrays import Bools, Exacts, Floats, Stop
from gamesolve.numerics.linear_program.highs import Model
from gamesolve.numerics.linear_program.program import Basis, LinearProgram

_COLUMNS_AT_ONCE = 16


def refined(table: Exacts, equalities: Bools, basis: Basis, stop: Stop) -> Basis | None:
    """HiGHS' proposal for a better basis of an integer table whose last row is the objective."""
    width = table.shape[1] - 1
    basic = np.append(basis.columns, width + np.setdiff1d(np.arange(len(equalities)), basis.rows))
    unused = np.setdiff1d(np.arange(width), basis.columns)
    releasable = basis.rows[~equalities[basis.rows]]
    nonbasic = np.append(unused, width + releasable)
    slacks = np.diag(np.abs(table).max(axis=1))[:, releasable]
    columns = np.column_stack([table[:, unused], slacks, table[:, -1]])
    if (dictionary := _in_basis(table, basis, columns, stop)) is None:
        return None
    with np.errstate(all="ignore"):
        for axis in (1, 0):
            sizes = np.abs(dictionary[:-1, :-1]).max(axis=axis, initial=0)
            dictionary /= np.expand_dims(np.append(np.where(sizes > 0, sizes, 1), 1), axis)
        limits, losses = _zoomed(dictionary[:-1, -1]), _zoomed(dictionary[-1, :-1])
    if not np.isfinite(dictionary).all():
        return None
    fixed = np.append(np.zeros(width, dtype=bool), equalities)[basic]
    solution = Model(LinearProgram(-losses, dictionary[:-1, :-1], limits, fixed), stop).maximise()
    if solution.status != "optimal":
        return None
    chosen = np.append(np.delete(basic, solution.basis.rows), nonbasic[solution.basis.columns])
    tight = np.setdiff1d(np.arange(len(equalities)), chosen - width)
    return Basis(tight, np.sort(chosen[chosen < width]))


def _in_basis(table: Exacts, basis: Basis, columns: Exacts, stop: Stop) -> Floats | None:
    """The columns in the dictionary, whose rows are basic columns, loose rows, the objective."""
    from flint import fmpz_mat

    loose = np.setdiff1d(np.arange(len(table)), basis.rows)
    square = fmpz_mat(table[np.ix_(basis.rows, basis.columns)].tolist())
    below = fmpz_mat(table[np.ix_(loose, basis.columns)].tolist())
    parts = []
    for part in np.array_split(columns, columns.shape[1] // _COLUMNS_AT_ONCE + 1, axis=1):
        if stop():
            return None
        top, denominator = square.solve(fmpz_mat(part[basis.rows].tolist())).numer_denom()
        bottom = fmpz_mat(part[loose].tolist()) * denominator - below * top
        integers = np.array(list(map(int, top.entries() + bottom.entries())), dtype=object)
        try:
            parts.append((integers / int(denominator)).astype(np.float64).reshape(len(table), -1))
        except OverflowError:
            return None
    return np.hstack(parts)


def _zoomed(values: Floats) -> Floats:
    """Scaled so that the most negative is -1."""
    return values / float(-values.min(initial=0) or np.abs(values).max(initial=0) or 1)
