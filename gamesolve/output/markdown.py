"""Blocks as Markdown."""

import re
from collections.abc import Iterable, Sequence

from gamesolve.output.blocks import Block, Cell, Heading, Paragraph, Table, joined
from gamesolve.output.text import printable


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", printable(text))


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {escape(block.text)}"
    if isinstance(block, Paragraph):
        return escape(block.text)
    if isinstance(block, Table):
        rule = ["---:" if k in block.numeric else "---" for k in range(len(block.header))]
        return "\n".join(map(_row, [block.header, rule, *block.rows]))
    return "\n".join(f"    {printable(line)}" for line in block.lines)


def _row(cells: Sequence[Cell]) -> str:
    return f"| {' | '.join(escape(joined(cell)) for cell in cells)} |"
