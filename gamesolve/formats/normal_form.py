"""A document that describes a game in normal form."""

import re
from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase

from gamesolve.formats.matrices import cells_to_tensors, check_type, from_one_matrix
from gamesolve.formats.nodes import Node, NodeError
from gamesolve.formats.numbers import number_texts, quoted
from gamesolve.formats.tensors import Tensor, read_tensor
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game
from gamesolve.model.limits import check_players
from gamesolve.numerics.rationals import Rationals

PAYOFF_KEYS = ("payoffs", "table", "costs")
SYNONYMS = {"strategies": "actions"}
_KEYS = ("name", "players", "actions", *PAYOFF_KEYS, "type", "description", "$schema")
_TYPES = ("zero-sum", "symmetric", "team", "constant-sum", "general", "normal")


def read_normal_form(
    root: Node, name: str, matrix_type: str | None, other_forms: Collection[str]
) -> Game:
    fields = root.fields(_KEYS, synonyms=SYNONYMS)
    if "type" in fields:
        declared = read_type(fields["type"], other_forms)
        if matrix_type not in (None, declared):
            problem = f"the file says {declared}, but --type says {matrix_type}"
            raise fields["type"].error(problem, "Drop one of the two")
        matrix_type = declared
    return read_payoffs(
        root,
        fields,
        name=fields["name"].text() if "name" in fields else name,
        players=fields["players"].labels() if "players" in fields else None,
        matrix_type=matrix_type,
    )


def read_type(node: Node, other_forms: Collection[str] = ()) -> str:
    typed = re.sub(r"[-_ ]?sum$", "-sum", node.text().strip().lower())
    if typed not in _TYPES:
        fix = suggestion(typed, [*_TYPES, *other_forms])
        raise node.error(f"unknown type {quoted(node.text())}", fix)
    return typed


def read_payoffs(
    owner: Node,
    fields: Mapping[str, Node],
    *,
    name: str,
    players: Sequence[str] | None,
    matrix_type: str | None = None,
) -> Game:
    """The game that `actions` and one of PAYOFF_KEYS describe among the `fields` of `owner`."""
    given = [key for key in PAYOFF_KEYS if key in fields]
    if not given:
        raise owner.error("there are no payoffs", "Add 'payoffs:', 'table:' or 'costs:'")
    if len(given) > 1:
        problem = f"there are both '{given[0]}' and '{given[1]}'"
        raise fields[given[1]].error(problem, "Keep one", at_key=True)
    key, listed = given[0], fields.get("actions")
    node = fields[key]
    for mapping in (node, listed):
        if players is None and mapping is not None and mapping.is_mapping:
            players = _players_in_order(mapping)
    try:
        if players is not None:
            check_players(len(players))
        numbers, complete = _read_numbers(node, key, players, listed, matrix_type)
        shape = numbers.shape[1:]
        if players is not None and len(players) != len(shape):
            problem = f"the {key} are for {len(shape)} players, but {len(players)} are named"
            raise node.error(problem, "Name each player once under 'players'")
        game = Game(
            numbers,
            players=players or (["P1"] if len(shape) == 1 else None),
            actions=None if listed is None else _read_actions(listed, players, shape),
            name=name,
            sense="cost" if key == "costs" else "payoff",
        )
        return check_type(game, matrix_type) if complete else game
    except NodeError:
        raise
    except InputError as error:
        raise node.error(error.problem, error.fix) from None


def _read_numbers(
    node: Node, key: str, players: Sequence[str] | None, listed: Node | None, kind: str | None
) -> tuple[Rationals, bool]:
    """A tensor per player, and whether all of them were written out."""
    if node.is_mapping and players is not None and key != "table":
        return _by_player(node, players), True
    tensor = read_tensor(node)
    shape = tensor.numbers.shape
    if len(shape) == 2 and (players is None or len(players) != 1):
        if key == "table" and kind is None:
            raise node.error(
                "the table's cells are single numbers",
                "Write each cell like (3, 4), or use 'payoffs:' for a zero-sum matrix",
            )
        return from_one_matrix(tensor.numbers, kind), False
    if key == "table" or tensor.has_cells:
        if shape[-1] != len(shape) - 1:
            raise node.error(
                f"the table has shape {_size(shape[:-1])}, with {shape[-1]} payoffs in a cell",
                "Give a level of lists for each player, and a payoff for each player in a cell",
            )
        return cells_to_tensors(tensor.numbers), True
    return _by_shape(node, key, tensor, players, listed), True


