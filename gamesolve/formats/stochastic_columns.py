"""The columns of a stochastic game's long CSV file, read a batch of rows at a time.

Such a file may have millions of rows, so only codes and numbers are kept of each.
"""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from gamesolve.formats.csv_cells import split_lines, trimmed, unguarded
from gamesolve.formats.numbers import BadNumber, parse_numbers, quoted
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Sense
from gamesolve.model.limits import check_players
from gamesolve.model.stochastic_arrays import joined
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.rationals import Rationals

RULES = ("discount", "horizon", "start")
ROLES = {name: name for name in ("state", "next", "probability", *RULES)} | {
    "next_state": "next",
    "prob": "probability",
    "gamma": "discount",
}
PAYOFF_HEADER = re.compile(r"(payoff|reward|cost)s?(?:[_ .](.+))?", re.I | re.S)
_ACTION_PREFIX = re.compile(r"^action[_ .](?=.)", re.I | re.S)
_BATCH = 2_000
_LONGEST_HEADER = 1 << 16
_MOST_TITLE_LINES = 200
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


class Header(NamedTuple):
    roles: dict[str, int]
    players: list[str]
    actions: list[int]
    payoffs: list[int]  # one for each player, or the first of two players' alone
    sense: Sense
    width: int


def role_of(name: str) -> str | None:
    return ROLES.get(re.sub(r"[- .]", "_", name.strip().lower()))


def is_stochastic(data: bytes, settings: Settings) -> bool:
    encoding = settings.encoding or json.detect_encoding(data)
    return settings.layout != "matrix" and _find_header(data, encoding)[0] > 0


def _find_header(data: bytes, encoding: str) -> tuple[int, str]:
    """Its line's number, or 0, and that line. Titles and comments may stand above it."""
    lines = split_lines(data[:_LONGEST_HEADER].decode(encoding, "replace"))[:_MOST_TITLE_LINES]
    return next(((k, line) for k, line in enumerate(lines, 1) if _is_header(line)), (0, ""))


def _is_header(line: str) -> bool:
    """Whether it names a state, a next state and a payoff, as no other layout does."""
    if "state" not in line.lower() or line.startswith("#"):
        return False
    names = [name.strip(' "') for name in re.split("[,;\t]", line.lstrip("\ufeff"))]
    paid = [match[2] or "" for name in names if (match := PAYOFF_HEADER.fullmatch(name))]
    fits = {"state", "next"} <= set(map(role_of, names)) and bool(paid)
    are_players = any(role_of(player) == "state" for player in paid) and not any(
        map(_ACTION_PREFIX.match, names)
    )
    return fits and not are_players


def _read_header(cells: list[str], place: str) -> Header:
    names = [unguarded(cell) for cell in trimmed(cells)]
    roles: dict[str, int] = {}
    paid, others = {}, {}
    for column, name in enumerate(names):
        player = _ACTION_PREFIX.sub("", name)
        if (role := role_of(name)) in roles or (not role and player in others):
            raise InputError(f"the column {quoted(name)} is repeated", "Keep one", place)
        if role:
            roles[role] = column
        elif match := PAYOFF_HEADER.fullmatch(name):
            paid[column] = match
        elif name.lower() not in ("", "unnamed: 0"):
            others[player] = column
    senses = {match[1].lower() == "cost" for match in paid.values()}
    if len(senses) != 1 or not {"state", "next"} <= roles.keys():
        problem = "the header needs state, next, and either payoffs or costs"
        raise InputError(problem, "Write: state,Row,Column,payoff_Row,payoff_Column,next", place)
    check_players(len(others))
    payoffs = _payoff_columns({k: match[2] for k, match in paid.items()}, list(others), place)
    sense: Sense = "cost" if senses.pop() else "payoff"
    return Header(roles, list(others), list(others.values()), payoffs, sense, len(names))


def _payoff_columns(owners: dict[int, str | None], players: list[str], place: str) -> list[int]:
    if len(players) <= 2 and list(owners.values()) in ([None], players[:1]):
        return list(owners)
    columns = []
    for player in players:
        found = [k for k, owner in owners.items() if owner == player] or [
            k for k, owner in owners.items() if (owner or "").lower() == player.lower()
        ]
        if len(found) != 1:
            problem = f"the column {quoted(player)} is no player with one payoff column"
            fix = f"Add payoff_{player}, or remove it. {suggestion(player, ROLES)}"
            raise InputError(problem, fix, place)
        columns += found
    if len(columns) < len(owners):
        raise InputError("a payoff column belongs to no player", "Add their actions", place)
    return columns


