"""The payoffs of the Nash, correlated and coarse correlated equilibria, one inside the next."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamesolve.model.regions import PayoffRegions, Region
from gamesolve.model.result import Result
from gamesolve.output.pictures.shapes import draw_convex
from gamesolve.output.pictures.style import (
    BLUE,
    INK,
    ORANGE,
    SILVER,
    entitle,
    label,
    legend_below,
    mark_answers,
)

_LOOKS: dict[str, dict[str, Any]] = {
    "feasible": {"colour": SILVER, "thickness": 2, "layer": 0.4, "strength": 0.15},
    "cce": {"colour": ORANGE, "thickness": 12, "layer": 2, "dashes": "--"},
    "ce": {"colour": BLUE, "thickness": 8, "layer": 3, "strength": 0.35},
    "nash": {"colour": INK, "thickness": 3.5, "layer": 7, "strength": 0.55},
}


def draw(result: Result, regions: PayoffRegions, figure: Figure) -> None:
    game = result.game
    figure.set_size_inches(7, 6.6)
    across, up = (f"{game.sense.capitalize()} of {label(name)}" for name in game.players)
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    entries = _draw_region(axes, Region((regions.feasible,)), "feasible", "Any joint play")
    if regions.cce == regions.ce:
        entries += _draw_region(axes, regions.ce, "ce", "Correlated, and coarse correlated")
    else:
        entries += _draw_region(axes, regions.cce, "cce", "Coarse correlated equilibria")
        entries += _draw_region(axes, regions.ce, "ce", "Correlated equilibria")
    entries += _draw_region(axes, regions.nash, "nash", "Nash equilibria")
    found = [equilibrium.payoffs for equilibrium in result.equilibria if equilibrium.accepted]
    if found and not result.complete:
        stars = mark_answers(axes, found, "answer")
        stars.set_markersize(21)
        entries.append((stars, f"The answer of {result.method}"))
    axes.grid(True)
    legend_below(figure, entries, columns=2)
    entitle(figure, result, f"equilibrium {game.sense}s")


def _draw_region(axes: Axes, region: Region, name: str, text: str) -> list[tuple[Artist, str]]:
    """Returns its entry in the legend, if there was anything to draw."""
    largest_first = sorted(region.polygons, key=len, reverse=True)
    drawn = [draw_convex(axes, polygon, name, **_LOOKS[name]) for polygon in largest_first]
    return [(artist, text if region.whole else f"{text} (some)") for artist in drawn[-1:]]
