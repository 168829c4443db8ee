"""A stochastic game from a long CSV file, with a row for each state, profile and next state."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from gamesolve.formats.numbers import parse_number, quoted
from gamesolve.formats.settings import Settings
from gamesolve.formats.stochastic_columns import Columns
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.stochastic import (
    SUM_SLACK,
    StochasticGame,
    Tables,
    bad_sum,
    checked_discount,
    checked_horizon,
)
from gamesolve.numerics.arrays import Array, Ints
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import gathered, repeated, starts_of, starts_of_runs, sums
from gamesolve.numerics.rationals import Rationals


def read_stochastic_csv(columns: Columns, settings: Settings) -> StochasticGame:
    header = columns.header
    horizon, discount = _read_rules(columns, settings)
    states, sources = _names(columns, header.roles["state"], "a state")
    start = _read_start(columns, sources, len(states))
    layout, actions, cells = _read_cells(columns, states, sources)
    order, starts, targets = _read_moves(columns, states, cells)
    del sources, cells  # each has an entry for every row
    chances = _read_chances(columns, order, starts)
    payoffs = [_per_cell(columns.take_numbers(k)[order], chances, starts) for k in header.payoffs]
    if len(payoffs) < len(header.players):
        if settings.type == "symmetric":
            raise InputError("one payoff column is zero-sum or team here", "Give both players'")
        payoffs.append(payoffs[0] if settings.type == "team" else -payoffs[0])
    return StochasticGame(
        Tables(layout, Rationals.stack(payoffs), starts, targets, chances),
        discount=discount,
        horizon=horizon,
        start=start,
        states=states,
        players=header.players,
        actions=actions,
        name=settings.name,
        sense=header.sense,
    )


def _names(columns: Columns, column: int, what: str) -> tuple[list[str], Array]:
    labels = columns.labels[column]
    codes = labels.take()
    if "" in labels.codes:
        place = columns.place(int((codes == labels.codes[""]).argmax()), column)
        raise InputError(f"{what} is missing", "Name it in every row", place)
    return list(labels.codes), codes


def _stated(columns: Columns, role: str, groups: Array | None) -> dict[int, tuple[Fraction, str]]:
    """For each group of rows, the one number in its cells of a column that may be left blank."""
    if (column := columns.header.roles.get(role)) is None:
        return {}
    labels = columns.labels[column]
    texts, codes = list(labels.codes), labels.take()
    filled = np.flatnonzero(codes != labels.codes.get("", -1))
    keys = codes[filled] + (0 if groups is None else groups[filled].astype(np.int64) * len(texts))
    found: dict[int, tuple[Fraction, str]] = {}
    for row in np.sort(filled[np.unique(keys, return_index=True)[1]]).tolist():
        place = columns.place(row, column)
        try:
            number = parse_number(texts[codes[row]].replace(",", "."))
        except InputError as error:
            raise InputError(error.problem, error.fix, place) from None
        first = found.setdefault(0 if groups is None else int(groups[row]), (number, place))
        if first[0] != number:
            raise InputError(f"the {role} differs from that on {first[1]}", "Give just one", place)
    return found


def _read_rules(columns: Columns, settings: Settings) -> tuple[int | None, Fraction]:
    horizon, discount = (
        _stated(columns, role, None).get(0) if given is None else (given, "")
        for role, given in (("horizon", settings.horizon), ("discount", settings.discount))
    )
    if not (horizon or discount):
        fix = "Give --discount or --horizon, or add a column of that name"
        raise InputError("the game has no discount", fix, "line 1")
    place = horizon[1] if horizon else ""
    try:
        stages = checked_horizon(horizon and horizon[0])
        place = discount[1] if discount else ""
        return stages, checked_discount(discount and discount[0], stages)
    except InputError as error:
        raise InputError(error.problem, error.fix, place) from None


def _read_start(columns: Columns, sources: Array, count: int) -> list[Fraction | int] | None:
    stated = _stated(columns, "start", sources)
    return [stated[k][0] if k in stated else 0 for k in range(count)] if stated else None


def _read_cells(
    columns: Columns, states: list[str], sources: Array
) -> tuple[Layout, list[tuple[tuple[str, ...], ...]], Ints]:
    """A state's actions are in the order of their first rows. Returns each row's cell too."""
    cells, sizes, by_player = np.zeros(len(sources), dtype=np.int64), [], []
    for column in columns.header.actions:
        labels, size, ranks = _read_actions(*_names(columns, column, "an action"), sources)
        cells *= size[sources]
        cells += ranks
        by_player.append(labels)
        sizes.append(size)
    actions, shapes = list(zip(*by_player, strict=True)), np.column_stack(sizes)
    lacking = shapes.prod(axis=1, dtype=np.float64) > np.bincount(sources)
    if not lacking.any():
        layout = Layout(shapes)
        cells += layout.cell_starts[sources]
        lacking = sums(np.bincount(cells, minlength=layout.cells) == 0, layout.cell_starts) > 0
        if not lacking.any():
            return layout, actions, cells
        cells -= layout.cell_starts[sources]
    state = int(lacking.argmax())
    present = set(cells[sources == state].tolist())
    profile = next(p for cell, p in enumerate(product(*actions[state])) if cell not in present)
    raise InputError(
        f"the state {quoted(states[state])} has no row for ({', '.join(map(quoted, profile))}), "
        f"one of its {math.prod(map(len, actions[state])):,} profiles",
        "Add it, or correct a misspelt action",
        columns.place(int((sources == state).argmax())),
    )


def _read_actions(
    names: list[str], codes: Array, sources: Array
) -> tuple[list[tuple[str, ...]], Array, Array]:
    """One player's actions and their number, by state; and each row's action among its state's."""
    is_new = (codes[1:] != codes[:-1]) | (sources[1:] != sources[:-1])
    runs = np.flatnonzero(np.concatenate(([True], is_new, [True])))
    keys = sources[runs[:-1]].astype(np.int64) * len(names) + codes[runs[:-1]]
    distinct, first_runs = np.unique(keys, return_index=True)
    owners, used = np.divmod(distinct, len(names))
    order, size = np.lexsort((first_runs, owners)), np.bincount(owners)
    starts, ranks = starts_of(size), np.empty(len(order), dtype=codes.dtype)
    ranks[order] = np.arange(len(order)) - starts[owners]
    listed, edges = [names[code] for code in used[order].tolist()], starts.tolist()
    labels = [tuple(listed[edges[k] : edges[k + 1]]) for k in range(len(size))]
    return labels, size.astype(codes.dtype), repeated(ranks[np.searchsorted(distinct, keys)], runs)


