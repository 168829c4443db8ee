"""From nearly optimal strategies to a basis, and to a ranking of the actions by doubt."""

import numpy as np

from gamesolve.numerics.arrays import EPSILON, Floats, Ints
from gamesolve.numerics.matrix_game.basis import Basis, Effort, block

_INDEPENDENT = 1e-5
_WORST_CONDITION = 1e9


def leanings(matrix: Floats, strategies: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """Each action's probability less its loss against a best reply, both in their typical units.

    At an optimum one of the two is zero, so the sign says whether the action is in use.
    """
    rows, columns = strategies
    return _leaning(rows, matrix @ columns), _leaning(columns, -(rows @ matrix))


def _leaning(strategy: Floats, payoffs: Floats) -> Floats:
    losses = np.maximum(payoffs @ strategy - payoffs, 0)
    typical_probability = strategy @ strategy
    in_use = int(1 / typical_probability)
    # As many actions again as are in use set the scale; hopeless ones would inflate it.
    typical_loss = np.sort(losses)[: 3 * in_use + 8].mean() * 3 + 1e-300
    leaning: Floats = strategy / typical_probability - losses / typical_loss
    return leaning


def sharp_leanings(matrix: Floats, strategies: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """For strategies so near an optimum that each probability or its loss is next to nothing."""
    rows, columns = strategies
    gains, losses = matrix @ columns, rows @ matrix
    upper, lower = gains.max(), losses.min()
    floor = max(upper - lower, 0) / len(rows) + EPSILON
    return np.log(rows / (upper - gains + floor)), np.log(columns / (losses - lower + floor))


def likely_basis(matrix: Floats, leaning: tuple[Floats, Floats], effort: Effort) -> Basis:
    """A regular basis of the actions that lean most towards use."""
    rows, columns = (np.argsort(-side, kind="stable") for side in leaning)
    counts = [max(1, int((side > 0).sum())) for side in leaning]
    size = min(sum(counts) // 2, *matrix.shape)
    basis = Basis(np.sort(rows[:size]), np.sort(columns[:size]))
    if is_regular(matrix, basis):
        return basis
    rows, columns = rows[: max(size, counts[0])], columns[: max(size, counts[1])]
    kept = _independent(block(matrix, rows, columns), effort)
    return Basis(np.sort(rows[kept[0]]), np.sort(columns[kept[1]]))


def is_regular(matrix: Floats, basis: Basis) -> bool:
    """Whether the basis' equations magnify an irregular right-hand side by a safe amount."""
    probe = np.sin(np.arange(1.0, len(basis.rows) + 2) ** 2)
    try:
        return bool(np.abs(np.linalg.solve(basis.bordered(matrix), probe)).max() < _WORST_CONDITION)
    except np.linalg.LinAlgError:
        return False


def _independent(matrix: Floats, effort: Effort) -> tuple[Ints, Ints]:
    """Rows and columns of a regular basis, early ones first, by elimination that skips rows."""
    # Differences from the first row and column take the place of the border.
    matrix = matrix - matrix[0] - matrix[:, :1] + matrix[0, 0]
    most = min(matrix.shape)
    lower, upper = np.empty((most, matrix.shape[0])), np.empty((most, matrix.shape[1]))
    rows, columns = [0], [0]
    for row in range(1, len(matrix)):
        rank = len(rows) - 1
        if len(rows) == most or effort.stop():
            break
        residual = matrix[row] - lower[:rank, row] @ upper[:rank]
        sizes = np.abs(residual)
        if (largest := sizes.max()) > _INDEPENDENT:
            column = int((sizes >= largest / 4).argmax())
            upper[rank] = residual / residual[column]
            lower[rank] = matrix[:, column] - upper[:rank, column] @ lower[:rank]
            rows.append(row)
            columns.append(column)
    return np.array(rows), np.array(columns)
