"""Polynomials over the rationals in positive variables, with a price on every operation."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq_mpoly_ctx

from gamesolve.numerics.arrays import Array
from gamesolve.numerics.enumeration.meter import Meter

Polynomial: TypeAlias = Any  # FLINT's fmpq_mpoly

# FLINT cannot be interrupted, so it is given nothing that would keep it for long.
_MOST_TERMS = 4_000
_MOST_CHARACTERS = 150_000


class TooHard(Exception):
    """The polynomials have outgrown the allowance."""


class Factored(NamedTuple):
    """A sign, and the irreducible factors with their powers, less the plainly positive ones."""

    sign: int
    powers: list[tuple[Polynomial, int]]

    @property
    def factors(self) -> list[Polynomial]:
        return [factor for factor, _ in self.powers]


class Algebra:
    def __init__(self, variables: int, meter: Meter, allowance: float) -> None:
        self.context = fmpq_mpoly_ctx.get(("x", variables), "lex")
        self.variables: tuple[Polynomial, ...] = self.context.gens()
        self._meter, self._allowance = meter, allowance
        self._factored: dict[str, Factored] = {}

    def spend(self, work: int) -> None:
        self._allowance -= work
        if self._allowance < 0:
            raise TooHard
        self._meter.spend(work)

    def functions(self, system: Array) -> list[Polynomial]:
        """A system in the ratios of each mixer's probabilities to that of their first action."""
        sizes = system.shape[1:]
        self.spend(20 * system.size)
        monomials = [
            tuple(int(a == k) for a, n in zip(cell, sizes, strict=True) for k in range(1, n))
            for cell in np.ndindex(sizes)
        ]
        functions = []
        for tensor in system:
            # A function does not depend on its own player, whose axis would only add a factor.
            own = tuple(
                slice(1) if (tensor == tensor.take([0], axis)).all() else slice(None)
                for axis in range(len(sizes))
            )
            terms = np.zeros_like(tensor)
            terms[own] = tensor[own]
            pairs = zip(monomials, terms.ravel().tolist(), strict=True)
            functions.append(self.context.from_dict({m: c for m, c in pairs if c}))
        return functions

    def factored(self, polynomial: Polynomial) -> Factored:
        """The sign of the zero polynomial is 0."""
        text = str(polynomial)
        self.spend(60 + len(text) // 4)
        if text not in self._factored:
            if len(text) > _MOST_CHARACTERS:
                raise TooHard
            self.spend(300 + 3 * len(text))
            content, powers = polynomial.factor()
            self._factored[text] = Factored(
                (content > 0) - (content < 0),
                [(factor, int(power)) for factor, power in powers if min(factor.coeffs()) < 0],
            )
        return self._factored[text]

    def distinct_factors(self, polynomials: Iterable[Polynomial]) -> list[Polynomial]:
        found: list[Polynomial] = []
        for polynomial in polynomials:
            found += [f for f in self.factored(polynomial).factors if f not in found]
        return found

    def split(self, polynomial: Polynomial, variable: int) -> tuple[Polynomial, Polynomial]:
        """The coefficient of the variable's highest power, and the terms without that power."""
        top = self.variables[variable] ** degree(polynomial, variable)
        leading, rest = divmod(polynomial, top)
        return leading, rest

    def resultant(self, first: Polynomial, second: Polynomial, variable: int) -> Polynomial:
        self._charge_for_eliminating(first, second, variable)
        return first.resultant(second, variable)

    def remainder(self, dividend: Polynomial, divisor: Polynomial, variable: int) -> Polynomial:
        """The remainder of the dividend times a power of the divisor's leading coefficient."""
        leading = self.split(divisor, variable)[0]
        while (excess := degree(dividend, variable) - degree(divisor, variable)) >= 0:
            self.spend(100 + len(dividend) * len(divisor) // 2)
            top = self.split(dividend, variable)[0] * self.variables[variable] ** excess
            dividend = leading * dividend - top * divisor
        return dividend

    def _charge_for_eliminating(self, first: Polynomial, second: Polynomial, variable: int) -> None:
        low, high = degree(first, variable), degree(second, variable)
        degrees = [
            int(one * high + other * low)
            for index, (one, other) in enumerate(
                zip(first.degrees(), second.degrees(), strict=True)
            )
            if index != variable and (one or other)
        ]
        total = int(first.total_degree() * second.total_degree())
        terms = min(
            math.prod(d + 1 for d in degrees),
            math.comb(total + len(degrees), total),
            len(first) ** high * len(second) ** low,
        )
        if terms > _MOST_TERMS * (5 if low == 1 else 1):
            raise TooHard
        digits = len(str(first)) // len(first) * high + len(str(second)) // len(second) * low
        self.spend(100 + terms * (low * high) ** 2 * (1 + digits // 60) // 4)


def degree(polynomial: Polynomial, variable: int) -> int:
    return int(polynomial.degrees()[variable])


def variables_of(polynomial: Polynomial) -> list[int]:
    return [variable for variable, power in enumerate(polynomial.degrees()) if power > 0]
