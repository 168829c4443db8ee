"""A document that describes a stochastic game."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from gamesolve.formats.nodes import Node, NodeError
from gamesolve.formats.normal_form import PAYOFF_KEYS, SYNONYMS, read_payoffs, read_type
from gamesolve.formats.numbers import BadNumber, parse_numbers, quoted
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game
from gamesolve.model.stochastic import (
    SUM_SLACK,
    StochasticGame,
    Tables,
    bad_sum,
    checked_discount,
    checked_horizon,
)
from gamesolve.model.stochastic_arrays import flattened, joined
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.markov.segments import owners, starts_of, sums
from gamesolve.numerics.rationals import Rationals

_KEYS = ("type", "name", "description", "$schema", "players", "actions", "stage_type")
_RULES = ("discount", "horizon", "start", "states")
_STATE_KEYS = ("actions", *PAYOFF_KEYS, "type", "next", "description")

Fields = dict[str, Node]


def read_stochastic(root: Node, name: str) -> StochasticGame:
    fields = root.fields((*_KEYS, *_RULES), required=("states",), synonyms=SYNONYMS)
    horizon = discount = None
    if "horizon" in fields:
        with _placed(fields["horizon"]):
            horizon = checked_horizon(fields["horizon"].number())
    with _placed(fields.get("discount", root)):
        stated = fields["discount"].number() if "discount" in fields else None
        discount = checked_discount(stated, horizon)
    nodes = fields["states"].items()
    if not nodes:
        raise fields["states"].error("there are no states", "Give each a name, payoffs and 'next'")
    entries = [n.fields(_STATE_KEYS, required=("next",), synonyms=SYNONYMS) for n in nodes.values()]
    stages = _read_stages(fields, list(nodes.values()), entries)
    positions = {state: position for position, state in enumerate(nodes)}
    moves = [
        _read_next(e["next"], s.shape, positions) for e, s in zip(entries, stages, strict=True)
    ]
    lengths, targets, chances = zip(*moves, strict=True)
    layout, numbers = flattened(stages)
    tables = Tables(
        layout,
        -numbers if stages[0].sense == "cost" else numbers,
        starts_of(np.concatenate(lengths)),
        np.concatenate(targets),
        joined(chances),
    )
    with _placed(root):
        return StochasticGame(
            tables,
            discount=discount,
            horizon=horizon,
            start=_read_start(fields["start"], positions) if "start" in fields else None,
            states=list(nodes),
            players=stages[0].players,
            actions=[stage.actions for stage in stages],
            name=fields["name"].text() if "name" in fields else name,
            sense=stages[0].sense,
        )


@contextmanager
def _placed(node: Node) -> Iterator[None]:
    try:
        yield
    except NodeError:
        raise
    except InputError as error:
        raise node.error(error.problem, error.fix) from None


def _read_stages(fields: Fields, nodes: list[Node], entries: list[Fields]) -> list[Game]:
    """Without `players`, the first state that names them does so for all."""
    players: Sequence[str] | None = fields["players"].labels() if "players" in fields else None
    if players is None:
        named = (k for k, entry in enumerate(entries) if _names_players(fields | entry))
        first = next(named, 0)
        players = _read_stage(fields, nodes[first], entries[first], None).players
    stages = [_read_stage(fields, *pair, players) for pair in zip(nodes, entries, strict=True)]
    for node, stage in zip(nodes, stages, strict=True):
        if stage.sense != stages[0].sense:
            problem = f"this state has {stage.sense}s, and the first has {stages[0].sense}s"
            raise node.error(problem, "Use one kind in every state")
    return stages


def _names_players(entry: Fields) -> bool:
    return any(entry[key].is_mapping for key in (*PAYOFF_KEYS, "actions") if key in entry)


def _read_stage(fields: Fields, node: Node, entry: Fields, players: Sequence[str] | None) -> Game:
    entry = dict(entry)
    kind = entry.get("type") or fields.get("stage_type")
    for key in set(PAYOFF_KEYS) & entry.keys():
        entry[key] = _with_player_axis(entry[key], players)

    def read(known: Fields) -> Game:
        matrix_type = read_type(kind) if kind else None
        return read_payoffs(node, known, name="", players=players, matrix_type=matrix_type)

    if "actions" in entry or "actions" not in fields:
        return read(entry)
    try:
        return read(entry | {"actions": fields["actions"]})
    except NodeError:
        # The game's own `actions` are not meant for a state in which nobody has a choice.
        if max((stage := read(entry)).shape) == 1:
            return stage
        raise


def _with_player_axis(node: Node, players: Sequence[str] | None) -> Node:
    """One player's payoffs may be a plain list."""
    is_plain = node.is_list and node.value and all(type(item) is str for item in node.value)
    if is_plain and len(players or "1") == 1 and not set("(|") & set("".join(node.value)):
        return Node((((players or ["P1"])[0], node.value),), node.path)
    return node


