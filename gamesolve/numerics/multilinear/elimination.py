"""Solve one system exactly, by splitting it into cases and eliminating variables.

The cases are disjoint, so no solution is found twice. Each ends with at most one equation. It is
then a list of points, or a space or hypersurface: one smooth solution at which no inequality is
tight proves a continuum, and all other solutions satisfy a further equation.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Array
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.cases import Case, modulo, sheared, solved_for, tidied
from gamesolve.numerics.multilinear.cylinders import samples
from gamesolve.numerics.multilinear.polynomials import (
    Algebra,
    Polynomial,
    TooHard,
    degree,
    variables_of,
)
from gamesolve.numerics.multilinear.real_points import RealPoint, Values, evaluated, simple_roots
from gamesolve.numerics.multilinear.simplices import layout_of


class Elimination:
    """After `run`, `points` holds every isolated solution if `finished`.

    Rational points are arrays of Fractions, and the others of floats. Where there is a continuum,
    `sample` is a point of it, and `points` may hold more, such as its ends.
    """

    def __init__(self, system: Array, meter: Meter, allowance: float) -> None:
        self.system, self.layout = system, layout_of(system.shape[1:])
        self.algebra = Algebra(self.layout.dimension, meter, allowance)
        self.points: list[Array] = []
        self.sample: Array | None = None
        self.finished = False

    def run(self) -> "Elimination":
        dimension = self.layout.dimension
        try:
            functions = self.algebra.functions(self.system)
            variables = list(range(dimension))
            pending = [Case(variables, functions[:dimension], functions[dimension:], [], [], [])]
            while pending:
                pending += reversed(list(self._parts(pending.pop())))
        except TooHard:
            return self
        self.finished = True
        return self

    def _parts(self, untidy: Case) -> Iterator[Case]:
        """Simpler cases that hold the solutions of this one, less those recorded on the way."""
        self.algebra.spend(500)
        if not (case := tidied(self.algebra, untidy)):
            return
        choices = [self._vanishing(case, p) for p in case.equations if not p.is_zero()]
        if not all(choices):
            return
        equations = self.algebra.distinct_factors(c[0] for c in choices if len(c) == 1)
        products = [c for c in choices if not any(factor in equations for factor in c)]
        if products:
            factors, *others = sorted(products, key=len)
            equations += [math.prod(other) for other in others]
            for index, factor in enumerate(factors):
                nonzero = case.nonzero + factors[:index]
                yield replace(case, equations=[*equations, factor], nonzero=nonzero)
        else:
            yield from self._reduced(replace(case, equations=equations))

    def _vanishing(self, case: Case, equation: Polynomial) -> list[Polynomial]:
        """The factors of an equation that may be zero."""
        return [
            factor
            for factor in self.algebra.factored(equation).factors
            if factor not in case.nonzero
            and (
                len(variables := variables_of(factor)) > 1
                or any(simple_roots(self.algebra, factor, {}, variables[0]))
            )
        ]

    def _reduced(self, case: Case) -> Iterator[Case]:
        """Take one step towards a single equation, given distinct irreducible ones."""
        algebra, equations = self.algebra, case.equations
        alone = [p for p in equations if len(variables_of(p)) == 1]
        if len(set(map(_main, alone))) < len(alone):
            return
        for lone in alone:
            if any(degree(p, _main(lone)) >= lone.total_degree() > 1 for p in case.without(lone)):
                yield modulo(algebra, case, lone)
                return
        linear = [(p, v) for p in equations for v in variables_of(p) if degree(p, v) == 1]
        if linear:
            pivot, variable = min(linear, key=lambda pair: self._cost(*pair))
            yield solved_for(algebra, case, pivot, variable)
        elif len(equations) > 1:
            ranked = sorted(equations, key=lambda p: (_main(p), degree(p, _main(p)), len(p)))
            pairs = [pair for pair in pairwise(ranked) if _main(pair[0]) == _main(pair[1])]
            if not pairs:
                yield sheared(algebra, case, _main(ranked[0]), _main(ranked[1]))
                return
            (pivot, other), variable = pairs[0], _main(pairs[0][0])
            yield replace(
                case,
                equations=[*case.without(other), algebra.remainder(other, pivot, variable)],
                nonzero=[*case.nonzero, algebra.split(pivot, variable)[0]],
            )
        else:
            yield from self._last(case)
            return
        leading, rest = algebra.split(pivot, variable)
        if self._vanishing(case, leading):
            yield replace(case, equations=[*case.without(pivot), leading, rest])

    def _cost(self, equation: Polynomial, variable: int) -> tuple[int, ...]:
        slope = self.algebra.split(equation, variable)[0]
        return int(slope.total_degree()), int(equation.total_degree()), len(equation)

    def _last(self, case: Case) -> Iterator[Case]:
        surface = case.equations[0] if case.equations else None
        if len(case.variables) == len(case.equations):
            points = (
                [RealPoint(self.algebra, {})]
                if surface is None
                else simple_roots(self.algebra, surface, {}, case.variables[0])
            )
            self.points += [self._lifted(case, p) for p in points if _holds(case, p)]
            return
        loose = [p for p in case.nonnegative if surface not in self.algebra.factored(p).factors]
        strict = replace(case, nonnegative=[], positive=case.positive + loose)
        if self.sample is None:
            for point in samples(self.algebra, surface, case.nonzero + loose, case.variables):
                if _holds(strict, point):
                    self.sample = self._lifted(case, point)
                    break
        for index, tight in enumerate(loose):
            yield replace(
                case,
                equations=[*case.equations, tight],
                nonnegative=loose[index + 1 :],
                positive=case.positive + loose[:index],
            )
        if surface is not None:
            slopes = [surface.derivative(variable) for variable in variables_of(surface)]
            yield replace(strict, equations=[surface, *slopes])

    def _lifted(self, case: Case, point: RealPoint) -> Array:
        """The probabilities that a point of the case stands for."""

        def original(values: Values) -> list[Any]:
            known = dict(values)
            for variable, numerator, denominator in reversed(case.substitutions):
                self.algebra.spend(20 * (len(numerator) + len(denominator)))
                known[variable] = evaluated(numerator, known) / evaluated(denominator, known)
            return [known[variable] for variable in range(len(known))]

        ratios = iter(point.computed(original))
        chances = []
        for size in self.layout.sizes:
            weights = [Fraction(1), *islice(ratios, size - 1)]
            chances += [weight / sum(weights) for weight in weights]
        return np.array(chances, dtype=object if point.minimal is None else np.float64)


def _main(polynomial: Polynomial) -> int:
    return variables_of(polynomial)[-1]


def _holds(case: Case, point: RealPoint) -> bool:
    return (
        all(point.sign(polynomial) > 0 for polynomial in case.positive)
        and all(point.sign(polynomial) >= 0 for polynomial in case.nonnegative)
        and all(point.sign(polynomial) for polynomial in case.nonzero)
    )
