"""Definitions, followed slowly and in fractions, to test the structure commands against."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st

import gamesolve
from tests.support import tied_payoffs

# Factors and shifts that change no preference.
DISGUISES = [
    (1, 0),
    (10**15, 0),
    (Fraction(1, 10**15), 0),
    (1, 10**15),
    (Fraction(1, 3), -(10**18)),
]


@st.composite
def games(draw, most_players=3, most_actions=4, values=(0, 3)):
    """Tied games of payoffs or costs, at any scale."""
    count = draw(st.integers(1, most_players))
    payoffs = draw(tied_payoffs(count, most_actions if count < 3 else 3, values))
    factor, shift = draw(st.sampled_from(DISGUISES))
    sense = draw(st.sampled_from(["payoff", "cost"]))
    return game_of(payoffs.astype(object) * factor + shift, sense=sense)


def game_of(payoffs, **options):
    return gamesolve.Game(payoffs, players="ABCDEFGH"[: len(payoffs)], **options)


def rows_of(game, player, live=None):
    """The player's payoffs, with a row per own action and a column per live opposing profile."""
    live = list(live or map(range, game.shape))
    live[player] = range(game.shape[player])
    block = game.numbers.fractions()[player][np.ix_(*live)]
    return np.moveaxis(block, player, 0).reshape(game.shape[player], -1)


def dominates(mixed_row, row, weak):
    return all(mixed_row >= row) and any(mixed_row > row) if weak else all(mixed_row > row)


def is_dominated(rivals, row, weak, mixed):
    """For small whole numbers, where a float LP cannot be misled."""
    if not (mixed and len(rivals)):
        return any(dominates(rival, row, weak) for rival in rivals)
    from scipy.optimize import linprog

    gains = rivals - row
    gains = (gains / (np.abs(gains).max() or 1)).astype(float).T
    columns, count = gains.shape
    # Maximise the total advantage with none negative, or else the least advantage.
    found = linprog(
        np.append(-gains.sum(axis=0), 0) if weak else np.append(np.zeros(count), -1),
        np.column_stack([-gains, np.ones(columns)]),
        np.zeros(columns),
        [[1] * count + [0]],
        [1],
        [(0, None)] * count + [(0, 0) if weak else (None, None)],
    )
    return found.status == 0 and -found.fun > 1e-7


def check_reduction(game, weak, mixed):
    """Each round removes exactly the dominated actions, by mixtures that do dominate."""
    report = gamesolve.solve(game, "dominance", weak=weak, pure=not mixed)
    live = [list(range(size)) for size in game.shape]
    for number in range(1, report.stats["rounds"] + 2):
        tables = [rows_of(game, player, live) for player in range(len(live))]
        expected = {
            (player, action)
            for player, rows in enumerate(tables)
            for action in live[player]
            if is_dominated(
                rows[[a for a in live[player] if a != action]], rows[action], weak, mixed
            )
        }
        removals = [removal for removal in report.removals if removal.round == number]
        assert sorted(expected) == [(removal.player, removal.action) for removal in removals]
        for removal in removals:
            rows, by = tables[removal.player], removal.by
            assert sum(by.values()) == 1
            assert min(by.values()) > 0
            assert set(by) <= set(live[removal.player]) - {removal.action}
            mixture = sum(weight * rows[action] for action, weight in by.items())
            assert dominates(mixture, rows[removal.action], weak)
            assert (removal.strength == "strict") == dominates(mixture, rows[removal.action], False)
        live = [[a for a in own if (p, a) not in expected] for p, own in enumerate(live)]
    assert report.remaining == tuple(map(tuple, live))
    return report


def switched(cell, player, action):
    return (*cell[:player], action, *cell[player + 1 :])


def has_potential(game):
    """Whether the gains around every square cancel."""
    payoffs = game.numbers.fractions()
    for cell, (one, other) in product(np.ndindex(game.shape), combinations(range(len(payoffs)), 2)):
        difference = payoffs[one] - payoffs[other]
        for first, second in product(range(game.shape[one]), range(game.shape[other])):
            near, across = switched(cell, one, first), switched(cell, other, second)
            far = switched(near, other, second)
            if difference[cell] + difference[far] != difference[near] + difference[across]:
                return False
    return True
