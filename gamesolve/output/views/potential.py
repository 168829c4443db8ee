"""A potential, or the cycle that rules one out."""

from gamesolve.model.potential import PotentialReport
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table
from gamesolve.output.listings import as_table


def describe(report: PotentialReport) -> list[Block]:
    if report.exists is None:
        return [Paragraph(f"Stopped early ({report.stopped}), with the question still open.")]
    if report.exists:
        tables = [as_table(report.listing)] if report.listing else []
        meaning = f"when one player switches, it changes just as their {report.game.sense} does"
        return [*tables, Paragraph(f"The game has an exact potential: {meaning}.")]
    rows = [
        [profile, move.player, move.after, text.number(move.gain)] for profile, move in report.cycle
    ]
    total = text.number(sum(move.gain for _, move in report.cycle))
    return [
        Table(["Profile", "Mover", "Switches to", "Gain"], rows, numeric=(3,)),
        Paragraph(
            "The game has no exact potential: around this cycle the movers' gains add up to "
            f"{total}, and with a potential they would add up to 0."
        ),
    ]
