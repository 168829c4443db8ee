"""How large a game, and what describes it, may be."""

import math
from collections.abc import Sequence

from gamesolve.model.errors import InputError

MAX_PLAYERS = 26
MAX_CELLS = 10**8
MAX_MAGNITUDE = 1e300
MAX_DIGITS = 2_000  # characters in one number
MAX_EXPONENT = 400
MAX_NESTING = 64  # lists and mappings inside one another
MAX_ALIAS_EXPANSION = 10**7  # values that the aliases of one YAML file stand for


def check_players(count: int) -> None:
    if not 1 <= count <= MAX_PLAYERS:
        raise InputError(f"the game has {count} players", f"Use 1 to {MAX_PLAYERS}")


def check_size(shape: Sequence[int]) -> None:
    """Refuse a game with these numbers of actions, before any memory is spent on it."""
    check_players(len(shape))
    if min(shape) < 1:
        raise InputError("a player has no actions", "Give each player at least one")
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"the game has over {MAX_CELLS:,} cells", "Use fewer actions or players")
