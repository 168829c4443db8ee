"""Losses from a CSV file: a row a round, a column an action."""

from os.path import basename, splitext

from gamesolve.formats.csv_cells import Row, check_widths, is_name, read_sheet, unguarded
from gamesolve.formats.csv_values import read_numbers
from gamesolve.formats.reading import naming, read_bytes
from gamesolve.formats.settings import decode
from gamesolve.model.errors import InputError
from gamesolve.model.losses import Losses

_ROUND_COLUMNS = ("", "round", "unnamed: 0")


def load_losses(path: str, header: bool | None = None) -> Losses:
    """A header names the actions, perhaps after a column that counts the rounds."""
    with naming(path):
        sheet = read_sheet(decode(read_bytes(path), None))
        first, *below = sheet.rows
        check_widths(below, len(first.cells))
        counts_rounds = len(first.cells) > 1 and first.cells[0].lower() in _ROUND_COLUMNS
        if header is None:
            names = first.cells[counts_rounds:]
            header = all(map(is_name, names)) or (counts_rounds and _count(below))
        if header and not below:
            raise InputError("there is a header but no losses", "Add a row for each round")
        columns = range(header and counts_rounds, len(first.cells))
        rows = read_numbers(below if header else sheet.rows, columns, sheet.delimiter).floats
        actions = [unguarded(first.cells[column]) for column in columns] if header else None
        stem = "stdin" if path == "-" else splitext(basename(path))[0]
        return Losses(rows, actions, stem.encode(errors="replace").decode())


def _count(rows: list[Row]) -> bool:
    """Whether the first column reads 0, 1, 2... or 1, 2, 3..., so that it holds no losses."""
    firsts = [row.cells[0] for row in rows]
    return any(firsts == [str(k + start) for k in range(len(rows))] for start in (0, 1))
