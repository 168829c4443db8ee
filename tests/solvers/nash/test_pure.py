from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, solve
from tests.support import bundled, tied_payoffs


def cells_of(result):
    return [tuple(int(s.argmax()) for s in e.strategies) for e in result.equilibria]


@given(st.integers(2, 4).flatmap(lambda n: tied_payoffs(n, 3)), st.sampled_from([0, 10**20]))
def test_lists_the_cells_that_nobody_would_leave(payoffs, shift):
    expected = [
        cell
        for cell in np.ndindex(payoffs.shape[1:])
        if all(
            own[cell] == own[(*cell[:player], slice(None), *cell[player + 1 :])].max()
            for player, own in enumerate(payoffs)
        )
    ]
    result = solve(Game(payoffs.astype(object) * Fraction(1, 3) + shift), "pure")
    assert cells_of(result) == expected
    assert (result.status, result.exhaustive, result.complete) == ("solved", True, False)


def test_having_none_is_an_answer():
    result = solve(bundled("rps"), "pure")
    assert (result.equilibria, result.exit_code) == ((), 0)


def test_a_cut_list_is_partial_and_still_counts_all():
    result = solve(Game(np.zeros((2, 5, 5))), "pure", max_iterations=3)
    assert cells_of(result) == [(0, 0), (0, 1), (0, 2)]
    assert (result.exit_code, result.exhaustive, result.details["count"]) == (3, False, 25)
