"""The three parts of a game: their sizes, and in a small game their payoffs."""

import math

import numpy as np

from gamesolve.analysis.decomposition import Decomposition
from gamesolve.numerics.arrays import Number
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table

_MOST_CELLS = 27
_NAMES = {"potential": "Potential", "harmonic": "Harmonic", "nonstrategic": "Non-strategic"}


def describe(report: Decomposition) -> list[Block]:
    if not report.parts:
        return [Paragraph(f"Stopped early ({report.stopped}), before the parts were known.")]
    sizes = [
        [
            _NAMES[name],
            text.number(part.norm),
            _share(report.share(name)),
            _share(report.share(name, strategic=True)),
        ]
        for name, part in report.parts.items()
    ]
    small = math.prod(report.game.shape) <= _MOST_CELLS
    return [
        Table(["Part", "Norm", "Share", "Strategic share"], sizes, numeric=(1, 2, 3)),
        *([_payoffs(report)] if small else []),
        Paragraph(" ".join(_sentences(report) + ["--json lists the parts."] * (not small))),
    ]


def _share(share: Number | None) -> str:
    return "-" if share is None else f"{100 * float(share):.4g}%"


def _payoffs(report: Decomposition) -> Table:
    tensors = [part.payoffs if part.exact is None else part.exact for part in report.parts.values()]
    rows: list[list[Cell]] = [
        [
            report.game.cell_labels(cell),
            *([text.number(payoffs[cell]) for payoffs in tensor] for tensor in tensors),
        ]
        for cell in np.ndindex(report.game.shape)
    ]
    return Table(["Profile", *_NAMES.values()], rows)


def _sentences(report: Decomposition) -> list[str]:
    kind = {
        (True, True): "The game is part potential and part harmonic",
        (True, False): "There is no harmonic part, so this is a potential game",
        (False, True): "There is no potential part, so this is a harmonic game",
        (False, False): f"No player's choice affects their own {report.game.sense}",
    }[bool(report.parts["potential"].square), bool(report.parts["harmonic"].square)]
    if report.exact:
        return [f"{kind}.", "The parts add up to the game. Exact and verified."]
    return [f"{kind}.", f"In floats: the parts add up to the game within {text.gap(report.error)}."]
