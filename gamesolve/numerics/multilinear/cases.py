"""A part of a system's solutions, as conditions on the variables that are not yet eliminated."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from gamesolve.numerics.multilinear.polynomials import Algebra, Polynomial, degree


class Substitution(NamedTuple):
    variable: int
    numerator: Polynomial
    denominator: Polynomial


@dataclass(frozen=True)
class Case:
    """Every variable is positive. The substitutions, last first, give the original ones."""

    variables: list[int]
    equations: list[Polynomial]
    nonnegative: list[Polynomial]
    positive: list[Polynomial]
    nonzero: list[Polynomial]
    substitutions: list[Substitution]

    def without(self, equation: Polynomial) -> list[Polynomial]:
        return [other for other in self.equations if other is not equation]


def tidied(algebra: Algebra, case: Case) -> Case | None:
    """With conditions cut down to the factors that matter; None if one plainly cannot hold.

    `nonzero` then holds irreducible polynomials, among them all factors of the positive ones.
    """
    if any(polynomial.is_zero() for polynomial in case.positive + case.nonzero):
        return None
    positive, nonnegative = [], []
    for polynomial in case.positive:
        sign, powers = algebra.factored(polynomial)
        if odd := [factor for factor, power in powers if power % 2]:
            positive.append(sign * math.prod(odd))
        elif sign < 0:
            return None
    for polynomial in case.nonnegative:
        sign, powers = algebra.factored(polynomial)
        if sign < 0 and not powers:
            return None
        if sign < 0 or any(power % 2 for _, power in powers):
            nonnegative.append(sign * math.prod(f ** (2 - power % 2) for f, power in powers))
    if any(-polynomial in positive for polynomial in positive + nonnegative):
        return None
    return replace(
        case,
        positive=_distinct(positive),
        nonnegative=[p for p in _distinct(nonnegative) if p not in positive],
        nonzero=algebra.distinct_factors(case.nonzero + case.positive),
    )


def solved_for(algebra: Algebra, case: Case, equation: Polynomial, variable: int) -> Case:
    """The part of the case in which an equation, linear in the variable, determines it."""
    slope, rest = algebra.split(equation, variable)

    def cleared(polynomial: Polynomial) -> Polynomial:
        """The polynomial after the substitution, times the slope to its degree in the variable."""
        if degree(polynomial, variable) < 1:
            return polynomial
        return algebra.resultant(equation, polynomial, variable)

    def of_same_sign(polynomial: Polynomial) -> Polynomial:
        return cleared(polynomial) * slope ** (degree(polynomial, variable) % 2)

    return Case(
        variables=[other for other in case.variables if other != variable],
        equations=list(map(cleared, case.without(equation))),
        nonnegative=list(map(of_same_sign, case.nonnegative)),
        positive=[*map(of_same_sign, case.positive), -rest * slope],
        nonzero=list(map(cleared, case.nonzero)),
        substitutions=[*case.substitutions, Substitution(variable, -rest, slope)],
    )


def sheared(algebra: Algebra, case: Case, variable: int, other: int) -> Case:
    """The case in new coordinates, in which a multiple of `other` is added to `variable`."""
    images = list(algebra.variables)
    images[variable] = old = images[variable] - (len(case.substitutions) + 1) * images[other]

    def moved(polynomial: Polynomial) -> Polynomial:
        algebra.spend(10 * len(polynomial) * (degree(polynomial, variable) + 1) ** 2)
        return polynomial.compose(*images)

    substitutions = [*case.substitutions, Substitution(variable, old, old**0)]
    case = _mapped(case, moved)
    return replace(case, positive=[*case.positive, old], substitutions=substitutions)


def modulo(algebra: Algebra, case: Case, equation: Polynomial) -> Case:
    """The same case, with lower powers of the only variable of one of its equations."""

    def remainder(polynomial: Polynomial) -> Polynomial:
        algebra.spend(len(polynomial) * len(equation))
        return polynomial if polynomial is equation else polynomial % equation

    return _mapped(case, remainder)


def _mapped(case: Case, change: Callable[[Polynomial], Polynomial]) -> Case:
    lists = case.equations, case.nonnegative, case.positive, case.nonzero
    equations, nonnegative, positive, nonzero = (list(map(change, part)) for part in lists)
    return Case(case.variables, equations, nonnegative, positive, nonzero, case.substitutions)


def _distinct(polynomials: list[Polynomial]) -> list[Polynomial]:
    return [p for index, p in enumerate(polynomials) if p not in polynomials[:index]]