def _by_player(node: Node, players: Sequence[str]) -> Rationals:
    tensors: list[Rationals] = []
    for entry in node.by_label(players, "player"):
        tensor = read_tensor(entry).numbers
        if len(tensor.shape) != len(players):
            raise entry.error(
                f"lists are nested {len(tensor.shape)} deep, for {len(players)} players",
                "Give a level of lists for each player, with one number in each cell",
            )
        if tensors and tensor.shape != tensors[0].shape:
            raise entry.error(
                f"this is {_size(tensor.shape)}, but {players[0]}'s is {_size(tensors[0].shape)}",
                f"In every player's payoffs, the rows are the actions of {players[0]}",
            )
        tensors.append(tensor)
    return Rationals.stack(tensors)


def _by_shape(
    node: Node, key: str, tensor: Tensor, players: Sequence[str] | None, listed: Node | None
) -> Rationals:
    numbers = tensor.numbers
    count = len(numbers.shape) - 1
    readings = [numbers] if numbers.shape[0] == count else []
    if numbers.shape[-1] == count:
        readings.append(cells_to_tensors(numbers))
    if not readings:
        raise node.error(
            f"lists of shape {_size(numbers.shape)} are neither a tensor per player nor a table",
            "Write a matrix like [[3, 0], [4, 1]] for each player, or one for a zero-sum game",
        )
    if len(readings) == 2 and listed is not None:
        sizes = tuple(len(entry.labels()) for entry in _action_lists(listed, players, count))
        readings = [each for each in readings if each.shape[1:] == sizes] or readings[:1]
    if len(readings) == 2 and not readings[0].equals(readings[1]):
        raise node.error(
            "this could be a tensor per player or a table of cells, and the two games differ",
            _both_spellings(key, numbers, players),
        )
    return readings[0]


def _both_spellings(key: str, numbers: Rationals, players: Sequence[str] | None) -> str:
    count = len(numbers.shape) - 1
    names = players or (("Row", "Column") if count == 2 else [f"P{k + 1}" for k in range(count)])
    parts = ["[...]"] * count
    cells = "[[(3, 3), ...], ...]"
    if numbers.shape == (2, 2, 2):
        texts = number_texts(numbers)
        parts = ["[[{}, {}], [{}, {}]]".format(*half) for half in (texts[:4], texts[4:])]
        cells = "[[({}, {}), ({}, {})], [({}, {}), ({}, {})]]".format(*texts)
    by_player = ", ".join(f"{name}: {part}" for name, part in zip(names, parts, strict=False))
    return f"Write '{key}: {{{by_player}}}' or '{key.replace('payoffs', 'table')}: {cells}'"


def _action_lists(node: Node, players: Sequence[str] | None, count: int) -> list[Node]:
    if node.is_mapping and players is not None:
        return node.by_label(players, "player")
    if not (node.is_list and node.value and type(node.value[0]) is list):
        return [node] * count
    if len(node.value) != count:
        raise node.error(
            f"there are {len(node.value)} lists of actions for {count} players",
            "Give one list for each player, or one plain list for all",
        )
    return node.children()


def _read_actions(
    node: Node, players: Sequence[str] | None, shape: tuple[int, ...]
) -> list[list[str]]:
    actions = []
    for player, entry in enumerate(_action_lists(node, players, len(shape))):
        actions.append(entry.labels())
        if len(actions[-1]) != shape[player]:
            owner = players[player] if players else f"player {player + 1}"
            raise entry.error(
                f"there are {len(actions[-1])} names for the {shape[player]} actions of {owner}",
                f"Give a name for each action of this {_size(shape)} game",
            )
    return actions


def _players_in_order(mapping: Node) -> list[str]:
    """The order that names imply. That of the keys means nothing, since tools sort them."""
    names = list(mapping.items())
    if len(names) == 1:
        return names
    marks = {_order_mark(name): name for name in names}
    counting = [str(k) for k in range(len(names) + 1)]
    for order in (["row", "col"], ascii_lowercase[: len(names)], counting[1:], counting[:-1]):
        if len(order) == len(names) > 0 and set(order) == set(marks):
            return [marks[mark] for mark in order]
    raise mapping.error(
        "the names do not say which player comes first",
        f"Add 'players: [{', '.join(names[:8]) or 'Row, Column'}]', in the order of the axes",
    )


def _order_mark(name: str) -> str:
    words: list[str] = re.findall(r"\d+|[^\W\d_]+", name.lower())
    for word in words:
        if word in ("row", "rows", "col", "cols", "column", "columns"):
            return word[:3]
    return (words[-1].lstrip("0") or "0") if words else ""


def _size(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape)) or "1"
