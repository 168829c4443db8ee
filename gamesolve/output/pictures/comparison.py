"""The exploitability of several methods against rounds and, where it was measured, time."""

from matplotlib.figure import Figure

from gamesolve.model.comparison import Comparison
from gamesolve.output.pictures.gap import Curve, count_rounds, draw_curves
from gamesolve.output.pictures.style import entitle, legend_below, use_log_scale


def draw(report: Comparison, figure: Figure) -> None:
    figure.set_size_inches(11 if report.timed else 7.5, 5)
    panels = figure.subplots(1, 1 + report.timed, squeeze=False)[0]
    entrants = report.entrants
    lines = draw_curves(
        panels[0], report, [Curve(e.method, e.rounds, e.exploitability) for e in entrants]
    )
    count_rounds(panels[0], max((entrant.rounds[-1] for entrant in entrants), default=1))
    panels[0].set_ylabel(f"Exploitability ({report.game.sense} units)")
    if report.timed:
        draw_curves(
            panels[1], report, [Curve(e.method, e.seconds, e.exploitability) for e in entrants]
        )
        use_log_scale(panels[1], panels[1].xaxis)
        panels[1].set_xlabel("Seconds")
    names = [entrant.method for entrant in entrants]
    legend_below(figure, list(zip(lines, names, strict=True)), columns=5)
    entitle(figure, report, "methods compared")
