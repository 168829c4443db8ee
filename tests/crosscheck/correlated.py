"""ce and cce against the full linear program: by HiGHS, and where floats fail, in exact numbers."""

from fractions import Fraction
from itertools import product

import numpy as np

import gamesolve
from gamesolve.generators import generate
from gamesolve.numerics.linear_program.program import LinearProgram
from gamesolve.numerics.linear_program.simplex import maximise_exactly
from tests.correlated_reference import best_value

FAMILIES = [
    ("random", 20, 25),
    ("random", 6, 6, 6),
    ("zero-sum", 20, 20),
    ("zero-sum", 6, 6, 6),
    ("covariance", 25, 25),
    ("covariance", 3, 3, 3, 3, 3),
    ("blotto", 6, 3),
    ("ranking", 25),
    ("tournament", 8, 2),
    ("kuhn",),
    ("first-price", 12, 10),
    ("second-price", 7, 6, 5),
    ("unit-vector", 25),
    ("sgc", 6),
    ("many-equilibria", 10),
    ("long-path", 12),
]


def check_family(name, *sizes):
    game = generate(name, *sizes)
    count, spread = len(game.shape), np.ptp(game.payoffs)
    aims = {"welfare": [1] * count, "worst": [-1] * count, "fair": None}
    for concept, (objective, weights) in product(("ce", "cce"), aims.items()):
        expected = best_value(game.payoffs / spread, concept, weights) * spread
        for exact in (None, False):
            result = gamesolve.solve(game, concept, objective=objective, exact=exact)
            found = result.details["objective"]["value"] * (-1 if objective == "worst" else 1)
            assert result.status == "solved", (name, concept, objective)
            assert abs(found - expected) <= 1e-4 * spread, (name, concept, objective)


def exact_welfare(payoffs, concept):
    rows = [np.ones(payoffs[0].size, dtype=object)]
    for player, tensor in enumerate(payoffs):
        own = np.indices(tensor.shape)[player]
        for action in range(tensor.shape[player]):
            gains = tensor.take([action], player) - tensor
            told = [own == a for a in np.unique(own)] if concept == "ce" else [True]
            rows += [np.where(applies, gains, 0).ravel() for applies in told]
    first = np.arange(len(rows)) == 0
    costs = payoffs.sum(axis=0).ravel()
    program = LinearProgram(costs, np.array(rows), first.astype(int).astype(object), first)
    return costs @ maximise_exactly(program).values


def awkward_game(random):
    """Ties, with differences too small for floats, huge penalties, or players of unlike scales."""
    shape = [(5, 5), (6, 4), (3, 3, 3), (1, 9)][random.integers(4)]
    payoffs = random.integers(0, random.choice([3, 50]), (len(shape), *shape)).astype(object)
    if random.random() < 0.4:
        payoffs[1] = payoffs[1] // 8 - payoffs[0]
    power = 10 ** int(random.choice([5, 9, 15, 30, 200]))
    twist = random.integers(5)
    if twist == 0:
        payoffs += random.integers(-1, 2, payoffs.shape).astype(object) * Fraction(1, power)
    elif twist == 1:
        payoffs[random.random(payoffs.shape) < 0.1] = -power
    elif twist == 2:
        payoffs[0] *= power if random.random() < 0.5 else Fraction(1, power)
    elif twist == 3:
        payoffs[0] += power
    else:
        payoffs[0] += power * random.integers(0, 3, shape[1:]).astype(object)
    return payoffs


def check_awkward(seed):
    payoffs = awkward_game(np.random.default_rng(seed))
    game = gamesolve.Game(payoffs)
    for concept in ("ce", "cce"):
        expected = exact_welfare(payoffs, concept)
        assert sum(gamesolve.solve(game, concept).equilibria[0].exact.payoffs) == expected, seed
        for objective in ("welfare", "fair"):
            exact, rough = (
                gamesolve.solve(game, concept, objective=objective, exact=flag)
                for flag in (True, False)
            )
            assert exact.status == rough.status == "solved", seed
            best, found = (result.details["objective"]["value"] for result in (exact, rough))
            # A gain below the tolerance does not bind floats, so their optimum may be higher.
            assert found >= best - 1e-7 * max(game.scales) - 1e-12 * abs(best), seed


def main():
    for family in FAMILIES:
        check_family(*family)
    for seed in range(300):
        check_awkward(seed)
