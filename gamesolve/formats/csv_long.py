"""A long CSV file: a header, then a row for each action profile."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from gamesolve.formats.csv_cells import Row, Sheet, check_widths, is_name, unguarded
from gamesolve.formats.csv_values import read_numbers, read_values
from gamesolve.formats.matrices import check_type, from_one_matrix
from gamesolve.formats.numbers import quoted
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game, Sense
from gamesolve.model.limits import MAX_PLAYERS, check_players, check_size
from gamesolve.numerics.arrays import Ints
from gamesolve.numerics.rationals import Rationals, as_fractions

_PAYOFF_HEADER = re.compile(r"(payoff|cost)s?[_ .](.+)", re.I | re.S)
_COUNTER = re.compile(r"|unnamed: 0|(trial|seed|run|rep|round|episode|iter|sample|game|match).*")


class Columns(NamedTuple):
    actions: list[int]
    payoffs: list[int]  # one for each player, or one alone for the matrix of two
    sense: Sense = "payoff"


def is_long(sheet: Sheet, settings: Settings) -> bool:
    """By --layout or by the header. A file that only looks long is refused."""
    if settings.layout or settings.header is False:
        return settings.layout == "long"
    header = [unguarded(cell) for cell in sheet.rows[0].cells]
    matches = list(filter(None, map(_PAYOFF_HEADER.fullmatch, header)))
    names = {cell.strip().lower() for cell in header}
    if any(match[2].strip().lower() in names for match in matches):
        return True
    if any(cell.lower().startswith("payoff_") for cell in header[1:]):
        return True
    if count := _leading_profile_columns(sheet):
        raise InputError(
            f"the first {count} columns list every action profile, but none is payoff_<player>",
            "Give --layout long or --layout matrix",
            sheet.rows[0].place(),
        )
    return False


def _leading_profile_columns(sheet: Sheet) -> int:
    header, body = sheet.rows[0].cells, sheet.rows[1:]
    if not all(map(is_name, header[1:])) or any(len(r.cells) != sheet.width for r in body):
        return 0
    start = _index_columns(header, sheet.width)
    width, profiles = sheet.width - start, 1
    for count in range(1, min(width, MAX_PLAYERS + 1)):
        profiles *= (size := len({row.cells[start + count - 1] for row in body}))
        if size < 2 or profiles > len(body):
            break
        repeats = Counter(tuple(row.cells[start : start + count]) for row in body)
        may_be_trials = width <= 2 * count + 1 and len(set(repeats.values())) == 1
        if count > 1 and len(repeats) == profiles and (profiles == len(body) or may_be_trials):
            return count
    return 0


def _index_columns(header: Sequence[str], width: int) -> int:
    """1 where pandas or R put row numbers first."""
    return int(len(header) < width or header[0].lower() in ("", "unnamed: 0"))


def read_long(sheet: Sheet, settings: Settings) -> Game:
    header, *body = sheet.rows
    if not body:
        raise InputError("there is a header but no rows", "Add a row for each action profile")
    if all(len(row.cells) == len(header.cells) + 1 for row in body):  # R's row names
        header = Row(header.line, ["", *header.cells], header.first_column - 1)
    check_widths(body, len(header.cells))
    columns = _find_columns(header, settings)
    actions, cells = index_profiles(body, columns.actions)
    if settings.cells == "numbers":
        values = read_values(body, columns.payoffs, sheet.delimiter, "numbers")
    else:
        values = read_numbers(body, columns.payoffs, sheet.delimiter)
    if settings.aggregate:
        _check_no_player_is_averaged(header, body, columns, cells)
        values = _means(values, cells)
    else:
        _check_no_repeats(body, columns, cells)
        values = values[np.argsort(cells)]
    shape = (len(columns.payoffs), *map(len, actions))
    numbers = values.rearranged(lambda array: array.T.reshape(shape))
    complete = len(columns.payoffs) == len(actions)
    game = Game(
        numbers if complete else from_one_matrix(numbers[0], settings.type),
        players=[unguarded(header.cells[column]) for column in columns.actions],
        actions=actions,
        name=settings.name,
        sense=columns.sense,
    )
    return check_type(game, settings.type) if complete else game


def _find_columns(header: Row, settings: Settings) -> Columns:
    names = [unguarded(cell) for cell in header.cells]
    paid = {k: match for k, name in enumerate(names) if (match := _PAYOFF_HEADER.fullmatch(name))}
    if len(paid) > 2 * MAX_PLAYERS:
        check_players(len(paid))
    paid = {k: match for k, match in paid.items() if not _is_player(names[k], paid.values())}
    others = [k for k in range(_index_columns(names, 0), len(names)) if k not in paid]
    owners = {k: _columns_named(match[2], names, others) for k, match in paid.items()}
    if settings.layout and not any(owners.values()):
        return _by_position(header, sorted([*others, *paid]))
    pairs: dict[int, int] = {}
    for column, found in owners.items():
        if len(found) != 1 or found[0] in pairs:
            raise InputError(
                f"{quoted(names[column])} does not belong to exactly one column of actions",
                suggestion(paid[column][2], [names[k] for k in others])
                + ", or give --layout long to pair the columns by position",
                header.place(column),
            )
        pairs[found[0]] = column
    if len(senses := {match[1].lower() for match in paid.values()}) > 1:
        raise InputError("there are both payoffs and costs", "Keep one kind", header.place())
    sense: Sense = "cost" if senses == {"cost"} else "payoff"
    if len(others) == 2 and list(pairs) == others[:1] and settings.type:
        return Columns(others, list(pairs.values()), sense)
    return Columns(sorted(pairs), [pairs[column] for column in sorted(pairs)], sense)


def _is_player(name: str, payoff_headers: Iterable[re.Match[str]]) -> bool:
    return any(match[2] == name for match in payoff_headers)


def _columns_named(player: str, names: list[str], among: list[int]) -> list[int]:
    """As typed, or in another letter case, or as payoff_1 names player_1."""
    wanted = player.strip().lower()
    return (
        [k for k in among if names[k] == player]
        or [k for k in among if names[k].lower() == wanted]
        or [k for k in among if re.split(r"[_ .]|(?<=\D)(?=\d)", names[k].lower())[-1] == wanted]
    )


def _by_position(header: Row, columns: list[int]) -> Columns:
    if len(columns) != 3 and (len(columns) % 2 or not columns):
        raise InputError(
            f"{len(columns)} columns are not an action and a payoff for each player",
            "Name the payoff columns payoff_<player>, or remove the other columns",
            header.place(),
        )
    players = (len(columns) + 1) // 2
    return Columns(columns[:players], columns[players:])


def index_profiles(body: Sequence[Row], columns: Sequence[int]) -> tuple[list[list[str]], Ints]:
    """Actions in order of first appearance, and each row's flat cell. Every cell has a row."""
    actions, codes = [], []
    for column in columns:
        seen: dict[str, int] = {}
        codes.append([seen.setdefault(row.cells[column], len(seen)) for row in body])
        if "" in seen:
            place = body[codes[-1].index(seen[""])].place(column)
            raise InputError("an action is missing", "Name it in every row", place)
        actions.append([unguarded(label) for label in seen])
    shape = [len(labels) for labels in actions]
    present = set(zip(*codes, strict=True))
    if len(present) < math.prod(shape):
        cell = next(cell for cell in product(*map(range, shape)) if cell not in present)
        profile = ", ".join(quoted(labels[k]) for labels, k in zip(actions, cell, strict=True))
        raise InputError(
            f"the profile ({profile}) has no row ({len(present)} of {math.prod(shape)} have one)",
            "Add it, or correct a misspelt action",
        )
    check_size(shape)
    return actions, np.asarray(np.ravel_multi_index(codes, shape))


