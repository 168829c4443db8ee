"""Fictitious play, leaping over each run of rounds in which no best reply changes.

While all repeat their replies, an action's summed payoff is a polynomial in the number of further
rounds: a line, for two players. A leap ends before any rival action can catch up.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.learning.tables import reply_tables


class FictitiousPlay:
    """Round 1 adds `start` to the counts, and each later round adds `unit` for a best reply.

    Ties go to the first action. They are exact while payoffs and counts are integers.
    """

    joint, swaps = None, ()

    def __init__(
        self, payoffs: Sequence[Floats], start: Sequence[Floats], unit: float, alternating: bool
    ) -> None:
        self.rounds = 0
        self._start, self._unit, self._alternating = start, unit, alternating
        self._tables = reply_tables(payoffs)
        self._sizes = np.array(payoffs[0].shape, dtype=np.int64)
        players, widest = len(start), max(payoffs[0].shape)
        self._counts = np.zeros((players, widest))
        for player, counts in enumerate(start):
            self._counts[player, : len(counts)] = counts
        self._replies = np.full(players, -1, dtype=np.int64)
        self._scores = np.zeros((players, widest))
        if players == 2:
            self._kernel, self._scratch = _play_pair, np.empty((0, 0))
            self.work_per_round = 5 * int(self._sizes.sum()) + 10
            # Not BLAS: the order of its sums, and so the ties, would depend on its threads.
            self._scores[0, : self._sizes[0]] = np.einsum("ij,j->i", payoffs[0], start[1])
            self._scores[1, : self._sizes[1]] = np.einsum("ij,i->j", payoffs[1], start[0])
        else:
            self._kernel = _play_many
            self._scratch = np.empty((players, payoffs[0].size // min(payoffs[0].shape)))
            self.work_per_round = 2 * players * (payoffs[0].size + 10)
        self._unpaid_work = 0

    def expect(self, rounds: int) -> None:
        """A number of rounds says nothing of the work, since most may be leapt over."""

    def advance(self, until: int) -> None:
        """Play on towards round `until`, for no more than a moment."""
        if self.rounds == 0:
            self.rounds = 1
            return
        # Leaps make the work unknown beforehand, so each call accounts for the one before.
        play: Callable[..., tuple[int, int]] = self._kernel.for_work(self._unpaid_work)
        state = self._tables, self._sizes, self._counts, self._scores, self._replies, self._scratch
        # Python reads a memoryview faster than an array, and gets plain floats from it.
        view: Callable[[Any], Any] = np.asarray if self._kernel.compiled else memoryview
        played, moves = play(
            *map(view, state),
            self._unit,
            self._alternating,
            until - self.rounds,
            self._kernel.steps_per_call(self.work_per_round),
        )
        self.rounds += int(played)
        self._unpaid_work = moves * self.work_per_round

    def totals(self) -> tuple[Floats, ...]:
        return self._by_player(self._counts.copy())

    def last(self) -> tuple[Floats, ...]:
        if self.rounds == 1:
            return tuple(counts / self._unit for counts in self._start)
        played = np.zeros(self._counts.shape)
        for player, reply in enumerate(self._replies.tolist()):
            played[player, reply] = 1
        return self._by_player(played)

    def _by_player(self, rows: Floats) -> tuple[Floats, ...]:
        return tuple([rows[player, :size] for player, size in enumerate(self._sizes.tolist())])


@Kernel
def _play_pair(
    tables: Floats,
    sizes: Ints,
    counts: Floats,
    scores: Floats,
    replies: Ints,
    scratch: Floats,
    unit: float,
    alternating: bool,
    rounds: int,
    most_moves: int,
) -> tuple[int, int]:
    """Play up to `rounds` rounds in up to `most_moves` moves. Returns how many of each it took."""
    played = moves = 0
    while played < rounds and moves < most_moves:
        row = _first_best(scores, 0, sizes[0])
        if alternating:
            _add_row(tables, scores, 1, sizes[1], row, unit)
        column = _first_best(scores, 1, sizes[1])
        length = 1
        if row == replies[0] and column == replies[1]:
            lead = _linear_lead(tables, scores, 0, sizes[0], row, column, unit)
            if lead > 1.0:
                lead = min(lead, _linear_lead(tables, scores, 1, sizes[1], column, row, unit))
                length = max(1, math.ceil(min(lead, float(rounds - played))))
        _add_row(tables, scores, 0, sizes[0], column, length * unit)
        _add_row(tables, scores, 1, sizes[1], row, (length - 1 if alternating else length) * unit)
        counts[0, row] += length * unit
        counts[1, column] += length * unit
        replies[0], replies[1] = row, column
        played += length
        moves += 1
    return played, moves


def _first_best(scores: Floats, row: int, size: int) -> int:
    reply, best = 0, -math.inf
    for action in range(size):
        if scores[row, action] > best:
            reply, best = action, scores[row, action]
    return reply


def _add_row(
    tables: Floats, scores: Floats, player: int, size: int, opposing: int, times: float
) -> None:
    offset = max(0, opposing * size)  # plainly not negative, so that the loop is vectorised
    for action in range(size):
        scores[player, action] += times * tables[player, offset + action]


def _linear_lead(
    tables: Floats, scores: Floats, player: int, size: int, reply: int, opposing: int, unit: float
) -> float:
    """After how many rounds against `opposing` the first rival draws level with `reply`."""
    offset, lead = max(0, opposing * size), 1e18
    score, slope = scores[player, reply], tables[player, offset + reply]
    for rival in range(size):
        margin, closing = score - scores[player, rival], tables[player, offset + rival] - slope
        if margin < lead * closing:
            lead = margin / closing
    return lead / unit


@Kernel
def _play_many(
    tables: Floats,
    sizes: Ints,
    counts: Floats,
    scores: Floats,
    replies: Ints,
    scratch: Floats,
    unit: float,
    alternating: bool,
    rounds: int,
    most_moves: int,
) -> tuple[int, int]:
    """As `_play_pair`. A move plays one round, or leaps if the round before changed no reply."""
    players = len(sizes)
    played = moves = 0
    repeating = False
    while played < rounds and (moves < most_moves or repeating):
        ahead = unit if alternating else 0.0
        degree = players - 1 if repeating else 0
        lead, changed = float(rounds - played), False
        for player in range(players):
            _expand(tables, sizes, counts, scores, replies, scratch, player, unit, ahead, degree)
            if repeating:
                lead = min(lead, _polynomial_lead(scores, sizes[player], replies[player]))
            else:
                reply = _first_best(scores, 0, sizes[player])
                changed = changed or reply != replies[player]
                replies[player] = reply
        length = math.ceil(lead) if repeating else 1
        for player in range(players):
            counts[player, replies[player]] += length * unit
        repeating = not (repeating or changed)
        played += length
        moves += 1
    return played, moves


def _expand(
    tables: Floats,
    sizes: Ints,
    counts: Floats,
    scores: Floats,
    replies: Ints,
    weights: Floats,
    player: int,
    unit: float,
    ahead: float,
    degree: int,
) -> None:
    """Make `scores[power]` the coefficients of the player's summed payoffs, up to `degree`."""
    cells = _weigh_cells(sizes, counts, replies, weights, player, unit, ahead, degree)
    size = sizes[player]
    for power in range(degree + 1):
        for action in range(size):
            scores[power, action] = 0.0
        for cell in range(cells):
            weight, offset = weights[power, cell], max(0, cell * size)
            if weight > 0.0:
                for action in range(size):
                    scores[power, action] += weight * tables[player, offset + action]


