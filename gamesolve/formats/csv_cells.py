"""From the text of a CSV file, as spreadsheets and programs save it, to rows of cells."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from gamesolve.formats.numbers import NUMBER
from gamesolve.model.errors import InputError

_SPACES = " "  # as a delimiter: any run of white space
_NUMBER = re.compile(NUMBER)
_HALF = rf"\s*+{NUMBER}(?:,\d++)?\s*+"
_PAYOFF = re.compile(rf"[(\[]?(?:\s*+{NUMBER}\s*+(?:,\s*+{NUMBER}\s*+)?|{_HALF}\|{_HALF})[)\]]?")
_DIGIT = re.compile(r"\d")
_NO_VALUE = re.compile(r"[-+]?(nan|inf|infinity|∞)|n/?a|null|none|#n/a|#\S+[!?]|[-?]*", re.I)
_BRACKETS = r"\([^()\"]{0,9000}+\)|\[[^\[\]\"]{0,9000}+\]"
_QUOTED = r'"(?:[^"]|"")*+"'
_WORD = re.compile(rf"{_QUOTED}|(?=\S)(?:{_BRACKETS}|\s*+\|\s*+|\S)++")
_SAMPLE_LINES, _SAMPLE_WIDTH = 6, 400


class Row(NamedTuple):
    line: int
    cells: list[str]
    first_column: int = 1

    def place(self, index: int | None = None) -> str:
        column = "" if index is None else f", column {self.first_column + index}"
        return f"line {self.line}{column}"


class Sheet(NamedTuple):
    """A table without its title, comments, empty rows and empty margins. It has a row or more."""

    rows: list[Row]
    delimiter: str
    title: Row | None = None  # the last row left out above the table

    @property
    def width(self) -> int:
        return len(self.rows[-1].cells)


def read_sheet(text: str) -> Sheet:
    if "\0" in text[:_SAMPLE_WIDTH]:
        raise InputError("this is not text", "Save it as CSV, or give its --encoding")
    lines = split_lines(text)
    delimiter = find_delimiter(lines)
    if lines[0].lower().strip('"')[:-1] == "sep=":  # Excel's own hint
        delimiter, lines[0] = lines[0].strip('"')[-1], ""
    rows = _by_spaces(lines) if delimiter == _SPACES else by_delimiter(lines, delimiter)
    rows = [row for row in rows if _has_content(row.cells)]
    if not rows:
        raise InputError("the file holds no table", "Write a row of payoffs on each line")
    table = _without_titles(rows)
    title = rows[-len(table) - 1] if len(table) < len(rows) else None
    return Sheet(_without_margins(table), delimiter, title)


def split_lines(text: str) -> list[str]:
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def trimmed(cells: list[str]) -> list[str]:
    return [cell if cell[:1] == "'" else cell.strip() for cell in cells]


def is_payoff(cell: str) -> bool:
    """Whether a cell is a number or a pair."""
    return bool(_PAYOFF.fullmatch(cell))


@lru_cache(maxsize=1 << 13)  # the edges of a table are looked at several times
def is_name(cell: str) -> bool:
    """Whether a cell can only be a label: it is no payoff, nor a way to write a missing one."""
    return not is_payoff(cell) and not _NO_VALUE.fullmatch(cell)


def check_widths(rows: Iterable[Row], width: int, alternative: str = "") -> None:
    for row in rows:
        if len(row.cells) != width:
            raise InputError(
                f"the first row has {width} cells, but this has {len(row.cells)}",
                f"Give every row the same number of cells{alternative}",
                row.place(),
            )


def guarded(label: str) -> str:
    """Behind an apostrophe, a spreadsheet runs no formula and this reader trims nothing."""
    return f"'{label}" if _needs_guard(label) else label


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def _needs_guard(label: str) -> bool:
    text = label.lstrip("'")
    is_formula = text.startswith(("=", "+", "-", "@", "# ")) and not _NUMBER.fullmatch(text)
    opens_pair = text.startswith(("(", "[")) and not text.endswith((")", "]"))
    return is_formula or opens_pair or not text or text != text.strip()


def find_delimiter(lines: Sequence[str]) -> str:
    """The delimiter under which the last lines, which no title is among, hold most payoffs."""
    sample = []
    for line in reversed(lines):
        if _DIGIT.search(line) and not line.startswith("# "):
            # An odd quote closes a cell that began on an earlier line.
            sample.append(('"' * (line.count('"') % 2) + line.strip(" "))[:_SAMPLE_WIDTH])
            if len(sample) == _SAMPLE_LINES:
                break
    if not sample:
        return ","
    bare = [re.sub(f"{_QUOTED}|{_BRACKETS}", "0", line) for line in sample]
    candidates = [mark for mark in "\t;," if any(mark in line for line in bare)]
    # Single spaces among commas part words or thousands, unless every cell is a pair.
    spaced = all("  " in line or _all_pairs(line) for line in bare if "," in line)
    if spaced and not any(mark in bare[0] for mark in "\t;"):
        candidates.append(_SPACES)

    def fit(delimiter: str) -> tuple[int, bool]:
        cut = (_WORD.findall(x) if delimiter == _SPACES else x.split(delimiter) for x in bare)
        payoffs = [is_payoff(cell.strip()) for cells in cut for cell in cells]
        return sum(payoffs), all(payoffs)

    return max(candidates, key=fit)


def _all_pairs(line: str) -> bool:
    return all("," in word and is_payoff(word) for word in line.split()[1:])


def by_delimiter(lines: Sequence[str], delimiter: str) -> list[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 1
    try:
        for cells in reader:
            line = lines[start - 1]
            if delimiter == "," and ("(" in line or "[" in line):
                cells = _with_pairs_whole(cells)
            rows.append(Row(start, trimmed(cells)))
            start = reader.line_num + 1
    except csv.Error:
        raise InputError("a cell is far too long", "Close its quote", f"line {start}") from None
    return rows


def _with_pairs_whole(cells: list[str]) -> list[str]:
    """Unquoted, (3, 4) is cut at its comma."""
    whole: list[str] = []
    for cell in cells:
        opened = whole and whole[-1][:1] in ("(", "[") and not whole[-1].endswith((")", "]"))
        if opened and cell.rstrip().endswith((")", "]")) and is_payoff(f"{whole[-1]},{cell}"):
            whole[-1] += f",{cell}"
        else:
            whole.append(cell)
    return whole


def _by_spaces(lines: Sequence[str]) -> list[Row]:
    """Single spaces part cells, unless only wider gaps give a table: labels may have spaces."""
    numbered = [(k, line.strip()) for k, line in enumerate(lines, 1) if line.strip()]
    numbered = [(k, line) for k, line in numbered if not line.startswith("# ")]
    narrow = [Row(k, [_unquoted(word) for word in _WORD.findall(line)]) for k, line in numbered]
    if not narrow or (_is_even(narrow) and _starts_as_matrix(narrow)):
        return narrow
    wide = [Row(k, list(map(_unquoted, re.split(r"\s{2,}", line)))) for k, line in numbered]
    last = wide[-1].cells
    usable = len(last) > 1 and is_payoff(last[-1]) and _is_even(_without_titles(wide))
    return wide if usable else narrow


def _is_even(rows: list[Row]) -> bool:
    width = len(rows[-1].cells)
    return len(rows[0].cells) in (width, width - 1) and all(len(r.cells) == width for r in rows[1:])


def _starts_as_matrix(rows: list[Row]) -> bool:
    last = rows[-1].cells
    labels = [row.cells[0] for row in rows if len(row.cells) == len(last)]
    distinct = len(set(labels)) == len(labels)
    return all(map(is_payoff, last[1:2])) and (distinct or is_payoff(last[0]))


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, word) else word


def _has_content(cells: list[str]) -> bool:
    is_comment = len(cells) == 1 and cells[0].startswith("#") and is_name(cells[0])
    return any(cells) and not is_comment


def _without_titles(rows: list[Row]) -> list[Row]:
    start = 0
    while start + 1 < len(rows) and _is_title(rows[start], rows[start + 1], rows[-1]):
        start += 1
    return rows[start:]


def _is_title(row: Row, below: Row, last: Row) -> bool:
    """Never a row that may be the header, or an action's with its payoffs left out."""
    filled, following, full = ([cell for cell in each.cells if cell] for each in (row, below, last))
    if not is_name(filled[0]) or filled[0].startswith("# "):
        return is_name(filled[0])
    set_apart = below.line > row.line + 1
    short = len(filled) < len(full) - 1
    only_text = not any(map(is_payoff, filled))
    if set_apart and (short or (only_text and len(filled) > len(full))):
        return True
    if len(row.cells) == 1 and (short or (len(full) == 2 and is_payoff(full[0]))):
        return True
    if row.cells[0] and len(filled) < len(full) and all(map(is_name, following)):
        return True
    if len(following) == len(full) and all(map(is_payoff, following[1:])):
        may_be_action = bool(below.cells[0]) and not is_payoff(following[0])
        return short and only_text and not may_be_action
    if short:
        return len(filled) == 1 or not all(map(is_payoff, filled[1:]))
    return only_text and not any(map(is_payoff, following)) and (len(filled) == 1 or set_apart)


def _without_margins(rows: list[Row]) -> list[Row]:
    left = min(next(k for k, cell in enumerate(row.cells) if cell) for row in rows)
    right = max(len(r.cells) - next(k for k, c in enumerate(reversed(r.cells)) if c) for r in rows)
    if not left and all(len(row.cells) <= right for row in rows):
        return rows
    return [Row(row.line, row.cells[left:right], left + 1) for row in rows]
