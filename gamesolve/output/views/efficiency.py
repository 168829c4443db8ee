"""The prices of anarchy and stability."""

import math

from gamesolve.model.efficiency import Efficiency, Extremes, Price, Total
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table

_NAMES = {"pure": "pure Nash", "nash": "mixed Nash", "ce": "CE", "cce": "CCE"}
_MARKS = {None: "", "lower": ">= ", "upper": "<= ", "estimate": "~ "}
_WIDEST_TOTAL = 14  # that leaves room for the whole header in 80 columns


def describe(report: Efficiency) -> list[Block]:
    header = ["Equilibria", "Best", "Worst", "Price of stability", "Price of anarchy"]
    rows = [_row(report, extremes) for extremes in report.extremes]
    if any(len(total) > _WIDEST_TOTAL for row in rows for total in row[1:3]):
        header[3:] = "Stability", "Anarchy"
    return [Table(header, rows, numeric=(1, 2, 3, 4)), Paragraph(" ".join(_sentences(report)))]


def _row(report: Efficiency, extremes: Extremes) -> list[str]:
    name = _NAMES[extremes.kind]
    if extremes.exists is False:
        return [name, "none", "none", "-", "-"]
    better, worse = ("<= ", ">= ") if report.game.sense == "cost" else (">= ", "<= ")
    totals = [_total(extremes.best, better), _total(extremes.worst, worse)]
    return [name, *totals, _price(report.stability(extremes)), _price(report.anarchy(extremes))]


def _total(total: Total | None, mark: str) -> str:
    return "?" if total is None else ("" if total.proven else mark) + text.number(total.value)


def _price(price: Price | None) -> str:
    if price is None:
        return "?"
    if price.ratio is None:
        return "-"
    return _MARKS[price.bound] + (
        "infinite" if price.ratio == math.inf else text.number(price.ratio)
    )


def _sentences(report: Efficiency) -> list[str]:
    cost, optimum = report.game.sense == "cost", report.optimum
    quantity = "least total cost" if cost else "highest welfare"
    where = f", at {report.optimum_at}" if report.optimum_at else ""
    found = "" if optimum.proven else " found"
    sentences = [
        f"The {quantity}{found} is {text.number(optimum.value)}{where}.",
        "A price is an equilibrium's total cost over that."
        if cost
        else "A price is that over an equilibrium's welfare, the sum of its payoffs.",
    ]
    prices = [p for e in report.extremes for p in (report.stability(e), report.anarchy(e)) if p]
    if any(price.ratio is None for price in prices):
        sentences.append("Where a total is negative, or both are 0, a ratio has no meaning.")
    if bounds := {price.bound for price in prices if price.bound}:
        sentences.append("A figure with >= or <= is a bound: the extreme case is not proven.")
    if "estimate" in bounds:
        sentences.append("One with ~ may err either way.")
    if report.stopped:
        sentences.append(f"Stopped early: {report.stopped}.")
    return sentences
