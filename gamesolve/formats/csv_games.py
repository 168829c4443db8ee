"""Games from CSV and TSV files, and back."""

import re
from collections.abc import Iterator
from itertools import product

from gamesolve.formats.csv_cells import guarded, read_sheet
from gamesolve.formats.csv_long import is_long, read_long
from gamesolve.formats.csv_margins import Margins
from gamesolve.formats.csv_matrix import Matrix, aligned, read_large_matrix, read_matrix
from gamesolve.formats.matrices import cells_to_tensors, check_type, from_one_matrix, stated_numbers
from gamesolve.formats.numbers import number_texts
from gamesolve.formats.reading import naming, read_bytes
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.numerics.rationals import Rationals

_SPECIAL = re.compile(r'[,;\t\n\r"]|  ')


def read_csv(data: bytes, settings: Settings) -> Game:
    text = decode(data, settings.encoding)
    if (matrix := read_large_matrix(text, settings)) is None:
        sheet = read_sheet(text)
        if not settings.second and is_long(sheet, settings):
            return read_long(sheet, settings)
        matrix = read_matrix(sheet, settings)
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
        text = decode(read_bytes(path), settings.encoding)
        second = read_large_matrix(text, settings) or read_matrix(read_sheet(text), settings)
        return second._replace(values=aligned(second, first))


def _check_same_order(rows: list[str], columns: list[str]) -> None:
    if rows != columns and set(rows) == set(columns):
        raise InputError(
            "the rows and the columns list the actions in different orders",
            "Sort both alike, since a symmetric game transposes the matrix",
        )


def write_csv(game: Game, delimiter: str, long: bool) -> str:
    """A matrix where that holds the whole game, and otherwise a row per profile."""
    fits_corner = all(name and name == name.strip() and "\\" not in name for name in game.players)
    # Labels like these would make a matrix look long.
    header = (game.players[0], *game.actions[-1])
    misleading = any(label.lower().startswith(("payoff", "cost")) for label in header)
    as_matrix = len(game.shape) == 2 and game.sense == "payoff" and fits_corner and not misleading
    rows = _matrix_rows(game) if as_matrix and not long else _long_rows(game)
    return "".join(delimiter.join(map(_quoted, row)) + "\n" for row in rows)


def _quoted(cell: str) -> str:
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
