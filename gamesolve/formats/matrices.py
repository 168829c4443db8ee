"""Games that one matrix describes, and the check of a type that a file claims."""

import numpy as np

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.numerics.rationals import Rationals


def from_one_matrix(matrix: Rationals, kind: str | None) -> Rationals:
    """Both players' payoffs. The game is zero-sum unless `kind` says otherwise."""
    if kind == "team":
        return Rationals.stack([matrix, matrix])
    if kind == "symmetric":
        rows, columns = matrix.shape
        if rows != columns:
            raise InputError(
                f"a symmetric game needs a square matrix, and this one is {rows}x{columns}",
                "Give both players the same actions",
            )
        return Rationals.stack([matrix, matrix.rearranged(np.transpose)])
    if kind not in (None, "zero-sum"):
        raise InputError(
            f"one matrix does not describe a {kind} game",
            "Give both players' payoffs, or the type zero-sum, symmetric or team",
        )
    if matrix.lookup is not None:
        return Rationals.stack([matrix, -matrix])
    both = np.empty((2, *matrix.shape))  # filled in place, to spare a copy of a large matrix
    both[0] = matrix.floats
    np.subtract(0.0, matrix.floats, out=both[1])
    return Rationals(both)


def cells_to_tensors(cells: Rationals) -> Rationals:
    """From a payoff per player in each cell to a tensor per player."""
    last = len(cells.shape) - 1
    return cells.rearranged(lambda array: array.transpose(last, *range(last)))


def stated_numbers(game: Game) -> Rationals:
    """The numbers as a file gives them, so costs in their own sign."""
    return -game.numbers if game.sense == "cost" else game.numbers


def check_type(game: Game, kind: str | None) -> Game:
    """The game, unless its payoffs, all given, contradict the type that was claimed."""
    if kind in (None, "normal", "general") or _is_of_type(game, kind):
        return game
    raise InputError(
        f"the payoffs are given for every player and are not {kind}",
        "Correct them or drop the type, which is for a game given as one matrix",
    )


def _is_of_type(game: Game, kind: str | None) -> bool:
    if kind == "zero-sum":
        return game.type == kind
    if kind == "constant-sum":
        return game.is_constant_sum
    first = game.payoffs[0]
    return all(
        np.array_equal(payoffs, first.swapaxes(0, player) if kind == "symmetric" else first)
        for player, payoffs in enumerate(game.payoffs)
    )
