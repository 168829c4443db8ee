"""What a resource costs at each load, in whole numbers."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import comb


class Curve(ABC):
    """A function of the loads from 1 to `most`."""

    most: int

    @abstractmethod
    def at(self, load: int) -> int: ...

    @abstractmethod
    def sum_to(self, load: int) -> int:
        """The values at 1, 2, ..., `load` added up: one term of Rosenthal's potential."""

    @abstractmethod
    def marginal(self) -> "Curve":
        """What each further user adds to the cost of all, so `sum_to` is the total cost."""

    @abstractmethod
    def negated(self) -> "Curve": ...

    @abstractmethod
    def _inner_turns(self) -> list[int]: ...

    @cached_property
    def turns(self) -> list[int]:
        """Loads in rising order, such that the curve is monotone from each to the next."""
        return self._inner_turns()

    def near(self, load: int) -> int:
        """The value at the nearest load that the curve has."""
        return self.at(1 if load < 1 else self.most if load > self.most else load)

    def corners(self, low: int, high: int) -> list[int]:
        """`low`, `high` and the turns between, cut to the curve's loads. Extremes lie there."""
        low, high = min(max(low, 1), self.most), min(max(high, 1), self.most)
        turns = self.turns
        return [low, *turns[bisect_right(turns, low) : bisect_left(turns, high)], high]

    def is_rising(self) -> bool:
        """Whether the curve never falls."""
        values = list(map(self.at, self.corners(1, self.most)))
        return values == sorted(values)

    def crossings(self, level: int, low: int, high: int) -> Iterator[int]:
        """The loads from `low` to below `high` after which the curve passes `level`."""
        for first, last in pairwise(self.corners(low, high)):
            above = self.at(first) > level
            if (self.at(last) > level) != above:
                later = range(first + 1, last + 1)
                yield first + bisect_left(later, True, key=lambda x: (self.at(x) > level) != above)


class Polynomial(Curve):
    def __init__(self, coefficients: Sequence[int], most: int) -> None:
        self.coefficients, self.most = tuple(coefficients), most
        self._falling = self.coefficients[::-1]

    def at(self, load: int) -> int:
        value = 0
        for coefficient in self._falling:
            value = value * load + coefficient
        return value

    def sum_to(self, load: int) -> int:
        if not load:
            return 0
        total, binomial = 0, 1
        for order, difference in enumerate(self._differences):
            binomial = binomial * (load - order) // (order + 1)
            total += difference * binomial
        return total

    def marginal(self) -> Curve:
        return Polynomial((0, *self.coefficients), self.most)._steps()

    def negated(self) -> Curve:
        return Polynomial([-coefficient for coefficient in self.coefficients], self.most)

    @cached_property
    def _differences(self) -> list[int]:
        """Newton's forward differences at load 1."""
        values = [self.at(load + 1) for load in range(len(self.coefficients))]
        leading = []
        while values:
            leading.append(values[0])
            values = [after - before for before, after in pairwise(values)]
        return leading

    def _steps(self) -> "Polynomial":
        """The value at x less the value at x - 1."""
        terms = list(enumerate(self.coefficients))
        steps = [
            sum(
                (-1) ** (n - power + 1) * comb(n, power) * factor
                for n, factor in terms[power + 1 :]
            )
            for power in range(len(terms) - 1)
        ]
        return Polynomial(steps, self.most)

    def _inner_turns(self) -> list[int]:
        varying = self.coefficients[1:]
        if not varying or min(varying) >= 0 or max(varying) <= 0:
            return []
        return list(self._steps().crossings(0, 1, self.most))


class Table(Curve):
    def __init__(self, values: Sequence[int]) -> None:
        self.values, self.most = tuple(values), len(values)
        self._sums = list(accumulate(values, initial=0))

    def at(self, load: int) -> int:
        return self.values[load - 1]

    def sum_to(self, load: int) -> int:
        return self._sums[load]

    def marginal(self) -> Curve:
        totals = [load * value for load, value in enumerate((0, *self.values))]
        return Table([after - before for before, after in pairwise(totals)])

    def negated(self) -> Curve:
        return Table([-value for value in self.values])

    def _inner_turns(self) -> list[int]:
        rises = [after > before for before, after in pairwise(self.values)]
        return [load for load, (one, next_) in enumerate(pairwise(rises), 2) if one != next_]


def sum_over(curves: Sequence[Curve], loads: Sequence[int]) -> int:
    """Rosenthal's potential of the curves. That of marginal curves is the total cost."""
    return sum(curve.sum_to(load) for curve, load in zip(curves, loads, strict=True) if load)
