"""Every extreme equilibrium, against lrsnash and QuantEcon's vertex enumeration."""

import re

import gamesolve
from gamesolve.generators import generate
from tests.benchmarks.harness import Row, process, scratch, solved
from tests.enumeration_support import write_game

WARM_UP = ("random", (6, 6), {})


def make(recipe, seed):
    family, sizes, options = recipe
    payoffs = generate(family, *sizes, seed=seed, **options).integers[0]
    return payoffs - payoffs.min() + 1


def ours(payoffs):
    solved(generate("random", 15, 15, seed=99), "support-enum")  # loads the kernel
    numbers = gamesolve.Game(payoffs.tolist()).numbers
    return lambda: solved(gamesolve.Game(numbers), "support-enum")


def count(result):
    assert result.complete
    return len(result.equilibria)


def lrsnash(payoffs):
    path = scratch("lrsnash.txt")
    write_game(payoffs, path)
    return lambda: int(re.search(r"equilibria found: (\d+)", process("lrsnash", path))[1])


def quantecon(payoffs):
    from quantecon.game_theory import NormalFormGame, Player, vertex_enumeration

    first, second = payoffs.astype(float)
    game = NormalFormGame([Player(first), Player(second.T.copy())])
    return lambda: len(vertex_enumeration(game))


def random_game(size, target, timeout):
    return Row(
        f"`support-enum`, random {size}x{size}",
        make=make,
        size=("random", (size, size), {}),
        small=WARM_UP,
        ours=ours,
        peers={"lrsnash": lrsnash, "QuantEcon": quantecon},
        summary=count,
        target=target,
        timeout=timeout,
    )


def degenerate(job, family, *sizes, **options):
    return Row(
        f"`support-enum`, {job}",
        make=make,
        size=(family, sizes, options),
        small=WARM_UP,
        ours=ours,
        peers={"lrsnash": lrsnash},
        summary=count,
        target=2,
        timeout=10,
    )


ROWS = [
    random_game(15, target=30, timeout=20),
    random_game(18, target=200, timeout=90),
    Row(
        "`support-enum`, random 30x30, against lrsnash on 18x18",
        make=make,
        size=("random", (30, 30), {}),
        small=WARM_UP,
        ours=ours,
        peers={"lrsnash": lambda payoffs: lrsnash(payoffs[:, :18, :18])},
        target=1,
        timeout=90,
    ),
    degenerate("14x14 with payoffs 0 and 1", "random", 14, 14, high=1),
    degenerate("14x14 with payoffs 0 to 2", "random", 14, 14, high=2),
    degenerate("tournament 10x45", "tournament", 10, 2),
    degenerate("unit-vector 14x14", "unit-vector", 14),
    degenerate("sgc 19x19", "sgc", 5),
    degenerate("ranking 16x16", "ranking", 16),
    degenerate("Blotto 21x21", "blotto", 5, 3),
    degenerate("Kuhn poker", "kuhn"),
    degenerate("first-price auction 15x15, 6,103 equilibria", "first-price", 14, 12),
    degenerate("von Stengel 10x10, 2,003 equilibria", "many-equilibria", 10),
]
