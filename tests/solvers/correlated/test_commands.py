from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesolve
from gamesolve import Game, InputError, NotApplicable
from gamesolve.generators import generate
from gamesolve.model.run import Observer, Run
from gamesolve.solvers.correlated.incentives import Incentives
from gamesolve.solvers.correlated.optimum import optimise
from tests.correlated_reference import best_value, covariant
from tests.crosscheck.correlated import check_awkward
from tests.support import bundled, needs_data, reference_cases, tied_payoffs

CONCEPTS = pytest.mark.parametrize("concept", ["ce", "cce"])
CHICKEN = np.array([[[6, 2], [7, 0]], [[6, 7], [2, 0]]])


def distribution(result):
    found = result.equilibria[0]
    cells = map(tuple, found.distribution.cells.tolist())
    return dict(zip(cells, found.exact.distribution, strict=True))


def value(game, concept, **options):
    result = gamesolve.solve(game, concept, **options)
    assert result.status == "solved"
    objective = result.details["objective"]
    return objective["value"] if options.get("exact") is False else Fraction(objective["exact"])


@CONCEPTS
def test_the_traffic_light_alternates(concept):
    result = gamesolve.solve(bundled("traffic-light"), concept)
    assert distribution(result) == {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)}


def test_the_result_names_its_objective():
    document = gamesolve.solve(bundled("chicken"), "ce").to_dict()
    assert document["objective"] == {"name": "welfare", "value": 10.5, "exact": "21/2"}
    assert document["notes"] == ["The highest welfare is 21/2."]
    assert document["equilibria"][0]["exact"]["distribution"] == ["1/2", "1/4", "1/4"]


@pytest.mark.parametrize(
    ("objective", "expected"),
    [("worst", Fraction(36, 5)), ("fair", Fraction(21, 4)), ("player:Column", 7)],
)
def test_objectives_in_chicken(objective, expected):
    assert value(Game(CHICKEN), "ce", objective=objective) == expected
    assert value(Game(10 - CHICKEN, sense="cost"), "ce", objective=objective) == (
        (20 if objective == "worst" else 10) - expected
    )


@CONCEPTS
def test_three_pennies(concept):
    game = bundled("three-pennies")
    assert value(game, concept) == pytest.approx(best_value(game.payoffs, concept, [1, 1, 1]))


@needs_data
@pytest.mark.parametrize("case", reference_cases("ce_welfare"))
def test_listed_welfare_follows_shifts_and_scalings(case):
    payoffs = np.vectorize(Fraction, otypes=[object])(np.array(case["payoffs"], dtype=object))
    for concept in ("ce", "cce"):
        welfare = value(Game(payoffs), concept)
        assert abs(welfare - case[f"{concept}_welfare"]) <= 1e-6 * np.ptp(payoffs)
        for factor in (10**15, Fraction(1, 10**15)):
            assert value(Game(payoffs * factor), concept) == welfare * factor
        assert value(Game([payoffs[0] + 10**9, *payoffs[1:]]), concept) == welfare + 10**9


@settings(max_examples=25)
@given(
    st.one_of(tied_payoffs(most_actions=5), tied_payoffs(3, 3), tied_payoffs(1)),
    st.sampled_from(["ce", "cce"]),
    st.sampled_from([None, False]),
)
def test_every_objective_matches_the_full_program(payoffs, concept, exact):
    count = len(payoffs)
    game = Game(payoffs, players=list("ABC"[:count]))
    for objective, weights, sign in [
        ("worst", [-1] * count, -1),
        ("fair", None, 1),
        ("player:A", np.eye(count)[0], 1),
    ]:
        found = value(game, concept, objective=objective, exact=exact)
        assert found == pytest.approx(sign * best_value(payoffs, concept, weights), abs=1e-7)
    shares = gamesolve.solve(game, concept, exact=exact).equilibria[0].payoffs
    welfare = best_value(payoffs, concept, [1] * count)
    assert sum(shares) == pytest.approx(welfare, abs=1e-7)
    assert min(shares) == pytest.approx(best_value(payoffs, concept, None, welfare), abs=1e-6)


@CONCEPTS
@pytest.mark.parametrize(
    ("shape", "correlation"), [((24, 24), -0.8), ((30, 20), 0), ((7, 6, 8), -0.4)]
)
def test_generation_matches_the_full_program(concept, shape, correlation):
    payoffs = covariant(shape, correlation, seed=1)
    for objective, weights in [("welfare", [1] * len(shape)), ("fair", None)]:
        expected = pytest.approx(best_value(payoffs, concept, weights), abs=1e-5)
        assert value(Game(payoffs), concept, objective=objective) == expected
        assert value(Game(payoffs), concept, objective=objective, exact=False) == expected


@CONCEPTS
@pytest.mark.parametrize("penalty", [10**4, 10**12, 10**40])
def test_an_action_with_a_huge_penalty_changes_nothing(concept, penalty):
    payoffs = covariant((7, 7), -0.6, seed=2).astype(object)
    payoffs[0, -1] = -penalty
    expected = value(Game(payoffs[:, :-1]), "ce")
    found = value(Game(payoffs), concept)
    assert found == expected if concept == "ce" else found >= expected
    assert value(Game(payoffs), concept, exact=False) == pytest.approx(found)


