"""The one verifier: what each player earns at a point, and gains by deviating from it.

Floats decide where a bound on their rounding error allows it. Exact arithmetic decides the rest.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from gamesolve.analysis.readings import ActionValues, Memory, checked_weights, read_strategy
from gamesolve.model.game import SMALL_GAME_PAYOFFS, Game
from gamesolve.model.points import Concept, Joint, Point, Profile, is_exact_point
from gamesolve.numerics.arrays import EPSILON, Array, Exacts, Floats, Ints, Number
from gamesolve.numerics.contraction import action_values, deviation_gains
from gamesolve.numerics.rationals import as_fractions, over_common_denominator

# Up to this many exact products, screening actions in floats first saves nothing.
_TOO_FEW_TO_SCREEN = 256
_NO_REGRET = Fraction(0)
_SPARSE = 16  # a distribution on fewer than one cell in this many
_SMALLEST_NORMAL = 2.0**-1022


class Standing(NamedTuple):
    """One player's payoff (a cost is negated), regret and best deviation.

    The deviation maps a recommended action, or None for "whatever it was", to the action to play.
    """

    payoff: Number
    regret: Number
    deviation: dict[int | None, int]


class Audit(NamedTuple):
    standings: tuple[Standing, ...]
    passed: bool


def audit(
    game: Game, point: Point, concept: Concept, tol: float, memory: Memory | None = None
) -> Audit:
    """Judge a point against the payoffs as given. A profile is judged as a Nash equilibrium.

    Audits of one game may share a `memory`, empty at first, which saves work on repeats.
    """
    if is_exact_point(point):
        standings = tuple(_exact_standings(game, point, concept, {} if memory is None else memory))
    else:
        _require_probabilities(point)
        players = range(len(game.shape))
        standings = tuple(_float_standing(game, point, concept, p) for p in players)
        if not all(_is_clear(game, point, p, standings[p], tol) for p in players):
            standings = tuple(_exact_standings(game, _read_exactly(point), concept, {}))
    passed = all(not s.regret or s.regret <= tol * game.scales[p] for p, s in enumerate(standings))
    return Audit(standings, passed)


def _require_probabilities(point: Point) -> None:
    for vector in [point.probabilities] if isinstance(point, Joint) else point:
        if not (vector.min() >= 0 and abs(vector.sum() - 1) <= 1e-12):
            raise ArithmeticError("a solver proposed probabilities that are no distribution")


def _read_exactly(point: Point) -> Point:
    def normalised(vector: Floats) -> Exacts:
        weights, _ = over_common_denominator(vector.astype(np.float64))
        return as_fractions(weights, sum(weights))

    if isinstance(point, Joint):
        return Joint(point.cells, normalised(point.probabilities))
    return [normalised(strategy) for strategy in point]


def _is_clear(game: Game, point: Point, player: int, standing: Standing, tol: float) -> bool:
    """Whether rounding cannot have put a float regret on the wrong side of the tolerance."""
    rescaled = game.rescaled[player]
    margin = abs(standing.regret - tol * game.scales[player]) / rescaled.unit
    if isinstance(point, Joint):
        return margin > 4 * rescaled.rounding(len(point.probabilities) + game.shape[player])
    terms = sum(int(np.count_nonzero(strategy)) for strategy in point)
    if margin > 4 * rescaled.rounding(terms):
        return True
    # A huge penalty blurs only the values of the actions that meet it.
    point = [np.asarray(strategy, dtype=np.float64) for strategy in point]
    values = action_values(rescaled.values, point, player)
    magnitudes = action_values(np.abs(rescaled.values), point, player)
    doubts = 2 * rescaled.rounding(terms, 0) + 2 * rescaled.rounding(terms) * magnitudes
    contenders = values + doubts >= (values - doubts).max()
    return bool(margin > doubts[contenders].max() + doubts @ point[player])


def _float_standing(game: Game, point: Point, concept: Concept, player: int) -> Standing:
    rescaled = game.rescaled[player]
    earned: Any
    deviation: dict[int | None, int]
    if isinstance(point, Joint) and len(point.cells) * _SPARSE > rescaled.values.size:
        joint = np.zeros(game.shape)
        joint[tuple(point.cells.T)] = point.probabilities / point.probabilities.sum()
        gains = deviation_gains(rescaled.values, joint, player, advised=concept == "ce")
        earned, gain = np.vdot(rescaled.values, joint), gains.max(axis=1).sum()
        deviation = {
            told if concept == "ce" else None: int(row.argmax())
            for told, row in enumerate(gains)
            if row.max() > 0
        }
    elif isinstance(point, Joint):
        weights = point.probabilities / point.probabilities.sum()
        others, index = _opposing_cells(point.cells, game.shape, player)
        payoffs = rescaled.values[index]
        earned, gain, deviation = _joint_gain(
            payoffs, point.cells[:, player], others, weights, concept
        )
    else:
        point = [np.asarray(s, dtype=np.float64) / float(s.sum()) for s in point]
        values = action_values(rescaled.values, point, player)
        best = int(values.argmax())
        earned, gain = values @ point[player], (values[best] - values) @ point[player]
        deviation = {None: best}
    payoff = float(rescaled.centre) + rescaled.unit * float(earned)
    if 0 < abs(payoff) < 8 * EPSILON * rescaled.unit and _is_noise(game, point, player, payoff):
        payoff = 0.0
    return Standing(payoff, rescaled.unit * max(0.0, float(gain)), deviation)


def _is_noise(game: Game, point: Point, player: int, payoff: float) -> bool:
    """Whether a payoff is lost in the rounding of the payoffs that it averages."""
    payoffs = game.payoffs[player]
    if isinstance(point, Joint):
        met = np.abs(payoffs[tuple(point.cells.T)]) @ point.probabilities
    else:
        met = action_values(np.abs(payoffs), point, player) @ point[player]
    return bool(abs(payoff) < 4 * EPSILON * (met + abs(float(game.rescaled[player].centre))))


def _exact_standings(game: Game, point: Point, concept: Concept, memory: Memory) -> list[Standing]:
    players = range(len(game.shape))
    if isinstance(point, Joint):
        weights, total = checked_weights(point.probabilities)
        return [
            _exact_joint_standing(game, point.cells, weights, total, concept, p) for p in players
        ]
    readings = [read_strategy(strategy, player, memory) for player, strategy in enumerate(point)]
    all_weights = [reading.weights for reading in readings]
    common = math.prod([reading.total for reading in readings])
    standings = []
    for player, reading in enumerate(readings):
        opponent = readings[1 - player] if len(readings) == 2 else None
        found = (opponent and opponent.replies) or _exact_values(game, point, all_weights, player)
        actions, values, denominator = found
        if opponent and actions is None:
            opponent.replies = found
        own = reading.weights if actions is None else reading.weights[actions]
        best = int(values.argmax())
        earned = values.dot(own)
        gain = values[best] * reading.total - earned
        payoff = Fraction(earned, denominator * common)
        regret = Fraction(gain, denominator * common) if gain else _NO_REGRET
        standings.append(
            Standing(payoff, regret, {None: best if actions is None else int(actions[best])})
        )
    return standings


def _exact_values(game: Game, profile: Profile, weights: list[Exacts], player: int) -> ActionValues:
    if game.payoffs.size <= SMALL_GAME_PAYOFFS:
        integers, denominator = game.integers
        return None, action_values(integers[player], weights, player), denominator
    supports = tuple(own.nonzero()[0] for own in weights)
    others_are_pure = sum(map(len, supports)) - len(supports[player]) == len(supports) - 1
    if others_are_pure and game.shape[player] <= _TOO_FEW_TO_SCREEN:
        line: list[int | slice] = [int(support[0]) for support in supports]
        line[player] = slice(None)
        return None, *game.numbers[(player, *line)].integers()
    actions = _contenders(game, profile, supports, player)
    block, denominator = game.integer_block(
        player, (*supports[:player], actions, *supports[player + 1 :])
    )
    used = [own[support] for own, support in zip(weights, supports, strict=True)]
    some = actions if len(actions) < game.shape[player] else None
    return some, action_values(block, used, player), denominator


def _contenders(game: Game, profile: Profile, supports: tuple[Ints, ...], player: int) -> Ints:
    """The player's support, and every action that floats cannot rule out as the best reply."""
    everything = np.arange(game.shape[player])
    axes = (*supports[:player], everything, *supports[player + 1 :])
    if math.prod(map(len, axes)) <= _TOO_FEW_TO_SCREEN:
        return everything
    block = game.payoffs[player][np.ix_(*axes)]
    chances = [s[used].astype(np.float64) for s, used in zip(profile, supports, strict=True)]
    values = action_values(block, chances, player)
    rounding = (sum(map(len, supports)) + 4) * EPSILON * np.abs(block).max() + _SMALLEST_NORMAL
    close = values >= values.max() - 4 * rounding
    close[supports[player]] = True
    return np.flatnonzero(close)


