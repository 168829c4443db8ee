from fractions import Fraction

import pytest

from gamesolve import InputError
from gamesolve.formats.profiles import parse_joint, parse_profile
from tests.support import as_set, bundled

THIRDS = ["1/3"] * 3


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("rock", [[1, 0, 0], [1, 0, 0]]),
        ("Rock, PAPER", [[1, 0, 0], [0, 1, 0]]),
        ("1,3", [[1, 0, 0], [0, 0, 1]]),
        ("uniform; scissors", [THIRDS, [0, 0, 1]]),
        ("0.333 0.333 0.333", [THIRDS, THIRDS]),
        ("1/2,1/2,0; paper=0.1,rock=0.9", [["1/2", "1/2", 0], ["9/10", "1/10", 0]]),
        ("[[1, 0, 0], [0, 0.5, 0.5]]", [[1, 0, 0], [0, "1/2", "1/2"]]),
        (["paper", {"rock": 0.25, "paper": Fraction(3, 4)}], [[0, 1, 0], ["1/4", "3/4", 0]]),
    ],
)
def test_spellings_of_a_profile(typed, expected):
    assert as_set([parse_profile(bundled("rps"), typed)]) == as_set([expected])


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("rok,paper", "Use 'rock'"),
        ("1/2,1/2; 1,0,0", "Row has 3 actions"),
        ("0.5,0.2,0.1", "sum to 0.8"),
        ("2,-1,0", "negative"),
        ("rock; rock; rock", "each of 2 players"),
        ("rock=1/2,rock=1/2", "named twice"),
        ([[1, 0, None], "rock"], "not all numbers"),
    ],
)
def test_bad_profiles_name_the_cause(typed, message):
    with pytest.raises(InputError, match=message):
        parse_profile(bundled("rps"), typed)


def test_a_joint_distribution_lists_each_cell_once():
    joint = parse_joint(bundled("traffic-light"), "stop,go=1/4; go,stop=0.75")
    assert joint.cells.tolist() == [[0, 1], [1, 0]]
    assert joint.probabilities.tolist() == [Fraction(1, 4), Fraction(3, 4)]
    with pytest.raises(InputError, match="not a new cell"):
        parse_joint(bundled("traffic-light"), "stop,go=1/2; stop,go=1/2")
