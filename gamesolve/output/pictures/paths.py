"""Where learning goes in a small game, beside its gap."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamesolve.model.game import Game
from gamesolve.model.history import Checkpoint
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Floats
from gamesolve.output.pictures import gap
from gamesolve.output.pictures.simplex import draw_simplex, draw_square, in_simplex, in_square
from gamesolve.output.pictures.style import (
    BLUE,
    INK,
    ORANGE,
    action_label,
    entitle,
    label,
    legend_below,
)

_Entries = list[tuple[Artist, str]]


def draw(result: Result, early: Sequence[Checkpoint], figure: Figure) -> None:
    """`early` follows the first rounds closely. The average goes on through the history."""
    game = result.game.normal_form()
    if not early:
        gap.draw(result, figure)
        return
    course = [*early, *(point for point in result.history if point.round > early[-1].round)]
    # Play that only hops between pure actions has no path to follow.
    mixed = any(strategy.max() < 1 for point in early[1:] for strategy in point.last)
    play = early if mixed else []
    count = 1 if game.shape == (2, 2) else len(game.shape)
    figure.set_size_inches(5.2 + (4.8 if count == 1 else 3.7 * count), 5)
    first, *panels = figure.subplots(1, 1 + count, width_ratios=[1.1] + [1] * count)
    gap.draw_gap(result, first)
    for player, axes in enumerate(panels):
        entries = _draw_panel(axes, game, player, course, play)
    legend_below(figure, entries, columns=4)
    entitle(figure, result, f"the path of {result.method}")


def _draw_panel(
    axes: Axes, game: Game, player: int, course: Sequence[Checkpoint], play: Sequence[Checkpoint]
) -> _Entries:
    if game.shape == (2, 2):
        draw_square(axes, game)
    elif game.shape[player] == 3:
        draw_simplex(axes, game, player)
    else:
        action = action_label(game, player, 0)
        axes.set(ylabel=f"Probability of {action}", ylim=(-0.04, 1.04))
        axes.set_title(label(game.players[player]), fontweight="bold")
    entries: _Entries = []
    if play:
        places = _places(game, player, play, [point.last for point in play])
        (line,) = axes.plot(*places.T, color=ORANGE, linewidth=1.3, label="play")
        entries.append((line, f"play, to round {play[-1].round:,}"))
    places = _places(game, player, course, [point.average for point in course])
    (average,) = axes.plot(*places.T, color=BLUE, label="average")
    (start,) = axes.plot(*places[0], "o", mfc="white", mec=INK, ms=9, label="start")
    (end,) = axes.plot(*places[-1], "o", color=INK, ms=7, label="end")
    if game.shape != (2, 2) and game.shape[player] == 2:
        gap.count_rounds(axes, course[-1].round)
    ending = f"average at round {course[-1].round:,}"
    return [(start, "start"), *entries, (average, "average"), (end, ending)]


def _places(
    game: Game, player: int, points: Sequence[Checkpoint], profiles: Sequence[Sequence[Floats]]
) -> Floats:
    if game.shape == (2, 2):
        return in_square(profiles)
    strategies = np.array([profile[player] for profile in profiles])
    if game.shape[player] == 3:
        return in_simplex(strategies)
    return np.column_stack([[point.round for point in points], strategies[:, 0]])
