"""The gap against the rounds, on logarithmic axes that have a place for zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.output.claims import CONCEPT_NAMES
from gamesolve.output.pictures.style import GREY, entitle, line_style, power_of_ten, use_log_scale

_MOST_TICKS = 7
_FEW_ROUNDS = 30


class Curve(NamedTuple):
    name: str
    across: Sequence[float]
    gaps: Sequence[float]


def draw(result: Result, figure: Figure) -> None:
    draw_gap(result, figure.add_subplot())
    entitle(figure, result, f"{result.method}, round by round")


def draw_gap(result: Result, axes: Axes) -> None:
    rounds = [point.round for point in result.history]
    draw_curves(axes, [Curve("gap", rounds, [point.gap for point in result.history])])
    count_rounds(axes, rounds[-1] if rounds else 1)
    unit = f"{result.game.sense} units"
    axes.set(title=f"Gap to a {CONCEPT_NAMES[result.concept]}", ylabel=f"Largest regret ({unit})")
    if isinstance(result.game, Game):
        _mark_tolerance(axes, result.options["tol"] * min(result.game.scales))


def draw_curves(axes: Axes, curves: Sequence[Curve]) -> list[Line2D]:
    """A gap of zero is drawn on a tick of its own, a step below the smallest power of ten."""
    gaps = [gap for curve in curves for gap in curve.gaps]
    positive = [gap for gap in gaps if gap > 0] or [1.0]
    low, high = math.floor(math.log10(min(positive))), math.ceil(math.log10(max(positive)))
    stride = math.ceil((high - low + 1) / _MOST_TICKS)
    powers = range(high, low - stride if low < high else low - 2, -stride)
    ticks = {10.0**power: power_of_ten(10.0**power) for power in powers}
    zero = min(ticks) / 10**stride
    if min(gaps, default=0) <= 0:
        ticks[zero] = "0"
        axes.axhspan(zero / 2**stride, zero * 2**stride, color="#F2F2F2", zorder=0)
    lines = []
    for index, curve in enumerate(curves):
        heights = [gap if gap > 0 else zero for gap in curve.gaps]
        look = line_style(index) | {"marker": "o", "markevery": [-1] if heights else None}
        lines += axes.plot(curve.across, heights, label=curve.name, **look)
    use_log_scale(axes, axes.yaxis)
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_yticks([], minor=True)
    axes.set_ylim(min(ticks) / 2**stride, max(ticks) * 1.5**stride)
    axes.grid(True)
    return lines


def count_rounds(axes: Axes, rounds: int) -> None:
    axes.set_xlabel("Round")
    if rounds > _FEW_ROUNDS:
        use_log_scale(axes, axes.xaxis)
    else:
        axes.set_xlim(0.5, rounds + 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _mark_tolerance(axes: Axes, tolerance: float) -> None:
    ticks = dict(zip(axes.get_yticks(), axes.get_yticklabels(), strict=True))
    powers = [tick for tick, text in ticks.items() if text.get_text() != "0"]
    if min(powers) <= tolerance <= max(powers):
        line = axes.axhline(tolerance, color=GREY, linestyle=":", linewidth=1.5, label="tolerance")
        axes.legend(handles=[line], loc="best")
