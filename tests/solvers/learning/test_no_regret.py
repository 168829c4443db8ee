"""Each learner against a plain account of its rule, and against the answers of theory."""

from functools import reduce

import numpy as np
import pytest

import gamesolve
from gamesolve.numerics.contraction import action_values
from gamesolve.solvers.learning import setup
from tests.correlated_reference import dense
from tests.support import DATA, GAMES, bundled, needs_data

NO_REGRET = ["mwu", "rm", "ftpl", "swap", "replicator", "odo"]


@pytest.fixture(params=["kernel", "blas", "numpy"])
def route(request, monkeypatch):
    opening = 10**9 if request.param == "numpy" else 0
    monkeypatch.setattr("gamesolve.numerics.learning.self_play.opening_rounds", lambda *_: opening)
    if request.param == "blas":
        monkeypatch.setattr(setup, "MOST_PAYOFFS_IN_A_KERNEL", 0)


def softmax(exponents):
    weights = np.exp(exponents - exponents.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def hedge(size, eta, optimism=0):
    scores, values = np.zeros((2, size))
    while True:
        values = yield softmax(eta * (scores + optimism * values))
        scores += values


def matching(size, plus, optimism=0):
    scores, play = np.zeros(size), np.full(size, 1 / size)
    while True:
        values = yield play
        regrets = values - values @ play
        scores = np.maximum(scores + regrets, 0 if plus else -np.inf)
        weights = np.maximum(scores + optimism * regrets, 0)
        play = weights / weights.sum() if weights.any() else play


def blum_mansour(size, scale):
    scores, ages, play = np.zeros((size, size)), np.ones((size, 1)), np.full(size, 1 / size)
    while True:
        scores += np.outer(play, (yield play))
        ages += play[:, None] ** 2
        advice = softmax(2 * np.sqrt(np.log(size) / ages) * scores / scale)
        play = np.linalg.matrix_power(advice, 4096)[0]


def single_oracle(size, scale, patient):
    members, scores, age = [0], np.zeros(size), 0
    while True:
        play = np.zeros(size)
        rate = np.sqrt(8 * np.log(len(members)) / (age + 1))
        play[members] = softmax(rate * scores[members])
        scores, age = scores + (yield play) / scale, age + 1
        if scores.max() - scores[members].max() > patient * np.sqrt(age):
            members, scores, age = [*members, scores.argmax()], np.zeros(size), 0


def self_play(game, learners, rounds, power=0, alternating=False):
    """The average joint play, and the last iterate."""
    play, joint = [next(learner) for learner in learners], 0
    for now in range(1, rounds + 1):
        last = list(play)
        joint = joint + now**power * reduce(np.multiply.outer, last)
        for player, learner in enumerate(learners):
            seen = play if alternating else last
            play[player] = learner.send(action_values(game.payoffs[player], seen, player))
    return joint / joint.sum(), last


@pytest.mark.parametrize("shape", [(4, 3), (2, 3, 4)])
@pytest.mark.parametrize(
    ("method", "options", "learner", "power"),
    [
        ("mwu", {"eta": 0.7}, lambda n, _: hedge(n, 0.7), 0),
        ("mwu", {"eta": 0.7, "optimistic": True}, lambda n, _: hedge(n, 0.7, 1), 0),
        ("rm", {"variant": "plain"}, lambda n, _: matching(n, False), 0),
        ("rm", {}, lambda n, _: matching(n, True), 1),
        (
            "rm",
            {"variant": "predictive", "averaging": "uniform"},
            lambda n, _: matching(n, 1, 1),
            0,
        ),
        ("swap", {"base": "mwu"}, blum_mansour, 0),
        ("odo", {}, lambda n, scale: single_oracle(n, scale, False), 0),
        ("odo", {"less_frequent": True}, lambda n, scale: single_oracle(n, scale, True), 0),
    ],
)
def test_joint_play_follows_the_rule(route, shape, method, options, learner, power):
    game = gamesolve.Game(np.random.default_rng(5).normal(size=(len(shape), *shape)))
    result = gamesolve.solve(game, method, iterations=40, tol=1e-9, **options)
    joint, last = self_play(game, list(map(learner, shape, game.scales)), 40, power)
    assert result.concept == ("ce" if method == "swap" else "cce")
    assert dense(result) == pytest.approx(joint, abs=1e-9)
    ours = result.details["last_iterate"]["strategies"]
    assert np.concatenate(ours) == pytest.approx(np.concatenate(last), abs=1e-9)
    assert result.history[-1].gap == pytest.approx(result.equilibria[0].regret, abs=1e-12)


def test_rm_predicts_alternates_and_averages_quadratically_in_a_duel(route):
    matrix = np.random.default_rng(1).random((5, 7))
    game = gamesolve.Game([matrix, 1 - matrix])
    result = gamesolve.solve(game, "rm", iterations=30)
    joint, _ = self_play(game, [matching(n, True, 1) for n in (5, 7)], 30, 2, alternating=True)
    assert result.concept == "nash"
    assert result.equilibria[0].strategies[0] == pytest.approx(joint.sum(axis=1), abs=1e-5)
    assert result.equilibria[0].strategies[1] == pytest.approx(joint.sum(axis=0), abs=1e-5)


def test_rm_refuses_to_alternate_where_that_proves_nothing():
    with pytest.raises(gamesolve.NotApplicable, match="constant-sum"):
        gamesolve.solve(bundled("chicken"), "rm", alternating=True)


@pytest.mark.parametrize("method", NO_REGRET)
def test_defaults_solve_every_bundled_game(method):
    games = [gamesolve.load(path) for path in sorted(GAMES.glob("*.yaml"))]
    results = [gamesolve.solve(game, method) for game in games if game.form == "normal"]
    assert {result.status for result in results} == {"solved"}


@pytest.mark.parametrize(("method", "concept"), [("mwu", "cce"), ("rm", "cce"), ("swap", "ce")])
@pytest.mark.parametrize(
    ("name", "start"), [("shapley", "red,green"), ("three-pennies", "heads,heads,heads")]
)
def test_regret_vanishes_where_fictitious_play_cycles(name, start, method, concept):
    result = gamesolve.solve(bundled(name), method, start=start)
    assert (result.status, result.concept) == ("solved", concept)
    assert result.stats["iterations"] > 10


def test_mwu_leaves_the_swap_regret_that_swap_removes():
    game = bundled("shapley")
    coarse = gamesolve.solve(game, "mwu", start="red,green")
    assert not gamesolve.verify(game, coarse, concept="ce", tol=0.05).passed
    fine = gamesolve.solve(game, "swap", start="red,green")
    assert gamesolve.verify(game, fine, concept="ce", tol=1e-3).passed


def test_the_coarse_game_has_a_cce_that_is_no_ce():
    game, point = bundled("coarse"), "left,left=1/2; right,right=1/2"
    assert gamesolve.verify(game, point, concept="cce").passed
    assert not gamesolve.verify(game, point, concept="ce").passed


@pytest.mark.parametrize("method", ["fp", *NO_REGRET])
@pytest.mark.parametrize("penalty", [10**4, 10**12])
def test_a_huge_penalty_neither_hides_a_dominated_action_nor_stalls(method, penalty):
    matrix = np.array([[-1, -1, -1], [0, 0, 0], [-1, -1, -penalty]])
    result = gamesolve.solve(gamesolve.Game([matrix, matrix]), method, start="uniform")
    assert result.status == "solved"
    assert result.equilibria[0].strategies[0][1] > 0.995
    assert result.stats["iterations"] < 10_000


@pytest.mark.parametrize("method", ["mwu", "rm", "ftpl", "swap"])
def test_one_early_windfall_does_not_decide_all_later_play(method):
    game = gamesolve.Game(np.array([[2, -1, 0.5], [-1, 1, 0.5], [0, 0, -1e9]]))
    result = gamesolve.solve(game, method)
    assert result.status == "solved"
    assert result.equilibria[0].payoffs[0] == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("eta", [1e-300, 1e4, 1e300])
@pytest.mark.parametrize("factor", [1e-15, 1e290])
def test_no_rate_overflows(eta, factor):
    game = gamesolve.Game(bundled("three-by-two").payoffs * factor)
    result = gamesolve.solve(game, "mwu", eta=eta, optimistic=True, iterations=200)
    assert dense(result).sum() == pytest.approx(1)


@pytest.mark.parametrize("method", NO_REGRET)
def test_the_units_of_payoffs_change_nothing(method):
    payoffs = np.random.default_rng(2).integers(0, 1000, (2, 3, 4))
    moved = [payoffs[0] * 1e-15, payoffs[1] * 10**6 + 10**12]
    ours, theirs = (
        gamesolve.solve(gamesolve.Game(p), method, iterations=50) for p in (payoffs, moved)
    )
    assert dense(ours) == pytest.approx(dense(theirs), abs=1e-9)


@pytest.mark.parametrize("method", ["fp", *NO_REGRET])
@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1, 2), (3,)])
def test_players_without_a_choice_or_a_rival(method, shape):
    payoffs = np.random.default_rng(0).integers(0, 9, (len(shape), *shape))
    for numbers in (payoffs, 0 * payoffs):
        game = gamesolve.Game(numbers, players="ABC"[: len(shape)])
        assert gamesolve.solve(game, method, tol=0.01).status == "solved"


