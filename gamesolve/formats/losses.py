"""Losses from a CSV file: a row a round, a column an action."""

import re
from itertools import pairwise
from os.path import basename, splitext

from gamesolve.formats.csv_cells import Row, check_widths, is_name, read_sheet, unguarded
from gamesolve.formats.csv_values import read_numbers
from gamesolve.formats.reading import naming, read_bytes
from gamesolve.formats.settings import decode
from gamesolve.model.errors import InputError
from gamesolve.model.losses import Losses

_ROUND_COLUMNS = ("", "round", "unnamed: 0")
# These could name actions too, but not above numbers that only rise.
_CLOCKS = re.compile(r"t|n|#|i|index|time|step|iter(ation)?|trial|period|epoch|day|week|month|year")


def load_losses(path: str, header: bool | None = None, encoding: str | None = None) -> Losses:
    """A header names the actions, perhaps after a column that counts the rounds."""
    with naming(path):
        sheet = read_sheet(decode(read_bytes(path), encoding))
        first, *below = sheet.rows
        check_widths(below, len(first.cells))
        counts_rounds = len(first.cells) > 1 and _names_rounds(first.cells[0].lower(), below)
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


def _names_rounds(heading: str, rows: list[Row]) -> bool:
    """Whether the first column holds the rounds' numbers, or their names, such as dates."""
    firsts = [row.cells[0] for row in rows]
    if heading in _ROUND_COLUMNS or (firsts and all(map(is_name, [heading, *firsts]))):
        return True
    if len(firsts) < 3 or not (_CLOCKS.fullmatch(heading) and all(map(str.isdecimal, firsts))):
        return False
    return all((len(a), a) < (len(b), b) for a, b in pairwise(firsts))


def _count(rows: list[Row]) -> bool:
    """Whether the first column reads 0, 1, 2... or 1, 2, 3..., so that it holds no losses."""
    firsts = [row.cells[0] for row in rows]
    return any(firsts == [str(k + start) for k in range(len(rows))] for start in (0, 1))
