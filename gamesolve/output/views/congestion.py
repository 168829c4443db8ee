"""Equilibria of a congestion game: who takes which route, and the loads that result."""

from collections.abc import Sequence
from fractions import Fraction

from gamesolve.formats.results import saved_fraction
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.result import Equilibrium, Result
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.claims import claim
from gamesolve.output.csv_text import Rows
from gamesolve.output.listings import short_route

_MOST_ROUTES = 40


def describe(result: Result) -> list[Block]:
    game, equilibria = result.game, result.equilibria
    assert isinstance(game, CongestionGame)
    if not equilibria:
        return [Paragraph(claim(result))]
    if len(equilibria) > 1:
        return [_routes(equilibria), Paragraph(claim(result))]
    sentences = f"{_costs(game, equilibria[0])} {claim(result)}"
    return [_routes(equilibria), _loads(game, equilibria[0]), Paragraph(sentences)]


def csv_rows(result: Result) -> Rows:
    """A row per route in use, however many there are."""
    header = ["game", "status", "equilibrium", "population", "route", "count", "cost", "exact"]
    rows: Rows = [[*header, "regret"]]
    for index, equilibrium in enumerate(result.equilibria, 1):
        populations = equilibrium.details["routes"].items()
        for (name, routes), regret in zip(populations, equilibrium.regrets, strict=True):
            lead = [result.game.name, result.status, index, name]
            fields = ("name", "count", "cost", "exact_cost")
            rows += [[*lead, *(route[field] for field in fields), regret] for route in routes]
    return rows


def _routes(equilibria: Sequence[Equilibrium]) -> Table:
    every = [
        (index, name, route)
        for index, equilibrium in enumerate(equilibria)
        for name, routes in equilibrium.details["routes"].items()
        for route in routes
    ]
    shown = every[:_MOST_ROUTES]
    costs = text.numbers(saved_fraction(route["exact_cost"]) for _, _, route in shown)
    totals = text.numbers(map(_total_cost, equilibria[:_MOST_ROUTES]))
    rows: list[list[Cell]] = []
    for position, ((index, name, route), cost) in enumerate(zip(shown, costs, strict=True)):
        starts = not position or shown[position - 1][0] != index
        number, total = (str(index + 1), totals[index]) if starts else ("", "")
        rows.append([number, name, short_route(route["name"]), str(route["count"]), cost, total])
    if hidden := len(every) - len(shown):
        rows.append(["", "...", f"{hidden:,} more; --json lists all", "", "", ""])
    header = ["#", "Population", "Route", "Players", "Cost", "Total cost"]
    if len(equilibria) == 1:
        return Table(header[1:-1], [row[1:-1] for row in rows], numeric=(2, 3))
    return Table(header, rows, numeric=(0, 3, 4, 5))


def _loads(game: CongestionGame, equilibrium: Equilibrium) -> Table:
    """Of a large game, the busiest resources."""
    loads: list[int] = list(equilibrium.details["loads"].values())
    shown = sorted(sorted(range(len(loads)), key=lambda k: -loads[k])[: text.MOST_ITEMS])
    costs = iter(text.numbers(game.amount(game.curves[k].at(loads[k])) for k in shown if loads[k]))
    rows: list[list[Cell]] = [
        [game.resources[k].name, str(loads[k]), next(costs) if loads[k] else "-"] for k in shown
    ]
    if hidden := len(loads) - len(shown):
        rows.append([f"{hidden:,} more", f"<= {min(loads[k] for k in shown)}", ""])
    return Table(["Resource", "Load", "Cost"], rows, numeric=(1, 2))


def _costs(game: CongestionGame, equilibrium: Equilibrium) -> str:
    total = _total_cost(equilibrium)
    average = text.number(total / game.size)
    sentence = f"The total cost is {text.number(total)}, or {average} a player."
    if equilibrium.regret:
        sentence += f" A player could save {text.gap(equilibrium.regret)}."
    return sentence


def _total_cost(equilibrium: Equilibrium) -> Fraction:
    return saved_fraction(equilibrium.details["exact_total_cost"])
