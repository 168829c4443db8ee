"""One player's side of iterated dominance: a matrix that loses rows and columns."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Exacts, Floats, Ints, Stop, as_rows
from gamesolve.numerics.dominance.layers import find_layers, layer_weights
from gamesolve.numerics.dominance.mixtures import Advantages, Mixture, decide
from gamesolve.numerics.matrix_game.basis import block
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import Rescaled
from gamesolve.numerics.stopping import poll
from gamesolve.numerics.whole_numbers import in_exact_order, whole_numbers

_BELIEF_COLUMNS = 32
_FIRST_BLOCK = 8
_SMALL_MATRIX = 40_000


class Rows:
    """A row is an action, and a column what the others do.

    A row that is proven undominated keeps the columns that the proof used. It needs no second
    look until one of them goes, since losing rivals cannot hurt it.
    """

    def __init__(
        self, numbers: Rationals, rescaled: Rescaled, axis: int, weak: bool, stop: Stop
    ) -> None:
        self.numbers = numbers.rearranged(partial(as_rows, axis=axis))
        self.order: Floats = np.ascontiguousarray(in_exact_order(self.numbers, stop))
        self.values: Floats = np.ascontiguousarray(as_rows(rescaled.values, axis))
        self.rescaled, self.weak, self.stop = rescaled, weak, stop
        self.live = np.ones(len(self.order), dtype=bool)
        self._columns = np.arange(self.order.shape[1])
        self._proofs: dict[int, Ints] = {}

    def dominant(self) -> tuple[int, bool] | None:
        """The row that dominates each other row, and whether strictly."""
        best = self.order == self.order.max(axis=0)
        always = np.flatnonzero(best.all(axis=1))
        if len(always) != 1 or len(best) == 1:
            return None
        return int(always[0]), bool(np.count_nonzero(best) == best.shape[1])

    def remove_dominated(self, columns: Bools, mixed: bool) -> Iterator[tuple[int, Mixture]]:
        """Remove every row that is dominated on these columns, and yield what dominates it."""
        self._columns = np.flatnonzero(columns)
        self._proofs = {row: used for row, used in self._proofs.items() if columns[used].all()}
        if not self._doubtful():
            return
        self._keep_best_replies()
        doubtful = self._doubtful()
        tops = block(self.values, np.flatnonzero(self.live), self._columns).max(axis=0)
        for row in doubtful:
            if self.live[row]:
                poll(self.stop)
                yield from self._try_pure(row, tops, mixed)
        for row in self._doubtful() if mixed else ():
            poll(self.stop)
            if (mixture := self._try_mixed(row)) is not None:
                self.live[row] = False
                yield row, mixture

    def _doubtful(self) -> list[int]:
        return [row for row in np.flatnonzero(self.live).tolist() if row not in self._proofs]

    def _others(self, row: int) -> Ints:
        rows = np.flatnonzero(self.live)
        return np.asarray(rows[rows != row])

    def _keep_best_replies(self) -> None:
        """A best reply to a column is safe; from weak dominance, only if it is the only one."""
        rows = np.flatnonzero(self.live)
        order = block(self.order, rows, self._columns)
        best = order == order.max(axis=0)
        if self.weak:
            best &= best.sum(axis=0) == 1
        columns = self._columns[best.argmax(axis=1), None]
        safe = best.any(axis=1)
        self._proofs |= zip(rows[safe].tolist(), columns[safe], strict=True)

    def _try_pure(self, row: int, tops: Floats, mixed: bool) -> Iterator[tuple[int, Mixture]]:
        """Look first at the columns in which the row is nearest to the top."""
        shortfalls = tops - self.values[row, self._columns]
        columns = self._columns[np.argsort(shortfalls, kind="stable")]
        rivals = self._others(row)
        better, used = self._compare(row, rivals, columns, sign=1)
        if len(better):
            strongest = better[block(self.values, better, columns).sum(axis=1).argmax()]
            yield from self._remove_below(int(strongest), columns)
        elif not (mixed and len(rivals)):
            self._proofs[row] = used
        else:
            # Most undominated rows are the best reply to an even mix of their best few columns.
            columns = columns[:_BELIEF_COLUMNS]
            beaten = self._advantages(row, rivals, columns).at_most.cumsum(axis=1).max(axis=0) < 0
            if beaten.any():
                self._proofs[row] = columns[: beaten.argmax() + 1]

    def _remove_below(self, row: int, columns: Ints) -> Iterator[tuple[int, Mixture]]:
        worse, _ = self._compare(row, self._others(row), columns, sign=-1)
        everywhere = (block(self.order, worse, columns) < self.order[row, columns]).all(axis=1)
        by = {strict: Mixture({row: Fraction(1)}, strict) for strict in (False, True)}
        for other, strict in zip(worse.tolist(), everywhere.tolist(), strict=True):
            self.live[other] = False
            yield other, by[strict]

    def _compare(self, row: int, others: Ints, columns: Ints, sign: int) -> tuple[Ints, Ints]:
        """Those that dominate the row, or with sign -1 that it dominates; and the columns read."""
        differs = np.zeros(len(others), dtype=bool)
        read = 0
        while len(others) and read < len(columns):
            part = columns[read : 4 * read + _FIRST_BLOCK]
            read += len(part)
            theirs, own = sign * self.order[others[:, None], part], sign * self.order[row, part]
            above = theirs > own
            kept = (theirs >= own if self.weak else above).all(axis=1)
            others, differs = others[kept], (differs | above.any(axis=1))[kept]
        return others[differs], columns[:read]

    def _try_mixed(self, row: int) -> Mixture | None:
        rivals, columns = self._others(row), self._columns
        order, own = block(self.order, rivals, columns), self.order[row, columns]
        above, below = order > own, order < own
        if not self.weak and (chain := find_layers(above, below)):
            rivals, layers = rivals[chain[0]], chain[1]
            weights = layer_weights(self._exact_advantages(row, rivals, columns), layers)
            return Mixture.of(rivals, weights, everywhere=True)
        usable, open_columns, binds = _contest(above, below, self.weak)
        return self._try_program(row, rivals[usable], columns[open_columns], columns[binds])

    def _try_program(
        self, row: int, rivals: Ints, contested: Ints, binding: Ints
    ) -> Mixture | None:
        if not len(rivals):
            self._proofs[row] = binding
            return None
        found = decide(
            self._advantages(row, rivals, contested),
            lambda chosen: self._exact_advantages(row, rivals[chosen], contested),
            self.weak,
            self.stop,
        )
        if not isinstance(found, Mixture):
            self._proofs[row] = np.concatenate([binding, contested[found]])
            return None
        weights = {int(rivals[rival]): weight for rival, weight in found.weights.items()}
        return Mixture(weights, found.everywhere and len(contested) == len(self._columns))

    def _advantages(self, row: int, rivals: Ints, columns: Ints) -> Advantages:
        theirs, own = block(self.values, rivals, columns), self.values[row, columns]
        return Advantages.of(theirs, own, self.rescaled.error, self.rescaled.floor)

    def _exact_advantages(self, row: int, rivals: Ints, columns: Ints) -> Exacts:
        index = np.ix_(np.append(rivals, row), columns)
        if self._integers is None:
            integers, _ = whole_numbers(self.numbers[index], self.stop)
        else:
            integers = self._integers[index]
        advantages: Exacts = (integers[:-1] - integers[-1]).astype(object)
        return advantages

    @cached_property
    def _integers(self) -> Array | None:
        """The whole matrix, where converting it once is cheap."""
        small = self.order.size <= _SMALL_MATRIX
        found = whole_numbers(self.numbers) if small else self.numbers.short_decimals()
        return None if found is None else found[0]


def _contest(above: Bools, below: Bools, weak: bool) -> tuple[Bools, Bools, Bools]:
    """The rivals that a dominating mixture can use, and the columns that are still open.

    For weak dominance, where none of them beats the row, all must equal it. The third result
    marks the columns that ruled out rivals in this way.
    """
    usable = np.asarray(above.any(axis=1))
    binding = np.zeros(above.shape[1], dtype=bool)
    if not weak:
        return usable, ~binding, binding
    while (binds := ~above[usable].any(axis=0) & below[usable].any(axis=0)).any():
        usable &= ~below[:, binds].any(axis=1)
        binding |= binds
    return usable, np.asarray(above[usable].any(axis=0)), binding
