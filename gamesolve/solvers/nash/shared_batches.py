"""The search of a game with more players, in batches that are reported in their own order."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial
from heapq import heappop, heappush
from typing import Any, NamedTuple, get_args

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import is_exact_point
from gamesolve.model.run import Observer
from gamesolve.numerics.arrays import Array, Stop, is_exact
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.batches import Batch
from gamesolve.numerics.multilinear.search import search
from gamesolve.numerics.multilinear.settling import Finding, Means
from gamesolve.numerics.multilinear.supports import Payoffs
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.nash.isolated_log import Log
from gamesolve.solvers.nash.relay import Relay

HEAD_START = 0.3

Part = tuple[int, Batch]
Findings = list[Finding] | None  # those that say something; None if the search was stopped


class Progress(NamedTuple):
    """The first so many batches are searched, and these are their findings."""

    batches: int = 0
    findings: tuple[Finding, ...] = ()


def shared_findings(
    log: Log, payoffs: Payoffs, batches: Iterable[Batch], exact: bool | None
) -> Iterator[Finding]:
    """As `search` on each batch in turn. Supports that hold nothing are only counted."""
    game, run, meter = log.game, log.run, log.meter
    numbered, progress = enumerate(batches), Progress()
    wanted = {"kind": "batches", "exact": exact}
    if run.checkpoint and (saved := run.checkpoint.load(wanted, partial(_parse, game.shape))):
        progress = saved
        for finding in saved.findings:
            if not all(_may_be_equilibrium(game, point) for point in finding.points):
                raise run.checkpoint.damage()
            yield finding
        meter.nodes -= len(saved.findings)
        for _ in range(saved.batches):
            if (part := next(numbered, None)) is None:
                raise run.checkpoint.damage()
            meter.nodes += len(part[1])
            meter.spend(10 * len(part[1]))
    yield from Relay(Batches(payoffs, numbered, exact, meter, progress), run, meter).findings()


class Batches:
    def __init__(
        self,
        payoffs: Payoffs,
        parts: Iterator[Part],
        exact: bool | None,
        meter: Meter,
        progress: Progress,
    ) -> None:
        self._parts, self._meter, self._progress = parts, meter, progress
        self.search_away = partial(_search_away, payoffs, exact)
        self.search_here = partial(_search, payoffs, exact, stop=meter.should_stop)
        self.head_start = HEAD_START
        self._returned: list[Part] = []
        self._early: dict[int, list[Finding]] = {}

    def take(self, shares: int) -> Part | None:
        return heappop(self._returned) if self._returned else next(self._parts, None)

    def put_back(self, part: Part) -> None:
        heappush(self._returned, part)

    def settle(self, part: Part, done: Findings) -> list[Finding]:
        if done is None:
            self.put_back(part)
            return []
        self._early[part[0]] = done
        self._meter.nodes += len(part[1]) - len(done)
        count, ready = self._progress.batches, []
        while count in self._early:
            ready += self._early.pop(count)
            count += 1
        self._progress = Progress(count, self._progress.findings + tuple(ready))
        return ready

    def state(self) -> dict[str, Any]:
        count, findings = self._progress
        return {"batches": count, "findings": list(map(_written, findings))}


def _search_away(payoffs: Payoffs, exact: bool | None, part: Part, observer: Observer) -> Findings:
    return _search(payoffs, exact, part, lambda: observer.interrupted)


def _search(payoffs: Payoffs, exact: bool | None, part: Part, stop: Stop) -> Findings:
    try:
        findings = search(payoffs, part[1], Meter(stop), exact)
        return [found for found in findings if found.points or not found.resolved]
    except Stopped:
        return None


def _may_be_equilibrium(game: Game, point: tuple[Array, ...]) -> bool:
    """Floats are held to the tolerance later, where they can be refined."""
    return not is_exact_point(point) or audit(game, point, "nash", 0).passed


def _written(finding: Finding) -> dict[str, Any]:
    return {
        "support": finding.support,
        "means": finding.means,
        "points": [list(map(_strategy_written, point)) for point in finding.points],
        "continuum": bool(finding.continuum),
        "resolved": bool(finding.resolved),
    }


def _strategy_written(strategy: Array) -> list[Any]:
    """Fractions are in hexadecimal, which Python reads and writes at any length."""
    chances: list[Any] = strategy.tolist()
    if is_exact(strategy):
        return [f"{chance.numerator:x}/{chance.denominator:x}" for chance in chances]
    return chances


def _parse(shape: tuple[int, ...], state: Any) -> Progress:
    findings = tuple(_finding(shape, entry) for entry in state["findings"])
    return Progress(range(state["batches"] + 1)[-1], findings)


def _finding(shape: tuple[int, ...], entry: Any) -> Finding:
    support = tuple(
        tuple(range(size).index(action) for action in used)
        for size, used in zip(shape, entry["support"], strict=True)
    )
    points = [
        tuple(_strategy(size, chances) for size, chances in zip(shape, point, strict=True))
        for point in entry["points"]
    ]
    if (
        entry["means"] not in get_args(Means)
        or (entry["continuum"] and not points)
        or any(len(set(map(is_exact, point))) > 1 for point in points)
    ):
        raise ValueError
    return Finding(support, entry["means"], points, entry["continuum"], entry["resolved"])


def _strategy(size: int, chances: list[Any]) -> Array:
    strategy: Array
    if isinstance(chances[0], str):
        ratios = (str.split(chance, "/") for chance in chances)
        strategy = np.array([Fraction(int(top, 16), int(bottom, 16)) for top, bottom in ratios])
    else:
        strategy = np.array(chances, dtype=np.float64)
    slack = 0 if is_exact(strategy) else 1e-12
    if not (strategy.shape == (size,) and strategy.min() >= 0 and abs(sum(strategy) - 1) <= slack):
        raise ValueError
    return strategy
