"""The one parser of numbers."""

from fractions import Fraction

from gamesolve.model.errors import InputError


def parse_number(text: str) -> Fraction:
    """A number exactly as typed: 0.1 is 1/10 and 1/3 is a third."""
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"'{text}' is not a number", "Write one like 3, -0.5 or 1/3") from None
