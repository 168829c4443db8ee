import subprocess
import sys
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve.numerics.contraction import action_values
from tests.shell import cli
from tests.support import GAMES, ROOT, bundled, tied_payoffs

PENNY_CELLS = list(product(["heads", "tails"], repeat=3))
ALL_WOULD_SWITCH = [("heads", "tails", "heads"), ("tails", "heads", "tails")]


def round_by_round(payoffs, start, rounds, alternating):
    """Fictitious play in exact numbers, with no leaps."""
    counts = [np.array(strategy, dtype=object) for strategy in start]
    for _ in range(rounds - 1):
        seen = counts if alternating else [own.copy() for own in counts]
        for player, tensor in enumerate(payoffs.astype(object)):
            counts[player][action_values(tensor, seen, player).argmax()] += 1
    return np.concatenate(counts).astype(float) / rounds


def beliefs(result):
    return np.concatenate(result.equilibria[0].strategies)


@given(
    st.integers(1, 4).flatmap(lambda count: tied_payoffs(count, 3, (-3, 3))),
    st.booleans(),
    st.booleans(),
)
def test_leaps_give_the_beliefs_of_exact_play_round_by_round(payoffs, alternating, uniform):
    shape = payoffs.shape[1:]
    start = [[Fraction(1, n)] * n if uniform else [0] * (n - 1) + [1] for n in shape]
    game = gamesolve.Game(payoffs, players="ABCD"[: len(shape)])
    result = gamesolve.solve(game, "fp", start=start, alternating=alternating, iterations=120)
    assert beliefs(result) == pytest.approx(round_by_round(payoffs, start, 120, alternating))


@pytest.mark.parametrize("alternating", [False, True])
@pytest.mark.parametrize("shape", [(6, 5), (3, 2, 4), (2, 2, 2, 2)])
def test_long_leaps_miss_no_change_of_reply(shape, alternating):
    payoffs = np.random.default_rng(3).integers(-50, 50, (len(shape), *shape))
    payoffs[-1] = -payoffs[:-1].sum(axis=0)
    start = [[1] + [0] * (size - 1) for size in shape]
    game = gamesolve.Game(payoffs)
    result = gamesolve.solve(game, "fp", alternating=alternating, iterations=3000)
    assert beliefs(result) == pytest.approx(round_by_round(payoffs, start, 3000, alternating))


@pytest.mark.parametrize("factor", [Fraction(1, 3), 10**15, Fraction(1, 10**15)])
def test_scale_and_shift_change_no_tie(factor):
    game = bundled("rps")
    moved = gamesolve.Game(game.numbers.fractions() * factor + 10**9)
    ours, theirs = (gamesolve.solve(g, "fp", iterations=5000) for g in (game, moved))
    assert beliefs(ours).tolist() == beliefs(theirs).tolist()


@pytest.mark.parametrize("options", [{}, {"alternating": True}, {"smooth": True}])
@pytest.mark.parametrize("kind", ["zero-sum", "2x2", "potential"])
def test_it_converges_where_theory_says_so(kind, options):
    for seed in range(3):
        random = np.random.default_rng(seed)
        payoffs = {
            "zero-sum": random.random((4, 5)),
            "2x2": random.random((2, 2, 2)),
            "potential": random.random((3, 3, 3)) + random.random((3, 1, 1, 1)),
        }[kind]
        assert gamesolve.solve(gamesolve.Game(payoffs), "fp", **options).status == "solved"


def test_rock_paper_scissors_gives_thirds():
    result = gamesolve.solve(bundled("rps"), "fp")
    assert (result.status, result.concept) == ("solved", "nash")
    assert beliefs(result) == pytest.approx([1 / 3] * 6, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        *(("shapley", cell) for cell in permutations(["red", "green", "blue"], 2)),
        *(("three-pennies", cell) for cell in PENNY_CELLS if cell not in ALL_WOULD_SWITCH),
    ],
)
def test_a_cycle_ends_at_the_round_limit_with_its_real_gap(name, start):
    game = bundled(name)
    result = gamesolve.solve(game, "fp", start=start)
    assert (result.exit_code, result.stopped) == (3, "iteration limit")
    assert result.stats["iterations"] == 10**7
    (found,) = result.equilibria
    values = [action_values(t, found.strategies, p) for p, t in enumerate(game.payoffs)]
    gap = max(v.max() - v @ s for v, s in zip(values, found.strategies, strict=True))
    assert found.regret == pytest.approx(gap)
    assert gap == pytest.approx(min(point.gap for point in result.history))
    assert gap > 0.1


@pytest.mark.parametrize("start", ALL_WOULD_SWITCH)
def test_beliefs_that_land_on_the_equilibrium_end_the_run(start):
    result = gamesolve.solve(bundled("three-pennies"), "fp", start=start)
    assert (beliefs(result).tolist(), result.stats["iterations"]) == ([0.5] * 6, 2)


def test_a_fixed_temperature_leads_to_the_logit_equilibrium():
    game = bundled("prisoners-dilemma")  # defecting gains 1, whatever the other does
    result = gamesolve.solve(game, "fp", temperature=0.5, iterations=2000)
    cooperation = 1 / (1 + np.exp(2))
    assert result.details["last_iterate"]["strategies"][0][0] == pytest.approx(cooperation)
    assert beliefs(result)[0] == pytest.approx(cooperation, abs=1e-3)
    assert result.status == "partial"


@pytest.mark.parametrize("alternating", [False, True])
def test_logit_replies_answer_the_average_of_past_play(alternating):
    payoffs = np.random.default_rng(0).random((3, 2, 3, 4))
    totals = [np.eye(size)[0] for size in (2, 3, 4)]
    for _ in range(29):
        seen = totals if alternating else list(totals)
        for player in range(3):
            values = action_values(payoffs[player], [t / t.sum() for t in seen], player)
            totals[player] = totals[player] + np.exp(10 * values) / np.exp(10 * values).sum()
    game = gamesolve.Game(payoffs)
    result = gamesolve.solve(game, "fp", temperature=0.1, alternating=alternating, iterations=30)
    assert beliefs(result) == pytest.approx(np.concatenate(totals) / 30)


def test_the_trace_shows_moves_and_beliefs():
    outcome = cli("fp", GAMES / "rps.yaml", "--iterations", 5, "--trace")
    rows = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert "5 Row scissors rock: 0.2, paper: 0.6, scissors: 0.2" in rows
    assert outcome.code == 0


def test_ten_million_rounds_of_a_cycle_need_no_numba():
    source = (
        "import sys, gamesolve\n"
        "for name in 'three-pennies', 'rps':\n"
        "    gamesolve.solve(gamesolve.load(f'games/{name}.yaml'), 'fp')\n"
        "gamesolve.solve(gamesolve.load('games/prisoners-dilemma.yaml'), 'mwu')\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", source], cwd=ROOT).returncode == 0
