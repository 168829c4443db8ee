"""Every learning rule: from the values of a round to the strategy for the next one."""

import math

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.learning.layout import (
    ADVISERS,
    AGE,
    CLIP,
    DECAY,
    EXP3,
    LEADER,
    LOGIT,
    MATCHING,
    MATCHING_PLUS,
    MEMBERS,
    OPTIMISM,
    PATIENCE,
    PERTURBED_LEADER,
    PLAY,
    PRIOR,
    RATE,
    REPLICATOR,
    RULE,
    SCORE,
    SINGLE_ORACLE,
    SPARE,
    VALUE,
)
from gamesolve.numerics.learning.stationary import settle

# Weights below exp(-40) count as 0: they change no sum, and their products would be subnormal.
NEGLIGIBLE_EXPONENT = -40.0
NO_REGRET = 1e-290  # with no more than this, regret matching keeps its strategy
# Summed over all rounds, the regret that an inexact stationary distribution adds stays below 0.01.
_STATIONARY_SLACK = 1e-4


def update(
    state: Floats, dials: Floats, noise: Floats, step: int, player: int, size: int, now: int
) -> None:
    """Learn from VALUE in round `now`. Rules that draw read `noise[step, player]`."""
    rule = dials[player, RULE]
    if rule == SINGLE_ORACLE:  # the regret that it reports is that of the true values
        earned = _earned(state, player, player, size)
        for action in range(size):
            state[SPARE, player, action] += state[VALUE, player, action] - earned
    if dials[player, CLIP] < 1.0:
        _clip(state, player, size, dials[player, CLIP] * math.sqrt(now))
    if dials[player, ADVISERS] > 0:
        _swap(state, dials, player, size, now)
    elif MATCHING <= rule <= MATCHING_PLUS:
        _match(state, dials, player, player, size, 1.0)
    elif rule == SINGLE_ORACLE:
        _single_oracle(state, dials, player, size)
    else:
        rate = dials[player, RATE] * math.pow(now + 1.0, -dials[player, DECAY])
        if LEADER <= rule <= EXP3:
            _follow(state, dials, noise, step, player, size, rate)
        else:
            _weigh(state, dials, player, size, rate, now)


def _clip(state: Floats, player: int, size: int, depth: float) -> None:
    best = -math.inf
    for action in range(size):
        best = max(best, state[VALUE, player, action])
    for action in range(size):
        state[VALUE, player, action] = max(state[VALUE, player, action], best - depth)


def _earned(state: Floats, player: int, row: int, size: int) -> float:
    earned = 0.0
    for action in range(size):
        earned += state[PLAY, row, action] * state[VALUE, player, action]
    return earned


def _softmax(state: Floats, row: int, size: int) -> None:
    """Turn the exponents in PLAY into probabilities."""
    top = -math.inf
    for action in range(size):
        top = max(top, state[PLAY, row, action])
    total = 0.0
    for action in range(size):
        exponent = state[PLAY, row, action] - top
        weight = math.exp(exponent) if exponent > NEGLIGIBLE_EXPONENT else 0.0
        state[PLAY, row, action] = weight
        total += weight
    factor = 1.0 / total
    for action in range(size):
        state[PLAY, row, action] *= factor


def _weigh(state: Floats, dials: Floats, player: int, size: int, rate: float, now: int) -> None:
    """Exponential weights. With optimism 1/2, this is the replicator under Adams-Bashforth."""
    optimism = dials[player, OPTIMISM]
    if now == 1 and dials[player, RULE] == REPLICATOR:  # the first step is Euler's
        for action in range(size):
            state[SCORE, player, action] = -optimism * state[VALUE, player, action]
    kept = 0.0 if dials[player, RULE] == LOGIT else 1.0
    for action in range(size):
        value = state[VALUE, player, action]
        score = kept * state[SCORE, player, action] + value
        state[SCORE, player, action] = score
        state[PLAY, player, action] = state[PRIOR, player, action] + rate * (
            score + optimism * value
        )
    _softmax(state, player, size)


