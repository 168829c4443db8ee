"""A small chart of the gap against the rounds, for a terminal. Both scales are logarithmic."""

import math
from collections.abc import Sequence

import numpy as np

from gamesolve.model.history import Checkpoint
from gamesolve.output import text
from gamesolve.output.blocks import Block, Preformatted

_BARS = " ▁▂▃▄▅▆▇█"
_EIGHTHS = len(_BARS) - 1
_ROWS = 5
_MOST_COLUMNS, _FEWEST_COLUMNS = 60, 40
_FEWEST_CHECKPOINTS = 3


def gap_chart(history: Sequence[Checkpoint], width: int) -> list[Block]:
    """The smallest gap is the thinnest bar, and a gap of zero is no bar at all."""
    positive = [point.gap for point in history if point.gap > 0]
    if len(history) < _FEWEST_CHECKPOINTS or not positive:
        return []
    low, high = min(positive), max(positive)
    margins = [text.gap(high), *[""] * (_ROWS - 2), text.gap(low) if low < high else ""]
    indent = max(map(len, margins))
    columns = min(_MOST_COLUMNS, width - indent - 2)
    if columns < _FEWEST_COLUMNS:
        return []
    heights = [_height(gap, low, high) for gap in _sampled(history, columns)]
    lines = [f"Gap by round, on log scales. It ends at {text.gap(history[-1].gap)}."]
    for row, margin in zip(reversed(range(_ROWS)), margins, strict=True):
        bars = "".join(_BARS[min(max(h - row * _EIGHTHS, 0), _EIGHTHS)] for h in heights)
        lines.append(f"{margin:>{indent}} {'┤' if margin else '│'}{bars}".rstrip())
    first, last = f"{history[0].round:,}", f"{history[-1].round:,}"
    lines.append(f"{'':{indent}} └{'─' * columns}")
    lines.append(f"{'':{indent}}  {first}{last:>{columns - len(first)}}")
    return [Preformatted(lines)]


def _sampled(history: Sequence[Checkpoint], columns: int) -> list[float]:
    """For each column, the gap at the nearest checkpoint."""
    places = np.log([max(1, point.round) for point in history])
    wanted = np.linspace(places[0], places[-1], columns)
    nearest = np.interp(wanted, places, np.arange(len(history))).round().astype(int)
    return [history[index].gap for index in nearest]


def _height(gap: float, low: float, high: float) -> int:
    if gap <= 0:
        return 0
    span = math.log(high) - math.log(low)
    share = (math.log(gap) - math.log(low)) / span if span else 1
    return 1 + round(share * (_ROWS * _EIGHTHS - 1))
