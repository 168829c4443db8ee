"""Blocks as plain text of a given width. Importing rich would slow every small job."""

import textwrap
from collections.abc import Iterable, Sequence

from gamesolve.output.blocks import Block, Cell, Heading, Paragraph, Table, joined
from gamesolve.output.text import printable

_GUTTER = "  "
_NARROWEST_WRAPPED_COLUMN = 14


def render(blocks: Iterable[Block], width: int = 80, bold: bool = False) -> str:
    return "\n\n".join("\n".join(_lines(block, width, bold)) for block in blocks) + "\n"


def _lines(block: Block, width: int, bold: bool) -> list[str]:
    if isinstance(block, Heading):
        return [_emphasised(line, bold) for line in _wrapped(block.text, width)]
    if isinstance(block, Paragraph):
        return _wrapped(block.text, width)
    if isinstance(block, Table):
        return _table(block, width, bold)
    return [printable(line) for line in block.lines]


def _emphasised(line: str, bold: bool) -> str:
    return f"\x1b[1m{line}\x1b[0m" if bold else line


def _table(table: Table, width: int, bold: bool) -> list[str]:
    widths = _column_widths(table, width)
    lines = [_emphasised(line, bold) for line in _row(table.header, widths, table)]
    for row in table.rows:
        lines += _row(row, widths, table)
    return lines


def _column_widths(table: Table, width: int) -> list[int]:
    """Each column's natural width, with the widest text columns narrowed until the table fits."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [max(_length(printable(joined(cell))) for cell in column) for column in columns]
    flexible = [k for k in range(len(widths)) if k not in table.numeric]
    for k in flexible:
        widths[k] = min(widths[k], width)
    while flexible and sum(widths) + len(_GUTTER) * (len(widths) - 1) > width:
        widest = max(flexible, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST_WRAPPED_COLUMN:
            break
        widths[widest] -= 1
    return widths


def _row(cells: Sequence[Cell], widths: list[int], table: Table) -> list[str]:
    wrapped = [_wrapped(cell, width) for cell, width in zip(cells, widths, strict=True)]
    lines = []
    for depth in range(max(map(len, wrapped))):
        parts = []
        for column, (texts, width) in enumerate(zip(wrapped, widths, strict=True)):
            text = texts[depth] if depth < len(texts) else ""
            padding = " " * (width - _length(text))
            parts.append(padding + text if column in table.numeric else text + padding)
        lines.append(_GUTTER.join(parts).rstrip())
    return lines


def _wrapped(cell: Cell, width: int) -> list[str]:
    whole = printable(joined(cell))
    if _length(whole) <= width:
        return [whole]
    if isinstance(cell, str):
        return textwrap.wrap(whole, width, break_on_hyphens=False)
    lines: list[str] = []
    for item in [*(f"{item}," for item in cell[:-1]), cell[-1]]:
        if lines and _length(longer := f"{lines[-1]} {printable(item)}") <= width:
            lines[-1] = longer
        else:
            lines += _wrapped(item, width)
    return lines


def _length(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
