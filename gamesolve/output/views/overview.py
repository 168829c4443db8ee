"""What `info` found."""

import math

from gamesolve.analysis.overview import Overview, Profiles
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table

_MOST_PROFILES = 12
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def describe(report: Overview) -> list[Block]:
    game = report.game
    rows: list[list[Cell]] = [
        ["Players", list(game.players)],
        ["Actions", [f"{size:,}" for size in game.shape]],
        ["Profiles", f"{math.prod(game.shape):,}"],
    ]
    for name, answer in report.properties.items():
        label = name.replace("_", "-").replace("weakly-", "weakly ").capitalize()
        rows.append([label, _ANSWERS[answer]])
    rows.append(["Pure Nash equilibria", _count(report.pure_equilibria)])
    rows.append(["Pareto-optimal profiles", _count(report.pareto_optimal)])
    blocks: list[Block] = [Table(["Property", "Value"], rows)]
    named = ("Pure Nash", report.pure_equilibria), ("Pareto-optimal", report.pareto_optimal)
    blocks += [
        _table(report, name, found) for name, found in named if found and found.positions.size
    ]
    blocks.append(Table(["For", "Commands that fit"], list(report.commands.items())))
    if report.stopped:
        blocks.append(Paragraph(f"Stopped early: {report.stopped}."))
    return blocks


def _count(profiles: Profiles | None) -> str:
    if profiles is None:
        return _ANSWERS[None]
    return f"{'' if profiles.complete else 'at least '}{len(profiles.positions):,}"


def _table(report: Overview, name: str, profiles: Profiles) -> Table:
    rows: list[list[Cell]] = [
        [actions, [text.number(payoff) for payoff in payoffs]]
        for actions, payoffs in profiles.first(report.game, _MOST_PROFILES)
    ]
    if hidden := len(profiles.positions) - len(rows):
        rows.append([f"and {hidden:,} more", ""])
    return Table([name, f"{report.game.sense.capitalize()}s"], rows)
