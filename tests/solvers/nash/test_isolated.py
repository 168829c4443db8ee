import itertools
import json
import math
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import gamesolve
from gamesolve.model.errors import NotApplicable
from gamesolve.model.run import Observer, Run
from gamesolve.numerics.multilinear import search, settling
from gamesolve.solvers.nash.isolated import find_all, find_all_if_quick
from tests import isolated_reference as reference
from tests.isolated_reference import contains, flat_points, listed
from tests.support import (
    DATA,
    GAMES,
    as_set,
    bundled,
    exact_set,
    needs_data,
    reference_cases,
    tied_payoffs,
)

HALF = ("1/2", "1/2")
FIRST, SECOND = (1, 0), (0, 1)


def by_rule(payoff, players, actions):
    cells = list(itertools.product(range(actions), repeat=players))
    table = [[payoff(cell[player], cell) for cell in cells] for player in range(players)]
    return np.array(table).reshape(players, *[actions] * players)


def by_gains(*gains):
    """Two actions each. A gain is what the second earns over the first, given who plays theirs."""
    count = len(gains)
    cells = list(itertools.product((0, 1), repeat=count))
    table = [[cell[player] * gain(*cell) for cell in cells] for player, gain in enumerate(gains)]
    return np.array(table, dtype=object).reshape(count, *[2] * count)


def random_game(*shape, seed=0):
    return gamesolve.Game(np.random.default_rng(seed).integers(0, 1000, (len(shape), *shape)))


def mixed_by_all(result):
    return [e for e in result.equilibria if all(s.min() > 0 for s in e.strategies)]


# The gains vanish together only where 2 x^2 = 1 and y = z = x.
IRRATIONAL = by_gains(lambda x, y, z: 1 - 2 * y * z, lambda x, y, z: x - z, lambda x, y, z: x - y)


def test_three_pennies_has_only_halves():
    result = find_all(bundled("three-pennies"), Run())
    assert exact_set(result) == as_set([[HALF] * 3])
    assert result.complete
    assert result.details["continuum"] is False


@needs_data
@pytest.mark.parametrize(
    ("name", "count", "exact"), [("2x2x2", 9, 9), ("nau2004_sec4", 1, 0), ("3x3x3", 5, 4)]
)
def test_published_counts(name, count, exact):
    result = find_all(gamesolve.load(DATA / "nfg" / f"{name}.nfg"), Run())
    assert result.complete
    assert len(result.equilibria) == count
    assert sum(bool(equilibrium.exact) for equilibrium in result.equilibria) == exact


@needs_data
def test_published_continuum():
    result = find_all(gamesolve.load(DATA / "nfg" / "nau2004_sec5.nfg"), Run())
    assert (result.status, result.complete, result.exit_code) == ("solved", False, 0)
    assert result.details["continuum"] is True
    assert [list(names) for names in result.game.actions] in [
        continuum["support"] for continuum in result.details["continua"]
    ]


@pytest.mark.parametrize("case", reference_cases("known_equilibria"))
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (10**15, -7), (Fraction(1, 10**15), 1000)])
def test_known_equilibria_are_found_when_scaled_shifted_and_permuted(case, scale, shift):
    payoffs = np.vectorize(Fraction, otypes="O")(np.array(case["payoffs"], dtype=object))
    order = np.roll(np.arange(len(payoffs)), shift)
    step = -1 if shift else 1
    moved = payoffs[order].transpose(0, *(order + 1))[:, ::step] * scale + shift
    result = listed(moved)
    continua = [continuum["support"] for continuum in result.details["continua"]]
    assert result.details["all_isolated_found"]
    for known in case["known_equilibria"]:
        strategies = [np.array(known[player], dtype=float) for player in order]
        point = np.concatenate([strategies[0][::step], *strategies[1:]])
        on_continuum = reference.support_names(result.game, point) in continua
        assert on_continuum or contains(flat_points(result), point)


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 3, 3), (2, 2, 2, 2), (9, 2, 2), (3, 1, 4, 2)])
def test_random_games_agree_with_newtons_method(shape):
    rng = np.random.default_rng(sum(shape))
    confirmed, found = reference.check_generic(rng.normal(size=(len(shape), *shape)), rng, 2_500)
    assert confirmed == found


@given(tied_payoffs(players=3, most_actions=3))
def test_games_with_ties_miss_no_equilibrium_of_a_grid(payoffs):
    assert reference.check_degenerate(payoffs, steps=4).details["all_isolated_found"]


@settings(max_examples=40)
@given(tied_payoffs(players=2, values=(0, 3)))
def test_two_player_games_agree_with_the_search_of_polytopes(payoffs):
    reference.check_against_two_player_search(payoffs)


