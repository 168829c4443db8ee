"""What a strategy guarantees, how much more could be, and the judge of such claims.

A player's safety is the value of a zero-sum game against one opponent, who picks all the other
players' actions. So `lp` solves it, and the verifier of equilibria checks it.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.formats.profiles import distribution, parse_profile
from gamesolve.formats.results import Saved, saved_points
from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint, Profile, is_exact_point
from gamesolve.model.run import Run
from gamesolve.model.verdict import Judgement, PlayerVerdict
from gamesolve.numerics.arrays import Array, Number, as_rows, is_exact
from gamesolve.solvers.zero_sum.lp import lp

_MOST_NAMED = 6
_ROUNDING = 1e-12  # of the payoff range; a miss by less is judged again, exactly


@dataclass(frozen=True, eq=False)
class Guarantee:
    """`strategy` secures `level`. Against `threat`, nothing beats that by more than `regret`."""

    strategy: Array
    threat: Array  # over the others' profiles
    level: Number  # in the game's own sense
    regret: Number
    accepted: bool
    pivots: int = 0


class Duel:
    """One player against all the others."""

    def __init__(self, game: Game, player: int, named: bool = False) -> None:
        own = game.numbers[player].rearranged(partial(as_rows, axis=player))
        stated = -own if game.sense == "cost" else own
        name, others = game.players[player], game.actions[:player] + game.actions[player + 1 :]
        labels = [f"({', '.join(cell)})" for cell in product(*others)] if named else []
        self.scale, self.range = game.scales[player], game.rescaled[player].unit
        self.game = Game(
            [stated, -stated],
            players=[name, f"against {name}"],
            actions=[game.actions[player], labels] if 0 < len(set(labels)) == len(labels) else None,
            sense=game.sense,
        )

    def solve(self, run: Run, exact: bool | None) -> Guarantee:
        result = lp(self.game, run, exact=exact)
        point = result.equilibria[0]
        found = self.judge(*(point.exact or point).strategies, tol=run.tol)
        if not (found.accepted or exact or run.stopped):
            return self.solve(run, exact=True)
        accepted = found.accepted and not (exact and result.status == "partial")
        return replace(found, accepted=accepted, pivots=result.stats["iterations"])

    def judge(self, strategy: Array, threat: Array, *, tol: float) -> Guarantee:
        """The two players' regrets in the duel add up to the gap between its bounds."""
        allowed = tol * self.scale
        point: Profile = [strategy, threat]
        if not is_exact_point(point):
            point = [vector.astype(np.float64) for vector in point]
        verdict = audit(self.game, point, "nash", allowed / (2 * max(self.game.scales)))
        excess = sum(standing.regret for standing in verdict.standings) - allowed
        if not (verdict.passed or is_exact_point(point)) and excess <= _ROUNDING * self.range:
            verdict = audit(self.game, [_read_exactly(strategy), _read_exactly(threat)], "nash", 0)
        own, other = verdict.standings
        regret = own.regret + other.regret
        level = self.game.sign * (own.payoff - other.regret) + 0
        if not is_exact_point(point):
            level, regret = float(level), float(regret)
        return Guarantee(strategy, threat, level, regret, verdict.passed or regret <= allowed)


def _read_exactly(vector: Array) -> Array:
    exact, used = np.zeros(len(vector), dtype=object), np.flatnonzero(vector)
    exact[used] = distribution(vector[used].tolist(), "the probabilities")
    return exact


def judge_saved(game: Game, saved: Saved, concept: Concept, tol: float) -> list[Judgement]:
    return [
        _judge(game, point.marginals(game.shape) if isinstance(point, Joint) else point, tol)
        for point in saved_points(game, saved)
    ]


def judge_typed(game: Game, claim: Any, concept: Concept, tol: float) -> Judgement:
    return _judge(game, parse_profile(game, claim), tol)


def _judge(game: Game, profile: Profile, tol: float) -> Judgement:
    """A payoff is what the strategy guarantees, and a regret what the safest one adds to that."""
    verdicts, passed = [], True
    for player, strategy in enumerate(profile):
        duel = Duel(game, player)
        best = duel.solve(Run(tol=min(tol, 1e-9) / 4), exact=is_exact(strategy))
        found = duel.judge(strategy, best.threat, tol=tol)
        safer = None if found.accepted else _in_words(game.actions[player], best.strategy)
        name, passed = game.players[player], passed and found.accepted
        verdicts.append(PlayerVerdict(name, found.level, found.regret, duel.scale, safer))
    return Judgement(passed, tuple(verdicts))


def _in_words(labels: tuple[str, ...], strategy: Array) -> str:
    used = np.flatnonzero(strategy)
    if len(used) == 1:
        return labels[int(used[0])]
    if len(used) > _MOST_NAMED:
        return f"a mix of {len(used):,} actions"
    return ", ".join(f"{labels[action]}={float(strategy[action]):.4g}" for action in used)
