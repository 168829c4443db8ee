"""The stationary distribution of a swap learner's advice: row i is adviser i's strategy."""

from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.learning.layout import PLAY, SPARE

_LARGEST_TO_ELIMINATE = 32
# A state that nothing leaves would divide by zero. With this leak it takes all that reaches it.
_LEAK = 1e-30
_ONLY_LEAKED = 1e-22


def settle(state: Floats, player: int, first: int, size: int, slack: float) -> None:
    """Make the player's strategy one that a step of the chain moves by at most `slack`."""
    if size <= _LARGEST_TO_ELIMINATE or not _iterate(state, player, first, size, slack):
        _eliminate(state, player, first, size)


def _iterate(state: Floats, player: int, first: int, size: int, slack: float) -> bool:
    """Step the chain from the last strategy, for as long as that is cheaper than elimination."""
    for _ in range(size // 3):
        for target in range(size):
            state[SPARE, player, target] = 0.0
        for source in range(size):
            mass, row = state[PLAY, player, source], first + source
            if mass > 0.0:
                for target in range(size):
                    state[SPARE, player, target] += mass * state[PLAY, row, target]
        moved = total = 0.0
        for target in range(size):
            moved += abs(state[SPARE, player, target] - state[PLAY, player, target])
            total += state[SPARE, player, target]
        for target in range(size):
            state[PLAY, player, target] = state[SPARE, player, target] / total
        if moved <= slack:
            return True
    return False


def _eliminate(state: Floats, player: int, first: int, size: int) -> None:
    """Grassmann, Taksar and Heyman's elimination, which is stable since it never subtracts."""
    for source in range(size):
        for target in range(size):
            state[SPARE, first + source, target] = state[PLAY, first + source, target]
    for removed in range(size - 1, 0, -1):
        outflow = _LEAK
        for target in range(removed):
            outflow += state[SPARE, first + removed, target]
        for source in range(removed):
            share = state[SPARE, first + source, removed] / outflow
            state[SPARE, first + source, removed] = share
            if share > 0.0:
                for target in range(removed):
                    state[SPARE, first + source, target] += (
                        share * state[SPARE, first + removed, target]
                    )
    _substitute(state, player, first, size)


def _substitute(state: Floats, player: int, first: int, size: int) -> None:
    state[PLAY, player, 0] = 1.0
    for added in range(1, size):
        mass = 0.0
        for source in range(added):
            mass += state[PLAY, player, source] * state[SPARE, first + source, added]
        state[PLAY, player, added] = mass
        # Scaling at every step keeps a run of huge ratios from overflowing.
        factor = 1.0 / (1.0 + mass)
        for source in range(added + 1):
            state[PLAY, player, source] *= factor
    for action in range(size):
        if state[PLAY, player, action] < _ONLY_LEAKED:
            state[PLAY, player, action] = 0.0
