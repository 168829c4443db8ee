"""Walk Lemke-Howson paths in a game: one label, a race of labels, or every path in reach."""

import math
import time
from collections import deque
from collections.abc import Sequence

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array, Exacts, Ints, Stop, is_exact, never
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.lemke_howson.path import (
    Basis,
    ExactPolyhedra,
    FloatPolyhedra,
    Path,
    Polyhedra,
)
from gamesolve.numerics.lemke_howson.race import promising_labels, turns
from gamesolve.numerics.lemke_howson.vertex import Vertex, refactorise, support, weights
from gamesolve.numerics.rationals import as_fractions
from gamesolve.solvers.conclusion import LARGEST_EXACT_SUPPORT
from gamesolve.solvers.strategic import with_plain_gains

# Up to this many cells, exact pivots cost little more than float ones.
_MOST_CELLS_FOR_EXACT_PIVOTS = 256
_LOST_PATHS_BEFORE_EXACT = 8
# Pivots times support times actions. Each costs about half a microsecond in exact numbers.
_MOST_WORK_FOR_FRACTIONS_ALONE = 5_000_000
_NEGLIGIBLE_PROBABILITY = 1e-13
_LARGEST_FACTOR = 1e100
_FAR_ABOVE_ROUNDING = 1e-9
_DECIMALS_THAT_TELL_POINTS_APART = 9
_SECONDS_FOR_A_LAST_RESORT = 0.3


class _FloatsFailed(Exception):
    """The search must be repeated in exact numbers."""


class Search:
    """Holds what was found, the count of pivots, and the arithmetic in use."""

    def __init__(self, game: Game, run: Run, exact: bool | None, limit: int | None) -> None:
        self.game, self.run, self.exact = game, run, exact
        self.limit = limit or math.inf
        self.pivots = self.paths = 0
        self.fell_back = self.settled = False
        self.found: list[Profile] = []
        self.shown: Path | None = None  # the path that arrived, or else the longest
        self._numbers: dict[object, int] = {}
        self.polyhedra: Polyhedra = (
            ExactPolyhedra(game.numbers)
            if exact is not False and math.prod(game.shape) <= _MOST_CELLS_FOR_EXACT_PIVOTS
            else in_floats(game, run.should_stop)
        )

    def find_one(self, label: int | None) -> bool:
        """Whether a path was followed to its end."""
        if label is None:
            floats = self.polyhedra
            labels = promising_labels(
                floats if isinstance(floats, FloatPolyhedra) else in_floats(self.game)
            )
        else:
            labels = [label]
        try:
            return self._race(labels)
        except _FloatsFailed:
            self._fall_back()
            return self._race(labels)

    def find_all(self) -> bool:
        """Whether every path was followed to its end."""
        try:
            return self._explore()
        except _FloatsFailed:
            self._fall_back()
            return self._explore()

    def _fall_back(self) -> None:
        self.polyhedra, self.fell_back, self.shown = ExactPolyhedra(self.game.numbers), True, None
        self.run.steps[:] = [step for step in self.run.steps if step["step"] != "path"]

    def _race(self, labels: Sequence[int]) -> bool:
        # In a constant-sum game all paths are about as long, so trying others gains nothing.
        tries = len(labels) > 1 and not self.game.is_constant_sum
        lost = 0
        for path, until in turns(self.polyhedra, labels, tries):
            if not self._walk(path, until):
                return False
            if path.outcome == "equilibrium" and (self._record(path) or self._settle(path)):
                self.shown = path
                return True
            lost += path.outcome != "walking"
            if lost == _LOST_PATHS_BEFORE_EXACT:
                break
        raise _FloatsFailed

    def _explore(self) -> bool:
        """Drop each label at the artificial equilibrium, and then at each one reached."""
        starts: deque[tuple[Path | None, int]] = deque([(None, 0)])
        # The labels by which an equilibrium was reached lead back to where they came from.
        arrivals: dict[Basis | None, set[int]] = {None: set()}
        numbers: dict[Basis, int] = {}
        while starts:
            start, number = starts.popleft()
            used = arrivals[start.basis if start else None]
            for label in range(sum(self.game.shape)):
                if label in used:
                    continue
                path = Path(self.polyhedra, label, start)
                if not self._walk(path, math.inf):
                    return False
                if path.outcome != "equilibrium":
                    raise _FloatsFailed
                if (basis := path.basis) not in arrivals:
                    arrivals[basis], numbers[basis] = set(), self._record(path)
                    if not numbers[basis]:
                        raise _FloatsFailed
                    starts.append((path, numbers[basis]))
                arrivals[basis].add(label)
                self._trace_path(number, path, numbers[basis])
        return True

    def _trace_path(self, start: int, path: Path, end: int) -> None:
        if self.run.tracing:
            self.run.step(
                "path",
                start=describe(self.game, self.found[start - 1]) if start else "artificial",
                label=label_name(self.game, path.label),
                pivots=path.pivots,
                end=describe(self.game, self.found[end - 1]),
            )

    def _walk(self, path: Path, until: float) -> bool:
        """Follow a path to its end, or to its pivot number `until`. False if a limit came first."""
        while path.outcome == "walking" and (before := path.pivots) < until:
            if self.pivots >= self.limit:
                self.run.stopped = "iteration limit"
                return False
            if self.run.should_stop():
                return False
            path.advance(int(min(until - before, self.limit - self.pivots, 2**30)))
            self.pivots += path.pivots - before
            self.paths += before == 0 < path.pivots
            if self.shown is None or path.pivots > self.shown.pivots:
                self.shown = path
            self.run.progress(f"{self.pivots:,} pivots on {self.paths:,} paths")
        return True

    def _record(self, path: Path) -> int:
        """The number, from 1, of the equilibrium at the path's end; 0 if there is none."""
        profile = self._end_of(path)
        if profile is None:
            return 0
        both = np.concatenate(profile)
        if not self._wanted_exactly(profile):
            both = both.astype(np.float64).round(_DECIMALS_THAT_TELL_POINTS_APART)
        used = both.nonzero()[0]
        key = (*used.tolist(), *both[used].tolist())
        if key not in self._numbers:
            self.found.append(profile)
            self._numbers[key] = len(self.found)
        return self._numbers[key]

    def _settle(self, path: Path) -> bool:
        """Accept an end that is within tolerance but not exact, if an exact path would be slow."""
        work = path.pivots * len(support(path.vertices[0])) * max(self.game.shape)
        if self.exact is None and work > _MOST_WORK_FOR_FRACTIONS_ALONE:
            profile = position(path)
            if self._is_within_tolerance(profile):
                self.found, self.settled = [profile], True
        return self.settled

    def _is_within_tolerance(self, profile: Profile) -> bool:
        is_point = all(strategy.any() for strategy in profile)
        return is_point and audit(self.game, profile, "nash", self.run.tol).passed

    def _wanted_exactly(self, profile: Profile) -> bool:
        if self.exact is None:
            return all(np.count_nonzero(s) <= LARGEST_EXACT_SUPPORT for s in profile)
        return self.exact

    def _end_of(self, path: Path) -> Profile | None:
        if self.polyhedra.exact:
            return position(path)
        if not all(map(refactorise, path.vertices)):
            return None
        profile = position(path)
        if not self._wanted_exactly(profile) and self._is_within_tolerance(profile):
            return profile
        return _solved_exactly(self.game, path)