def test_volunteers_dilemma_has_an_equilibrium_for_each_group_of_volunteers():
    result = listed(by_rule(lambda own, cell: 3 * max(cell) - own, 5, 2))
    assert result.complete
    assert len(result.equilibria) == 2**5 - 1
    (symmetric,) = mixed_by_all(result)
    assert symmetric.strategies[0][0] == pytest.approx(3**-0.25, abs=1e-14)


def test_a_singular_root_is_exact_and_listed_once():
    # With y = z = x, the first gain is (3x - 1)^2.
    gains = lambda x, y, z: (3 * y - 1) * (3 * z - 1), lambda x, y, z: x - z, lambda x, y, z: x - y
    result = listed(by_gains(*gains))
    assert result.details["all_isolated_found"]
    found = as_set(equilibrium.exact.strategies for equilibrium in mixed_by_all(result))
    assert found == as_set([[("2/3", "1/3")] * 3])


@pytest.mark.parametrize(("gap", "roots"), [(1, 0), (-1, 2)])
def test_roots_closer_than_floats_can_tell_are_counted_exactly(gap, roots):
    def first(x, y, z):
        return (3 * y - 1) * (3 * z - 1) + Fraction(gap, 10**40)

    result = listed(by_gains(first, lambda x, y, z: x - z, lambda x, y, z: x - y))
    assert result.details["all_isolated_found"]
    assert len(mixed_by_all(result)) == roots


@pytest.mark.parametrize(("bonus", "roots"), [(0, 1), (1, 0), (-1, 1)])
def test_an_unused_action_that_ties_at_an_irrational_root_is_decided_exactly(bonus, roots):
    # The first player's third action gains y - z, and the bonus.
    payoffs = np.concatenate([IRRATIONAL, IRRATIONAL[:, :1]], axis=1)
    payoffs[0, 2] = np.array([[0, -1], [1, 0]], dtype=object) + Fraction(bonus, 10**30)
    result = listed(payoffs)
    assert result.details["all_isolated_found"]
    chances = [1 - math.sqrt(0.5), math.sqrt(0.5)]
    distances = np.abs(flat_points(result) - [*chances, 0, *chances, *chances]).max(axis=1)
    on_support = [e.strategies[0][2] == 0 for e in result.equilibria]
    assert ((distances < 1e-14) & on_support).sum() == roots


def test_a_continuum_has_a_sample_a_note_and_a_field():
    result = listed(np.zeros((3, 2, 2, 1)))
    document = json.loads(json.dumps(result.findings()))
    assert (document["status"], document["complete"]) == ("solved", False)
    assert document["continuum"] is True
    assert len(document["continua"]) == 5
    sample = document["equilibria"][document["continua"][-1]["sample"]]
    assert sample["exact"]["strategies"] == [list(HALF), list(HALF), ["1"]]
    assert result.notes[0].startswith("There is a continuum")


def test_without_elimination_a_continuum_is_only_unresolved(monkeypatch):
    monkeypatch.setattr(settling, "_ELIMINATION_WORK", 0)
    # Everyone is indifferent wherever x = y = z.
    result = listed(by_gains(lambda x, y, z: y - z, lambda x, y, z: z - x, lambda x, y, z: x - y))
    assert (result.status, result.complete, result.exit_code) == ("solved", False, 0)
    assert result.details["continuum"] is None
    assert [["1", "2"]] * 3 in result.details["unresolved"]
    assert result.notes[0].startswith("Unresolved")
    (sample,) = mixed_by_all(result)
    assert sample.strategies[0] == pytest.approx(sample.strategies[2])


def test_an_equilibrium_that_floats_cannot_show_is_named_and_not_listed():
    usual, strict = listed(IRRATIONAL), find_all(gamesolve.Game(IRRATIONAL), Run(tol=0))
    assert len(mixed_by_all(usual)) == 1
    assert exact_set(strict) == as_set(e.exact.strategies for e in usual.equilibria if e.exact)
    assert (strict.status, strict.complete) == ("solved", False)
    assert strict.details["unresolved"] == [[["1", "2"]] * 3]
    assert "--tol" in strict.notes[-1]


def test_a_huge_penalty_hides_nothing():
    big = 10**15
    gains = lambda x, y, z: 1 - big * y, lambda x, y, z: 3 * z - 1, lambda x, y, z: 2 * x - 1
    result = listed(by_gains(*gains))
    assert result.complete
    rare = (1 - Fraction(1, big), Fraction(1, big))
    assert exact_set(result) == as_set([[HALF, rare, ("2/3", "1/3")]])


