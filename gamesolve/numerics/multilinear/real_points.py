"""Points with at most one irrational coordinate, and exact signs at them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, pairwise
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpq_poly

from gamesolve.numerics.multilinear.polynomials import Algebra, Polynomial

Values: TypeAlias = Mapping[int, Any]  # by variable: FLINT's rationals, or its real balls


@dataclass(frozen=True)
class RealPoint:
    """Rational values, and perhaps a variable that is a positive root of an irreducible."""

    algebra: Algebra
    rationals: Values
    variable: int = -1
    minimal: Any = None
    position: int = 0  # among the positive roots

    def sign(self, polynomial: Polynomial) -> int:
        self.algebra.spend(100 + 20 * len(polynomial))
        if self.minimal is not None:
            remainder = univariate(polynomial, self.rationals, self.variable) % self.minimal
            if remainder == 0:
                return 0
        (value,) = self.computed(lambda values: [evaluated(polynomial, values)])
        return (value > 0) - (value < 0)

    def computed(self, function: Callable[[Values], list[Any]]) -> list[Fraction]:
        """A function's values, exactly at a rational point and otherwise to 64 bits.

        At an irrational point none of them may be zero.
        """
        if self.minimal is None:
            return [Fraction(int(value.p), int(value.q)) for value in function(self.rationals)]
        bits = 128
        while True:
            with ctx.workprec(bits):
                root = positive_roots(self.algebra, self.minimal)[self.position]
                balls = list(map(arb, function({**self.rationals, self.variable: root})))
                if all(ball.rel_accuracy_bits() >= 64 for ball in balls):
                    return [_dyadic(ball.mid()) for ball in balls]
            bits *= 2


def simple_roots(
    algebra: Algebra, polynomial: Polynomial, rationals: Values, variable: int
) -> Iterator[RealPoint]:
    """The points at which the one variable without a value is a simple positive root."""
    for factor, power in univariate(polynomial, rationals, variable).factor()[1]:
        if power > 1:
            continue
        if factor.degree() > 1:
            for position in range(len(positive_roots(algebra, factor))):
                yield RealPoint(algebra, rationals, variable, factor, position)
        elif (root := -factor[0] / factor[1]) > 0:
            yield RealPoint(algebra, {**rationals, variable: root})


def between_roots(
    algebra: Algebra, polynomials: list[Polynomial], rationals: Values, variable: int
) -> list[Any]:
    """A simple fraction in each interval into which the roots cut the positive numbers."""
    product = fmpq_poly([1])
    for polynomial in polynomials:
        algebra.spend(100 + 20 * len(polynomial))
        product *= univariate(polynomial, rationals, variable)
    balls = positive_roots(algebra, product // product.gcd(product.derivative()))
    ends = [Fraction(0)]
    for ball in balls:
        middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
        ends += [middle - radius, middle + radius]
    ends.append(ends[-1] + 2)
    return [fmpq(*_simplest(*gap).as_integer_ratio()) for gap in list(pairwise(ends))[::2]]


def positive_roots(algebra: Algebra, squarefree: Any) -> list[Any]:
    """Disjoint balls, in rising order. FLINT gives real roots an imaginary part of exactly 0."""
    integral = squarefree.numer()
    algebra.spend(200 + integral.degree() ** 2 * (100 + ctx.prec + integral.height_bits()) // 2)
    roots = [root.real for root, _ in integral.complex_roots() if root.imag == 0]
    return sorted((root for root in roots if root > 0), key=lambda root: _dyadic(root.mid()))


def univariate(polynomial: Polynomial, rationals: Values, variable: int) -> Any:
    terms = polynomial.subs(dict(rationals)).terms()
    by_power = {int(powers[variable]): coefficient for powers, coefficient in terms}
    return fmpq_poly([by_power.get(power, 0) for power in range(max(by_power, default=0) + 1)])


def evaluated(polynomial: Polynomial, values: Values) -> Any:
    total = fmpq(0)
    for powers, term in polynomial.terms():
        for variable, power in enumerate(powers):
            if power:
                term = values[variable] ** int(power) * term
        total = term + total
    return total


def _dyadic(exact_ball: Any) -> Fraction:
    mantissa, exponent = exact_ball.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """A fraction with small terms strictly between two that are not negative."""
    if math.floor(low) + 1 < high:
        return Fraction(math.floor(low) + 1)
    middle = (low + high) / 2
    candidates = (middle.limit_denominator(2**bits) for bits in count(1))
    return next(candidate for candidate in candidates if low < candidate < high)
