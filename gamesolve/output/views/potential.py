"""A potential, or the cycle that rules one out."""

from fractions import Fraction
from itertools import product

import numpy as np

from gamesolve.model.amounts import amount
from gamesolve.model.game import Game
from gamesolve.model.potential import PotentialReport
from gamesolve.model.report import plain
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table, joined
from gamesolve.output.csv_text import Rows
from gamesolve.output.listings import as_table


def describe(report: PotentialReport) -> list[Block]:
    if report.exists is None:
        return [Paragraph(f"Stopped early ({report.stopped}), with the question still open.")]
    if report.exists:
        tables = [as_table(report.listing)] if report.listing else []
        tables += [_terms(report)] if report.terms else []
        meaning = f"when one player switches, it changes just as their {report.game.sense} does"
        stop = f" Stopped early: {report.stopped}." if report.stopped else ""
        return [*tables, Paragraph(f"The game has an exact potential: {meaning}.{stop}")]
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


def _terms(report: PotentialReport) -> Table:
    shown, rest = report.terms[: text.MOST_ITEMS], report.terms[text.MOST_ITEMS :]
    costs = text.numbers(term.cost for term in shown)
    rows = [[term.resource, str(term.load), cost] for term, cost in zip(shown, costs, strict=True)]
    sums = [term.potential for term in shown]
    for name, group in ((f"{len(rest):,} more", rest), ("Total", report.terms)):
        if group:
            rows.append([name, "", ""])
            sums.append(sum((term.potential for term in group), Fraction()))
    rows = [[*row, total] for row, total in zip(rows, text.numbers(sums), strict=True)]
    return Table(["Resource", "Load", "Cost", "Potential"], rows, numeric=(1, 2, 3))


def csv_rows(report: PotentialReport) -> Rows:
    """A row per profile, per move of the cycle, or in a congestion game per resource in use."""
    game, name = report.game, report.game.name
    if not isinstance(game, Game):
        rows: Rows = [["game", "resource", "load", "cost", "potential", "exact"]]
        for resource, load, cost, term in report.terms:
            rows.append([name, resource, load, float(cost), *amount("term", term).values()])
        return rows
    rows = [["game", "profile", "potential", "exact", "mover", "to", "gain", "exact_gain"]]
    for profile, move in report.cycle:
        gain = amount("gain", move.gain).values()
        rows.append([name, joined(profile), "", "", move.player, move.after, *gain])
    if report.exists:
        floats, exact = np.ravel(report.details["potential"]), report.details["exact_potential"]
        texts = [""] * floats.size if exact is None else plain(np.ravel(exact))
        cells = zip(map(joined, product(*game.actions)), floats.tolist(), texts, strict=True)
        rows += [[name, *cell, "", "", "", ""] for cell in cells]
    return rows
