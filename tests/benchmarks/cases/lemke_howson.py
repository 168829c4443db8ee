"""Lemke-Howson against QuantEcon: on one path, racing, on hard families, and as a process."""

from copy import copy

import numpy as np

import gamesolve
from gamesolve.generators import generate
from tests.benchmarks.harness import Row, command, scratch, script, solved

QUANTECON_SCRIPT = """
import sys, numpy
from quantecon.game_theory import NormalFormGame, Player, lemke_howson
row, column = numpy.load(sys.argv[1])
print(lemke_howson(NormalFormGame([Player(row), Player(column.T)]), capping=10))
"""


def long_path(size, seed):
    """A random game, and its first label with a path of `size` to 5 * `size` pivots."""
    game = generate("random", size, size, seed=seed, real=True)
    for label in range(1, 2 * size + 1):
        result = gamesolve.solve(game, "lemke-howson", label=label, max_iterations=5 * size)
        if result.status == "solved" and result.stats["iterations"] >= size:
            return game.payoffs, label
    raise ValueError("no path has such a length")


def quantecon(payoffs, **options):
    """A call that returns the path's length and the first player's strategy."""
    from quantecon.game_theory import NormalFormGame, Player, lemke_howson

    game = NormalFormGame([Player(payoffs[0].copy()), Player(payoffs[1].T.copy())])

    def run():
        (x, y), result = lemke_howson(game, full_output=True, max_iter=10**9, **options)
        gains = (payoffs[0] @ y - x @ payoffs[0] @ y, x @ payoffs[1] - x @ payoffs[1] @ y)
        assert max(gain.max() for gain in gains) <= 1e-6 * np.ptp(payoffs), "no equilibrium"
        return [result.num_iter, *x]

    return run


def quantecon_on_all(games, **options):
    calls = [quantecon(payoffs, **options) for payoffs in games]

    def run():
        for call in calls:
            call()

    return run


def ours(payoffs, **options):
    """Each call gets a copy of the game, so that none inherits another's rescaled payoffs."""
    game = gamesolve.Game(payoffs)
    return lambda: solved(copy(game), "lemke-howson", **options)


def ours_on_all(games):
    calls = [ours(payoffs) for payoffs in games]
    return lambda: [call() for call in calls]


def racing(job, family, size, small, games=1, target=2, timeout=20, **options):
    """Where luck decides the time, a row adds up several games."""
    peers = {"QuantEcon, capping=10": lambda made: quantecon_on_all(made, capping=10)}
    if family != "random":
        peers["QuantEcon"] = quantecon_on_all
    return Row(
        f"`lemke-howson`, racing, {job}",
        make=lambda sizes, seed: [
            generate(family, *sizes, seed=seed + k, **options).payoffs for k in range(games)
        ],
        size=size,
        small=small,
        ours=ours_on_all,
        peers=peers,
        target=target,
        timeout=timeout,
    )


def whole_process(family, size):
    def saved(actions, seed):
        path = scratch(f"{family}-{actions}.npy")
        np.save(path, generate(family, actions, actions, seed=seed).payoffs)
        return path

    return Row(
        f"`lemke-howson`, {family} {size}x{size}, whole process",
        make=saved,
        size=size,
        small=10,
        ours=lambda path: command("lemke-howson", path),
        peers={"QuantEcon, capping=10": lambda path: script(QUANTECON_SCRIPT, path)},
        target=2,
    )


ROWS = [
    Row(
        "`lemke-howson`, 1000x1000, the same path of 1,000 to 5,000 pivots",
        make=long_path,
        size=1000,
        small=200,
        ours=lambda made: ours(made[0], label=made[1]),
        peers={"QuantEcon": lambda made: quantecon(made[0], init_pivot=made[1] - 1)},
        summary=lambda result: [result.stats["iterations"], *result.equilibria[0].strategies[0]],
        target=50,
    ),
    racing("five random 1000x1000", "random", (1000, 1000), (50, 50), 5, 20, real=True),
    racing("two random 3000x3000", "random", (3000, 3000), (50, 50), 2, 20, 60, real=True),
    racing("five covariance -0.5, 100x100", "covariance", (100, 100), (70, 70), 5, rho=-0.5),
    racing("covariance -0.95, 300x300", "covariance", (300, 300), (150, 150), rho=-0.95),
    racing("zero-sum 1000x1000", "zero-sum", (1000, 1000), (250, 250)),
    racing("sgc 999x999", "sgc", (250,), (120,)),
    racing("ranking 1000x1000", "ranking", (1000,), (400,)),
    whole_process("random", 1000),
    whole_process("zero-sum", 200),
]
