"""The gap against the rounds."""

from matplotlib.figure import Figure

from gamesolve.model.result import Result
from gamesolve.output.pictures.style import BLUE, entitle, use_log_scale


def draw(result: Result, figure: Figure) -> None:
    axes = figure.add_subplot(xlabel="Round", ylabel="Gap")
    axes.plot([p.round for p in result.history], [p.gap for p in result.history], color=BLUE)
    use_log_scale(axes, axes.xaxis)
    entitle(figure, result, result.method)
