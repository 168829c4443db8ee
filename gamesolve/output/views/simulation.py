"""Sampled returns beside the values that a result claims."""

from gamesolve.model.stochastic_result import Simulation
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table


def describe(report: Simulation) -> list[Block]:
    columns = (report.game.players, report.values, report.means, report.errors)
    rows = [
        [player, text.number(value), text.number(mean), text.gap(error)]
        for player, value, mean, error in zip(*columns, strict=True)
    ]
    verb = "agree with" if report.consistent else "differ from"
    sentence = f"The returns of {text.count(report.episodes, 'episode')} {verb} the values."
    header = ["Player", "Value", "Mean return", "Standard error"]
    return [Table(header, rows, numeric=(1, 2, 3)), Paragraph(sentence)]
