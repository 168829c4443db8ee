"""The payoffs of the Nash, correlated and coarse correlated equilibria, one inside the next."""

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from gamesolve.model.regions import PayoffRegions
from gamesolve.model.result import Result
from gamesolve.output.pictures.shapes import draw_convex
from gamesolve.output.pictures.style import (
    BLUE,
    INK,
    ORANGE,
    entitle,
    label,
    legend_below,
    mark_answers,
)

_SILVER = "#B0B0B0"


def draw(result: Result, regions: PayoffRegions, figure: Figure) -> None:
    game = result.game
    figure.set_size_inches(7, 6.6)
    across, up = (f"{game.sense.capitalize()} of {label(name)}" for name in game.players)
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    feasible = draw_convex(
        axes, regions.feasible, "feasible", _SILVER, thickness=2, layer=1, opacity=0.15
    )
    entries: list[tuple[Artist, str]] = [(feasible, "Any joint play")]
    nested = (
        (regions.cce, "cce", "Coarse correlated equilibria", ORANGE, 12, 0.3, "--"),
        (regions.ce, "ce", "Correlated equilibria", BLUE, 8, 0.4, "-"),
        (regions.nash, "nash", "Nash equilibria", INK, 3.5, 0.6, "-"),
    )
    for layer, (region, name, text, colour, thickness, opacity, dashes) in enumerate(nested, 2):
        drawn = [
            draw_convex(
                axes,
                polygon,
                name,
                colour,
                thickness=thickness,
                layer=7 if name == "nash" else layer,
                opacity=opacity,
                dashes=dashes,
            )
            for polygon in sorted(region.polygons, key=len, reverse=True)
        ]
        if drawn:
            entries.append((drawn[-1], text if region.whole else f"{text} (some)"))
    found = [equilibrium.payoffs for equilibrium in result.equilibria if equilibrium.accepted]
    if found and not result.complete:
        stars = mark_answers(axes, found, "answer")
        stars.set_markersize(21)
        entries.append((stars, f"The answer of {result.method}"))
    axes.grid(True)
    legend_below(figure, entries, columns=2)
    entitle(figure, result, f"equilibrium {game.sense}s")