def _exact_joint_standing(
    game: Game, cells: Ints, weights: Exacts, total: int, concept: Concept, player: int
) -> Standing:
    others, index = _opposing_cells(cells, game.shape, player)
    payoffs, denominator = game.numbers[(player, *index)].integers()
    earned, gain, deviation = _joint_gain(payoffs, cells[:, player], others, weights, concept)
    denominator *= total
    return Standing(Fraction(earned, denominator), Fraction(max(0, gain), denominator), deviation)


def _opposing_cells(
    cells: Ints, shape: tuple[int, ...], player: int
) -> tuple[Ints, tuple[Ints, ...]]:
    """Number the distinct things that the others do in `cells`.

    Returns each cell's number, and an index that picks payoffs by (own action, number).
    """
    others = cells.copy()
    others[:, player] = 0
    distinct, numbers = np.unique(np.ravel_multi_index(tuple(others.T), shape), return_inverse=True)
    index = [axis[None, :] for axis in np.unravel_index(distinct, shape)]
    index[player] = np.arange(shape[player])[:, None]
    return numbers, tuple(index)


def _joint_gain(
    payoffs: Array, own: Ints, others: Ints, weights: Array, concept: Concept
) -> tuple[Any, Any, dict[int | None, int]]:
    """The payoff, and the best gain from one fixed action (CCE) or one per recommendation (CE)."""
    earned = payoffs[own, others] @ weights
    if concept != "ce":
        chances = np.zeros(payoffs.shape[1], dtype=weights.dtype)
        np.add.at(chances, others, weights)
        values = payoffs @ chances
        return earned, values.max() - earned, {None: int(values.argmax())}
    gain, deviation = 0 * earned, dict[int | None, int]()
    order = np.argsort(own, kind="stable")
    actions, starts = np.unique(own[order], return_index=True)
    for action, rows in zip(actions.tolist(), np.split(order, starts[1:]), strict=True):
        values = payoffs[:, others[rows]] @ weights[rows]
        if values.max() > values[action]:
            gain = gain + (values.max() - values[action])
            deviation[action] = int(values.argmax())
    return earned, gain, deviation