def last_resort(game: Game, run: Run) -> list[Profile]:
    """For a search that the clock or Ctrl-C left empty-handed: an equilibrium, if one is quick."""
    if not run.should_stop():
        return []
    moment = Run(tol=run.tol, deadline=time.monotonic() + _SECONDS_FOR_A_LAST_RESORT)
    search = Search(game, moment, None, None)
    search.find_one(None)
    return search.found


def position(path: Path) -> list[Array]:
    """Both strategies where the path now is. A player yet to move has all zeros."""
    return [_strategy(vertex) for vertex in path.vertices]


def label_name(game: Game, label: int) -> str:
    """A label's number, from 1, and its action."""
    rows = game.shape[0]
    player, action = (0, label) if label < rows else (1, label - rows)
    name = game.actions[player][action]
    owner = f"{game.players[player]} " if name.isdecimal() else ""
    return f"{label + 1} ({owner}{name})"


def describe(game: Game, profile: Profile) -> str:
    """The actions in use, such as 'top+middle, left'."""
    used = [
        [names[action] for action in strategy.nonzero()[0]]
        for names, strategy in zip(game.actions, profile, strict=True)
    ]
    return ", ".join("+".join(names) for names in used)


def in_floats(game: Game, stop: Stop = never) -> FloatPolyhedra:
    """In units of each player's payoff scale, so that a huge penalty hides no differences."""
    game = with_plain_gains(game, stop)
    factors = [
        float(scaling.unit) / scale if scale * _LARGEST_FACTOR > float(scaling.unit) else 1.0
        for scaling, scale in zip(game.scalings, game.scales, strict=True)
    ]
    return FloatPolyhedra(game.scalings, factors)


def _strategy(vertex: Vertex) -> Array:
    strategy = weights(vertex)
    if is_exact(strategy):
        integers = np.array([int(weight) for weight in strategy], dtype=object)
        return as_fractions(integers, sum(integers) or 1)
    strategy[~(strategy > _NEGLIGIBLE_PROBABILITY)] = 0
    strategy /= strategy.sum() or 1
    return strategy


def _solved_exactly(game: Game, path: Path) -> Profile | None:
    """The exact point of the basis at which a float path ended, if it is an equilibrium."""
    supports = [support(vertex) for vertex in path.vertices]
    size, profile = len(supports[0]), []
    for player in (0, 1):
        block, _ = game.integer_block(1 - player, supports)
        system: Exacts = np.zeros((size + 1, size + 1), dtype=object)
        system[0, 1:], system[1:, 0], system[1:, 1:] = 1, -1, block if player else block.T
        solution = solve_integers(system, np.array([1] + [0] * size, dtype=object))
        if solution is None or min(solution[0][1:]) < 0:
            return None
        strategy: Exacts = np.zeros(game.shape[player], dtype=object)
        strategy[supports[player]] = as_fractions(solution[0][1:], solution[1])
        profile.append(strategy)
    is_clear = all(_others_are_worse(game, profile, p, supports) for p in (0, 1))
    return profile if is_clear or audit(game, profile, "nash", 0.0).passed else None


def _others_are_worse(game: Game, profile: Profile, player: int, supports: list[Ints]) -> bool:
    """Whether floats show that no action can match the support's, which saves an exact audit."""
    scaling, equals, theirs = game.scalings[player], supports[player], supports[1 - player]
    met = scaling.source[theirs].T if player else scaling.source[:, theirs]
    values = scaling.values_of(met) @ profile[1 - player][theirs].astype(np.float64)
    doubt = _FAR_ABOVE_ROUNDING * (1 + scaling.floor)
    return bool(np.count_nonzero(values > values[equals].min() - doubt) == len(equals))
