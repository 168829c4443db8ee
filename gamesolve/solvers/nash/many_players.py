"""One Nash equilibrium of a game with any number of players."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

import numpy as np

from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.model.game import Game
from gamesolve.model.points import pure_profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats, Ints, spread
from gamesolve.numerics.contraction import action_values
from gamesolve.numerics.homotopy.follower import Care
from gamesolve.numerics.homotopy.indifference import equilibria_near, largest_regret
from gamesolve.numerics.homotopy.logit import SATURATION, Logit
from gamesolve.numerics.polymatrix import Polymatrix
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.candidates import Candidates
from gamesolve.solvers.nash.gains import scaled_gains
from gamesolve.solvers.nash.two_mixers import two_by_two

# Any equilibrium will do, so a jump to another branch is no harm.
_HASTY = Care(drift=0.1, turn=0.45, accuracy=1e-2)
_FIRST_POLISH = 50.0  # the precision at which Newton's method is first tried
_POLISH_EVERY = 3.0  # and the factor between tries
_FIRST_BUDGET = 300  # steps on one path, before another is tried
_BUDGET_GROWTH = 1.3
# Paths followed to the end in vain: before more digits are tried, and before the search gives up.
_DEAD_ENDS_IN_FLOATS = 8
_MOST_DEAD_ENDS = 60
# A step costs the cube of the number of actions. Beyond this many, they join as they are needed.
_MOST_ACTIONS_AT_ONCE = 400
_MOST_ACTIONS_ON_A_PATH = 2_000
_PENALTY = 1e3  # in units of the payoff scale
_SOLVED_IN_PART = 1e-9


def find_one(
    game: Game, run: Run, *, exact: bool | None = None, max_iterations: int | None = None
) -> Result:
    """A pure equilibrium, or else one on small supports, or else the end of a logit path."""
    stable = pure_equilibria(game, run.should_stop)
    if stable is not None and stable.any():
        cell = [int(action) for action in np.unravel_index(stable.argmax(), game.shape)]
        run.step("search", tried="pure profiles", outcome=game.cell_labels(cell))
        point = pure_profile(game.shape, cell)
        details, stats = {"algorithm": "pure"}, {"iterations": 0, "paths": 0}
        return conclude(
            game, run, "nash", [point], keep_exact=exact is not False, details=details, stats=stats
        )
    if stable is None:
        return conclude(game, run, "nash", [], unfinished=True)
    run.step("search", tried="pure profiles", outcome="no equilibrium")
    found = Candidates(game, run, exact)
    search = _Search(game, run, found, scaled_gains(game), max_iterations)
    method = search.find()
    stats = {"iterations": search.steps, "paths": search.paths}
    return replace(found.result(), details={"algorithm": method}, stats=stats)


def _is_large_part(actions: list[Ints], total: int) -> bool:
    """Whether supports look so large that one path on all actions beats many on ever more."""
    return total <= min(_MOST_ACTIONS_ON_A_PATH, 10 * sum(map(len, actions)))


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
                return "small-supports"
        self.run.step("search", tried="two players mix two actions", outcome="none found")
        kept = self._undominated()
        total, left = sum(self.game.shape), sum(map(len, kept))
        self.run.step("search", tried="dominance", outcome=f"{left} of {total} actions are left")
        uniform = self._lifted([np.full(len(actions), 1 / len(actions)) for actions in kept], kept)
        self.found.offer(uniform)
        if not self._is_done():
            self._follow_paths(kept)
        return "homotopy"

    def _undominated(self) -> list[Ints]:
        """Removing weakly dominated actions may lose equilibria, but never all, and adds none."""
        from gamesolve.analysis.dominance import remove_dominated

        reduction = remove_dominated(self.game, self.run, weak=True, mixed=False)
        return [np.array(actions) for actions in reduction.remaining]

    def _follow_paths(self, kept: list[Ints]) -> None:
        """First from equal chances on all actions; then from random ones, with more patience."""
        total = sum(map(len, kept))
        too_many = total > _MOST_ACTIONS_AT_ONCE
        has_penalties = min(tensor.min() for tensor in self.gains) < -_PENALTY
        budget, dead_ends = float(max(_FIRST_BUDGET, 3 * min(total, _MOST_ACTIONS_ON_A_PATH))), 0
        for attempt in count():
            actions: list[Ints] | None = kept
            # A small part of the game often steers clear of the penalties.
            if too_many or (has_penalties and attempt % 4):
                actions = [self._random.choice(own, 1) for own in kept]
            while actions:
                before = self.steps
                actions = self._search_among(actions, 2.0 if attempt else 0.0, int(budget))
                if too_many and actions and _is_large_part(actions, total):
                    actions = kept
            if self.steps - before < int(budget):
                dead_ends += 1
            else:
                budget *= _BUDGET_GROWTH
            if dead_ends >= _DEAD_ENDS_IN_FLOATS:
                self.found.refine()
            if self._is_done() or self._should_stop() or dead_ends == _MOST_DEAD_ENDS:
                return

    def _search_among(self, kept: list[Ints], deviation: float, budget: int) -> list[Ints] | None:
        """Follow one path on these actions. Returns more, if its end has better replies."""
        whole = tuple(map(len, kept)) == self.game.shape
        part = Polymatrix(self.gains if whole else [g[np.ix_(*kept)] for g in self.gains])
        bias = self._random.normal(0, deviation, part.size) if deviation else np.zeros(part.size)
        for flat in self._along_path(Logit(part, np.ones(part.size), bias), budget):
            profile = self._lifted(part.split(flat), kept)
            self.found.offer(profile)
            if self._is_done():
                self.run.step("search", tried="Newton's method from there", outcome="found")
                break
            if not whole and largest_regret(part, flat) <= _SOLVED_IN_PART:
                more = [self._widened(own, profile, player) for player, own in enumerate(kept)]
                if sum(map(len, more)) > part.size:
                    return more
        return None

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

    @cached_property
    def _random(self) -> "np.random.Generator":
        return np.random.default_rng(self.run.seed)

    def _polished(self, logit: Logit, point: Floats) -> Iterator[Floats]:
        profile, precision = logit.profile(point), float(point[-1])
        if self.run.tracing:
            regret = largest_regret(logit.game, profile)
            self.run.step(
                "path", path=self.paths, steps=self.steps, precision=precision, regret=regret
            )
        return equilibria_near(logit.game, profile, precision, self.run.should_stop)

    def _widened(self, actions: Ints, profile: list[Floats], player: int) -> Ints:
        """With the best of the better replies: up to half as many again, so that rounds are few."""
        values = action_values(self.gains[player], profile, player)
        best = np.argsort(-values, kind="stable")[: (len(actions) + 1) // 2]
        return np.union1d(actions, best[values[best] > values[actions].max()])

    def _lifted(self, strategies: list[Floats], kept: list[Ints]) -> list[Floats]:
        return [
            spread(strategy, actions, size)
            for actions, strategy, size in zip(kept, strategies, self.game.shape, strict=True)
        ]

    def _is_done(self) -> bool:
        return self.found.is_exact if self.found.wants_exact else self.found.verified

    def _should_stop(self) -> bool:
        return self.run.should_stop_after(self.steps, self.max_iterations)
