"""A large, tidy CSV matrix of decimals, read by NumPy with no Python object per cell."""

import csv
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from gamesolve.formats.csv_cells import Row, find_delimiter, trimmed
from gamesolve.formats.csv_margins import Edges, find_margins
from gamesolve.formats.csv_matrix import Matrix
from gamesolve.formats.numbers import Precision, exact_values, precision_of
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.limits import check_size
from gamesolve.numerics.rationals import Positions, Rationals

_LARGE_FILE = 400_000
_WIDER_THAN_LONG_FILES = 64


def read_large_matrix(data: bytes, settings: Settings) -> Matrix | None:
    """None for any other file: the general reader then copes, or says what is wrong."""
    if len(data) < _LARGE_FILE or settings.layout == "long" or settings.cells == "pairs":
        return None
    lines = data.splitlines() if b"\r" in data else data.split(b"\n")
    while lines and not lines[-1].strip():
        lines.pop()
    delimiter = find_delimiter([line.decode("latin-1") for line in lines[-6:]])
    if len(lines) < 3 or lines[-1].count(delimiter.encode()) < _WIDER_THAN_LONG_FILES:
        return None
    try:
        return _read_tidy(lines, delimiter, settings)
    except (ValueError, IndexError, csv.Error):
        return None


def _read_tidy(lines: list[bytes], delimiter: str, settings: Settings) -> Matrix | None:
    first_cell = re.compile(f' *+(?:"[^"]*+"|[^"{delimiter}]*+){delimiter}'.encode())
    starts = [match[0] if (match := first_cell.match(line)) else b"" for line in lines]
    # Only the edges can hold labels, so only they need decoding.
    edges = decode(b"\n".join([lines[0], lines[-1], *starts[1:]]), settings.encoding).split("\n")
    reader = csv.reader(edges, delimiter=delimiter, skipinitialspace=True, strict=True)
    first, last, *below = (Row(0, trimmed(cells)) for cells in reader)
    if len(below) != len(lines) - 1 or first.cells[0].startswith("# ") or not all(first.cells[1:]):
        return None
    margins = find_margins(Edges(first, last, below), settings)
    if margins.rows is not None:
        lines = [line[len(start) :] for line, start in zip(lines, starts, strict=True)]
    body = lines if margins.columns is None else lines[1:]
    check_size((len(body), len(last.cells) - (margins.rows is not None)))
    values = _decimals(body, None if delimiter == " " else delimiter)
    if values is None or len(values.floats) != len(body):
        return None
    fits = margins.columns is None or len(margins.columns) == values.shape[1]
    return Matrix(values, margins) if fits else None


def _decimals(lines: list[bytes], delimiter: str | None) -> Rationals | None:
    read = partial(np.loadtxt, lines, delimiter=delimiter, comments=None, ndmin=2, encoding="ascii")
    exponents = any(b"e" in line or b"E" in line for line in lines)
    if not exponents and not any(b"." in line for line in lines):
        return Rationals.of(read(dtype=np.int64))
    plainly_short = not exponents and not _may_be_long(lines)
    precisions = set() if plainly_short else set(map(precision_of, lines))
    if Precision.UNKNOWN in precisions:
        return None
    floats = read(dtype=np.float64)
    if not np.isfinite(floats).all():
        return None
    floats += 0.0  # no negative zero
    faithful = Precision.LONG not in precisions
    return Rationals(floats, None if faithful else partial(_from_lines, lines, delimiter))


def _may_be_long(lines: list[bytes]) -> bool:
    """A quick screen: any 15 digits in a row fill three aligned groups of four bytes."""
    for start in range(0, len(lines), 16):
        codes = np.frombuffer(b" ".join(lines[start : start + 16]), np.uint8)
        digits = codes[: len(codes) // 4 * 4] - ord(".") <= ord("9") - ord(".")
        full = digits.view(np.uint32) == 0x01010101
        if (full[:-2] & full[1:-1] & full[2:]).any():
            return True
    return False


def _from_lines(
    lines: list[bytes], delimiter: str | None, positions: Positions
) -> Sequence[Fraction]:
    rows, columns = (axis.tolist() for axis in positions)
    texts, current, cells = [""] * len(rows), -1, list[str]()
    for index in np.argsort(positions[0], kind="stable").tolist():
        if rows[index] != current:
            current = rows[index]
            cells = lines[current].decode().split(delimiter)
        texts[index] = cells[columns[index]]
    return exact_values(texts)
