"""Whole sets of extreme equilibria against lrsnash, on random small games full of ties."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import gamesolve
from tests.enumeration_support import (
    components_of,
    connected,
    maximal_convex_sets,
    screened,
    write_game,
)
from tests.support import as_set, exact_set

GAMES = 4_000


def read_equilibria(output):
    """Each block pairs the second player's strategies with the first's. A line ends in a payoff."""
    profiles = []
    for block in output.split("\n\n"):
        lines = [line.split() for line in block.splitlines()]
        rows, columns = ([line[1:-1] for line in lines if line[:1] == [p]] for p in "12")
        profiles += [(row, column) for row in rows for column in columns]
    return as_set(profiles)


def tied_game(random):
    rows, columns = random.integers(1, 8, 2) if random.integers(30) else random.integers(8, 11, 2)
    kind = random.integers(7)
    payoffs = random.integers(0, random.choice([2, 3, 4, 10]), (2, rows, columns))
    if kind == 0:
        payoffs[1] = -payoffs[0]
    elif kind == 1:  # ties among numbers too large for floats to stay exact
        payoffs = random.integers(0, 10**7, 10)[payoffs]
    elif kind == 2:  # duplicate actions
        payoffs = payoffs[:, random.integers(0, rows, rows)][
            ..., random.integers(0, columns, columns)
        ]
    elif kind == 3:  # near ties
        payoffs = payoffs * 10**13 + random.integers(0, 2, payoffs.shape)
    elif kind == 4:  # exact in floats for the first few pivots only
        payoffs = random.integers(0, 1000, 10)[payoffs]
    return payoffs


def main(games=GAMES):
    assert shutil.which("lrsnash"), "install lrsnash (Debian: lrslib)"
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game"
        for _ in range(games):
            payoffs = tied_game(random)
            # lrsnash wants positive payoffs.
            write_game(payoffs - payoffs.min() + 1, path)
            peer = subprocess.run(["lrsnash", path], capture_output=True, text=True, check=True)
            expected = read_equilibria(peer.stdout)
            components = connected(maximal_convex_sets(expected))
            for floats in False, True:
                with screened(floats):
                    result = gamesolve.solve(gamesolve.Game(payoffs), "support-enum")
                assert result.complete, payoffs.tolist()
                assert exact_set(result) == expected, payoffs.tolist()
                assert components_of(result) == components, payoffs.tolist()
    print(f"{games:,} games agree with lrsnash, searched exactly and through floats")
