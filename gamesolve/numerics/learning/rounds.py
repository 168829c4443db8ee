"""The kernels of self-play: whole rounds of a small game, or one player's turn in a large one."""

from gamesolve.numerics.arrays import Floats, Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.learning.layout import LAST, LOGIT, PLAY, RULE, SEEN, TOTAL, VALUE
from gamesolve.numerics.learning.rules import update


@Kernel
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
        return _open_round(state, dials, sizes, now, averaging)
    update(state, dials, noise, step, player, sizes[player], now)
    if alternating:
        _show(state, dials, player, sizes[player], now + 1)
    return 0.0


@Kernel
def play_rounds(
    tables: Floats,
    sizes: Ints,
    state: Floats,
    dials: Floats,
    noise: Floats,
    chances: Floats,
    joint: Floats,
    done: int,
    count: int,
    alternating: bool,
    averaging: int,
) -> None:
    final = len(sizes) - 1
    for step in range(count):
        now = done + step + 1
        weight = _open_round(state, dials, sizes, now, averaging)
        cells = 0
        for player in range(len(sizes)):
            cells = _spread(state, sizes, player, chances)
            _evaluate(tables, state, player, sizes[player], chances, cells)
            update(state, dials, noise, step, player, sizes[player], now)
            if alternating:
                _show(state, dials, player, sizes[player], now + 1)
        if len(joint):
            for cell in range(cells):
                chance, offset = weight * chances[cell], max(0, cell * sizes[final])
                if chance > 0.0:
                    for action in range(sizes[final]):
                        joint[offset + action] += chance * state[LAST, final, action]


def _open_round(state: Floats, dials: Floats, sizes: Ints, now: int, averaging: int) -> float:
    weight = 1.0
    for _ in range(averaging):
        weight *= now
    for player in range(len(sizes)):
        _show(state, dials, player, sizes[player], now)
        for action in range(sizes[player]):
            state[LAST, player, action] = state[PLAY, player, action]
            state[TOTAL, player, action] += weight * state[PLAY, player, action]
    return weight


def _show(state: Floats, dials: Floats, player: int, size: int, now: int) -> None:
    """Show the others the strategy for round `now`; in logit play, the average up to it."""
    if dials[player, RULE] == LOGIT:
        for action in range(size):
            total = state[TOTAL, player, action] + state[PLAY, player, action]
            state[SEEN, player, action] = total / now
    else:
        for action in range(size):
            state[SEEN, player, action] = state[PLAY, player, action]


def _spread(state: Floats, sizes: Ints, player: int, chances: Floats) -> int:
    """Fill in the chance of each cell of the others' actions, and count those cells."""
    chances[0], cells = 1.0, 1
    for other in range(len(sizes)):
        if other != player:
            for cell in range(cells - 1, -1, -1):
                chance, offset = chances[cell], max(0, cell * sizes[other])
                for action in range(sizes[other]):
                    chances[offset + action] = chance * state[SEEN, other, action]
            cells *= sizes[other]
    return cells


def _evaluate(
    tables: Floats, state: Floats, player: int, size: int, chances: Floats, cells: int
) -> None:
    for action in range(size):
        state[VALUE, player, action] = 0.0
    for cell in range(cells):
        # An offset that is plainly not negative lets the compiler vectorise the loop.
        chance, offset = chances[cell], max(0, cell * size)
        if chance > 0.0:
            for action in range(size):
                state[VALUE, player, action] += chance * tables[player, offset + action]
