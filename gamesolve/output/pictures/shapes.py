"""Convex sets, which may have shrunk to a line or a point and must be seen all the same."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from gamesolve.numerics.arrays import Floats


def draw_convex(
    axes: Axes,
    corners: Sequence[Sequence[Fraction]] | Floats,
    name: str,
    colour: str,
    *,
    thickness: float,
    layer: float,
    strength: float = 0.3,
    dashes: str = "-",
    ends: str = "round",
) -> Artist:
    """`thickness` is that of a line, in points. A lower layer wants more, to show from beneath."""
    across, up = np.array(corners, dtype=np.float64).T
    shared: dict[str, Any] = {"label": name, "zorder": layer}
    if len(corners) > 2:
        # Opaque, since colours that show through each other match nothing in the legend.
        tint = [1 - strength * (1 - part) for part in to_rgb(colour)]
        return axes.fill(across, up, fc=tint, ec=colour, lw=1.8, ls=dashes, **shared)[0]
    if len(corners) == 2:
        return axes.plot(across, up, c=colour, lw=thickness, solid_capstyle=ends, **shared)[0]
    return axes.plot(across, up, "o", c=colour, ms=2 * thickness + 1, **shared)[0]