def test_the_replicator_solves_its_equation():
    # Defecting gains 1 whatever the other does, so the odds of cooperating fall as exp(-t).
    result = gamesolve.solve(bundled("prisoners-dilemma"), "replicator", step=0.01, iterations=201)
    cooperation = result.details["last_iterate"]["strategies"][0][0]
    assert cooperation == pytest.approx(1 / (1 + np.exp(2)))


def test_the_replicator_keeps_to_its_orbit_and_its_face():
    game = bundled("rps")
    result = gamesolve.solve(game, "replicator", start="1/2,1/4,1/4", iterations=5000)
    products = [point.last[0].prod() for point in result.history]
    assert products == pytest.approx([1 / 32] * len(products), rel=1e-3)
    face = gamesolve.solve(game, "replicator", start="1/2,1/2,0", iterations=500)
    assert face.equilibria[0].strategies[0][2] == 0


def test_ftpl_depends_on_its_seed_and_not_on_the_route(monkeypatch):
    def played(seed):
        return dense(gamesolve.solve(bundled("chicken"), "ftpl", seed=seed, iterations=300))

    first, other = played(0), played(1)
    monkeypatch.setattr(setup, "MOST_PAYOFFS_IN_A_KERNEL", 0)
    assert played(0).tolist() == first.tolist() != other.tolist()


