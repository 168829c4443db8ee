"""The payoff table, cut to what a screen holds."""

from gamesolve.analysis.payoff_listing import PayoffListing
from gamesolve.formats.numbers import number_texts
from gamesolve.numerics.rationals import Rationals
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph
from gamesolve.output.payoff_table import Extent, as_blocks, legend, payoff_tables, whole_extent

_SCREEN = Extent(rows=24, columns=12, tables=16)
_WIDTH = 80


def describe(report: PayoffListing) -> list[Block]:
    game, stars = report.game, report.best_responses
    whole = whole_extent(game)
    shown = whole if report.full else _fitting(report, Extent(*map(min, whole, _SCREEN)))
    if report.full:
        tables = payoff_tables(game, shown, starred=stars)
    else:
        tables = payoff_tables(game, shown, _short_texts, stars)
    pure = text.count(int(stars.all(axis=0).sum()), "pure Nash equilibrium", "pure Nash equilibria")
    lines = [legend(game), f"A * marks a best response. The game has {pure}."]
    cuts = zip(shown, whole, Extent._fields, strict=True)
    if parts := [f"{some} of {every:,} {what}" for some, every, what in cuts if some < every]:
        lines.append(f"Showing {' and '.join(parts)}; --full prints all.")
    return [*as_blocks(tables), Paragraph(" ".join(lines))]


def _fitting(report: PayoffListing, extent: Extent) -> Extent:
    tables = payoff_tables(report.game, extent, _short_texts, report.best_responses)
    rows = [row for table in tables for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    while len(widths) > 3 and sum(widths) - 2 > _WIDTH:
        widths.pop()
    return extent._replace(columns=len(widths) - 1)


def _short_texts(numbers: Rationals) -> list[str]:
    """A short decimal as it was typed, and anything else as other tables show it."""
    pairs = zip(number_texts(numbers), numbers.fractions().ravel().tolist(), strict=True)
    return [exact if len(exact.lstrip("-")) <= 8 else text.number(value) for exact, value in pairs]
