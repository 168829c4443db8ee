"""Newton steps: onto a curve for the path follower, and onto a root that may not be isolated."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from gamesolve.numerics.arrays import Floats, Stop, never

# From a point to the residuals of the equations there, and their Jacobian.
Equations: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]

_NEGLIGIBLE_SINGULAR_VALUE = 1e-11
_SETTLED = 1e-15
_PATIENCE = 3
_FEWEST_TO_SPLIT = 150
_NEGLIGIBLE_EFFECT = 1e-7


class Correction(NamedTuple):
    """With residual r and Jacobian J at a point, and a normal vector n:

    `step` solves J step = -r and n . step = 0; `tangent` solves J tangent = 0 and n . tangent = 1;
    `orientation` gives the sign of the determinant of J with n as a last row.
    """

    step: Floats
    tangent: Floats
    orientation: Callable[[], float]


# From a point and a normal vector. May raise LinAlgError.
Corrector: TypeAlias = Callable[[Floats, Floats], Correction]


def dense_corrector(equations: Equations) -> Corrector:
    """A corrector by dense LU. A system with structure can supply a faster one of its own."""

    def correct(point: Floats, normal: Floats) -> Correction:
        residual, jacobian = equations(point)
        matrix = np.concatenate((jacobian, normal[None]))
        right = np.zeros((len(point), 2))
        right[:-1, 0] = -residual
        right[-1, 1] = 1
        return (_solved if len(point) < _FEWEST_TO_SPLIT else _solved_in_part)(matrix, right)

    return correct


def _solved(matrix: Floats, right: Floats) -> Correction:
    step, tangent = np.linalg.solve(matrix, right).T
    return Correction(step, tangent, lambda: float(np.linalg.slogdet(matrix)[0]))


def _solved_in_part(matrix: Floats, right: Floats) -> Correction:
    """Unknowns that matter in their own equation alone, as unplayed actions do, stay out of LU."""
    diagonal = matrix.diagonal()
    is_idle = np.abs(matrix[:-1]).sum(axis=0) < (1 + _NEGLIGIBLE_EFFECT) * diagonal
    is_idle[-1] = False
    idle, busy = np.flatnonzero(is_idle), np.flatnonzero(~is_idle)
    system = np.column_stack([matrix.take(busy, axis=1), right])
    core, rest = system[busy], system[idle] / diagonal[idle, None]
    core[-1] -= matrix[-1, idle] @ rest
    part = _solved(core[:, :-2], core[:, -2:])
    solution = np.empty_like(right)
    solution[busy] = np.column_stack([part.step, part.tangent])
    solution[idle] = rest[:, -2:] - rest[:, :-2] @ solution[busy]
    return Correction(solution[:, 0], solution[:, 1], part.orientation)


def nearest_root(equations: Equations, point: Floats, rounds: int, stop: Stop = never) -> Floats:
    """The point of least residual among the Gauss-Newton iterates.

    Each step is the shortest that solves the linear equations, so a singular Jacobian does no
    harm: on a continuum of roots the iterates settle on one near the start.
    """
    best, least, idle = point, np.inf, 0
    with np.errstate(all="ignore"):
        for _ in range(rounds):
            residual, jacobian = equations(point)
            error = np.abs(residual).max()
            idle += 1
            if error < least:
                best, least, idle = point, error, 0
            if idle == _PATIENCE or error <= _SETTLED or stop():
                break
            if not np.isfinite(error + jacobian.sum()):
                break
            point = point - np.linalg.lstsq(jacobian, residual, _NEGLIGIBLE_SINGULAR_VALUE)[0]
    return best
