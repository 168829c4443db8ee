"""The `poa` command.

Pure Nash, mixed Nash, CE and CCE are nested sets. So a narrower kind's equilibria count for the
wider ones, and one that reaches a wider kind's proven extreme settles every kind between them.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, get_args

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.analysis.welfare import extreme_cell
from gamesolve.model.efficiency import Efficiency, Extremes, Kind, Total
from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, Option
from gamesolve.model.result import Equilibrium, Result
from gamesolve.model.run import Run, StopReason
from gamesolve.numerics.arrays import Bools

_KINDS: tuple[Kind, ...] = get_args(Kind)  # from narrow to wide
_OBJECTIVES = {1: "welfare", -1: "worst"}
# A total in floats that is this near zero, in payoff scales, is not fit to divide by.
_NEAR_ZERO = 1e-6


def poa(
    game: Game,
    run: Run,
    *,
    concept: Annotated[
        list[str] | None,
        Option("Only this kind: pure, nash, ce or cce. May be repeated.", metavar="KIND"),
    ] = None,
    prove: Annotated[
        bool, Option("Search all mixed Nash equilibria, however long it takes.")
    ] = False,
    exact: Exact = None,
) -> Efficiency:
    """Find the social optimum, and the prices of anarchy and stability.

    They compare the optimum with the worst and the best equilibrium: pure Nash, mixed Nash,
    correlated and coarse correlated. A price that is not proven is marked as a bound.

    $ gamesolve poa games/chicken.yaml
    $ gamesolve poa games/prisoners-dilemma.yaml --concept pure
    """
    kinds = _kinds(concept)
    optimum, stable = _in_cells(game, 1), pure_equilibria(game)
    assert stable is not None
    search = _Search(game, run, kinds, prove, exact)
    if game.is_constant_sum:
        optimum = replace(optimum, value=Fraction(0)) if game.type == "zero-sum" else optimum
        everywhere = Total(optimum.value, proven=True)
        best = worst = {kind: everywhere for kind in kinds if kind != "pure" or stable.any()}
    else:
        best, worst = search.extremes(1, optimum, stable), search.extremes(-1, None, stable)
    return Efficiency(
        game=game,
        optimum=optimum,
        optimum_at=f"({', '.join(optimum.details['profile'])})",
        extremes=tuple(
            Extremes(kind, best.get(kind), worst.get(kind), kind != "pure" or bool(stable.any()))
            for kind in kinds
        ),
        stopped=search.stopped,
        notes=search.notes(best, worst),
    )


def _kinds(concept: list[str] | None) -> list[Kind]:
    asked = [concept] if isinstance(concept, str) else list(concept or _KINDS)
    for name in asked:
        if name not in _KINDS:
            raise InputError(f"--concept cannot be '{name}'", suggestion(str(name), _KINDS))
    return [kind for kind in _KINDS if kind in asked]


def _in_cells(game: Game, sign: int, among: Bools | None = None) -> Total:
    if game.is_constant_sum:
        cell = [0] * len(game.shape)
        total = sum(game.numbers[(slice(None), *cell)].fractions(), Fraction(0))
    else:
        cell, total = extreme_cell(game, sign, among)
    return Total(game.sign * total, True, {"profile": game.cell_labels(cell)})


class _Search:
    """Looks for the best (sign 1) or the worst (sign -1) equilibrium of each kind."""

    def __init__(
        self, game: Game, run: Run, kinds: list[Kind], prove: bool, exact: bool | None
    ) -> None:
        self.game, self.kinds, self.prove, self.exact = game, kinds, prove, exact
        self.run = replace(run, trace=False)

    @property
    def stopped(self) -> StopReason | None:
        return self.run.stopped

    def extremes(self, sign: int, limit: Total | None, stable: Bools) -> dict[Kind, Total]:
        """`limit` is a total that no equilibrium goes beyond."""
        found: dict[Kind, Total] = {}
        if stable.any():
            found["pure"] = _in_cells(self.game, sign, stable)
        for kind in reversed(_KINDS[1:]):
            if "pure" in found and _reaches(found["pure"], limit):
                found[kind] = found["pure"]
            elif kind in self.kinds and (total := self._solve(kind, sign)):
                found[kind] = replace(total, proven=total.proven or _reaches(total, limit))
                limit = found[kind] if found[kind].proven else limit
        for narrow, wide in pairwise(_KINDS):
            if narrow in found and not (wide in found and found[wide].proven):
                known = [found[kind] for kind in (wide, narrow) if kind in found]
                found[wide] = replace(self._most_extreme(known, sign), proven=False)
        return found

    def notes(self, *sides: dict[Kind, Total]) -> tuple[str, ...]:
        settled = all("nash" in side and side["nash"].proven for side in sides)
        if settled or self.prove or self.stopped or "nash" not in self.kinds:
            return ()
        return ("--prove searches all mixed Nash equilibria, which may be slow.",)

    def _solve(self, kind: Kind, sign: int) -> Total | None:
        if self.run.should_stop():
            return None
        result, proven = self._nash(sign) if kind == "nash" else self._correlated(kind, sign)
        points = [point for point in result.equilibria if point.accepted] if result else []
        totals = [Total(_total(point), proven) for point in points]
        return self._most_extreme(totals, sign) if totals else None

    def _most_extreme(self, totals: list[Total], sign: int) -> Total:
        return max(totals, key=lambda total: sign * self.game.sign * total.value)

    def _correlated(self, kind: Kind, sign: int) -> tuple[Result | None, bool]:
        from gamesolve.solvers.correlated.commands import cce, ce

        solver = ce if kind == "ce" else cce
        result = solver(self.game, self.run, objective=_OBJECTIVES[sign], exact=self.exact)
        near_zero = _NEAR_ZERO * sum(self.game.scales)
        if any(not e.exact and abs(sum(e.payoffs)) < near_zero for e in result.equilibria):
            result = solver(self.game, self.run, objective=_OBJECTIVES[sign], exact=True)
        return result, result.status == "solved"

    def _nash(self, sign: int) -> tuple[Result | None, bool]:
        """Welfare is linear in each player's strategy, so extreme equilibria hold its extremes."""
        from gamesolve.solvers.nash.automatic import nash

        if self.prove and len(self.game.shape) == 2:
            result = nash(self.game, self.run, objective=_OBJECTIVES[sign], exact=self.exact)
            return result, result.status == "solved"
        return self._listing, self._listing is not None and self._listing.complete

    @cached_property
    def _listing(self) -> Result | None:
        from gamesolve.solvers.nash.automatic import nash

        try:
            return nash(self.game, self.run, all=self.prove, exact=self.exact)
        except NotApplicable:
            return None


def _total(point: Equilibrium) -> Fraction | float:
    return sum(point.exact.payoffs, Fraction(0)) if point.exact else sum(point.payoffs)


def _reaches(total: Total, limit: Total | None) -> bool:
    """Only exact totals prove anything by being equal."""
    if limit is None or isinstance(limit.value, float) or isinstance(total.value, float):
        return False
    return total.value == limit.value
