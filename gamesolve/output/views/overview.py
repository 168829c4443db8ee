"""What `info` found."""

import math

from gamesolve.analysis.overview import Overview, Profiles
from gamesolve.model.game import Game
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table

_MOST_PROFILES = 12
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def describe(report: Overview) -> list[Block]:
    game = report.game
    rows: list[list[Cell]] = [[_label(name), f"{size:,}"] for name, size in report.sizes.items()]
    answers: list[list[Cell]] = [[_label(k), _ANSWERS[yes]] for k, yes in report.properties.items()]
    tables = []
    if isinstance(game, Game):
        rows[:1] = [["Players", list(game.players)]]
        rows.append(["Actions", [f"{size:,}" for size in game.shape]])
        rows.append(["Profiles", f"{math.prod(game.shape):,}"])
        answers.append(["Pure Nash equilibria", _count(report.pure_equilibria)])
        answers.append(["Pareto-optimal profiles", _count(report.pareto_optimal)])
        named = ("Pure Nash", report.pure_equilibria), ("Pareto-optimal", report.pareto_optimal)
        tables = [_table(game, name, some) for name, some in named if some and some.positions.size]
    blocks: list[Block] = [Table(["Property", "Value"], rows + answers), *tables]
    blocks.append(Table(["To", "Commands that fit"], list(report.commands.items())))
    if report.stopped:
        blocks.append(Paragraph(f"Stopped early: {report.stopped}."))
    return blocks


def _label(field: str) -> str:
    return field.replace("_", " ").replace(" sum", "-sum").replace(" solv", "-solv").capitalize()


def _count(profiles: Profiles | None) -> str:
    if profiles is None:
        return _ANSWERS[None]
    return f"{'' if profiles.complete else 'at least '}{len(profiles.positions):,}"


def _table(game: Game, name: str, profiles: Profiles) -> Table:
    rows: list[list[Cell]] = [
        [actions, [text.number(payoff) for payoff in payoffs]]
        for actions, payoffs in profiles.first(game, _MOST_PROFILES)
    ]
    if hidden := len(profiles.positions) - len(rows):
        rows.append([f"and {hidden:,} more", ""])
    return Table([name, f"{game.sense.capitalize()}s"], rows)