def _check_no_repeats(body: Sequence[Row], columns: Columns, cells: Ints) -> None:
    lines: dict[int, int] = {}
    for row, cell in zip(body, cells.tolist(), strict=True):
        if lines.setdefault(cell, row.line) != row.line:
            profile = ", ".join(quoted(row.cells[column]) for column in columns.actions)
            raise InputError(
                f"the profile ({profile}) is also on line {lines[cell]}",
                "Keep one row, give each player a payoff column, or average with --aggregate mean",
                row.place(),
            )


def _check_no_player_is_averaged(
    header: Row, body: Sequence[Row], columns: Columns, cells: Ints
) -> None:
    """A spare column whose every value meets every profile may be a player without payoffs."""
    for column, name in enumerate(header.cells):
        if column in columns.actions + columns.payoffs or _COUNTER.fullmatch(name.lower()):
            continue
        values = [row.cells[column] for row in body]
        distinct, met = len(set(values)), len(set(zip(values, cells.tolist(), strict=True)))
        if distinct > 1 and met == distinct * (cells.max() + 1):
            raise InputError(
                f"{quoted(name)} may be a player, but has no payoff column",
                f"Add payoff_{name}; if it counts trials, name it 'trial'",
                header.place(column),
            )


def _means(values: Rationals, cells: Ints) -> Rationals:
    integers, denominator = values.integers()
    counts = np.bincount(cells)
    sums = np.add.reduceat(integers[np.argsort(cells)], np.cumsum(counts) - counts)
    return Rationals.of(as_fractions(sums, denominator) / counts.astype(object)[:, None])
