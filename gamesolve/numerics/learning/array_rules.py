"""The rules of self-play on whole arrays, for runs that end before Numba would have loaded.

They keep the state that `rules` keeps, so either can go on from the other. Their sums round
differently, so which of them plays a round must never depend on what the process has loaded.
"""

import math

import numpy as np

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.learning import layout
from gamesolve.numerics.learning.layout import LAST, PLAY, PRIOR, SCORE, SEEN, SPARE, TOTAL, VALUE
from gamesolve.numerics.learning.rules import NEGLIGIBLE_EXPONENT, NO_REGRET

# The chain of a swap learner restarts with this chance, so that it has one stationary distribution.
_RESTART = 1e-13
_ONLY_RESTARTED = 1e-11


def take_turn(
    state: Floats,
    dials: Floats,
    sizes: Ints,
    noise: Floats,
    step: int,
    player: int,
    now: int,
    alternating: bool,
    averaging: int,
) -> float:
    """Let a player learn. Player -1 opens the round instead, and returns its weight."""
    if player < 0:
        weight, everyone = float(now) ** averaging, state[:, : len(sizes)]
        _show(everyone, dials[0], now)
        everyone[LAST] = everyone[PLAY]
        everyone[TOTAL] += weight * everyone[PLAY]
        return weight
    size = int(sizes[player])
    own, own_dials = state[:, player, :size], dials[player]
    rule, rate, decay, optimism, clip, _, advisers, *_ = own_dials.tolist()
    values = own[VALUE]
    if rule == layout.SINGLE_ORACLE:
        own[SPARE] += values - own[PLAY].dot(values)
    if clip < 1.0:
        np.maximum(values, values.max() - clip * math.sqrt(now), out=values)
    if advisers:
        rows = slice(int(advisers), int(advisers) + size)
        _swap(own, state[:, rows, :size], dials[rows, layout.AGE], rule, rate)
    elif rule in (layout.MATCHING, layout.MATCHING_PLUS):
        _match(own, rule, optimism)
    elif rule == layout.SINGLE_ORACLE:
        _single_oracle(own, own_dials)
    elif rule == layout.PERTURBED_LEADER:
        _follow(own, rate * (now + 1.0) ** -decay, noise[step, player, :size])
    else:
        _weigh(own, rule, rate * (now + 1.0) ** -decay, optimism, now)
    if alternating:
        _show(own, own_dials, now + 1)
    return 0.0


def _show(state: Floats, dials: Floats, now: int) -> None:
    is_logit = dials[layout.RULE] == layout.LOGIT
    state[SEEN] = (state[TOTAL] + state[PLAY]) / now if is_logit else state[PLAY]


def _softmax(exponents: Floats) -> Floats:
    exponents = exponents - exponents.max(axis=-1, keepdims=True)
    exponents[exponents <= NEGLIGIBLE_EXPONENT] = -math.inf
    weights: Floats = np.exp(exponents)
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def _weigh(own: Floats, rule: int, rate: float, optimism: float, now: int) -> None:
    values, scores = own[VALUE], own[SCORE]
    if rule == layout.LOGIT:
        scores[:] = 0.0
    elif rule == layout.REPLICATOR and now == 1:
        scores[:] = -optimism * values
    scores += values
    own[PLAY] = _softmax(own[PRIOR] + rate * (scores + optimism * values if optimism else scores))


def _match(own: Floats, rule: int, optimism: float) -> None:
    play, values, scores = own[PLAY], own[VALUE], own[SCORE]
    regrets = values - play.dot(values)
    scores += regrets
    if rule == layout.MATCHING_PLUS:
        np.maximum(scores, 0.0, out=scores)
    weights = np.maximum(scores + optimism * regrets if optimism else scores, 0.0)
    if (total := weights.sum()) > NO_REGRET:
        np.multiply(weights, 1.0 / total, out=play)


def _follow(own: Floats, rate: float, noise: Floats) -> None:
    own[SCORE] += own[VALUE]
    own[PLAY] = 0.0
    own[PLAY, (rate * own[SCORE] + noise).argmax()] = 1.0


def _single_oracle(own: Floats, dials: Floats) -> None:
    scores, prior = own[SCORE], own[PRIOR]
    scores += own[VALUE]
    dials[layout.AGE] += 1.0
    reply = scores.argmax()
    lead = scores[reply] - (scores + prior).max()
    if lead > dials[layout.PATIENCE] * math.sqrt(dials[layout.AGE]):
        prior[reply] = scores[:] = dials[layout.AGE] = 0.0
        dials[layout.MEMBERS] += 1.0
    pace = math.sqrt(math.log(dials[layout.MEMBERS]) / (dials[layout.AGE] + 1.0))
    own[PLAY] = _softmax(prior + dials[layout.RATE] * pace * scores)


def _swap(own: Floats, advisers: Floats, ages: Floats, rule: int, rate: float) -> None:
    shares, values, advice, scores = own[PLAY], own[VALUE], advisers[PLAY], advisers[SCORE]
    if rule == layout.MATCHING_PLUS:
        scores += shares[:, None] * (values - advice.dot(values)[:, None])
        np.maximum(scores, 0.0, out=scores)
        totals = scores.sum(axis=1, keepdims=True)
        np.divide(scores, totals, out=advice, where=totals > NO_REGRET)
    else:
        ages += shares * shares
        scores += shares[:, None] * values
        fresh = _softmax((rate / np.sqrt(1.0 + ages))[:, None] * scores)
        np.copyto(advice, fresh, where=shares[:, None] > 0.0)
    own[PLAY] = stationary(advice, shares)


def stationary(chain: Floats, start: Floats) -> Floats:
    """The distribution at which the chain settles from `start`."""
    system = -chain.T
    system.flat[:: len(chain) + 1] += chain.sum(axis=1) + _RESTART
    visits = np.linalg.solve(system, start).astype(np.float64, copy=False)
    visits[visits < _ONLY_RESTARTED * visits.sum()] = 0.0
    visits /= visits.sum()
    return visits
