"""Learners, per round and to a gap. Per-round rows play the same rounds to the same averages."""

from functools import partial

import numpy as np

import gamesolve
from tests.benchmarks.harness import Row, solved
from tests.paths import DATA

GAP = 1e-4
META_GAMES = DATA / "metagames"


def random_match(size, seed):
    actions, rounds = size
    return np.random.default_rng(seed).random((actions, actions)), rounds


def averages(result):
    return np.concatenate(result.equilibria[0].strategies)


def ours_for_rounds(method, match):
    matrix, rounds = match
    game = gamesolve.Game(matrix)
    return lambda: solved(game, method, iterations=rounds)


def quantecon_fp(match):
    from quantecon.game_theory import FictitiousPlay, NormalFormGame, Player

    matrix, rounds = match
    model = FictitiousPlay(NormalFormGame([Player(matrix), Player(-matrix.T)]))
    return lambda: np.concatenate(model.play((0, 0), num_reps=rounds - 1, tol=0))


def nashpy_fp(match):
    import nashpy

    matrix, rounds = match
    game, first = nashpy.Game(matrix), np.eye(1, len(matrix))[0]

    def play():
        for counts in game.fictitious_play(rounds - 1, play_counts=[first, first]):
            latest = counts
        return np.concatenate(latest) / rounds

    return play


def numpy_mwu(match):
    matrix, rounds = match
    size = len(matrix)
    rate = 2 * np.sqrt(np.log(size)) / np.ptp(matrix)
    row_scores, column_scores, row_total, column_total = np.zeros((4, size))
    for now in range(1, rounds + 1):
        eta = rate / now**0.5
        row = np.exp(eta * (row_scores - row_scores.max()))
        row /= row.sum()
        column = np.exp(eta * (column_scores - column_scores.max()))
        column /= column.sum()
        row_total += row
        column_total += column
        row_scores += matrix @ column
        column_scores -= row @ matrix
    return np.concatenate([row_total, column_total]) / rounds


def numpy_rm(match):
    matrix, rounds = match
    scores, totals = np.zeros((2, 2, len(matrix)))
    play = list(np.full((2, len(matrix)), 1 / len(matrix)))
    for now in range(1, rounds + 1):
        for player in (0, 1):
            totals[player] += now**2 * play[player]
            values = -(play[0] @ matrix) if player else matrix @ play[1]
            regrets = values - values @ play[player]
            scores[player] = np.maximum(scores[player] + regrets, 0)
            weights = np.maximum(scores[player] + regrets, 0)
            if (total := weights.sum()) > 0:
                play[player] = weights / total
    return (totals / totals[0].sum()).ravel()


def numpy_swap(match):
    matrix, rounds = match
    size = len(matrix)
    rate = 2 * np.sqrt(np.log(size)) / np.ptp(matrix)
    scores, ages, joint = np.zeros((2, size, size)), np.ones((2, size)), np.zeros((size, size))
    play, identity = list(np.full((2, size), 1 / size)), np.eye(size)
    for _ in range(rounds):
        joint += np.outer(*play)
        for player, values in enumerate([matrix @ play[1], -(play[0] @ matrix)]):
            scores[player] += np.outer(play[player], values)
            ages[player] += play[player] ** 2
            exponents = scores[player] * (rate / np.sqrt(ages[player]))[:, None]
            advice = np.exp(exponents - exponents.max(axis=1, keepdims=True))
            advice /= advice.sum(axis=1, keepdims=True)
            balance = advice.T - identity
            balance[0] = 1
            play[player] = np.linalg.solve(balance, identity[0])
    return np.concatenate([joint.sum(axis=1), joint.sum(axis=0)]) / rounds


def ours_swap(match):
    matrix, rounds = match
    game = gamesolve.Game(matrix)
    return lambda: solved(game, "swap", base="mwu", iterations=rounds)


def rm_to_gap(matrix):
    game = gamesolve.Game(matrix)
    result = solved(game, "rm", tol=GAP / max(game.scales))
    assert result.equilibria[0].regret <= GAP
    return result


def highs(method, matrix):
    from scipy.optimize import linprog

    rows, columns = matrix.shape
    answer = linprog(
        np.r_[np.zeros(rows), -1],
        A_ub=np.c_[-matrix.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[np.r_[np.ones(rows), 0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        method=method,
    )
    return -answer.fun


def open_spiel_rm(matrix):
    """OpenSpiel's own step, in a loop that stops at the gap: its public call takes only a count."""
    from open_spiel.python.algorithms import regret_matching

    size = len(matrix)
    play, totals = list(np.full((2, size), 1 / size)), np.zeros((2, size))
    regrets = list(np.full((2, size), 1 / regret_matching.INITIAL_REGRET_DENOM))
    tensors, rounds = [matrix, -matrix], 0
    while True:
        for _ in range(1 + rounds // 10):
            totals += play
            play = regret_matching._regret_matching_step(tensors, play, regrets, 1e-6)
            rounds += 1
        row, column = totals / rounds
        value = row @ matrix @ column
        if max((matrix @ column).max() - value, value - (row @ matrix).min()) <= GAP:
            return value


def meta_game(name, seed):
    if name is None:
        return np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    return np.loadtxt(META_GAMES / f"{name}.csv", delimiter=",")


def per_round(method, actions, rounds, ours, peers, target):
    return Row(
        f"{method}, {actions}x{actions}, per round",
        make=random_match,
        size=(actions, rounds),
        small=(8, 100),
        ours=ours,
        peers=peers,
        summary=averages,
        tolerance=1e-6,
        target=target,
        our_units=rounds,
        peer_units=rounds,
    )


def to_gap(job, make, size, small, peers, target, timeout):
    return Row(
        f"rm to a gap of 1e-4, {job}",
        make=make,
        size=size,
        small=small,
        ours=rm_to_gap,
        peers=peers,
        summary=lambda result: result.equilibria[0].payoffs[0],
        tolerance=2 * GAP,
        target=target,
        timeout=timeout,
    )


FP_PEERS = {"QuantEcon": quantecon_fp, "Nashpy": nashpy_fp}
FP, MWU, RM = (partial(ours_for_rounds, method) for method in ("fp", "mwu", "rm"))

ROWS = [
    per_round("fp", 10, 200_000, FP, FP_PEERS, 50),
    per_round("fp", 100, 500_000, FP, FP_PEERS, 50),
    per_round("mwu", 10, 100_000, MWU, {"NumPy loop": numpy_mwu}, 10),
    per_round("rm", 10, 100_000, RM, {"NumPy loop": numpy_rm}, 10),
    per_round("swap", 10, 50_000, ours_swap, {"NumPy loop": numpy_swap}, 10),
    per_round("mwu", 1000, 2_000, MWU, {"NumPy loop": numpy_mwu}, 1),
    per_round("rm", 1000, 2_000, RM, {"NumPy loop": numpy_rm}, 1),
    per_round("swap", 1000, 100, ours_swap, {"NumPy loop": numpy_swap}, 1),
    to_gap(
        "2000x2000",
        lambda size, seed: np.random.default_rng(seed).random((size, size)),
        2000,
        20,
        {"HiGHS IPM": partial(highs, "highs-ipm"), "HiGHS simplex": partial(highs, "highs-ds")},
        50,
        60,
    ),
    *(
        to_gap(name, meta_game, name, None, {"OpenSpiel": open_spiel_rm}, 10, 10)
        for name in sorted(path.stem for path in META_GAMES.glob("*.csv"))
    ),
]
