"""The look that all pictures share."""

import textwrap
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import ArrayLike

from gamesolve.model.game import Game
from gamesolve.model.report import Report
from gamesolve.output.text import printable

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
INK, GREY, SILVER = "#1A1A1A", "#6B6B6B", "#BDBDBD"

_TITLE_LETTERS_PER_INCH = 7.5
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 1)), (0, (2, 2)))
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,  # a label such as "$5 or $10" is the user's text
    "svg.fonttype": "none",
    "svg.hashsalt": "gamesolve",
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "font.size": 12,
    "figure.titlesize": 14,
    "figure.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "legend.handlelength": 2.6,
}


@contextmanager
def new_figure() -> Iterator[Figure]:
    """A figure that owes nothing to pyplot or to a matplotlibrc. Draw and save it inside."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield Figure(figsize=(7, 5), layout="constrained")


def label(text: str, longest: int = 20) -> str:
    """A user's label, printable and short enough to leave room for the picture."""
    text = printable(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def action_label(game: Game, player: int, action: int) -> str:
    """A bare number would pass for a coordinate, or for a label of the Lemke-Howson method."""
    name = game.actions[player][action]
    return label(f"action {name}" if name.isdecimal() else name, 14)


def entitle(figure: Figure, report: Report, subject: str) -> None:
    # Matplotlib's own wrapping parses mathtext whatever the settings say.
    width = int(figure.get_figwidth() * _TITLE_LETTERS_PER_INCH)
    figure.suptitle(textwrap.fill(f"{label(report.game.name, 40)}: {subject}", width))


def line_style(index: int, points: Sized) -> dict[str, Any]:
    """A line that ends in a dot. Dashes differ too, so that lines can be told apart in grey."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": "o",
        "markevery": slice(len(points) - 1, None),
    }


def use_log_scale(axes: Axes, axis: Axis) -> None:
    """Matplotlib's own labels for powers are mathtext, which is switched off."""
    (axes.set_xscale if axis is axes.xaxis else axes.set_yscale)("log")
    axis.set_major_formatter(FuncFormatter(lambda value, _: power_of_ten(value)))
    axis.set_minor_formatter(NullFormatter())


def power_of_ten(value: float) -> str:
    if 0.001 <= value <= 1000:
        return f"{value:g}"
    return "10" + str(int(f"{value:.0e}".partition("e")[2])).translate(_SUPERSCRIPTS)


def legend_below(figure: Figure, entries: Sequence[tuple[Artist, str]], columns: int) -> None:
    """One legend for all panels, where it can hide nothing."""
    handles, texts = [handle for handle, _ in entries], [text for _, text in entries]
    figure.legend(handles, texts, loc="outside lower center", ncols=columns)


def mark_answers(axes: Axes, points: ArrayLike, name: str) -> Line2D:
    across, up = np.asarray(points, dtype=np.float64).reshape(-1, 2).T
    look: dict[str, Any] = {"ms": 17, "mfc": "#F0E442", "mec": INK, "clip_on": False, "zorder": 6}
    return axes.plot(across, up, "*", label=name, **look)[0]