def _match(state: Floats, dials: Floats, player: int, row: int, size: int, share: float) -> None:
    """Regret matching for `row`, on a share of the player's values."""
    floor = 0.0 if dials[player, RULE] == MATCHING_PLUS else -math.inf
    optimism = dials[player, OPTIMISM]
    mean, total = _earned(state, player, row, size), 0.0
    for action in range(size):
        regret = share * (state[VALUE, player, action] - mean)
        score = max(floor, state[SCORE, row, action] + regret)
        state[SCORE, row, action] = score
        weight = max(0.0, score + optimism * regret)
        state[SPARE, player, action] = weight
        total += weight
    if total > NO_REGRET:
        factor = 1.0 / total
        for action in range(size):
            state[PLAY, row, action] = state[SPARE, player, action] * factor


def _follow(
    state: Floats, dials: Floats, noise: Floats, step: int, player: int, size: int, rate: float
) -> None:
    """Play the leading action. Under Gumbel noise, that is a draw from exponential weights."""
    rule = dials[player, RULE]
    leader, lead = 0, -math.inf
    for action in range(size):
        if rule != EXP3:
            state[SCORE, player, action] += state[VALUE, player, action]
        elif state[PLAY, player, action] > 0.0:
            chance = state[SPARE, player, action]
            state[SCORE, player, action] += state[VALUE, player, action] / chance
        standing = state[SCORE, player, action]
        if rule >= PERTURBED_LEADER:
            standing = rate * standing + noise[step, player, action]
        if standing > lead:
            leader, lead = action, standing
    if rule == EXP3:
        for action in range(size):
            state[PLAY, player, action] = rate * state[SCORE, player, action]
        _softmax(state, player, size)
    for action in range(size):
        state[SPARE, player, action] = state[PLAY, player, action]
        state[PLAY, player, action] = 1.0 if action == leader else 0.0


def _single_oracle(state: Floats, dials: Floats, player: int, size: int) -> None:
    """Exponential weights over the effective set, which is the actions with a finite PRIOR."""
    dials[player, AGE] += 1.0
    reply, best, best_member = 0, -math.inf, -math.inf
    for action in range(size):
        score = state[SCORE, player, action] + state[VALUE, player, action]
        state[SCORE, player, action] = score
        best_member = max(best_member, score + state[PRIOR, player, action])
        if score > best:
            reply, best = action, score
    if best - best_member > dials[player, PATIENCE] * math.sqrt(dials[player, AGE]):
        state[PRIOR, player, reply] = 0.0
        dials[player, MEMBERS] += 1.0
        dials[player, AGE] = 0.0
        for action in range(size):
            state[SCORE, player, action] = 0.0
    rate = dials[player, RATE] * math.sqrt(
        math.log(dials[player, MEMBERS]) / (dials[player, AGE] + 1.0)
    )
    for action in range(size):
        state[PLAY, player, action] = (
            state[PRIOR, player, action] + rate * state[SCORE, player, action]
        )
    _softmax(state, player, size)


def _swap(state: Floats, dials: Floats, player: int, size: int, now: int) -> None:
    """Blum and Mansour: an action's adviser is charged that action's share of the values."""
    first = max(0, int(dials[player, ADVISERS]))
    for adviser in range(size):
        row, share = first + adviser, state[PLAY, player, adviser]
        if share == 0.0:
            continue
        if dials[player, RULE] == MATCHING_PLUS:
            _match(state, dials, player, row, size, share)
            continue
        dials[row, AGE] += share * share
        rate = dials[player, RATE] / math.sqrt(1.0 + dials[row, AGE])
        for action in range(size):
            score = state[SCORE, row, action] + share * state[VALUE, player, action]
            state[SCORE, row, action] = score
            state[PLAY, row, action] = rate * score
        _softmax(state, row, size)
    settle(state, player, first, size, _STATIONARY_SLACK / now)
