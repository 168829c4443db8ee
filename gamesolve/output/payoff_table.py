"""A game as textbook tables: player 1 picks the row, player 2 the column, the others the table."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from gamesolve.formats.matrices import stated_numbers
from gamesolve.formats.numbers import number_texts
from gamesolve.model.game import Game
from gamesolve.numerics.arrays import Bools
from gamesolve.numerics.rationals import Rationals
from gamesolve.output import markdown
from gamesolve.output.blocks import Block, Heading, Paragraph, Table
from gamesolve.output.text import printable

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as part of the line break before it.
    "[": "{[}",
    "*": "{*}",
} | {mark: f"\\{mark}" for mark in "%&$#_{}"}


class Extent(NamedTuple):
    rows: int
    columns: int
    tables: int


class PayoffTable(NamedTuple):
    others: str  # what the players after the second do
    header: list[str]
    rows: list[list[str]]  # an action, then its cells


def whole_extent(game: Game) -> Extent:
    return Extent(game.shape[0], math.prod(game.shape[1:2]), math.prod(game.shape[2:]))


def payoff_tables(
    game: Game,
    extent: Extent,
    spell: Callable[[Rationals], list[str]] = number_texts,
    starred: Bools | None = None,
) -> Iterator[PayoffTable]:
    """The first rows, columns and tables. `starred` marks payoffs, in the shape of the game's."""
    numbers, count = stated_numbers(game), len(game.shape)
    columns = game.actions[1][: extent.columns] if count > 1 else (game.sense,)
    corner = (slice(extent.rows), slice(extent.columns))[:count]
    for others in islice(product(*map(range, game.shape[2:])), extent.tables):
        block: Any = (slice(None), *corner, *others)
        texts = spell(numbers[block])
        if starred is not None:
            stars = starred[block].ravel().tolist()
            texts = [text + "*" * star for text, star in zip(texts, stars, strict=True)]
        size = len(texts) // count
        cells = [", ".join(texts[cell::size]) for cell in range(size)]
        yield PayoffTable(
            ", ".join(
                f"{game.players[p]} plays {game.actions[p][a]}" for p, a in enumerate(others, 2)
            ),
            [" \\ ".join(game.players[:2]), *columns],
            [
                [label, *cells[row * len(columns) : (row + 1) * len(columns)]]
                for row, label in enumerate(game.actions[0][: extent.rows])
            ],
        )


def as_blocks(tables: Iterator[PayoffTable]) -> list[Block]:
    blocks: list[Block] = []
    for table in tables:
        if table.others:
            blocks.append(Paragraph(f"{table.others}:"))
        blocks.append(Table(table.header, table.rows, range(1, len(table.header))))
    return blocks


def legend(game: Game) -> str:
    return f"{game.sense.capitalize()}s of {', '.join(game.players)}."


def as_markdown(game: Game) -> str:
    tables = as_blocks(payoff_tables(game, whole_extent(game)))
    return markdown.render([Heading(game.name), *tables, Paragraph(legend(game))])


def as_latex(game: Game) -> str:
    """Plain tabular environments, which need no package."""
    parts = [f"% {printable(game.name)}. {printable(legend(game))}"]
    for table in payoff_tables(game, whole_extent(game)):
        width = len(table.header) - 1
        lines = [rf"\begin{{tabular}}{{r|{'c|' * width}}}"]
        if table.others:
            lines.append(rf"\multicolumn{{{width + 1}}}{{c}}{{{_latex(table.others)}}} \\")
        lines.append(_latex_row([_latex(label) for label in table.header]))
        for label, *cells in table.rows:
            lines.append(_latex_row([_latex(label), *(f"${cell}$" for cell in cells)]))
        parts.append("\n".join([*lines, r"\end{tabular}", ""]))
    return "\n".join(parts)


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\ \hline"


def _latex(text: str) -> str:
    return re.sub(".", lambda match: _LATEX.get(match[0], match[0]), printable(text))
