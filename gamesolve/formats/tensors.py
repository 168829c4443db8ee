"""Nested lists of numbers in a document, with cells that may be typed as "(3, 3)"."""

import re
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from gamesolve.formats.nodes import Node, NodeError
from gamesolve.formats.numbers import BadNumber, parse_numbers
from gamesolve.model.limits import MAX_CELLS, MAX_PLAYERS
from gamesolve.numerics.rationals import Rationals

_BRACKETED = re.compile(r"\(([^()]*)\)")
_ROW_OF_CELLS = re.compile(r"(?:\([^()]*+\)[\s,]*+){2,}")


class Tensor(NamedTuple):
    numbers: Rationals
    has_cells: bool  # the last axis was typed as cells, so it runs over players


def read_tensor(node: Node) -> Tensor:
    if not node.is_list:
        raise node.error(f"a list is needed, not {node.kind}", "Write rows like [[3, 0], [4, 1]]")
    try:
        return Tensor(_numbers(node), has_cells=False)
    except NodeError:
        spelled_out = _with_cells_as_lists(node.value, depth=0)
        if spelled_out is node.value:
            raise
    return Tensor(_numbers(Node(spelled_out, node.path)), has_cells=True)


def flatten(node: Node) -> tuple[list[Any], tuple[int, ...]]:
    """The leaves of evenly nested lists, and their shape."""
    level, shape = [node.value], list[int]()
    while type(level[0]) is list:
        size = len(level[0])
        if not size:
            raise leaf(node, shape, 0).error("the list is empty", "Give each player an action")
        for index, entry in enumerate(level):
            if type(entry) is not list or len(entry) != size:
                odd = leaf(node, shape, index)
                found = f"has {len(entry)}" if odd.is_list else f"is {odd.kind}"
                raise odd.error(
                    f"the first list at this depth has {size} entries, but this {found}",
                    "Make all rows the same length, and all cells",
                )
        if len(shape) > MAX_PLAYERS or len(level) * size > MAX_CELLS * MAX_PLAYERS:
            raise node.error("the lists are too deep or long", f"Use up to {MAX_PLAYERS} players")
        shape.append(size)
        level = list(chain.from_iterable(level))
    return level, tuple(shape)


def leaf(node: Node, shape: list[int] | tuple[int, ...], index: int) -> Node:
    """The node at a flat index into nested lists."""
    for position in map(int, np.unravel_index(index, shape) if shape else ()):
        node = Node(node.value[position], (*node.path, position))
    return node


def _numbers(node: Node) -> Rationals:
    leaves, shape = flatten(node)
    try:
        return parse_numbers(leaves, shape)
    except BadNumber as error:
        raise leaf(node, shape, error.index).error(error.problem, error.fix) from None
    except TypeError:
        odd = leaf(node, shape, next(k for k, x in enumerate(leaves) if type(x) is not str))
        fix = "Write a number here, and nest all rows alike"
        raise odd.error(f"a number is needed, not {odd.kind}", fix) from None


def _with_cells_as_lists(value: Any, depth: int) -> Any:
    """The same object where it holds no cell typed as text."""
    if isinstance(value, str):
        if _ROW_OF_CELLS.fullmatch(value):
            return [_payoffs_in(cell) for cell in _BRACKETED.findall(value)]
        cell = _BRACKETED.fullmatch(value)
        payoffs = _payoffs_in(cell[1]) if cell else re.split("[,|]", value)
        return payoffs if len(payoffs) > 1 else value
    if type(value) is not list or depth > MAX_PLAYERS:
        return value
    if set(map(type, value)) == {str} and not re.search("[(,|]", "".join(value)):
        return value
    entries = [_with_cells_as_lists(entry, depth + 1) for entry in _rejoined(value)]
    unchanged = len(entries) == len(value) and list(map(id, entries)) == list(map(id, value))
    return value if unchanged else entries


def _payoffs_in(cell: str) -> list[str]:
    return re.split("[,;|]", cell) if re.search("[,;|]", cell) else cell.split()


def _rejoined(entries: list[Any]) -> list[Any]:
    """YAML cuts [(3, 3)] at the comma, into "(3" and "3)"."""
    whole: list[Any] = []
    pieces: list[str] = []
    for entry in entries:
        if not isinstance(entry, str):
            whole += [*pieces, entry]
            pieces = []
            continue
        pieces.append(entry)
        if not pieces[0].startswith("(") or entry.endswith(")"):
            whole.append(",".join(pieces))
            pieces = []
    return whole + pieces
