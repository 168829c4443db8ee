"""One Nash equilibrium of a game with any number of players."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.model.game import Game
from gamesolve.model.points import pure_profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.homotopy.follower import Care
from gamesolve.numerics.homotopy.indifference import equilibria_near, largest_regret
from gamesolve.numerics.homotopy.logit import SATURATION, Logit
from gamesolve.numerics.polymatrix import Polymatrix
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.candidates import Candidates
from gamesolve.solvers.nash.gains import drop_dominated, scaled_gains
from gamesolve.solvers.nash.two_mixers import two_by_two

# Any equilibrium will do, so a jump to another branch is no harm.
_HASTY = Care(drift=0.1, turn=0.45, accuracy=1e-2)
_FIRST_POLISH = 50.0  # the precision at which Newton's method is first tried
_POLISH_EVERY = 3.0  # and the factor between tries
_FIRST_BUDGET = 300  # steps on one path, before another is tried
_BUDGET_GROWTH = 1.3
# So many paths followed to the end, all in vain, mean that floats cannot reach the tolerance.
_MOST_DEAD_ENDS = 24
# A step costs the cube of the number of actions. Beyond this many, they join as they are needed.
_MOST_ACTIONS_AT_ONCE = 400


def find_one(
    game: Game, run: Run, *, exact: bool | None = None, max_iterations: int | None = None
) -> Result:
    """A pure equilibrium, or else one on small supports, or else the end of a logit path."""
    stable = pure_equilibria(game, run.should_stop)
    keep_exact = exact is not False
    if stable is not None and stable.any():
        cell = [int(action) for action in np.unravel_index(stable.argmax(), game.shape)]
        run.step("search", tried="pure profiles", outcome=game.cell_labels(cell))
        point = pure_profile(game.shape, cell)
        details, stats = {"found_by": "pure profiles"}, {"iterations": 0, "paths": 0}
        return conclude(
            game, run, "nash", [point], keep_exact=keep_exact, details=details, stats=stats
        )
    if stable is None:
        return conclude(game, run, "nash", [], unfinished=True)
    run.step("search", tried="pure profiles", outcome="no equilibrium")
    found = Candidates(game, run.tol, exact)
    search = _Search(game, run, found, scaled_gains(game), max_iterations)
    method = search.find()
    return conclude(
        game,
        run,
        "nash",
        [found.best],
        keep_exact=keep_exact,
        details={"found_by": method},
        notes=found.notes(run),
        stats={"iterations": search.steps, "paths": search.paths},
    )


@dataclass
class _Search:
    game: Game
    run: Run
    found: Candidates
    gains: list[Floats]
    max_iterations: int | None
    steps: int = 0
    paths: int = 0

    def find(self) -> str:
        """Search until `found` will do, and name the last method tried."""
        for profile in two_by_two(self.gains, self._should_stop):
            self.found.offer(profile)
            if self._is_done():
                self.run.step("search", tried="two players mix two actions", outcome="found")
                return "small supports"
        self.run.step("search", tried="two players mix two actions", outcome="none found")
        kept = drop_dominated(self.gains, self._should_stop)
        total, left = sum(self.game.shape), sum(map(len, kept))
        self.run.step("search", tried="dominance", outcome=f"{left} of {total} actions are left")
        uniform = self._lifted([np.full(len(actions), 1 / len(actions)) for actions in kept], kept)
        self.found.offer(uniform)
        if left > _MOST_ACTIONS_AT_ONCE:
            kept = [np.array([reply]) for reply in self._best_replies(uniform)]
        while not (self._is_done() or self._should_stop()) and (more := self._search_among(kept)):
            kept = more
        return "homotopy"

    def _search_among(self, kept: list[Ints]) -> list[Ints] | None:
        """Search on these actions. Returns more, if their equilibrium has better replies."""
        whole = tuple(map(len, kept)) == self.game.shape
        part = Polymatrix(self.gains if whole else [g[np.ix_(*kept)] for g in self.gains])
        for flat in self._proposals(part):
            profile = self._lifted(part.split(flat), kept)
            self.found.offer(profile)
            if self._is_done():
                self.run.step("outcome", outcome="Newton's method reached an equilibrium")
                break
            if not whole and largest_regret(part, flat) <= 1e-9:
                replies = self._best_replies(profile)
                more = [np.union1d(old, [new]) for old, new in zip(kept, replies, strict=True)]
                if sum(map(len, more)) > part.size:
                    return more
        return None

    def _proposals(self, part: Polymatrix) -> Iterator[Floats]:
        """Polished points of logit paths: first from equal chances, then from random ones."""
        bias, dead_ends = np.zeros(part.size), 0
        for attempt in count():
            logit = Logit(part, np.ones(part.size), bias)
            budget = int(_FIRST_BUDGET * _BUDGET_GROWTH ** (attempt - dead_ends))
            before = self.steps
            yield from self._along_path(logit, budget)
            dead_ends += self.steps - before < budget
            if dead_ends == _MOST_DEAD_ENDS or self._should_stop():
                return
            bias = 2 * np.random.default_rng([self.run.seed, attempt]).normal(size=part.size)

    def _along_path(self, logit: Logit, budget: int) -> Iterator[Floats]:
        self.paths += 1
        point, due = logit.start(), _FIRST_POLISH
        stations = logit.curve(_HASTY).follow(point, SATURATION, self._should_stop)
        for station in islice(stations, 1, budget + 1):
            self.steps += 1
            self.run.progress(f"path {self.paths}, step {self.steps:,}")
            point = station.point
            if point[-1] >= due:
                due = _POLISH_EVERY * point[-1]
                yield from self._polished(logit, point)
        yield from self._polished(logit, point)
        yield logit.profile(point)

    def _polished(self, logit: Logit, point: Floats) -> Iterator[Floats]:
        profile, precision = logit.profile(point), float(point[-1])
        if self.run.tracing:
            regret = largest_regret(logit.game, profile)
            self.run.step(
                "path", path=self.paths, steps=self.steps, precision=precision, regret=regret
            )
        return equilibria_near(logit.game, profile, precision, self.run.should_stop)

    def _best_replies(self, profile: list[Floats]) -> list[int]:
        return [int(action_values(g, profile, p).argmax()) for p, g in enumerate(self.gains)]

    def _lifted(self, strategies: list[Floats], kept: list[Ints]) -> list[Floats]:
        return [
            np.bincount(actions, strategy, size).astype(np.float64)
            for actions, strategy, size in zip(kept, strategies, self.game.shape, strict=True)
        ]

    def _is_done(self) -> bool:
        return self.found.is_exact if self.found.wants_exact else self.found.verified

    def _should_stop(self) -> bool:
        if self.steps == self.max_iterations:
            self.run.stopped = "iteration limit"
        return self.run.should_stop() or self.run.stopped is not None
