import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import InputError
from gamesolve.formats.numbers import number_text, parse_number, parse_numbers

SPELLINGS = {
    "0.1": Fraction(1, 10),
    "1/3": Fraction(1, 3),
    " -1 / 3 ": Fraction(-1, 3),
    "1.5/2": Fraction(3, 4),
    "1e-3": Fraction(1, 1000),
    "+.5E+1": 5,
    "010": 10,
    "1_000": 1000,
    "\N{MINUS SIGN}2": -2,
    "12.5%": Fraction(1, 8),
    "9007199254740993": 2**53 + 1,
    "0.10000000000000001": Fraction(10**16 + 1, 10**17),
    "1.2345e-320": Fraction(12345, 10**324),
    "1e300": 10**300,
}


@pytest.mark.parametrize(("text", "value"), SPELLINGS.items())
def test_numbers_are_exact_alone_and_in_bulk(text, value):
    assert parse_number(text) == value
    numbers = pickle.loads(pickle.dumps(parse_numbers(["1", text], (2,))))
    assert numbers.fractions().tolist() == [1, value]
    assert numbers.floats.tolist() == [1, float(value)]


@pytest.mark.parametrize(
    "text",
    ["", "NaN", "-inf", "1/0", "1_2", "0x10", "1:30", "1e999999999", "1e-999", "2e300", "1e-350",
     "1e-300/1e300", "0." + "1" * 3000, "1 2", "--1"],
)  # fmt: skip
def test_what_is_no_payoff_is_refused_alone_and_in_bulk(text):
    with pytest.raises(InputError):
        parse_number(text)
    with pytest.raises(InputError) as caught:
        parse_numbers(["1", "2", text], (3,))
    assert caught.value.index == 2


def test_numbers_that_floats_hold_need_no_lookup():
    assert parse_numbers(["0.1", "1/4", "0.30000000000000004", "-7"], (2, 2)).lookup is None


@given(st.fractions(-(10**30), 10**30) | st.decimals(-10, 10, places=25).map(Fraction))
def test_a_written_number_reads_back(value):
    assert parse_number(number_text(value)) == value