def _weigh_cells(
    sizes: Ints,
    counts: Floats,
    replies: Ints,
    weights: Floats,
    player: int,
    unit: float,
    ahead: float,
    degree: int,
) -> int:
    """Multiply out the others' counts, each of which grows by `unit` a round at its reply."""
    for power in range(degree + 1):
        weights[power, 0] = 0.0 if power else 1.0
    cells = 1
    for other in range(len(sizes)):
        if other == player:
            continue
        size, reply = sizes[other], replies[other]
        # A power of two rounds nothing, and keeps the products of many players in range.
        shrink = 2.0**-24 if len(sizes) > 12 else 1.0
        for cell in range(cells - 1, -1, -1):
            for power in range(degree, -1, -1):
                weight, offset = shrink * weights[power, cell], max(0, cell * size)
                for action in range(size):
                    weights[power, offset + action] = weight * counts[other, action]
                if other < player:
                    weights[power, offset + reply] += weight * ahead
                if power:
                    weights[power, offset + reply] += shrink * weights[power - 1, cell] * unit
        cells *= size
    return cells


def _polynomial_lead(scores: Floats, size: int, reply: int) -> float:
    """A number of rounds before which no rival draws level with `reply`."""
    lead = math.inf
    for rival in range(size):
        margin = scores[0, reply] - scores[0, rival]
        if margin < 0.0 or (margin == 0.0 and rival < reply):
            return 0.0
        threats = 0
        for power in range(1, len(scores)):
            threats += 1 if scores[power, rival] > scores[power, reply] else 0
        for power in range(1, len(scores)):
            closing = scores[power, rival] - scores[power, reply]
            if closing > 0.0:  # each threatening term may use up an equal part of the margin
                lead = min(lead, math.pow(margin / (threats * closing), 1.0 / power))
    return lead * (1.0 - 1e-9)
