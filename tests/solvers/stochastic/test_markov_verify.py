import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesolve
from gamesolve.analysis.stochastic_regret import audit
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.markov.segments import normalised
from gamesolve.numerics.rationals import Rationals
from tests.shell import cli
from tests.stochastic_reference import big_match, game_of, random_arrays, values_and_gains
from tests.support import bundled

GAME = "games/big-match.yaml"


def exactly(game, policy):
    return normalised(Rationals(policy).fractions(), game.layout.block_starts)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(1, 3), st.sampled_from([None, 3]))
def test_gains_of_any_policy_match_the_reference(seed, players, horizon):
    arrays = random_arrays(seed, 3, players, most_actions=2)
    game = game_of(*arrays, horizon=horizon)
    weights = np.random.default_rng(seed).random((game.stages, game.layout.slots))
    policy = normalised(weights, game.layout.block_starts)
    stages = [
        {k: {"strategies": game.layout.strategies(stage, k)} for k in range(3)} for stage in policy
    ]
    entry = {"stages": stages} if horizon else {"states": stages[0]}
    values, gains = values_and_gains(*arrays, 0.9, entry)
    standings = audit(game, policy, 1e-9).standings
    assert [s.regret for s in standings] == pytest.approx(gains, abs=1e-11)
    assert np.array([s.values[0] for s in standings]) == pytest.approx(values)
    exact = audit(game, exactly(game, policy), 1e-9).standings
    assert all(true.regret <= s.bound for true, s in zip(exact, standings, strict=True))


@pytest.mark.parametrize("discount", [0.9, 0.9999])
def test_the_bound_covers_the_exact_regret_of_a_float_answer(discount):
    game = gamesolve.generate("stochastic-zero-sum", 4, 3, 3, discount=discount)
    found = gamesolve.solve(game, exact=False).equilibria[0]
    exact = audit(game, exactly(game, found.policy), 1e-9)
    assert 0 < exact.regret <= found.regret_bound <= 1e-9 * game.scales[0]


def test_a_tiny_gain_in_every_step_adds_up():
    game = StochasticGame([[1, Fraction(1) + Fraction(1, 10**11), 0, -1]], [[1]], 0.9999)
    verdict = audit(game, np.array([[1.0, 0, 0, 0]]), 1e-9)
    assert not verdict.passed
    assert verdict.regret == pytest.approx(1e-7, rel=1e-3)


def test_a_gain_in_a_state_that_play_never_reaches_counts():
    game = StochasticGame([[0], [0, 1]], [[1, 0], [0, 1]], 0.5, start=0)
    player = gamesolve.verify(game, [("2", ["1"])]).judgements[0].players[0]
    assert (player.payoff, player.regret, player.deviation) == (0, 2, {"2": "2"})


def test_floats_with_no_tolerance_are_judged_exactly():
    policy = np.array([[1 / 3, 2 / 3, 0.5, 0.5, 1, 1, 1, 1]])
    assert audit(big_match(0.5), policy, 0).passed  # the shortest decimals are as 1 to 2
    assert not audit(big_match(0.5), policy + np.eye(8)[0] * 1e-16, 0).passed


@pytest.mark.parametrize(
    ("claim", "code", "words"),
    [
        ("play: 1/11,10/11; 1/2,1/2", 0, "exactly"),
        ("1/11,10/11; uniform", 0, "exactly"),
        ("play: go,left", 1, "play -> stop"),
        ("won: 1,1", 2, "'play' has no profile"),
        ("plai: go,left", 2, "Use 'play'"),
    ],
)
def test_typed_claims(workspace, claim, code, words):
    outcome = cli("verify", GAME, claim)
    assert outcome.code == code
    assert words in outcome.out + outcome.err


def test_saved_results_follow_names_when_the_game_is_reordered(tmp_path):
    path = tmp_path / "turned.yaml"
    path.write_text(
        """
        type: stochastic
        discount: 0.9
        players: [Column, Row]
        states:
          lost: {payoffs: [[0]], next: lost}
          won: {payoffs: [[-1]], next: won}
          play:
            actions: [[left, right], [go, stop]]
            payoffs: [[0, -1], [-1, 0]]
            next: [[play, won], [play, lost]]
        """
    )
    for exact in (True, False):
        result = gamesolve.solve(bundled("big-match"), exact=exact)
        assert gamesolve.verify(gamesolve.load(path), result).passed


