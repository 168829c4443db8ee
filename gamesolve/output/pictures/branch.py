"""The probabilities along the branch of logit equilibria."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamesolve.model.game import Game
from gamesolve.model.result import Result
from gamesolve.numerics.arrays import Floats
from gamesolve.output.pictures.style import (
    COLOURS,
    action_label,
    entitle,
    label,
    line_style,
    use_log_scale,
)
from gamesolve.solvers.nash.logit_branch import BranchPoint

_MOST_PANELS = 6
_VISIBLE = 0.005


def draw(result: Result, points: Sequence[BranchPoint], figure: Figure) -> None:
    game = result.game.normal_form()
    count = min(len(game.players), _MOST_PANELS)
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure.set_size_inches(max(7, 4.8 * columns), 0.6 + 4.4 * rows)
    start = None if "lambda" in result.details else _first_visible(points)
    shown = points[start:]
    lambdas = np.array([point.lambda_ for point in shown])
    for player in range(count):
        axes = figure.add_subplot(rows, columns, player + 1)
        _draw_player(axes, game, player, lambdas, np.array([p.strategies[player] for p in shown]))
        if start and lambdas.max() > 100 * lambdas.min():
            use_log_scale(axes, axes.xaxis)
    some = f" ({count} of {len(game.players)} players)" if count < len(game.players) else ""
    entitle(figure, result, f"logit equilibria{some}")


def _first_visible(points: Sequence[BranchPoint]) -> int | None:
    """Where play first leaves the uniform, since a logarithmic axis cannot begin at 0."""
    chances = np.array([np.concatenate(point.strategies) for point in points])
    moved = np.abs(chances - chances[0]).max(axis=1) > _VISIBLE
    return max(1, int(moved.argmax()) - 1) if moved.any() else None


def _draw_player(axes: Axes, game: Game, player: int, lambdas: Floats, chances: Floats) -> None:
    """Of many actions, those that get the highest probability anywhere on the branch."""
    actions = sorted(np.argsort(-chances.max(axis=0), kind="stable")[: len(COLOURS)].tolist())
    names = [action_label(game, player, action) for action in actions]
    lines = [
        axes.plot(lambdas, chances[:, action], **line_style(index, lambdas))[0]
        for index, action in enumerate(actions)
    ]
    size = game.shape[player]
    some = f" ({len(actions)} of {size:,} actions)" if len(actions) < size else ""
    axes.set_title(label(game.players[player]) + some, fontweight="bold")
    top = 1.0 if size <= len(COLOURS) else float(chances.max())
    axes.set(xlabel=f"Precision λ, per unit of {game.sense}", ylabel="Probability")
    axes.set_ylim(-0.04 * top, 1.04 * top)
    axes.grid(True)
    columns = 3 if max(map(len, names)) <= 6 else 2
    axes.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns)
