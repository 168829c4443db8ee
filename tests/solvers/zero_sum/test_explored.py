import json
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import gamesolve
from gamesolve.generators.blotto_oracle import additive_blotto
from gamesolve.model.oracle_game import OracleGame
from gamesolve.model.run import Observer
from tests.matrix_games import value_by_highs

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def as_oracle(matrix, **keywords):
    def best_response(player, mixture):
        own = -matrix.T if player else matrix
        return int((own[:, list(mixture)] @ np.array(list(mixture.values()))).argmax())

    return OracleGame(lambda row, column: matrix[row, column], best_response, (0, 0), **keywords)


def in_table(result):
    """The mixtures of a Blotto result, as a profile of the game that is written down."""
    return [{"-".join(map(str, a)): p for a, p in own.items()} for own in result.mixtures]


@pytest.mark.parametrize(
    ("troops", "fields", "other"), [(5, 3, 5), (6, 3, 4), (3, 4, 5), (2, 1, 0)]
)
def test_exact_blotto_agrees_with_the_table(troops, fields, other):
    table = gamesolve.generate("blotto", troops, fields, scoring="additive", column_troops=other)
    result = gamesolve.solve(additive_blotto(troops, fields, other), "do", exact=True)
    assert result.details["exact_value"] == gamesolve.solve(table, "lp").details["exact_value"]
    assert gamesolve.verify(table, in_table(result), tol=0).exit_code == 0


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("do", {}),
        ("do", {"max_iterations": 3}),
        ("odo", {"iterations": 40}),
        ("odo", {"iterations": 40, "less_frequent": True}),
        ("psro", {}),
        *(("psro", {"meta": m, "max_iterations": 30}) for m in ("uniform", "last", "previous")),
    ],
)
def test_the_regret_is_that_of_the_whole_game(method, options):
    table = gamesolve.generate("blotto", 7, 4, scoring="additive", column_troops=5)
    result = gamesolve.solve(additive_blotto(7, 4, 5), method, trace=True, **options)
    rows, columns = (
        np.array([own.get(action, 0) for action in actions])
        for own, actions in zip(in_table(result), table.actions, strict=True)
    )
    matrix = table.payoffs[0]
    value = rows @ matrix @ columns
    expected = (matrix @ columns).max() - value, value - (rows @ matrix).min()
    assert result.equilibria[0].regrets == pytest.approx(expected, abs=1e-12)
    assert (result.status == "solved") == (not options)
    document = json.loads(json.dumps(result.to_dict()))
    shown = zip(
        document["game"]["actions"][0], document["equilibria"][0]["strategies"][0], strict=True
    )
    assert {action: p for action, p in shown if p} == in_table(result)[0]


@pytest.mark.parametrize("method", ["do", "psro"])
def test_blotto_with_billions_of_actions(method):
    assert math.comb(36 + 11, 11) > 10**10
    result = gamesolve.solve(additive_blotto(36, 12), method)
    assert result.status == "solved"
    # The game is fair, so no split beats an optimal strategy.
    for mixture in result.mixtures:
        splits, weights = np.array(list(mixture)), np.array(list(mixture.values()))
        best = {0: 0.0}
        for field in splits.T:
            earned = [np.sign(sent - field) @ weights for sent in range(37)]
            best = {n: max(v + earned[n - k] for k, v in best.items() if k <= n) for n in range(37)}
        assert best[36] == pytest.approx(0, abs=1e-8)


def test_uniform_plays_the_rounds_of_fictitious_play():
    matrix = np.random.default_rng(2).random((6, 5))
    result = gamesolve.solve(as_oracle(matrix), "psro", meta="uniform", iterations=200)
    expected = gamesolve.solve(gamesolve.Game(matrix), "fp", iterations=200).equilibria[0]
    for mixture, strategy in zip(result.mixtures, expected.strategies, strict=True):
        assert mixture == pytest.approx({a: p for a, p in enumerate(strategy) if p})