@pytest.mark.parametrize("horizon", [None, 3])
def test_a_tampered_result_fails(horizon):
    game = big_match(0.9, horizon)
    saved = gamesolve.solve(game, exact=False).to_dict()
    assert gamesolve.verify(game, saved).passed
    entry = saved["equilibria"][0]
    (entry["stages"][2] if horizon else entry["states"])["1"]["strategies"][1] = [0.51, 0.49]
    assert not gamesolve.verify(game, saved).passed
    del entry["states"]["2"]
    with pytest.raises(gamesolve.InputError, match="only the game has the state '2'"):
        gamesolve.verify(game, saved)


def test_check_notices_a_changed_game(workspace):
    assert cli("nash", GAME, "-o", "saved.json").code == 0
    assert cli("check", GAME, "saved.json").code == 0
    Path("changed.yaml").write_text(Path(GAME).read_text().replace("0.9", "0.8"))
    assert cli("check", "changed.yaml", "saved.json").code == 1


def test_costs_keep_their_sign():
    game = StochasticGame([[3, 2]], [[1]], 0.5, sense="cost")
    result = gamesolve.solve(game)
    assert json.dumps(result.to_dict()["equilibria"][0]["states"]) == (
        '{"1": {"strategies": [[0.0, 1.0]], "values": [4.0]}}'
    )
    player = gamesolve.verify(game, "1").judgements[0].players[0]
    assert (player.payoff, player.regret) == (6, 2)


@pytest.mark.parametrize("options", [[], ["--float"], ["--horizon", 3]])
def test_check_compares_the_values_of_states_that_play_never_reaches(workspace, options):
    text = Path(GAME).read_text().replace("start: play", "start: lost")
    Path("game.yaml").write_text(text)
    assert cli("nash", "game.yaml", "-o", "saved.json", *options).code == 0
    assert cli("check", "game.yaml", "saved.json").code == 0
    saved = json.loads(Path("saved.json").read_text())
    entry = saved["equilibria"][0]
    entry.get("stages", [entry["states"]])[-1]["won"]["values"][1] = 7.0
    Path("saved.json").write_text(json.dumps(saved))
    outcome = cli("check", "game.yaml", "saved.json")
    assert outcome.code == 1
    assert "Column's value in state won" in " ".join(outcome.out.split())


def test_csv_holds_every_state(workspace):
    cli("generate", "stochastic", 30, 2, "-o", "game.json")
    rows = cli("nash", "game.json", "--format", "csv").out.splitlines()[1:]
    assert len({row.split(",")[-5] for row in rows}) == 30


@pytest.mark.parametrize("states", [5, 600])
@pytest.mark.parametrize("walls", [1, 3])
@pytest.mark.parametrize("penalty", [1e3, 1e9, 1e15])
def test_many_penalties_do_not_hide_the_one_prize(states, walls, penalty):
    payoffs = np.tile([0, 0, *[-penalty] * walls], (states, 1))
    payoffs[-1, 1] = 1
    targets = np.arange(states).repeat(2 + walls).reshape(states, -1)
    targets[:-1, 1] += 1
    game = StochasticGame(payoffs, np.eye(states)[targets], 0.9)
    result = gamesolve.solve(game, "nash")
    assert result.status == "solved"
    assert game.scales == (1,)
    expected = 10 * 0.9 ** np.arange(states)[::-1]
    assert result.equilibria[0].values[0, 0] == pytest.approx(expected, abs=1e-9)
    assert not gamesolve.verify(game, [[1, 0, *[0] * walls]]).passed


def test_huge_stakes_that_nobody_can_avoid_set_the_scale():
    stakes = 1e7 * np.array([[0, 3.1, -1.7], [-2.9, 0, 1.3], [1.1, -4.7, 0]])
    game = StochasticGame([stakes, stakes, [[1]]], [[0.2, 0.7, 0.1]] * 3, 0.99)
    assert min(game.scales) > 1e7
    assert gamesolve.solve(game, "nash", exact=False).status == "solved"


def test_a_small_gain_is_found_beside_certain_ruin():
    random = np.random.default_rng(0)
    payoffs = random.integers(0, 100, (40, 4)).astype(float)
    payoffs[0] = -1e12
    moves = np.eye(40)[random.integers(1, 40, (40, 4))] / 2
    moves[..., 0] = 0.5
    moves[0] = np.eye(40)[0]
    result = gamesolve.solve(StochasticGame(payoffs, moves, 0.999), "nash", exact=False)
    assert result.status == "solved"
