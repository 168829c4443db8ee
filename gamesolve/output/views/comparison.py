"""A row for each method that was compared."""

from gamesolve.model.comparison import Comparison, Entrant
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table


def describe(report: Comparison) -> list[Block]:
    header = ["Method", "Rounds", "Exploitability", "Best", "Rounds to tol"]
    header += ["Seconds", "Seconds to tol"] * report.timed
    rows = [_row(entrant, report.timed) for entrant in report.entrants]
    key = (
        "Exploitability is the most that a player gains by leaving the method's strategies. "
        f"The tolerance (tol) is {report.options['tol']:g} of a player's payoff scale."
    )
    if not report.timed:
        key += " --timing adds times, to the plot too."
    if report.stopped:
        key += f" Cut short: {report.stopped}."
    return [Table(header, rows, numeric=range(1, len(header))), Paragraph(key)]


def _row(entrant: Entrant, timed: bool) -> list[str]:
    reached, gaps = entrant.reached, entrant.exploitability
    row = [entrant.method, str(entrant.rounds[-1]), text.gap(gaps[-1]), text.gap(min(gaps))]
    row.append("" if reached is None else str(entrant.rounds[reached]))
    if timed:
        row.append(f"{entrant.seconds[-1]:.3g}")
        row.append("" if reached is None else f"{entrant.seconds[reached]:.3g}")
    return row
