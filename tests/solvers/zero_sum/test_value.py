"""What `lp` and `do` both promise."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve import Game, NotApplicable, solve
from gamesolve.model.run import Observer
from gamesolve.solvers.zero_sum import value
from tests.matrix_games import blotto, bounds, families, value_by_highs
from tests.support import DATA, bundled, exact_set, tied_payoffs

pytestmark = pytest.mark.parametrize("method", ["lp", "do"])


def exact_value(game, method, **options):
    """The reported value, once the strategies are seen to guarantee it."""
    result = solve(game, method, **options)
    assert result.exit_code == 0
    found = Fraction(result.details["exact_value"])
    strategies = result.equilibria[0].exact.strategies
    assert bounds(game.numbers[0].fractions(), strategies) == (game.sign * found,) * 2
    return found


def test_rock_paper_scissors(method):
    result = solve(bundled("rps"), method)
    assert exact_set(result) == {((Fraction(1, 3),) * 3,) * 2}
    document = result.to_dict()
    assert (document["value"], document["exact_value"], document["bounds"]) == (0, "0", [0, 0])
    assert result.notes[0] == "The value of the game, as Row's payoff, is 0."


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[7]], 7),
        ([[3, 1, 2]], 1),
        ([[3], [1], [4]], 4),
        ([[5, 5], [5, 5]], 5),
        ([[3, -1], [-2, 1]], Fraction(1, 7)),
        ([[1, 0], [0, 1e300]], Fraction(10**300, 10**300 + 1)),
        ([[1e-300, 0, 1e300], [0, 1e-300, 1e300]], Fraction(1, 2 * 10**300)),
    ],
)
def test_known_values(method, matrix, expected):
    assert exact_value(Game(matrix), method) == expected


def test_costs_and_constant_sums_keep_their_sense(method):
    costs = np.array([[1, 4], [3, 2], [5, 5]])
    result = solve(Game([costs, 10 - costs], sense="cost"), method)
    assert result.notes[0] == "The value of the game, as Row's cost, is 5/2."
    assert result.equilibria[0].payoffs == (2.5, 7.5)


@given(
    tied_payoffs(most_actions=7),
    st.sampled_from([(1, 0), (10**15, 0), (Fraction(1, 10**15), 0), (Fraction(1, 3), 10**9)]),
)
def test_the_value_follows_scales_and_shifts(method, payoffs, change):
    scale, shift = change
    changed = Game(payoffs[0].astype(object) * scale + shift)
    assert exact_value(changed, method) == exact_value(Game(payoffs[0]), method) * scale + shift
    assert solve(changed, method, exact=False).status == "solved"


@pytest.mark.parametrize("penalty", [-1e4, -1e9, 1e15, -1e100])
@pytest.mark.parametrize("seed", range(3))
def test_huge_penalties(method, penalty, seed):
    random = np.random.default_rng(seed)
    matrix = np.where(random.random((9, 9)) < 0.15, penalty, random.integers(-5, 6, (9, 9)))
    floats = solve(Game(matrix), method, exact=False)
    assert floats.status == "solved"
    assert floats.equilibria[0].exact is None
    assert floats.details["value"] == pytest.approx(exact_value(Game(matrix), method), abs=1e-7)


@pytest.mark.parametrize("name", ["wide", "duplicates", "low rank", "badly scaled", "blotto"])
def test_the_value_agrees_with_highs(method, name):
    matrix = families(90)[name]
    result = solve(Game(matrix), method)
    assert result.equilibria[0].exact is not None
    assert result.details["value"] == pytest.approx(value_by_highs(matrix), abs=1e-7)


@pytest.mark.parametrize("path", sorted(DATA.glob("metagames/*.csv")), ids=lambda path: path.stem)
def test_meta_games_are_fair(method, path):
    game = gamesolve.load(path)
    assert solve(game, method).details["exact_value"] == "0"
    assert solve(game, method, exact=False).details["value"] == 0


def test_large_supports_are_exact_only_on_request(method):
    game = Game(np.diag(np.arange(1, 71)))
    expected = 1 / sum(Fraction(1, k) for k in range(1, 71))
    default = solve(game, method)
    assert default.details["exact_value"] is None
    assert default.details["value"] == pytest.approx(expected)
    assert exact_value(game, method, exact=True) == expected


@pytest.mark.parametrize("exact", [None, True, False])
@pytest.mark.parametrize("name", ["normal", "tournament", "blotto"])
def test_win_rates_that_sum_to_one_up_to_rounding(method, name, exact):
    wins = 0.5 + families(12)[name] / 7
    game = Game([wins, 1 - wins])
    assert len(set(game.numbers.fractions().sum(axis=0).ravel())) > 1
    result = solve(game, method, exact=exact)
    assert result.status == "solved"
    assert result.details["value"] == pytest.approx(value_by_highs(wins))
    if exact is not False:
        rows, columns = result.equilibria[0].exact.strategies
        first, second = game.numbers.fractions()
        assert max(first @ columns) == rows @ first @ columns
        assert max(rows @ second) == rows @ second @ columns


def test_fractions_decided_by_noise_are_left_to_the_option(method, monkeypatch):
    monkeypatch.setattr(value, "_EXACT_WORK_UNASKED", 2 * 10**5)
    plans = blotto(4, 3) / 3 + families(15)["normal"] * 1e-16
    game = Game(np.tile(plans, (5, 5)))
    result = solve(game, method)
    assert (result.status, result.details["exact_value"]) == ("solved", None)
    assert "--exact" in result.notes[-1]
    assert abs(exact_value(game, method, exact=True)) < 1e-15


def test_a_tolerance_of_zero_is_met_in_floats_too(method):
    result = solve(Game(families(8)["normal"]), method, exact=False, tol=0)
    assert (result.status, result.equilibria[0].regret) == ("solved", 0)


@pytest.mark.parametrize("size", [20, 120])
@pytest.mark.parametrize("sense", ["payoff", "cost"])
def test_a_limit_leaves_true_bounds(method, size, sense):
    game = Game(families(size)["normal"], sense=sense)
    true = solve(game, method, exact=False).details["value"]
    limited = solve(game, method, max_iterations=2)
    interrupted = solve(game, method, observer=Observer(interrupted=True))
    assert (limited.stopped, limited.exit_code, limited.stats["iterations"]) == (
        "iteration limit",
        3,
        2,
    )
    assert interrupted.exit_code == 130
    for result in (limited, interrupted):
        assert result.details["value"] is None
        assert result.details["bounds"][0] < true < result.details["bounds"][1]


@pytest.mark.parametrize("name", ["chicken", "three-pennies"])
def test_other_games_are_sent_to_nash(method, name):
    with pytest.raises(NotApplicable, match="Use nash"):
        solve(bundled(name), method)


def test_tracing_changes_nothing(method):
    game = Game(families(30)["tournament"])
    plain, traced = (solve(game, method, trace=trace).to_dict() for trace in (False, True))
    assert traced.pop("trace")
    assert plain == traced
