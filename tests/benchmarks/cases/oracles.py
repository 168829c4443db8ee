"""Oracle methods and Nash averaging, which are timed without peers."""

import numpy as np

import gamesolve
from gamesolve.generators.blotto_oracle import additive_blotto
from gamesolve.workflows.rank import rank
from tests.benchmarks.harness import Row, solved


def win_rates(size, seed):
    random = np.random.default_rng(seed)
    skill, style = random.standard_normal(size), random.standard_normal((size, size))
    return 1 / (1 + np.exp(skill - skill[:, None] + style - style.T))


ROWS = [
    *(
        Row(
            f"`{method}`, additive Blotto, 100 troops on 10 fields (4e12 actions)",
            make=lambda size, seed: additive_blotto(*size),
            size=(100, 10),
            small=(10, 4),
            ours=lambda game, method=method: solved(game, method),
        )
        for method in ("do", "psro")
    ),
    Row(
        "`psro`, general-sum 200x200",
        make=lambda size, seed: gamesolve.generate("random", size, size, seed=seed),
        size=200,
        small=10,
        ours=lambda game: solved(game, "psro"),
    ),
    Row("`rank`, 1000 agents", make=win_rates, size=1000, small=20, ours=rank),
]
