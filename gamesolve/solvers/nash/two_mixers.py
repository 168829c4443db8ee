"""Equilibria in which only two players mix. Their equations are linear, so they are rational."""

import math
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.points import Profile, pure_strategy
from gamesolve.numerics.arrays import Exacts, Floats, Ints, Stop, as_rows, spread
from gamesolve.numerics.exact_solve import solve_integers
from gamesolve.numerics.rationals import as_fractions

_MOST_PAYOFFS_READ = 5_000_000
_TRIES_PER_PAIR = 2
_SLACK = 1e-12


def two_by_two(gains: list[Floats], stop: Stop) -> Iterator[list[Floats]]:
    """Equilibria, up to rounding, where two players chase each other over two actions each."""
    shape = gains[0].shape
    for first, second in combinations([p for p, size in enumerate(shape) if size > 1], 2):
        if stop():
            return
        corners, chances = _chases(gains, first, second)
        for player in range(len(shape)):
            values = (_along(gains[player], corners, player) * chances[..., None]).sum(axis=0)
            earned = (gains[player].take(corners) * chances).sum(axis=0)
            content = values.max(axis=1) - earned <= _SLACK * (1 - earned)
            corners, chances = corners[:, content], chances[:, content]
            if not content.any():
                break
        for cells, weights in islice(zip(corners.T, chances.T, strict=True), _TRIES_PER_PAIR):
            actions = np.unravel_index(cells, shape)
            yield [spread(weights, own, size) for own, size in zip(actions, shape, strict=True)]


def _chases(gains: list[Floats], first: int, second: int) -> tuple[Ints, Floats]:
    """Cycles of four cells, as flat indices, with chances that make both players indifferent."""
    shape = gains[0].shape
    affordable = _MOST_PAYOFFS_READ // (sum(shape) * math.comb(len(shape), 2)) + 1
    count = min(gains[0].size // shape[first], affordable)
    before, after = np.divmod(np.arange(count), _stride(shape, first))
    start = _best_reply(gains, before * _stride(shape, first) * shape[first] + after, first)
    answer = _best_reply(gains, start, second)
    retort = _best_reply(gains, answer, first)
    corners = np.array([start, answer, retort, start + retort - answer])
    own, other = gains[first].take(corners), gains[second].take(corners)
    # What the player whose turn it is gains by each move round the cycle.
    moves = np.array([other[1] - other[0], own[2] - own[1], other[3] - other[2], own[0] - own[3]])
    cyclic = (moves >= 0).all(axis=0) & (moves[:2] > 0).all(axis=0)
    moves = moves[:, cyclic]
    first_stays, first_moves = moves[[2, 0]] / (moves[0] + moves[2])
    second_stays, second_moves = moves[[1, 3]] / (moves[1] + moves[3])
    chances = np.array([first_stays, first_stays, first_moves, first_moves])
    return corners[:, cyclic], chances * [second_stays, second_moves, second_moves, second_stays]


def _stride(shape: tuple[int, ...], player: int) -> int:
    return math.prod(shape[player + 1 :])


def _along(tensor: Floats, cells: Ints, player: int) -> Floats:
    """For each cell, the payoffs of all of the player's actions, on a new last axis."""
    size, stride = tensor.shape[player], _stride(tensor.shape, player)
    return tensor.reshape(-1, size, stride)[cells // (size * stride), :, cells % stride]


def _best_reply(gains: list[Floats], cells: Ints, player: int) -> Ints:
    shape = gains[0].shape
    stride = _stride(shape, player)
    best = _along(gains[player], cells, player).argmax(axis=1)
    return np.asarray(cells + (best - cells // stride % shape[player]) * stride)


def solve_exactly(game: Game, profile: Profile) -> list[Exacts] | None:
    """The profile on the same supports at which two mixers are indifferent, if there is just one.

    It has yet to be verified.
    """
    supports = [np.flatnonzero(strategy) for strategy in profile]
    mixers = [player for player, support in enumerate(supports) if len(support) > 1]
    if len(mixers) != 2 or len(supports[mixers[0]]) != len(supports[mixers[1]]):
        return None
    size = len(supports[mixers[0]])
    exact = [pure_strategy(n, int(used[0])) for n, used in zip(game.shape, supports, strict=True)]
    for player, opponent in (mixers, mixers[::-1]):
        block = as_rows(game.integer_block(player, supports)[0], player)
        equations = block - block[0]
        equations[0] = 1
        solution = solve_integers(equations, np.array([1] + [0] * (size - 1), dtype=object))
        if solution is None or min(solution[0]) < 0:
            return None
        exact[opponent][supports[opponent]] = as_fractions(*solution)
    return exact