def _read_moves(
    columns: Columns, states: list[str], cells: Ints
) -> tuple[Ints | slice, Ints, Array]:
    """The rows in the order of their cells, where each cell starts, and the next states."""
    column, positions = columns.header.roles["next"], {name: k for k, name in enumerate(states)}
    names, codes = _names(columns, column, "a next state")
    for code, name in enumerate(names):
        if name not in positions:
            fix = f"Give it rows of its own. {suggestion(name, states)}"
            place = columns.place(int((codes == code).argmax()), column)
            raise InputError(f"{quoted(name)} is no state", fix, place)
    targets = np.array([positions[name] for name in names], dtype=np.int32)[codes]
    keys = cells * len(states) + targets
    if (keys[1:] > keys[:-1]).all():
        return slice(None), starts_of_runs(cells), targets
    order = np.argsort(keys, kind="stable")
    columns.lines, keys = columns.lines[order], keys[order]
    if (twice := keys[1:] == keys[:-1]).any():
        row = int(twice.argmax())
        problem = f"this state, profile and next state are also on {columns.place(row)}"
        raise InputError(problem, "Keep one row", columns.place(row + 1))
    return order, starts_of_runs(cells[order]), targets[order]


def _read_chances(columns: Columns, order: Ints | slice, starts: Ints) -> Rationals:
    if (column := columns.header.roles.get("probability")) is None:
        if (several := np.diff(starts) > 1).any():
            place = columns.place(starts[several.argmax()] + 1)
            problem = "this state and profile have several next states"
            raise InputError(problem, "Add a column 'probability'", place)
        return Rationals(np.ones(starts[-1]))
    chances = columns.take_numbers(column)[order]
    if chances.floats.min() < 0:
        place = columns.place(int(chances.floats.argmin()), column)
        raise InputError("a probability is negative", "Use 0 to 1", place)
    totals = sums(chances.floats, starts)
    if (wrong := np.abs(totals - 1) > SUM_SLACK).any():
        error = bad_sum("the probabilities of this state and profile", totals[wrong.argmax()])
        error.place = columns.place(starts[wrong.argmax()], column)
        raise error
    return chances


def _per_cell(payoffs: Rationals, chances: Rationals, starts: Ints) -> Rationals:
    """A payoff that depends on the next state counts by its expectation."""
    firsts = payoffs[starts[:-1]]
    varies = np.flatnonzero(sums(payoffs.floats != repeated(firsts.floats, starts), starts))
    if not len(varies):
        return firsts
    rows, row_starts = gathered(starts, varies)
    weights, exact = chances[rows].fractions(), firsts.fractions()
    exact[varies] = sums(payoffs[rows].fractions() * weights, row_starts) / sums(
        weights, row_starts
    )
    return Rationals.of(exact)