@dataclass
class Labels:
    """A column of names, as numbers in the order of first appearance."""

    codes: dict[str, int] = field(default_factory=dict)
    parts: list[Array] = field(default_factory=list)
    _as_typed: dict[str, int] = field(default_factory=dict)

    def add(self, cells: Sequence[str]) -> None:
        new = [cell for cell in dict.fromkeys(cells) if cell not in self._as_typed]
        for cell, name in zip(new, map(unguarded, trimmed(new)), strict=True):
            self._as_typed[cell] = self.codes.setdefault(name, len(self.codes))
        smallest = np.min_scalar_type(-len(self.codes) - 1)
        self.parts.append(np.fromiter(map(self._as_typed.get, cells), smallest, len(cells)))

    def take(self) -> Array:
        parts, self.parts = self.parts, []
        return np.concatenate(parts)


class Columns:
    def __init__(self, data: bytes, settings: Settings) -> None:
        if settings.encoding or not data.isascii() or b"\0" in data[:4]:
            data = decode(data, settings.encoding).encode(errors="replace")
        first, line = _find_header(data, "utf-8")
        self._delimiter = max(",;\t", key=line.count)
        stream = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")
        self._reader = csv.reader(stream, delimiter=self._delimiter, skipinitialspace=True)
        self._has_decimal_commas, self._grouped = False, ""
        rows = self._rows()
        number, cells = next((row for row in rows if row[0] >= first), (1, []))
        self.header = header = _read_header(cells, f"line {number}")
        named = [header.roles[role] for role in ("state", "next", *RULES) if role in header.roles]
        self.labels = {column: Labels() for column in (*named, *header.actions)}
        numeric = [
            *header.payoffs,
            *([header.roles["probability"]] if "probability" in header.roles else []),
        ]
        self._numbers: dict[int, list[Rationals]] = {column: [] for column in numeric}
        lines = [
            self._add(*zip(*batch, strict=True))
            for batch in iter(lambda: list(islice(rows, _BATCH)), [])
        ]
        stream.close()  # lets go of the text
        if not lines:
            raise InputError("there is a header but no rows", "Add a row for each transition")
        self.lines: Array = np.concatenate(lines)

    def take_numbers(self, column: int) -> Rationals:
        return joined(self._numbers.pop(column))

    def place(self, row: int, column: int | None = None) -> str:
        return f"line {self.lines[row]}" + ("" if column is None else f", column {column + 1}")

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        reader = self._reader
        try:
            yield from ((reader.line_num, cells) for cells in reader if any(cells))
        except csv.Error:
            place = f"line {reader.line_num}"
            raise InputError("a cell is far too long", "Close its quote", place) from None

    def _add(self, lines: Sequence[int], rows: Sequence[list[str]]) -> Array:
        width = self.header.width
        if set(map(len, rows)) != {width}:
            line, row = next(
                pair for pair in zip(lines, rows, strict=True) if len(pair[1]) != width
            )
            problem = f"this row has {len(row)} cells, but the header has {width}"
            raise InputError(problem, "Give every row the same number of cells", f"line {line}")
        cells = list(zip(*rows, strict=True))
        for column, labels in self.labels.items():
            labels.add(cells[column])
        for column, parts in self._numbers.items():
            texts: Sequence[str] = cells[column]
            if self._delimiter == ";":
                texts = self._with_decimal_points(texts, lines, column)
            try:
                parts.append(parse_numbers(texts, (len(texts),)))
            except BadNumber as error:
                error.place = f"line {lines[error.index]}, column {column + 1}"
                raise
        return np.array(lines, dtype=np.int32)

    def _with_decimal_points(
        self, texts: Sequence[str], lines: Sequence[int], column: int
    ) -> list[str]:
        self._has_decimal_commas |= "," in "".join(texts)
        if not self._grouped and (text := next(filter(_THOUSANDS.fullmatch, texts), None)):
            self._grouped = f"line {lines[texts.index(text)]}, column {column + 1}"
        if self._has_decimal_commas and self._grouped:
            problem = "this point may group thousands, since other numbers have a decimal comma"
            raise InputError(problem, "Remove it, or write a comma", self._grouped)
        return [text.replace(",", ".") for text in texts]