@pytest.mark.parametrize("less_frequent", [False, True])
def test_odo_plays_as_on_the_table(less_frequent):
    matrix = np.array([[0, -1, 0.7], [1, 0.1, -1], [-0.9, 1, 0.2]])
    options = {"iterations": 60, "less_frequent": less_frequent}
    # Named with no weight, every action is met at once, so that the payoff scales agree.
    start = [{0: 1, 1: 0, 2: 0}] * 2
    result = gamesolve.solve(as_oracle(matrix), "odo", start=start, **options)
    expected = gamesolve.solve(gamesolve.Game(matrix), "odo", **options)
    assert np.allclose(result.equilibria[0].strategies, expected.equilibria[0].strategies)
    for own, other in zip(*(r.details["effective_sets"] for r in (result, expected)), strict=True):
        assert (own["k"], own["regret"]) == (other["k"], pytest.approx(other["regret"]))


def test_each_payoff_is_asked_for_once_and_fractions_stay_exact():
    matrix = np.array([[Fraction(1, 3), -1], [Fraction(-2, 7), 10**20 + 1]])
    game, calls = as_oracle(matrix, label=lambda _: "same"), Counter()
    game.payoff = lambda *cell: calls.update([cell]) or matrix[cell]
    result = gamesolve.solve(game, "do", exact=True)
    expected = gamesolve.solve(gamesolve.Game(matrix), "lp").details["exact_value"]
    assert result.details["exact_value"] == expected
    assert set(calls.values()) == {1}
    assert result.game.actions[0] == ("same", "same #2")


@pytest.mark.parametrize("method", ["do", "odo", "psro"])
def test_an_interrupt_gives_a_judged_start(method):
    result = gamesolve.solve(as_oracle(RPS), method, observer=Observer(interrupted=True))
    assert (result.exit_code, result.equilibria[0].regret) == (130, 1)


@pytest.mark.parametrize("method", ["do", "odo", "psro"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"best_response": as_oracle(-RPS).best_response}, "player 1 minimises"),
        ({"best_response": lambda *_: [0]}, "not hashable"),
        ({"payoff": lambda *_: math.nan}, "is nan"),
        ({"payoff": lambda *_: 10**400}, "one finite number"),
        ({"payoff": lambda *_: (1, -1)}, "one finite number"),
        ({"start": (0,)}, "not a pair"),
    ],
)
def test_a_faulty_game_is_refused(method, change, message):
    game = as_oracle(RPS)
    vars(game).update(change)
    with pytest.raises(gamesolve.InputError, match=message):
        gamesolve.solve(game, method)


def test_other_methods_name_those_that_apply():
    with pytest.raises(gamesolve.NotApplicable, match="do, odo"):
        gamesolve.solve(as_oracle(RPS), "lp")


@pytest.mark.parametrize("scale", [1e-15, 1e15])
def test_the_first_payoff_met_sets_no_scale(scale):
    result = gamesolve.solve(as_oracle(np.array([[3, -1], [-2, 1]]) * scale), "do")
    assert result.details["value"] / scale == pytest.approx(1 / 7)
    sizes = [step["size"] for step in result.details["steps"]]
    assert len(set(sizes)) == len(sizes)


@pytest.mark.parametrize("method", ["do", "psro"])
@pytest.mark.parametrize("seed", [39, 69, 99])
def test_a_start_with_huge_penalties_blurs_nothing(method, seed):
    payoffs = np.random.default_rng(seed).integers(-2, 3, (6, 7)).astype(float)
    payoffs[0] = -1e15
    value = value_by_highs(payoffs[1:])
    for game in (as_oracle(payoffs), gamesolve.Game(payoffs)):
        result = gamesolve.solve(game, method)
        assert result.status == "solved"
        assert result.equilibria[0].payoffs[0] == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("method", ["do", "psro"])
def test_penalties_in_the_first_few_cells_end_no_search(method):
    draws = np.random.default_rng(172)
    payoffs = draws.random((6, 7))
    payoffs[draws.integers(6), draws.integers(7)] = 1e9
    payoffs[0, draws.integers(7)] = -1e9
    value = gamesolve.solve(gamesolve.Game(payoffs), "lp").details["value"]
    found = gamesolve.solve(as_oracle(payoffs), method).equilibria[0]
    assert found.payoffs[0] == pytest.approx(value, abs=1e-6)
