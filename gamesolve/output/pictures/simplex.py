"""Mixed strategies as places: a triangle for three actions, and a square for two against two."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes

from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Array, Floats
from gamesolve.output.pictures.style import GREY, action_label, label

_CORNERS = {
    1: np.array([[0.5, 0.0]]),
    2: np.array([[0.0, 0.0], [1.0, 0.0]]),
    3: np.array([[0.0, 0.0], [1.0, 0.0], [0.5, math.sqrt(3) / 2]]),
}


def in_simplex(strategies: Array | Sequence[Array] | Sequence[Sequence[Fraction]]) -> Floats:
    """The place of a strategy, or a row for each of several."""
    chances = np.asarray(strategies, dtype=np.float64)
    places: Floats = chances @ _CORNERS[chances.shape[-1]]
    return places


def draw_simplex(axes: Axes, game: Game, player: int) -> None:
    corners = _CORNERS[game.shape[player]]
    axes.plot(*np.vstack([corners, corners[:1]]).T, color=GREY, linewidth=1.2)
    for action, (across, up) in enumerate(corners.tolist()):
        axes.annotate(
            action_label(game, player, action),
            (across, up),
            (0, 11 if up else -11),
            textcoords="offset points",
            ha="center",
            va="bottom" if up else "top",
        )
    axes.set_title(label(game.players[player]), fontweight="bold")
    axes.set(xlim=(-0.2, 1.2), ylim=(-0.15, 1.02), aspect="equal")
    axes.set_axis_off()


def in_square(profiles: Sequence[Sequence[Array]]) -> Floats:
    """For each profile, the two players' probabilities of their first actions."""
    return np.array([[first[0], second[0]] for first, second in profiles], dtype=np.float64)


def draw_square(axes: Axes, game: Game) -> None:
    across, up = (_chance_label(game, player) for player in (0, 1))
    axes.set(xlabel=across, ylabel=up, xlim=(-0.06, 1.06), ylim=(-0.06, 1.06), aspect="equal")
    axes.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color=GREY, linewidth=0.8, zorder=1)
    axes.spines[:].set_visible(False)


def _chance_label(game: Game, player: int) -> str:
    name = label(game.players[player], 14)
    return f"Probability that {name} plays {action_label(game, player, 0)}"
