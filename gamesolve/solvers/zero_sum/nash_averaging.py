"""Ratings against the equilibrium of maximum entropy (Balduzzi and others, 2018)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gamesolve.analysis.advantages import advantages
from gamesolve.model.game import Game
from gamesolve.model.ranking import Ranking, Rating, Scores, TableKind
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.solvers.zero_sum.lp import lp


class _Copies:
    """Equal rows, in groups that are in the order of their first rows."""

    def __init__(self, matrix: Floats) -> None:
        groups = defaultdict(list)
        for index, row in enumerate(matrix + 0.0):
            groups[row.tobytes()].append(index)
        self.groups = list(groups.values())
        self.firsts = [group[0] for group in self.groups]
        self.group_of: Ints = np.empty(len(matrix), dtype=np.int64)
        for number, group in enumerate(self.groups):
            self.group_of[group] = number

    def shared(self, weights: Floats) -> Floats:
        return np.asarray((weights / np.bincount(self.group_of))[self.group_of])

    def named(self, names: Sequence[str]) -> list[tuple[str, ...]]:
        return [tuple(names[k] for k in group) for group in self.groups if len(group) > 1]


def nash_averages(scores: Scores, run: Run, kind: TableKind | None, raw: bool) -> Ranking:
    """Copies are merged first: each would draw entropy, and so weight, to its original."""
    table = advantages(scores, kind, raw)
    rows, columns = _Copies(table.matrix), _Copies(table.matrix.T)
    merged = table.matrix[np.ix_(rows.firsts, columns.firsts)]
    game = Game(merged)
    result = lp(game, run, objective="entropy", exact=False)
    found = result.equilibria[0]
    own, opposing = found.strategies
    # The equilibrium is no more precise than this, so nearer ratings are ties.
    tie = run.tol * min(game.scales)
    ratings = merged @ opposing
    copies, tasks = rows.named(table.agents), tuple[Rating, ...]()
    if table.kind == "tasks":
        copies += columns.named(table.columns)
        hardness, means = (own @ merged)[columns.group_of], table.matrix.mean(axis=0)
        tasks = _ranked(table.columns, hardness, columns.shared(opposing), means, tie, order=1)
    else:
        ratings[np.abs(ratings) <= tie] = 0
    means = table.matrix.mean(axis=1)
    return Ranking(
        game=scores,
        kind=table.kind,
        unit=table.unit,
        status=result.status,
        stopped=result.stopped,
        agents=_ranked(table.agents, ratings[rows.group_of], rows.shared(own), means, tie, -1),
        tasks=tasks,
        copies=tuple(copies),
        regret=found.regret,
        notes=tuple(table.notes),
        stats=result.stats,
    )


def _ranked(
    names: Sequence[str], ratings: Floats, weights: Floats, means: Floats, tie: float, order: int
) -> tuple[Rating, ...]:
    """Rising with `order` 1, or falling with -1. Ties share a rank, the heaviest first."""
    ranked: list[Rating] = []
    for place, k in enumerate(np.argsort(order * ratings, kind="stable").tolist(), 1):
        rank, rating = place, float(ratings[k])
        if ranked and abs(rating - ranked[-1].rating) <= tie:
            rank, rating = ranked[-1].rank, ranked[-1].rating
        ranked.append(Rating(names[k], rank, rating, float(weights[k]), float(means[k])))
    places = {name: place for place, name in enumerate(names)}
    return tuple(sorted(ranked, key=lambda r: (r.rank, -round(r.weight, 9), places[r.name])))
