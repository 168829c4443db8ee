"""Look into a picture: its panels, and the data of what is drawn on them."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

import gamesolve
from gamesolve.output.pictures.style import new_figure
from gamesolve.workflows.plots import drawing_of


def drawn(game, method, **options):
    """The report of a command, and the figure of its --plot."""
    report = gamesolve.solve(game, method, **options)
    with new_figure() as figure:
        FigureCanvasAgg(figure)
        drawing_of(report)(figure)
    return report, figure


def shapes(axes, name):
    """The points of each line and polygon of that name."""
    lines = [line.get_xydata() for line in axes.lines if line.get_label() == name]
    return lines + [patch.get_xy()[:-1] for patch in axes.patches if patch.get_label() == name]


def shape(axes, name):
    (only,) = shapes(axes, name)
    return only


def corners(points):
    return {tuple(point) for point in np.round(np.array(points, dtype=float), 9).tolist()}


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def ticks(axis):
    texts = [text.get_text() for text in axis.get_ticklabels()]
    return dict(zip(texts, axis.get_ticklocs(), strict=True))


def in_triangle(strategy):
    """The first action is at (0, 0), the second at (1, 0), and the third on top."""
    _, second, third = map(float, strategy)
    return second + third / 2, third * 3**0.5 / 2
