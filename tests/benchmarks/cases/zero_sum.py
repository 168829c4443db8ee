"""`lp` and `do` against the linear programs of HiGHS, QuantEcon and Gambit."""

from functools import partial

import numpy as np

import gamesolve
from tests.benchmarks.harness import Row, command, scratch, script, solved
from tests.matrix_games import blotto, value_by_highs
from tests.paths import DATA

SCIPY_SCRIPT = """
import sys, numpy as np
from scipy.optimize import linprog
a = np.load(sys.argv[1])
m, n = a.shape
print(linprog([0] * n + [1], np.c_[a, -np.ones(m)], np.zeros(m), [[1] * n + [0]], [1],
              [(0, None)] * n + [(None, None)]).fun)
"""
# Enough small games that the untimed first run loads the compiled kernel.
WARM_UP = (60, 60, 80)


def uniform(size, seed):
    rows, columns, count = size
    return list(np.random.default_rng(seed).random((count, rows, columns)))


def integers(size, seed):
    return [np.floor(matrix * 1000) for matrix in uniform(size, seed)]


def with_skill(size, seed):
    """Some actions are better on average, so that equilibria use a few dozen."""
    skills = np.random.default_rng(seed + 1).standard_normal(size[0] + size[1]) / 10
    return [matrix + skills[: size[0], None] + skills[size[0] :] for matrix in uniform(size, seed)]


def fixed(build):
    return lambda size, seed: uniform(size, seed) if size == WARM_UP else [build()] * size[2]


def quantecon_minmax(matrix):
    from quantecon.optimize import minmax

    return minmax(matrix, max_iter=10**6)[0]


def gambit_rational(matrices):
    import pygambit

    arrays = [matrix.astype(int).astype(object) for matrix in matrices]
    games = [pygambit.Game.from_arrays(array, -array) for array in arrays]

    def value(game):
        found = pygambit.nash.lp_solve(game, rational=True).equilibria[0]
        return float(found.payoff(next(iter(game.players))))

    return lambda: [value(game) for game in games]


def each(solver):
    return lambda matrices: [solver(matrix) for matrix in matrices]


def ours(method, exact):
    return each(lambda m: solved(gamesolve.Game(m), method, exact=exact).details["value"])


FLOAT_PEERS = {
    "QuantEcon minmax": each(quantecon_minmax),
    "HiGHS simplex": each(partial(value_by_highs, method="highs-ds")),
    "HiGHS IPM": each(partial(value_by_highs, method="highs-ipm")),
}


def row(job, make, size, target, method="lp", exact=False, peers=FLOAT_PEERS, **settings):
    return Row(
        job,
        make=make,
        size=size,
        ours=ours(method, exact),
        peers=peers,
        summary=lambda values: values,
        target=target,
        our_units=size[2],
        peer_units=size[2],
        **{"small": WARM_UP} | settings,
    )


def saved(size, seed):
    path = scratch(f"zero-sum-{size}.npy")
    np.save(path, np.random.default_rng(seed).random((size, size)))
    return path


def whole_process(size):
    return Row(
        f"`lp --json`, {size}x{size}, whole process",
        make=saved,
        size=size,
        small=10,
        ours=lambda path: command("lp", path, "--json"),
        peers={"SciPy HiGHS": lambda path: script(SCIPY_SCRIPT, path)},
        target=2,
    )


ROWS = [
    *(
        row(f"`lp --float`, {size[0]}x{size[1]}", uniform, size, target)
        for size, target in [
            ((100, 100, 20), 2),
            ((200, 200, 10), 2),
            ((500, 500, 1), 5),
            ((1000, 1000, 1), 10),
            ((2000, 2000, 1), 20),
            ((5000, 5000, 1), 2),
            ((100, 20000, 1), 2),
        ]
    ),
    *(
        row(
            f"`lp --float`, {path.stem}",
            fixed(partial(np.loadtxt, path, delimiter=",")),
            (0, 0, 10),
            2,
        )
        for path in sorted(DATA.glob("metagames/*.csv"))
    ),
    row("`lp --float`, Blotto, 1326x1326", fixed(lambda: blotto(50, 3)), (0, 0, 1), 2),
    *(
        row(
            f"`lp --exact`, {size}x{size}",
            integers,
            (size, size, 1),
            100,
            exact=True,
            peers={"pygambit rational LP": gambit_rational},
            small=(14, 14, 3),
        )
        for size in (50, 100)
    ),
    row("`do`, 3000x3000, small supports", with_skill, (3000, 3000, 1), 20, "do", None),
    row(
        "`do`, 3000x3000, large supports",
        uniform,
        (3000, 3000, 1),
        1 / 3,
        "do",
        peers={"our `lp`": ours("lp", False)},
    ),
    whole_process(100),
    whole_process(300),
]