def _read_next(
    node: Node, shape: tuple[int, ...], positions: Mapping[str, int]
) -> tuple[Ints, Ints, Rationals]:
    """Each profile's number of next states, then those states and their probabilities."""
    return _read_distributions(_cells(node, shape), positions)


def _cells(node: Node, shape: tuple[int, ...]) -> list[Node]:
    """An entry that is no list serves every profile below it."""
    if not node.is_list:
        return [node] * math.prod(shape)
    if not shape:
        fix = "Write a state, or states with probabilities: {a: 1/2, b: 1/2}"
        raise node.error("lists are nested deeper than there are players", fix)
    if len(node.value) != shape[0]:
        problem = f"there are {len(node.value)} entries for {shape[0]} actions"
        raise node.error(problem, "Give 'next' the shape of the payoffs, or one entry for all")
    if len(shape) == 1 and not any(type(entry) is list for entry in node.value):
        return node.children()
    return [cell for child in node.children() for cell in _cells(child, shape[1:])]


def _read_distributions(
    cells: list[Node], positions: Mapping[str, int]
) -> tuple[Ints, Ints, Rationals]:
    rows = [cell.value if cell.is_mapping else ((cell.text(), "1"),) for cell in cells]
    for cell, row in zip(cells, rows, strict=True):
        if not row:
            raise cell.error("there is no next state", "Name one; a last state can lead to itself")
        if len(row) > 1 and len(dict(row)) < len(row):
            cell.items()  # refuses the repeated key
    starts = starts_of(np.array([len(row) for row in rows]))
    names, texts = zip(*(pair for row in rows for pair in row), strict=True)

    def entry(index: int) -> Node:
        cell = cells[int(owners(starts)[index])]
        return cell.items()[names[index]] if cell.is_mapping else cell

    targets = np.array([positions.get(name, -1) for name in names])
    if targets.min() < 0:
        index = int(targets.argmin())
        problem, fix = f"{quoted(names[index])} is no state", suggestion(names[index], positions)
        raise entry(index).error(problem, fix, at_key=cells[owners(starts)[index]].is_mapping)
    try:
        chances = parse_numbers(texts, (len(texts),))
    except (BadNumber, TypeError):
        for index in range(len(texts)):
            entry(index).number()  # refuses the first that is no number
        raise
    if chances.floats.min() < 0:
        raise entry(int(chances.floats.argmin())).error("a probability is negative", "Use 0 to 1")
    totals = sums(chances.floats, starts)
    if (wrong := np.abs(totals - 1) > SUM_SLACK).any():
        with _placed(cells[wrong.argmax()]):
            raise bad_sum("the probabilities", totals[wrong.argmax()])
    return np.diff(starts), targets, chances


def _read_start(node: Node, positions: Mapping[str, int]) -> dict[str, Any]:
    _, targets, chances = _read_distributions([node], positions)
    states = list(positions)
    return {states[k]: chance for k, chance in zip(targets, chances.fractions(), strict=True)}
