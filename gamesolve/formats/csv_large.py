"""A large, tidy CSV matrix of decimals or pairs, read by NumPy with no Python object per cell."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from gamesolve.formats.csv_cells import by_delimiter, read_sheet
from gamesolve.formats.csv_margins import Edges, find_margins
from gamesolve.formats.csv_matrix import Matrix, read_body
from gamesolve.formats.numbers import Precision, exact_values, precision_of
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.limits import check_size
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.rationals import Positions, Rationals

_LARGE_FILE = 400_000
_WIDER_THAN_LONG = 64  # columns
_HEAD_LINES = 8
_SLACK_IN_LENGTH = 500  # fewer characters than the most digits of one number
_PAIRS_APART = bytes.maketrans(b'|;\t()[]"', b",,,     ")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_DECIMAL_NOT_PAIR = re.compile(rb",0\d")


def read_large_matrix(data: bytes, settings: Settings) -> Matrix | None:
    """None for any other file: the general reader then copes, or says what is wrong."""
    if len(data) < _LARGE_FILE or settings.layout == "long":
        return None
    lines = data.splitlines() if b"\r" in data else data.split(b"\n")
    while lines and not lines[-1].strip(b" \t,;"):
        lines.pop()
    if len(lines) <= _HEAD_LINES or len(re.findall(b"[,;\t ]+", lines[-1])) < _WIDER_THAN_LONG:
        return None
    try:
        # The general reader finds the delimiter and the titles, in an excerpt.
        excerpt = read_sheet(
            decode(b"\n".join(lines[:_HEAD_LINES] + lines[-1:]), settings.encoding)
        )
        if len(excerpt.rows) < 3 or excerpt.width < _WIDER_THAN_LONG:
            return None
        table = [line for line in lines[excerpt.rows[0].line - 1 :] if line]
        padding = table[-1][len(table[-1].rstrip(excerpt.delimiter.encode())) :]
        if padding and all(line.endswith(padding) for line in table):
            table = [line.removesuffix(padding) for line in table]
        return _read_tidy(table, excerpt.delimiter, settings)
    except (ValueError, IndexError):
        return None


def _read_tidy(lines: list[bytes], delimiter: str, settings: Settings) -> Matrix | None:
    cell = rf'"[^"]*+"|\([^()"]*+\)|\[[^]"]*+]|[^"{delimiter}]*+'
    first_cell = re.compile(f" *+(?:{cell}){delimiter}".encode())
    starts = [match[0] if (match := first_cell.match(line)) else b"" for line in lines]
    # Only the edges can hold labels, so only they need decoding.
    edges = decode(b"\n".join([lines[0], lines[-1], *starts[1:]]), settings.encoding).split("\n")
    first, last, *below = by_delimiter(edges, delimiter)
    if [len(row.cells) for row in below] != [2] * (len(lines) - 1) or not all(first.cells[1:]):
        return None
    margins = find_margins(Edges(first, last, below), settings)
    if margins.rows is not None:
        lines = [line[len(start) :] for line, start in zip(lines, starts, strict=True)]
    body = lines if margins.columns is None else lines[1:]
    columns = range(margins.rows is not None, len(last.cells))
    if margins.columns is not None and len(margins.columns) != len(columns):
        return None
    check_size((len(body), len(columns)))
    cell_shape = read_body([last], columns, delimiter, settings).shape[2:]
    if cell_shape:
        values = _pairs(body)
    elif delimiter != "," and any("," in last.cells[column] for column in columns):
        values = _decimal_commas(body, delimiter)
    else:
        values = _decimals(body, delimiter)
    shape = (len(body), len(columns), *cell_shape)
    if values is None or values.shape != (len(body), math.prod(shape[1:])):
        return None
    return Matrix(values.rearranged(lambda array: array.reshape(shape)), margins)


def _pairs(lines: list[bytes]) -> Rationals | None:
    """Two columns for each cell, if every line is punctuated like the last."""
    punctuations = {line.translate(None, b"0123456789.+-eE ") for line in lines}
    if len(punctuations) > 1 or any(map(_DECIMAL_NOT_PAIR.search, lines)):
        return None
    return _decimals([line.translate(_PAIRS_APART) for line in lines], ",")


def _decimal_commas(lines: list[bytes], delimiter: str) -> Rationals | None:
    for line in lines:
        outline = line.translate(_DIGITS_AS_ZERO)
        if b"." in line or outline.count(b"0,0") != outline.count(b","):
            return None
    return _decimals([line.replace(b",", b".") for line in lines], delimiter)


def _decimals(lines: list[bytes], mark: str) -> Rationals | None:
    delimiter = None if mark == " " else mark
    read = partial(np.loadtxt, lines, delimiter=delimiter, comments=None, ndmin=2, encoding="ascii")
    exponents = any(b"e" in line or b"E" in line for line in lines)
    if not exponents and not any(b"." in line for line in lines):
        return Rationals.of(read(dtype=np.int64))
    floats = read(dtype=np.float64)
    precisions = {precision_of(lines[0])}
    if Precision.LONG in precisions:
        precisions.update(map(precision_of, _unusual_lines(lines, floats)))
    elif exponents or _may_be_long(lines):
        precisions.update(map(precision_of, lines))
    if Precision.UNKNOWN in precisions or not np.isfinite(floats).all():
        return None
    floats += 0.0  # no negative zero
    faithful = Precision.LONG not in precisions
    return Rationals(floats, None if faithful else partial(_from_lines, lines, delimiter))


def _unusual_lines(lines: list[bytes], floats: Floats) -> Iterator[bytes]:
    """Those that may hold a number past the limits, to judge by their length and their floats."""
    usual_length = min(map(len, lines)) + _SLACK_IN_LENGTH
    for line, row in zip(lines, floats, strict=True):
        sizes = np.abs(row)
        if len(line) > usual_length or not 1e-99 < sizes.min() <= sizes.max() < 1e99:
            yield line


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
