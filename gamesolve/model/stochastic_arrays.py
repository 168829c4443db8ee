"""From the arrays and names that a caller gives to the flat tables of a stochastic game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game, checked_labels
from gamesolve.model.limits import check_size
from gamesolve.model.stochastic import SUM_SLACK, Actions, Tables, bad_sum
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import starts_of
from gamesolve.numerics.rationals import Positions, Rationals


def tables(payoffs: Any, transitions: Any, players: Sequence[str] | None) -> Tables:
    if not hasattr(payoffs, "__len__") or isinstance(payoffs, str | Mapping) or not len(payoffs):
        raise InputError("there are no states", "Give a list with the payoffs of each state")
    layout, numbers = _flat_payoffs(payoffs, players)
    if hasattr(transitions, "tocsr"):
        return Tables(layout, numbers, *_sparse_transitions(transitions, layout))
    if not hasattr(transitions, "__len__") or len(transitions) != layout.states:
        problem = f"there are not transitions for each of the {layout.states} states"
        raise InputError(problem, "Give an array for each state, or one sparse matrix")
    lengths, targets, chances = zip(
        *(_dense_transitions(entry, layout, state) for state, entry in enumerate(transitions)),
        strict=True,
    )
    starts = starts_of(np.concatenate(lengths))
    return Tables(layout, numbers, starts, np.concatenate(targets), joined(chances))


def _flat_payoffs(payoffs: Any, players: Sequence[str] | None) -> tuple[Layout, Rationals]:
    first = _stage(payoffs[0], 0, players)
    count = len(first.shape)
    if not isinstance(payoffs, np.ndarray) or payoffs.dtype.kind not in "iuf":
        return flattened([_stage(entry, state, players) for state, entry in enumerate(payoffs)])
    check_size([len(payoffs) * int(np.prod(first.shape))])
    numbers = Rationals.of(payoffs.copy())
    layout = Layout(np.tile(first.shape, (len(payoffs), 1)))
    if payoffs.ndim == count + 2:
        return layout, numbers.rearranged(lambda array: array.swapaxes(0, 1).reshape(count, -1))
    flat = numbers.rearranged(np.ravel)
    return layout, Rationals.stack([flat, -flat][:count])


def _stage(payoffs: Any, state: int, players: Sequence[str] | None) -> Game:
    try:
        if hasattr(payoffs, "__len__") and len(payoffs) and not hasattr(payoffs[0], "__len__"):
            return Game([payoffs], players=players or ["P1"])
        return Game(payoffs, players=players)
    except InputError as error:
        error.place = f"state {state + 1}"
        raise


def flattened(stages: Sequence[Game]) -> tuple[Layout, Rationals]:
    """What the players of these games maximise, by player and cell."""
    count = len(stages[0].shape)
    for state, stage in enumerate(stages):
        if len(stage.shape) != count:
            problem = f"this state has {len(stage.shape)} players, and the first has {count}"
            raise InputError(problem, "Give every player an axis", f"state {state + 1}")
    parts = [stage.numbers.rearranged(lambda array: array.reshape(count, -1)) for stage in stages]
    return Layout(np.array([stage.shape for stage in stages])), joined(parts)


def _sparse_transitions(matrix: Any, layout: Layout) -> tuple[Ints, Ints, Rationals]:
    if matrix.shape != (layout.cells, layout.states):
        raise InputError(
            f"the transitions have shape {matrix.shape}",
            f"Give {layout.cells} rows, one per state and profile, and {layout.states} columns",
        )
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows.indptr.astype(np.int64), rows.indices, _numbers(rows.data)


def _dense_transitions(entry: Any, layout: Layout, state: int) -> tuple[Ints, Ints, Rationals]:
    numbers, shape = _numbers(entry), (*layout.sizes[state].tolist(), layout.states)
    if numbers.shape not in (shape, shape[-1:]):
        problem = f"the transitions have shape {numbers.shape}"
        raise InputError(problem, f"Give {shape} or {shape[-1:]}", f"state {state + 1}")
    rows = numbers.rearranged(lambda array: np.broadcast_to(array, shape).reshape(-1, shape[-1]))
    possible = rows.floats != 0
    return possible.sum(axis=1), possible.nonzero()[1], rows[possible]


def _numbers(values: Any) -> Rationals:
    try:
        return Rationals.of(values)
    except (ValueError, TypeError, OverflowError):
        problem = "the probabilities are ragged or are not all numbers"
        raise InputError(problem, "Give one for each state") from None


def joined(parts: Sequence[Rationals]) -> Rationals:
    """The parts, one after another along their last axis."""
    floats = np.concatenate([part.floats for part in parts], axis=-1)
    if all(part.lookup is None for part in parts):
        return Rationals(floats)
    starts = starts_of(np.array([part.shape[-1] for part in parts]))
    return Rationals(floats, partial(_from_parts, tuple(parts), starts))


def _from_parts(parts: tuple[Rationals, ...], starts: Ints, positions: Positions) -> list[Fraction]:
    owners = np.searchsorted(starts, positions[-1], side="right") - 1
    order = np.argsort(owners, kind="stable")
    present, firsts = np.unique(owners[order], return_index=True)
    values = np.empty(len(owners), dtype=object)
    for owner, chosen in zip(present.tolist(), np.split(order, firsts[1:]), strict=False):
        index = (*(axis[chosen] for axis in positions[:-1]), positions[-1][chosen] - starts[owner])
        values[chosen] = parts[owner][index].fractions()
    return list(values)


@lru_cache(maxsize=256)
def _counting(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1)))


def names(labels: Sequence[str] | None, count: int, what: str) -> tuple[str, ...]:
    return _counting(count) if labels is None else checked_labels(labels, count, what)


def player_names(players: Sequence[str] | None, count: int) -> tuple[str, ...]:
    usual = ("Row", "Column") if count == 2 else [f"P{k + 1}" for k in range(count)]
    return names(usual if players is None else players, count, "players")


def action_names(actions: Any, layout: Layout, states: Sequence[str]) -> list[Actions]:
    """States with the same names share one tuple."""
    fix = "Give a list of names for each player, or such lists for each state"
    if actions is None and (layout.sizes == layout.sizes[0]).all():
        return [tuple(map(_counting, layout.sizes[0].tolist()))] * len(states)
    try:
        if actions is None or isinstance(actions[0][0], str):
            actions = [actions] * len(states)
        keys = [entry and tuple(map(tuple, entry)) for entry in actions]
    except (TypeError, LookupError):
        raise InputError("the actions are not lists of names", fix) from None
    if len(keys) != len(states) or any(key and len(key) != layout.players for key in keys):
        raise InputError("the lists of actions do not fit the states and players", fix)
    known: dict[Any, Actions] = {}
    found = []
    for state, key, shape in zip(states, keys, map(tuple, layout.sizes.tolist()), strict=True):
        if (entry := known.get((key, shape))) is None:
            lists = zip(key or [None] * len(shape), shape, strict=True)
            what = f"actions of a player in state '{state}'"
            entry = known[key, shape] = tuple(names(labels, size, what) for labels, size in lists)
        found.append(entry)
    return found


def start_chances(start: Any, states: Sequence[str]) -> Rationals | None:
    if start is None:
        return None
    if isinstance(start, int | np.integer) and 0 <= start < len(states):
        start = states[int(start)]
    if isinstance(start, str):
        start = {start: 1}
    if isinstance(start, Mapping):
        for unknown in sorted(map(str, start.keys() - set(states))):
            raise InputError(f"the start '{unknown}' is no state", suggestion(unknown, states))
        start = [start.get(state, 0) for state in states]
    chances = _numbers(start.copy() if isinstance(start, np.ndarray) else start)
    if chances.shape != (len(states),) or not (chances.floats >= 0).all():
        raise InputError("the start is no distribution", "Give a state, or a probability for each")
    if abs((total := float(chances.floats.sum())) - 1) > SUM_SLACK:
        raise bad_sum("the probabilities of the start", total)
    return chances
