"""A report in the format that was asked for."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.report import Report, fraction_text
from gamesolve.model.result import Result
from gamesolve.output import json_text, markdown, terminal
from gamesolve.output.blocks import Block, Heading, Paragraph, Table, joined
from gamesolve.output.chart import gap_chart
from gamesolve.output.csv_text import Rows, as_csv, equilibrium_rows
from gamesolve.output.trace import describe_steps

Format = Literal["table", "json", "csv", "markdown", "gambit"]


@dataclass(frozen=True)
class Style:
    format: Format = "table"
    stream: bool = False  # one of several reports, so JSON takes one line
    width: int = 80
    terminal: bool = False
    bold: bool = False


def render(report: Report, style: Style) -> str:
    if style.format == "json":
        return as_json(report.to_dict(), style)
    if style.format == "csv":
        return as_csv(_rows(report))
    if style.format == "gambit":
        return _gambit_lines(report)
    blocks = describe(report)
    if style.terminal and style.format == "table" and isinstance(report, Result):
        blocks += gap_chart(report.history, style.width)
    return as_text(blocks, style)


def as_json(document: Any, style: Style) -> str:
    return (json_text.one_line if style.stream else json_text.laid_out)(document) + "\n"


def as_text(blocks: list[Block], style: Style) -> str:
    if style.format == "markdown":
        return markdown.render(blocks)
    return terminal.render(blocks, style.width, style.bold)


def describe(report: Report) -> list[Block]:
    blocks: list[Block] = [Heading(f"{report.game.name}: {report.game.headline()}")]
    blocks += describe_steps(report.trace or ())
    blocks += _view(report).describe(report)
    if report.notes:
        blocks.append(Paragraph(" ".join(report.notes)))
    if "seconds" in report.stats:
        blocks.append(Paragraph(f"Took {report.stats['seconds']:.3g} s."))
    return blocks


def _view(report: Report) -> ModuleType:
    return import_module(f"gamesolve.output.views.{report.view}")


def _rows(report: Report) -> Rows:
    """A view may offer `csv_rows`. Otherwise these are the equilibria, or its first table."""
    view = _view(report)
    if hasattr(view, "csv_rows"):
        return list(view.csv_rows(report))
    if isinstance(report, Result) and isinstance(report.game, Game):
        return equilibrium_rows(report, report.game)
    for block in view.describe(report):
        if isinstance(block, Table):
            return [block.header, *([joined(cell) for cell in row] for row in block.rows)]
    raise NotApplicable(f"this answer of {report.method} has no table", "Use --format json")


def _gambit_lines(report: Report) -> str:
    if not (
        isinstance(report, Result) and isinstance(report.game, Game) and report.concept == "nash"
    ):
        raise NotApplicable(
            "--format gambit prints Nash equilibria of normal-form games only", "Use --format json"
        )
    lines = []
    for equilibrium in report.equilibria:
        if equilibrium.exact:
            entries = [fraction_text(p) for s in equilibrium.exact.strategies for p in s.tolist()]
        else:
            entries = [repr(p) for s in equilibrium.strategies for p in s.tolist()]
        lines.append(",".join(["NE" if equilibrium.accepted else "partial", *entries]) + "\n")
    return "".join(lines)
