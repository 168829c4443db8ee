"""The gap against the rounds, on logarithmic axes that have a place for zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from gamesolve.model.game import Game
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.output.claims import CONCEPT_NAMES
from gamesolve.output.pictures.style import GREY, entitle, line_style, power_of_ten, use_log_scale

_NEGLIGIBLE = 1e-7  # of the payoff scale
_MOST_TICKS = 10
_FEW_ROUNDS = 30


class Curve(NamedTuple):
    name: str
    across: Sequence[float]
    gaps: Sequence[float]


def draw(result: Result, figure: Figure) -> None:
    draw_gap(result, figure.add_subplot())
    entitle(figure, result, f"{result.method}, round by round")


def draw_gap(result: Result, axes: Axes) -> None:
    rounds, gaps = [p.round for p in result.history], [p.gap for p in result.history]
    draw_curves(axes, result, [Curve("gap", rounds, gaps)])
    count_rounds(axes, max(rounds, default=1))
    unit = f"{result.game.sense} units"
    axes.set(title=f"Gap to a {CONCEPT_NAMES[result.concept]}", ylabel=f"Largest regret ({unit})")


def draw_curves(axes: Axes, report: Report, curves: Sequence[Curve]) -> list[Line2D]:
    """Gaps of zero, and those so small as to squash the rest, lie in a band at the bottom."""
    gaps = [gap for curve in curves for gap in curve.gaps]
    game, tol = report.game, report.options["tol"]
    scale = min(game.scales) if isinstance(game, Game) else max(gaps, default=1)
    floor = min(_NEGLIGIBLE, tol) * scale
    powers = _powers([gap for gap in gaps if gap > floor] or [scale or 1])
    ticks = {10.0**power: power_of_ten(10.0**power) for power in powers}
    lowest, stride = min(ticks), -powers.step
    band = lowest / 10**stride
    if below := [gap for gap in gaps if gap < lowest]:
        ticks[band] = "less" if any(below) else "0"
        axes.axhspan(band / 2**stride, band * 2**stride, color="#F2F2F2", zorder=0)
    lines = []
    for index, curve in enumerate(curves):
        heights = [gap if gap >= lowest else band for gap in curve.gaps]
        lines += axes.plot(curve.across, heights, label=curve.name, **line_style(index, heights))
    if isinstance(game, Game) and lowest <= tol * scale <= max(ticks):
        _mark_tolerance(axes, tol * scale)
    use_log_scale(axes, axes.yaxis)
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_yticks([], minor=True)
    axes.set_ylim(min(ticks) / (2 if below else 1.3) ** stride, max(ticks) * 1.3**stride)
    axes.grid(True)
    return lines


def _powers(gaps: Sequence[float]) -> range:
    """Two or more exponents of ten, downward, that take in all the gaps."""
    high = math.ceil(math.log10(max(gaps) / 1.2))  # the margin takes in a little more
    low = min(high - 1, math.floor(math.log10(min(gaps))))
    stride = math.ceil((high - low + 1) / _MOST_TICKS)
    return range(high, low - stride, -stride)


def count_rounds(axes: Axes, rounds: int) -> None:
    axes.set_xlabel("Round")
    if rounds > _FEW_ROUNDS:
        use_log_scale(axes, axes.xaxis)
    else:
        axes.set_xlim(0.5, rounds + 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _mark_tolerance(axes: Axes, tolerance: float) -> None:
    axes.axhline(tolerance, color=GREY, linewidth=1, label="tolerance")
    # Gaps start high, so the left end of the line is usually free.
    place = axes.get_yaxis_transform()
    axes.text(0.015, tolerance, "tolerance", transform=place, color=GREY, size=10, va="bottom")
