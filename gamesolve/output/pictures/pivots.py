"""The Lemke-Howson path on the two players' labelled simplices (Shapley, 1974)."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import mul

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Array, Floats
from gamesolve.numerics.polygons import Pair, clipped
from gamesolve.output.pictures.shapes import draw_convex
from gamesolve.output.pictures.simplex import draw_simplex, in_simplex
from gamesolve.output.pictures.style import (
    GREEN,
    GREY,
    INK,
    ORANGE,
    SKY,
    action_label,
    entitle,
    label,
    legend_below,
    mark_answers,
)
from gamesolve.solvers.nash.lemke_howson import Pivot

_Entries = list[tuple[Artist, str]]

_REGION_COLOURS = (SKY, ORANGE, GREEN)
_ZERO, _ONE = Fraction(0), Fraction(1)
# A strategy is held as its second and third probabilities.
_PURE = ((_ZERO, _ZERO), (_ONE, _ZERO), (_ZERO, _ONE))
_OUTSIDE = 0.1
_ASIDE = np.array([0.0, 0.085])
_RING = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": GREY}
_TAG = {"boxstyle": "round,pad=0.22", "fc": INK, "ec": "white"}


def draw(result: Result, pivots: Sequence[Pivot], figure: Figure) -> None:
    game = result.game.normal_form()
    figure.set_size_inches(10, 5.9 if max(game.shape) == 3 else 4.2)
    entries: _Entries = []
    for player, axes in enumerate(figure.subplots(1, 2)):
        draw_simplex(axes, game, player)
        axes.set(xlim=(-0.3, 1.3), ylim=(-0.2, 1.02 if max(game.shape) == 3 else 0.52))
        _label_sides(axes, game, player)
        entries[:0] = _draw_best_replies(axes, game, player)
        if pivots:
            _draw_moves(axes, player, pivots)
        found = [in_simplex(e.strategies[player]) for e in result.equilibria if e.accepted]
        stars = mark_answers(axes, found, "nash")
    ring = Line2D([], [], ls="", marker="o", ms=13, mfc="white", mec=GREY)
    entries.append((ring, "Label: unplayed, or a best reply"))
    if pivots:
        entries.append((Line2D([], [], c=INK, marker="s", ms=11), "Pivot, in order"))
    if found:
        entries.append((stars, "Nash equilibrium"))
    legend_below(figure, entries, columns=3)
    subject = f"path of label {pivots[0].dropped}" if pivots else "labels"
    entitle(figure, result, f"the Lemke-Howson {subject}")


def _label_number(game: Game, player: int, action: int) -> str:
    return str(player * game.shape[0] + action + 1)


def _write_label(axes: Axes, place: Floats, number: str) -> None:
    axes.text(place[0], place[1], number, ha="center", va="center", bbox=_RING, zorder=5)


def _label_sides(axes: Axes, game: Game, player: int) -> None:
    """An action's label lies where it is unplayed: on the side across from its corner."""
    size = game.shape[player]
    for action, pure in enumerate(np.eye(size) if size > 1 else ()):
        side = in_simplex((1 - pure) / (size - 1))
        away = side - in_simplex(pure)
        place = side + 1.2 * _OUTSIDE * away / np.linalg.norm(away)
        _write_label(axes, place, _label_number(game, player, action))


def _draw_best_replies(axes: Axes, game: Game, player: int) -> _Entries:
    """The other player's labels lie where their actions are best replies."""
    other, size = 1 - player, game.shape[player]
    payoffs = np.moveaxis(game.integers[0][other], other, 0)
    entries: _Entries = []
    numbers = defaultdict(list)
    for reply, earned in enumerate(payoffs):
        region: tuple[Pair, ...] = _PURE[:size]
        for rival in payoffs:
            region = clipped(region, partial(_expected, earned - rival))
        if not region:
            continue
        number = _label_number(game, other, reply)
        places = in_simplex([_strategy(corner)[:size] for corner in region])
        colour = _REGION_COLOURS[reply]
        layer = 1.9 - len(region) / 100
        shape = draw_convex(
            axes, places, f"label {number}", colour, thickness=9, layer=layer, ends="butt"
        )
        name = action_label(game, other, reply)
        entries.append((shape, f"{number}: {label(game.players[other], 10)}'s best is {name}"))
        lift = np.array([0, 0 if size == 3 else _OUTSIDE])
        numbers[tuple(places.mean(axis=0) + lift)].append(number)
    for place, together in numbers.items():
        _write_label(axes, np.array(place), ",".join(together))
    return entries


def _strategy(corner: Pair) -> tuple[Fraction, Fraction, Fraction]:
    return 1 - corner[0] - corner[1], *corner


def _expected(payoffs: Array, corner: Pair) -> Fraction:
    return sum(map(mul, payoffs.tolist(), _strategy(corner)), _ZERO)


def _draw_moves(axes: Axes, player: int, pivots: Sequence[Pivot]) -> None:
    """A player starts off the simplex. In a degenerate game a pivot may move nothing."""
    moves = [(k, pivot) for k, pivot in enumerate(pivots, 1) if pivot.player == player]
    if not moves:
        return
    places = [in_simplex(pivot.strategies[player]) for _, pivot in moves]
    across, up = places[0]
    origin = places[0] + ((-0.36, 0) if up else (-0.2 if across < 0.5 else 0.2, 0.3))
    axes.plot(*origin, "o", mfc="white", mec=INK, ms=9, zorder=5, label="start")
    axes.annotate("start", tuple(origin), (0, 9), textcoords="offset points", ha="center")
    tags = defaultdict(list)
    for (number, _), start, end in zip(moves, [origin, *places], places, strict=False):
        if moved := bool((start != end).any()):
            arrow = FancyArrowPatch(
                tuple(start), tuple(end), arrowstyle="-|>", mutation_scale=20, shrinkB=6, lw=2.5
            )
            arrow.set(color=INK, zorder=4, label=f"pivot {number}")
            axes.add_patch(arrow)
        tags[tuple(0.6 * start + 0.4 * end if moved else end + _ASIDE)].append(str(number))
    for (across, up), together in tags.items():
        text = ", ".join(together)
        axes.text(across, up, text, c="white", ha="center", va="center", bbox=_TAG, zorder=7)