def test_odo_reports_its_sets_and_true_regrets():
    game = bundled("rps")
    result = gamesolve.solve(game, "odo", start="rock,paper", iterations=2000)
    joint, _ = self_play(game, [single_oracle(3, 2, False) for _ in range(2)], 50)
    short = gamesolve.solve(game, "odo", iterations=50).details["effective_sets"][0]
    regret = (game.payoffs[0] @ joint.sum(axis=0)).max() - (game.payoffs[0] * joint).sum()
    assert short["regret"] == pytest.approx(regret / 2)
    for found in result.details["effective_sets"]:
        assert (found["k"], found["actions"]) == (3, ["rock", "paper", "scissors"])
        assert found["regret"] <= found["bound"] == pytest.approx(np.sqrt(3 * np.log(3) / 4000))


@needs_data
@pytest.mark.parametrize(("method", "tol"), [("rm", 1e-4), ("odo", 1e-2)])
@pytest.mark.parametrize("path", sorted(DATA.glob("metagames/*.csv")), ids=lambda path: path.stem)
def test_the_meta_games_have_value_zero(path, method, tol):
    game = gamesolve.load(path)
    result = gamesolve.solve(game, method, tol=tol)
    assert result.status == "solved"
    assert abs(result.equilibria[0].payoffs[0]) <= 2 * tol * game.scales[0]


def test_single_precision_serves_only_tolerances_far_above_it():
    game = gamesolve.Game(np.random.default_rng(0).random((150, 150)))
    for tol in (1e-4, 1e-8):
        assert gamesolve.solve(game, "rm", tol=tol).status == "solved"


@pytest.mark.parametrize("method", [*NO_REGRET, "psro"])
def test_a_huge_term_that_only_the_other_controls_changes_no_play(method):
    payoffs = np.random.default_rng(2).integers(-5, 6, (2, 4, 5)).astype(object)
    swamped = payoffs.copy()
    swamped[0] += np.arange(5, dtype=object) * 10**20
    games = gamesolve.Game(payoffs), gamesolve.Game(swamped)
    plain, found = (gamesolve.solve(game, method, iterations=20) for game in games)
    # Rates follow the payoff scale, which the wider range may raise.
    if method in ("rm", "swap", "psro"):
        assert found.equilibria[0].regrets == pytest.approx(plain.equilibria[0].regrets)
    assert gamesolve.solve(games[1], method, tol=0.02, max_iterations=5000).status == "solved"


def test_odo_outlives_a_huge_penalty_and_counts_it_as_regret():
    game = gamesolve.Game([[-1e9, 1, 1], [1, -1, 1], [-1, 1, 1]])
    assert gamesolve.solve(game, "odo", tol=0.02, max_iterations=5000).status == "solved"
    first_round = gamesolve.solve(game, "odo", iterations=1)
    assert first_round.details["effective_sets"][0]["regret"] == pytest.approx(1)


def test_the_history_of_swap_holds_the_verifiers_gap(route):
    game = gamesolve.Game(np.random.default_rng(0).random((2, 5, 4)))
    result = gamesolve.solve(game, "swap", iterations=37)
    assert result.history[-1].gap == pytest.approx(result.equilibria[0].regret, abs=1e-6)


def test_swap_gives_nothing_to_an_action_that_no_adviser_names():
    result = gamesolve.solve(gamesolve.Game([[0, 0], [1, 1]]), "swap", iterations=2)
    assert result.details["last_iterate"]["strategies"][0].tolist() == [0, 1]
