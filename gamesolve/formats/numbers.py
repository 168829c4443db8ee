"""The one parser of numbers, and their exact spelling."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from gamesolve.model.errors import InputError
from gamesolve.model.limits import MAX_DIGITS, MAX_EXPONENT, MAX_MAGNITUDE
from gamesolve.model.report import fraction_text
from gamesolve.numerics.rationals import Positions, Rationals, to_fraction

_MINUS_SIGNS = "\N{MINUS SIGN}\N{EN DASH}\N{FULLWIDTH HYPHEN-MINUS}"
_PLAIN = str.maketrans(_MINUS_SIGNS + "\N{FRACTION SLASH}", "---/", "_")
_SIGN = f"[-+{_MINUS_SIGNS}]?"
_DECIMAL = rf"{_SIGN}(?:(?:\d{{1,3}}(?:_\d{{3}})++|\d++)(?:\.\d*+)?|\.\d++)(?:[eE]{_SIGN}\d++)?"
NUMBER = rf"{_DECIMAL}(?:\s*+[/\N{{FRACTION SLASH}}]\s*+{_DECIMAL}|\s?%)?"
_NUMBER = re.compile(NUMBER)
_FIX = "Write one like 3, -0.5, 1e-3 or 1/3"

# Digits become 0 and signs "-". A "?" marks what float() accepts but a payoff may not hold.
_OUTLINE = bytes.maketrans(
    b"123456789.E+nN_" + bytes(range(128, 256)), b"0000000000e-???" + b"?" * 128
)
# Up to this many numbers, it pays to prove one by one that the floats lose nothing.
_WORTH_PROVING = 20_000
_BLOCK = 1 << 16
_LARGEST = int(Decimal(repr(MAX_MAGNITUDE)))


class BadNumber(InputError):
    """`index` says which of several texts is at fault."""

    index = 0


class Precision(Enum):
    """What can be said of some decimals without reading each."""

    SHORT = "at most 15 digits, so each is the shortest decimal of its float"
    LONG = "within the limits, but floats may round them"
    UNKNOWN = "each has to be checked"


def parse_number(text: str) -> Fraction:
    """A number exactly as typed: 0.1 is 1/10 and 1/3 is a third."""
    text = text.strip()
    if not text:
        raise BadNumber("a number is missing", "Fill it in; an empty cell is never read as zero")
    if len(text) > MAX_DIGITS and _NUMBER.fullmatch(text):
        raise BadNumber(f"{quoted(text)} is too long", f"Use at most {MAX_DIGITS:,} digits")
    if not _NUMBER.fullmatch(text):
        raise BadNumber(f"{quoted(text)} is not a number", _FIX)
    above, _, below = text.translate(_PLAIN).partition("/")
    top, bottom = _ratio(above.rstrip("%"))
    if below:
        divisor, multiplier = _ratio(below)
        top, bottom = top * multiplier, bottom * divisor
    elif above.endswith("%"):
        bottom *= 100
    if not bottom:
        raise BadNumber(f"{quoted(text)} divides by zero", _FIX)
    if abs(top) > _LARGEST * abs(bottom) or (top and not top / bottom):
        raise BadNumber(
            f"{quoted(text)} is out of range", f"Use 0, or sizes from 1e-323 to {MAX_MAGNITUDE:g}"
        )
    return Fraction(top, bottom)


def _ratio(decimal: str) -> tuple[int, int]:
    exponent = decimal.lower().partition("e")[2]
    if exponent and abs(int(exponent)) > MAX_EXPONENT:
        raise BadNumber(
            f"{quoted(decimal)} is out of range", f"Use exponents of at most {MAX_EXPONENT}"
        )
    return Decimal(decimal).as_integer_ratio()


def parse_numbers(texts: Sequence[str], shape: Sequence[int]) -> Rationals:
    """Many numbers, at about the cost of their floats. Raises BadNumber with the index."""
    precision = precision_of(" ".join(texts).encode(errors="replace"))
    if precision is Precision.UNKNOWN:
        return _parse_each(texts, shape)
    try:
        floats = np.fromiter(map(float, texts), np.float64, len(texts)).reshape(shape)
    except ValueError:
        return _parse_each(texts, shape)
    floats += 0.0  # no negative zero
    if precision is Precision.SHORT or (
        len(texts) <= _WORTH_PROVING and all(map(_survives, texts, floats.ravel().tolist()))
    ):
        return Rationals(floats)
    return Rationals(floats, partial(_from_texts, texts, floats.shape))


def precision_of(text: bytes) -> Precision:
    """Of all the decimals in a text."""
    outline = text.translate(_OUTLINE)
    if b"?" in outline or (b"e" in outline and re.search(rb"e-?000", outline)):
        return Precision.UNKNOWN
    if b"0" * 16 not in outline:
        return Precision.SHORT
    return Precision.UNKNOWN if b"0" * 200 in outline else Precision.LONG


def _survives(text: str, value: float) -> bool:
    return len(text) < 16 or text == (shortest := repr(value)) or Decimal(text) == Decimal(shortest)


def _parse_each(texts: Sequence[str], shape: Sequence[int]) -> Rationals:
    nearest, faithful = {}, True
    for text in dict.fromkeys(texts):
        try:
            number = parse_number(text)
        except BadNumber as error:
            error.index = texts.index(text)
            raise
        nearest[text] = float(number)
        faithful = faithful and to_fraction(nearest[text]) == number
    floats = np.fromiter(map(nearest.get, texts), np.float64, len(texts)).reshape(shape)
    return Rationals(floats, None if faithful else partial(_from_texts, texts, floats.shape))


def _from_texts(
    texts: Sequence[str], shape: tuple[int, ...], positions: Positions
) -> list[Fraction]:
    return exact_values([texts[k] for k in np.ravel_multi_index(positions, shape).tolist()])


def exact_values(texts: Sequence[str]) -> list[Fraction]:
    """Texts that are known to be numbers, each distinct one parsed once."""
    values = {text: parse_number(text) for text in set(texts)}
    return [values[text] for text in texts]


def number_texts(numbers: Rationals) -> list[str]:
    """Every entry, in row-major order, in a spelling that reads back exactly."""
    if numbers.lookup is not None:
        texts, size = list[str](), numbers.floats.size
        for start in range(0, size, _BLOCK):
            block = np.unravel_index(np.arange(start, min(size, start + _BLOCK)), numbers.shape)
            texts += [_ratio_text(value.as_integer_ratio()) for value in numbers.lookup(block)]
        return texts
    # YAML 1.1 and Gambit each misread some exponents, so none is written.
    return [
        format(Decimal(text), "f") if "e" in text else text.removesuffix(".0")
        for text in map(repr, (numbers.floats + 0.0).ravel().tolist())
    ]


@lru_cache(maxsize=1 << 12)  # large games repeat a few payoffs
def _ratio_text(ratio: tuple[int, int]) -> str:
    return number_text(Fraction(*ratio))


def number_text(value: Fraction) -> str:
    """A decimal where one is exact, and otherwise a fraction."""
    places = value.denominator.bit_length()
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder or value.denominator == 1 or places > MAX_DIGITS:
        return fraction_text(value)
    digits = fraction_text(scaled).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:].rstrip('0')}"


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")