def test_exact_reaches_long_fractions_and_float_skips_them():
    big = 10**9 + 7
    gains = lambda x, y, z: 10**8 - big * y, lambda x, y, z: 3 * z - 1, lambda x, y, z: 2 * x - 1
    (found,) = listed(by_gains(*gains), exact=True).equilibria
    assert found.exact.strategies[1][1] == Fraction(10**8, big)
    assert listed(by_gains(*gains), exact=False).equilibria[0].exact is None
    assert "irrational" in listed(IRRATIONAL, exact=True).notes[-1]


def test_one_player():
    best = find_all(gamesolve.Game([[1, 3, 2]], players=["I"]), Run())
    assert exact_set(best) == as_set([[(0, 1, 0)]])
    assert best.complete
    tied = find_all(gamesolve.Game([[3, 1, 3]], players=["I"]), Run())
    assert exact_set(tied) == as_set([[(1, 0, 0)], [(0, 0, 1)], [("1/2", 0, "1/2")]])
    assert tied.details["continuum"]
    assert not tied.complete


def test_the_trace_shows_every_support_once():
    run = Run(trace=True)
    find_all(bundled("three-pennies"), run)
    assert len({step["support"] for step in run.steps}) == len(run.steps) == 27
    assert [step["equilibria"] for step in run.steps] == ["none"] * 26 + ["1"]
    assert run.steps[-1]["support"] == "heads, tails; heads, tails; heads, tails"


def test_an_iteration_limit_returns_what_was_found():
    game = gamesolve.Game(by_rule(lambda own, cell: int(len(set(cell)) == 1), 3, 2))
    cut = find_all(game, Run(), max_iterations=8)
    assert (cut.status, cut.stopped, cut.exit_code) == ("partial", "iteration limit", 3)
    assert exact_set(cut) == as_set([[FIRST] * 3, [SECOND] * 3])
    assert cut.stats == {"iterations": 8}
    assert not cut.details["all_isolated_found"]
    assert not find_all(game, Run(), max_iterations=26).complete
    assert find_all(game, Run(), max_iterations=27).complete


def test_an_interrupt_returns_what_was_found():
    observer = Observer()

    def interrupt_after_a_find(message):
        observer.interrupted = not message.endswith(" 0 equilibria")

    observer.on_progress = interrupt_after_a_find
    result = find_all(random_game(6, 6, 6), Run(observer=observer))
    assert (result.status, result.stopped, result.complete) == ("partial", "interrupted", False)
    assert result.equilibria


def test_quick_lists_small_games_and_declines_large_ones_without_a_trace():
    game = random_game(3, 3, 3)
    assert find_all_if_quick(game, Run()).findings() == find_all(game, Run()).findings()
    for shape in [(6, 6, 6), (20, 20, 20), (2,) * 8]:
        run = Run(trace=True)
        assert find_all_if_quick(random_game(*shape), run) is None
        assert not run.steps
        assert not run.stopped


def test_a_huge_game_is_refused():
    with pytest.raises(NotApplicable, match="nash --one"):
        listed(np.zeros((3, 50, 50, 50)))


def test_results_can_be_pickled():
    result = listed(IRRATIONAL)
    assert pickle.loads(pickle.dumps(result)).findings() == result.findings()


def test_a_tiny_game_needs_no_heavy_library():
    script = (
        "import sys, gamesolve\n"
        "from gamesolve.model.run import Run\n"
        "from gamesolve.solvers.nash.isolated import find_all\n"
        "assert find_all(gamesolve.load(sys.argv[1]), Run()).complete\n"
        "assert not {'numba', 'scipy', 'flint'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, GAMES / "three-pennies.yaml"], check=True)


def test_the_finer_subdivision_alone_finds_the_same_simple_roots(monkeypatch):
    game = random_game(3, 3, 3, seed=2)
    usual = find_all(game, Run())
    monkeypatch.setattr(settling, "_ELIMINATION_WORK", 0)
    monkeypatch.setattr(search, "_FIRST_FINEST", 1.0)
    finer = find_all(game, Run())
    assert finer.complete
    assert flat_points(finer) == pytest.approx(flat_points(usual), abs=1e-12)


def test_the_quick_search_keeps_to_an_iteration_limit():
    result = find_all_if_quick(bundled("three-pennies"), Run(), max_iterations=2)
    assert (result.stopped, result.stats["iterations"]) == ("iteration limit", 2)


@pytest.mark.parametrize(("penalty", "count", "seed"), [(10**6, 20, 2), (10**12, 6, 1)])
def test_scattered_penalties_leave_no_support_unresolved(penalty, count, seed):
    random = np.random.default_rng(seed)
    payoffs = random.integers(0, 1000, (3, 4, 4, 4))
    payoffs.flat[random.choice(payoffs.size, count)] = -penalty
    result = listed(payoffs)
    assert result.complete
    # A missing equilibrium would make the count even.
    assert len(result.equilibria) == {2: 11, 1: 13}[seed]
