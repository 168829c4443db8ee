"""The best-response curves of a 2x2 game, which meet at its Nash equilibria."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from gamesolve.model.game import Game
from gamesolve.model.regions import convex_sets
from gamesolve.model.result import Equilibrium, Result
from gamesolve.numerics.polygons import Polygon, convex_hull
from gamesolve.output.pictures.shapes import draw_convex
from gamesolve.output.pictures.simplex import draw_square, in_square
from gamesolve.output.pictures.style import (
    BLUE,
    ORANGE,
    SILVER,
    entitle,
    label,
    legend_below,
    mark_answers,
)

_NEVER, _ALWAYS = Fraction(0), Fraction(1)
_ROOM_FOR_A_TICK = Fraction(1, 10)
_LARGEST_DENOMINATOR = 999


def draw(result: Result, figure: Figure) -> None:
    game = result.game.normal_form()
    figure.set_size_inches(6.6, 6.6)
    axes = figure.add_subplot()
    draw_square(axes, game)
    entries = [
        (_draw_curve(axes, game, player), f"{label(name, 14)}'s best response")
        for player, name in enumerate(game.players)
    ]
    entries += _draw_equilibria(axes, result)
    for player, axis in enumerate((axes.xaxis, axes.yaxis)):
        _set_ticks(axis, game, player)
    legend_below(figure, entries, columns=2)
    entitle(figure, result, "best responses")


def _advantages(game: Game, player: int) -> tuple[int, int]:
    """What the first action gains over the second, if the other never or always plays theirs."""
    own = np.moveaxis(game.integers[0][player], player, 0)
    always, never = (own[0] - own[1]).tolist()
    return never, always


def _indifference(game: Game, player: int) -> Fraction | None:
    """The one probability of the other's first action at which the player may mix."""
    never, always = _advantages(game, player)
    return Fraction(never, never - always) if never * always <= 0 and never != always else None


def _draw_curve(axes: Axes, game: Game, player: int) -> Artist:
    name, colour = f"response {player + 1}", (BLUE, ORANGE)[player]
    never, always = _advantages(game, player)
    if never == always == 0:
        square = [0, 1, 1, 0], [0, 0, 1, 1]
        hatch = ("//", "\\\\")[player]
        return axes.fill(*square, fc="none", ec=colour, hatch=hatch, label=name, zorder=3)[0]
    # At an end where the player is indifferent, the curve runs along the whole side.
    first = _ALWAYS if (never or -always) > 0 else _NEVER
    last = _ALWAYS if (always or -never) > 0 else _NEVER
    switch = _indifference(game, player)
    middle = [] if switch is None else [(first, switch), (last, switch)]
    corners = np.array([(first, _NEVER), *middle, (last, _ALWAYS)], dtype=np.float64)
    across, up = corners.T[::-1] if player else corners.T
    width, dashes = ((5, "-"), (3.5, (0, (3, 1))))[player]
    return axes.plot(across, up, c=colour, lw=width, ls=dashes, label=name, zorder=3)[0]


def _draw_equilibria(axes: Axes, result: Result) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    if found := [e.strategies for e in result.equilibria if e.accepted]:
        text = "Nash equilibrium" if result.complete else "Nash equilibrium found"
        entries.append((mark_answers(axes, in_square(found), "nash"), text))
    continua = [
        draw_convex(axes, _hull(members), "continuum", SILVER, thickness=15, layer=2.5)
        for members in convex_sets(result)
        if len(members) > 1
    ]
    return entries + [(artist, "Continuum of equilibria") for artist in continua[:1]]


def _hull(members: Sequence[Equilibrium]) -> Polygon:
    places = in_square([member.strategies for member in members]).tolist()
    return convex_hull((Fraction(across), Fraction(up)) for across, up in places)


def _set_ticks(axis: Axis, game: Game, player: int) -> None:
    """The ends, named by their actions, and the probability at which the other player switches."""
    always, never = ("" if a.isdecimal() else "\n" + label(a, 12) for a in game.actions[player])
    ticks = {_NEVER: f"0{never}", _ALWAYS: f"1{always}"}
    switch = _indifference(game, 1 - player)
    if switch is not None and switch not in ticks:
        ticks = {at: text for at, text in ticks.items() if abs(at - switch) > _ROOM_FOR_A_TICK}
        short = switch.denominator <= _LARGEST_DENOMINATOR
        ticks[switch] = str(switch) if short else f"{float(switch):.3g}"
    axis.set_ticks(list(map(float, ticks)), list(ticks.values()))
