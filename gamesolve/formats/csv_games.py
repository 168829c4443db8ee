"""Games from CSV and TSV files, and back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from gamesolve.formats.csv_cells import Sheet, guarded, read_sheet
from gamesolve.formats.csv_large import read_large_matrix
from gamesolve.formats.csv_long import is_long, read_long
from gamesolve.formats.csv_margins import Margins
from gamesolve.formats.csv_matrix import (
    SUMMARY_LABEL,
    Matrix,
    aligned,
    check_no_totals,
    read_matrix,
)
from gamesolve.formats.matrices import cells_to_tensors, check_type, from_one_matrix, stated_numbers
from gamesolve.formats.numbers import number_texts
from gamesolve.formats.reading import naming, read_bytes
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.errors import InputError
from gamesolve.model.game import AnyGame, Game
from gamesolve.numerics.rationals import Rationals

_SPECIAL = re.compile(r'[,;\t\n\r"]|  ')


def read_csv(data: bytes, settings: Settings) -> AnyGame:
    from gamesolve.formats.stochastic_columns import Columns, is_stochastic

    if is_stochastic(data, settings):
        from gamesolve.formats.stochastic_csv import read_stochastic_csv

        columns = Columns(data, settings)
        del data  # the text of a large game takes as much memory as its arrays
        return read_stochastic_csv(columns, settings)
    table = _read_table(data, settings)
    if isinstance(table, Matrix):
        return _matrix_game(table, settings)
    if not settings.second and is_long(table, settings):
        return read_long(table, settings)
    return _matrix_game(read_matrix(table, settings), settings)


def _read_table(data: bytes, settings: Settings) -> Matrix | Sheet:
    if matrix := read_large_matrix(data, settings):
        return matrix
    text = decode(data, settings.encoding)
    recoded = text.encode(errors="replace")  # without a byte-order mark, and with digits as ASCII
    matrix = (
        None if recoded == data else read_large_matrix(recoded, replace(settings, encoding="utf-8"))
    )
    return matrix or read_sheet(text)


def _matrix_game(matrix: Matrix, settings: Settings) -> Game:
    check_no_totals(matrix)
    values, margins = matrix
    complete = bool(settings.second) or len(values.shape) == 3
    if settings.second:
        second = _second_matrix(settings.second, matrix, settings)
        numbers = Rationals.stack([values, second.values])
        margins = Margins(*(a or b for a, b in zip(margins, second.margins, strict=True)))
    else:
        numbers = cells_to_tensors(values) if complete else from_one_matrix(values, settings.type)
    actions = [
        labels or [str(k + 1) for k in range(size)]
        for labels, size in zip(margins[:2], values.shape[:2], strict=True)
    ]
    if settings.type == "symmetric" and not complete and margins.rows and margins.columns:
        _check_same_order(margins.rows, margins.columns)
    game = Game(numbers, players=margins.players, actions=actions, name=settings.name)
    return check_type(game, settings.type) if complete else game


def _second_matrix(path: str, first: Matrix, settings: Settings) -> Matrix:
    if len(first.values.shape) == 3:
        raise InputError("the cells already hold both payoffs", "Drop --second or --cells pairs")
    with naming(path):
        table = _read_table(read_bytes(path), settings)
        second = table if isinstance(table, Matrix) else read_matrix(table, settings)
        return second._replace(values=aligned(second, first))


def _check_same_order(rows: list[str], columns: list[str]) -> None:
    if rows != columns and set(rows) == set(columns):
        raise InputError(
            "the rows and the columns list the actions in different orders",
            "Sort both alike, since a symmetric game transposes the matrix",
        )


def write_csv(game: Game, delimiter: str, long: bool) -> str:
    """A matrix where that holds the whole game, and otherwise a row per profile."""
    rows = _matrix_rows(game) if not long and _fits_matrix(game) else _long_rows(game)
    return "".join(delimiter.join(map(csv_cell, row)) + "\n" for row in rows)


def _fits_matrix(game: Game) -> bool:
    if len(game.shape) != 2 or game.sense != "payoff":
        return False
    fits_corner = all(name and name == name.strip() and "\\" not in name for name in game.players)
    header = (game.players[0], *game.actions[1])
    looks_long = any(label.lower().startswith(("payoff", "cost")) for label in header)
    looks_summed = any(SUMMARY_LABEL.fullmatch(labels[-1]) for labels in game.actions)
    return fits_corner and not looks_long and not looks_summed


def csv_cell(cell: str) -> str:
    """Every delimiter that a reader might guess is put in quotes, not only the one in use."""
    return '"' + cell.replace('"', '""') + '"' if _SPECIAL.search(cell) else cell


def _matrix_rows(game: Game) -> Iterator[list[str]]:
    cells = number_texts(game.numbers[0])
    if not game.numbers[0].equals(-game.numbers[1]):
        cells = list(map("({}, {})".format, cells, number_texts(game.numbers[1])))
    yield [guarded(" \\ ".join(game.players)), *map(guarded, game.actions[1])]
    width = game.shape[1]
    for row, label in enumerate(game.actions[0]):
        yield [guarded(label), *cells[row * width : (row + 1) * width]]


def _long_rows(game: Game) -> Iterator[list[str]]:
    yield [guarded(name) for name in (*game.players, *(f"{game.sense}_{p}" for p in game.players))]
    numbers = stated_numbers(game)
    payoffs = zip(*(number_texts(numbers[p]) for p in range(len(game.shape))), strict=True)
    profiles = product(*([guarded(label) for label in labels] for labels in game.actions))
    for profile, cell in zip(profiles, payoffs, strict=True):
        yield [*profile, *cell]