@CONCEPTS
def test_a_difference_that_floats_cannot_see_decides(concept):
    payoffs = np.array([np.eye(9, dtype=int)] * 2).astype(object)
    payoffs[1, 6, 6] += Fraction(1, 10**30)
    assert distribution(gamesolve.solve(Game(payoffs), concept)) == {(6, 6): 1}


@CONCEPTS
def test_any_weights_can_be_optimised(concept):
    payoffs, weights = covariant((6, 5), -0.5, seed=3), [Fraction(2, 3), -1]
    optimum = optimise(Game(payoffs), Run(), concept, [weights])
    earned = payoffs[:, *optimum.point.cells.T] @ optimum.point.probabilities
    assert optimum.proven
    assert earned @ weights == pytest.approx(best_value(payoffs, concept, weights))


@pytest.mark.parametrize("shape", [(2, 2), (30, 30)])
def test_an_interrupted_search_claims_no_optimum(shape):
    game = Game(covariant(shape, -0.8, seed=4))
    result = gamesolve.solve(game, "ce", observer=Observer(interrupted=True))
    assert (result.status, result.exit_code) == ("partial", 130)
    assert "may not be the optimum" in result.notes[0]


def test_the_trace_names_the_deviations_that_bind():
    game = Game(CHICKEN, actions=[["yield", "dare"]] * 2)
    optimum = gamesolve.solve(game, "ce", trace=True).trace[-1]
    assert optimum["binding"] == ["Row: yield -> dare", "Column: yield -> dare"]


def test_bad_requests_are_refused():
    with pytest.raises(InputError, match="'welfare'"):
        gamesolve.solve(Game(CHICKEN), "ce", objective="wellfare")
    with pytest.raises(NotApplicable, match="Use cce"):
        gamesolve.solve(Game(np.arange(12_000).reshape(2, 1, 6000)), "ce")


@CONCEPTS
def test_a_constant_sum_game_with_fifty_actions_in_use_is_exact(concept):
    payoffs = np.diag(np.arange(1, 51))
    found = gamesolve.solve(Game(payoffs), concept).equilibria[0].exact
    assert found.payoffs[0] == 1 / sum(Fraction(1, k) for k in range(1, 51))


def test_a_game_whose_equilibria_have_no_interior_is_proven():
    assert value(generate("ranking", 25), "ce") == Fraction(1089, 10_000)


def test_an_ill_conditioned_game_is_repaired_in_few_pivots():
    result = gamesolve.solve(generate("many-equilibria", 10), "ce", objective="worst", trace=True)
    assert result.equilibria[0].exact
    assert sum(step["pivots"] for step in result.trace if step.get("numbers") == "exact") < 150


def test_a_tiny_negative_dual_beside_penalties_does_not_pass_as_optimal():
    check_awkward(230)


@pytest.mark.parametrize("objective", ["welfare", "worst"])
@pytest.mark.parametrize(
    "recipe", [("first-price", 20, 17), ("ranking", 20), ("sgc", 6)], ids=lambda r: r[0]
)
def test_games_full_of_ties_have_the_optimum_of_the_full_program(recipe, objective):
    game, sign = generate(*recipe), 1 if objective == "welfare" else -1
    expected = sign * best_value(game.payoffs, "ce", [sign, sign])
    assert value(game, "ce", objective=objective) == pytest.approx(expected, abs=1e-7)


def narrowed(payoffs):
    possible = np.ones(payoffs[0].size, dtype=bool)
    Incentives(Game(payoffs), "ce").narrow(possible, lambda: False)
    return possible.reshape(payoffs[0].shape).tolist()


def test_narrowing_repeats_until_no_cell_goes():
    payoffs = np.array([[[1, 1], [0, 0]], [[1, 0], [0, 1]]])
    assert narrowed(payoffs) == [[True, False], [False, False]]


def test_narrowing_sees_a_loss_that_floats_round_away():
    payoffs = np.array([[[10**20 + 1, 0], [10**20, 1]], [[0, 0], [0, 0]]], dtype=object)
    assert narrowed(payoffs) == [[True, True], [True, True]]


def test_floats_are_not_trusted_with_small_payoffs_beside_a_huge_term():
    check_awkward(217)


def aims_traced(game):
    result = gamesolve.solve(game, "ce", exact=False, trace=True)
    steps = result.to_dict()["trace"]
    return result, {step["aim"] for step in steps if "aim" in step}


def test_equal_payoffs_need_no_tie_break():
    result, aims = aims_traced(Game([np.eye(12), np.eye(12)]))
    assert aims == {"best total"}
    assert list(result.equilibria[0].payoffs) == pytest.approx([1, 1])


def test_nearly_equal_payoffs_are_still_evened_out():
    tilt = np.diag(np.resize([1, -1], 12)) / 2**20
    result, aims = aims_traced(Game([np.eye(12) + tilt, np.eye(12) - tilt]))
    assert aims == {"best total", "worst-off player"}
    assert list(result.equilibria[0].payoffs) == pytest.approx([1, 1], abs=1e-9, rel=0)


def test_generation_that_resumes_reaches_the_optimum():
    payoffs = np.random.default_rng(3).standard_normal((2, 60, 60))
    expected = best_value(payoffs, "ce", [1, 1])
    assert value(Game(payoffs), "ce", exact=False) == pytest.approx(expected, abs=1e-6)
