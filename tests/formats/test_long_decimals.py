from fractions import Fraction

import numpy as np
import pytest

from gamesolve import InputError, load


def saved_with(cell, path):
    """A large matrix of 19-digit numbers, with one cell replaced."""
    rows = [[f"{x:.18e}" for x in row] for row in np.random.default_rng(0).random((130, 130))]
    rows[77][5] = cell
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("cell", ["0", "1.000000000000000001e-200", "0.1234567890123456789012"])
def test_every_digit_of_a_large_file_is_kept(cell, tmp_path):
    game = load(saved_with(cell, tmp_path / "long.csv"))
    assert game.numbers[0][77, 5].fractions() == Fraction(cell)


@pytest.mark.parametrize(
    "cell", ["1e-999999999", "0e999999999", "1e999", "nan", "0." + "3" * 9000], ids=lambda c: c[:12]
)
def test_one_number_past_the_limits_is_found(cell, tmp_path):
    with pytest.raises(InputError, match="line 78"):
        load(saved_with(cell, tmp_path / "long.csv"))
