"""Every isolated equilibrium against pygambit's enumpoly, in a process and as one."""

import numpy as np

import gamesolve
from tests.benchmarks.harness import Row, command, scratch, script, solved

GAMBIT_SCRIPT = """
import sys, numpy, pygambit
print(pygambit.nash.enumpoly_solve(pygambit.Game.from_arrays(*numpy.load(sys.argv[1]))).equilibria)
"""


def random_payoffs(shape, seed):
    return np.random.default_rng(seed).integers(0, 10**6, (len(shape), *shape))


def ours(payoffs):
    result = solved(gamesolve.Game(payoffs), "nash", all=True)
    assert result.complete
    return result


def enumpoly(payoffs):
    """It may miss equilibria, so only its time is compared; the crosscheck compares answers."""
    import pygambit

    game = pygambit.Game.from_arrays(*payoffs)

    def run():
        pygambit.nash.enumpoly_solve(game)

    return run


def saved(shape, seed):
    path = scratch(f"isolated-{max(shape)}.npy")
    np.save(path, random_payoffs(shape, seed))
    return path


def listing(shape, target=None):
    return Row(
        f"nash --all, {'x'.join(map(str, shape))}",
        make=random_payoffs,
        size=shape,
        small=(2, 2, 2),
        ours=ours,
        peers={"pygambit enumpoly": enumpoly},
        target=target,
    )


ROWS = [
    listing((4, 4, 4), target=5),
    listing((3, 3, 3, 3)),
    listing((2,) * 6),
    Row(
        "nash --all, 4x4x4, whole process",
        make=saved,
        size=(4, 4, 4),
        small=(2, 2, 2),
        ours=lambda path: command("nash", path, "--all", "--json"),
        peers={"pygambit enumpoly": lambda path: script(GAMBIT_SCRIPT, path)},
    ),
]
