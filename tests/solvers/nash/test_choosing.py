from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamesolve import Game, InputError, solve
from gamesolve.generators import generate
from tests.enumeration_support import components_of, screened
from tests.support import bundled, exact_set, tied_payoffs

# What each objective maximises, then what breaks ties, for payoffs that are to be high.
MERITS = {
    "welfare": lambda u: (sum(u), min(u)),
    "worst": lambda u: (-sum(u),),
    "fair": lambda u: (min(u), sum(u)),
    "player:Row": lambda u: (u[0],),
    "player:Column": lambda u: (u[1],),
}
either_route = pytest.mark.parametrize("floats", [False, True], ids=["exact", "screened"])


def merit(game, objective, equilibrium):
    return MERITS[objective]([game.sign * payoff for payoff in equilibrium.exact.payoffs])


def assert_optimal(game, floats):
    everything = solve(game, "support-enum").equilibria
    for objective in MERITS:
        with screened(floats):
            (best,) = solve(game, "nash", objective=objective).equilibria
        assert merit(game, objective, best) == max(merit(game, objective, e) for e in everything)


def in_use(profiles):
    return {
        f"{player}:{action + 1}"
        for profile in profiles
        for player, strategy in zip(("Row", "Column"), profile, strict=True)
        for action in np.flatnonzero(strategy)
    }


@either_route
@given(tied_payoffs(values=(-1, 2)), st.sampled_from(["payoff", "cost"]))
def test_objectives_in_tied_games(floats, payoffs, sense):
    assert_optimal(Game(payoffs, sense=sense), floats)


@pytest.mark.parametrize("scales", [(1, 1), (1e15, 1), (0.37, 1e-15)], ids=str)
@pytest.mark.parametrize("high", [4, 1000, 10**7])
def test_objectives_in_larger_games(scales, high):
    first, second = np.random.default_rng(high).integers(0, high, (2, 10, 10))
    assert_optimal(Game([first * scales[0], (second - high) * scales[1]]), floats=True)


def test_bounds_spare_most_of_the_search():
    game = generate("random", 16, 16)
    nodes = solve(game, "support-enum", max_iterations=10**9).stats["iterations"]
    assert solve(game, "nash", objective="welfare").stats["iterations"] < nodes / 3


@either_route
@given(tied_payoffs(), st.data())
def test_conditions_match_filtering_the_full_list(floats, payoffs, data):
    game = Game(payoffs)
    names = sorted(in_use([[np.ones(size) for size in game.shape]]))
    chosen = data.draw(st.lists(st.sampled_from(names), min_size=1, max_size=3, unique=True))
    split = data.draw(st.integers(0, len(chosen)))
    require, forbid = set(chosen[:split]), set(chosen[split:])
    everything = solve(game, "support-enum")
    allowed = {profile for profile in exact_set(everything) if not in_use([profile]) & forbid}
    corners = {profile for profile in allowed if require <= in_use([profile])}
    faces = [convex & allowed for component in components_of(everything) for convex in component]
    reachable = {p for face in faces if require <= in_use(face) for p in face}
    options = {"require": sorted(require), "forbid": sorted(forbid)}
    objective = data.draw(st.sampled_from(sorted(MERITS)))
    with screened(floats):
        one, every = solve(game, "nash", **options), solve(game, "nash", all=True, **options)
        best = solve(game, "nash", objective=objective, **options)

    for result in one, every, best:
        assert (result.exit_code, result.complete) == (0, False)
        assert result.details["conditions"]["satisfiable"] is bool(reachable)
        for profile in exact_set(result):
            assert require <= in_use([profile]) <= set(names) - forbid
    assert not corners or exact_set(every) == corners
    if reachable:
        within = [
            e for e in everything.equilibria if tuple(map(tuple, e.exact.strategies)) in reachable
        ]
        found = best.details["objective"]
        limit = Fraction(found.get("unattained_limit", found["exact"]))
        top = max(merit(game, objective, e)[0] for e in within)
        assert limit == (-top if objective == "worst" else top)
        if "unattained_limit" in found:
            attained = [e for e in within if tuple(map(tuple, e.exact.strategies)) in corners]
            assert all(merit(game, objective, e)[0] < top for e in attained)


def test_two_actions_that_only_a_mix_uses():
    result = solve(Game([[[1], [1]], [[0], [0]]]), "nash", require=["Row:1", "Row:2"], all=True)
    assert exact_set(result) == {((Fraction(1, 2), Fraction(1, 2)), (1,))}


def test_an_optimum_that_is_only_approached():
    result = solve(Game([[[1], [1]], [[5], [0]]]), "nash", objective="welfare", require=["Row:2"])
    found = result.to_dict()["objective"]
    assert (found["exact"], found["unattained_limit"]) == ("119/20", "6")


def test_the_better_off_player_gives_way_to_a_required_action():
    result = solve(Game([[[1], [1]], [[5], [0]]]), "nash", objective="fair", require=["Row:2"])
    assert result.details["objective"] == {"name": "fair", "value": 1.0, "exact": "1"}


def test_a_proof_that_there_is_none_is_an_answer():
    result = solve(bundled("rps"), "nash", forbid=["row:rock"])
    assert (result.status, result.exit_code, result.equilibria) == ("solved", 0, ())
    assert result.notes == ("Proven: no equilibrium avoids Row:rock.",)


def test_a_search_cut_short_proves_nothing():
    result = solve(generate("random", 9, 9), "nash", require=["Row:1"], max_iterations=1)
    assert (result.exit_code, result.details["conditions"]["satisfiable"]) == (3, None)


def test_names_may_hold_colons():
    game = Game([np.eye(2), np.eye(2)], players=["a", "a:b"], actions=[["x", "y"], ["1:30", "2"]])
    assert exact_set(solve(game, "nash", forbid=["a:b:1:30"])) == {((0, 1), (0, 1))}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": ["rock"]}, "PLAYER:ACTION"),
        ({"require": ["Rwo:rock"]}, "'Row'"),
        ({"forbid": ["Row:stone"]}, "no action of Row"),
        ({"require": ["Row:rock"], "forbid": ["Row:1"]}, "both required and forbidden"),
    ],
)
def test_bad_conditions(options, message):
    with pytest.raises(InputError, match=message):
        solve(bundled("rps"), "nash", **options)


def test_copies_of_actions_add_nothing_to_the_search():
    payoffs = np.random.default_rng(1).integers(0, 1000, (2, 5, 5))
    plain = solve(Game(payoffs), "nash", objective="fair")
    copied = Game(payoffs.repeat(3, axis=1).repeat(3, axis=2))
    result = solve(copied, "nash", objective="fair", max_iterations=3 * plain.stats["iterations"])
    assert result.status == "solved"
    assert result.details["objective"] == plain.details["objective"]


@pytest.mark.parametrize("wish", [{"forbid": ["Row:1"]}, {"require": ["Row:2"]}])
def test_a_copy_serves_where_the_conditions_ask_for_it(wish):
    game = Game([[[2, 0], [2, 0], [0, 1]]] * 2)
    result = solve(game, "nash", objective="welfare", **wish)
    assert result.details["objective"]["exact"] == "4"
    assert result.equilibria[0].strategies[0][1] > 0
