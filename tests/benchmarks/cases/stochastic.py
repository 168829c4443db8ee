"""Stochastic games: solving, and learning per step."""

from functools import partial
from itertools import product

import numpy as np

import gamesolve
from tests.benchmarks.harness import Row, solved

DISCOUNT, ACCURACY = 0.95, 1e-8
PATIENCE = 60  # seconds, after which a general-sum row fails
OUR_STEPS, PEER_STEPS = 200_000, 200


def random_game(family, sizes, seed):
    """The arguments of `StochasticGame`, with payoffs of at most 1."""
    from scipy import sparse

    tables = gamesolve.generate(family, *sizes, seed=seed).tables
    shape = (len(sizes) - 1, *sizes)
    payoffs = (tables.payoffs.floats / 1000).reshape(shape).swapaxes(0, 1)
    entries = (tables.chances.floats, tables.targets, tables.starts)
    return payoffs, sparse.csr_matrix(entries, (tables.layout.cells, sizes[0]))


def game_from(arrays):
    players = ["first", "second"][: arrays[0].shape[1]]
    return gamesolve.StochasticGame(*arrays, DISCOUNT, players=players)


def ours(arrays, **options):
    game = game_from(arrays)
    result = gamesolve.solve(game, "nash", tol=ACCURACY / max(game.scales), exact=False, **options)
    assert result.status == "solved", "nash did not finish"
    return result


def values(result):
    return result.equilibria[0].values[0, 0]


def quantecon_shapley(arrays):
    """Stops on MacQueen's bounds, which are tight far sooner than the usual largest change."""
    from quantecon.optimize import minmax

    payoffs, moves = arrays[0][:, 0], arrays[1]
    current, factor = np.zeros(len(payoffs)), DISCOUNT / (1 - DISCOUNT)
    while True:
        stages = payoffs + DISCOUNT * (moves @ current).reshape(payoffs.shape)
        latest = np.array([minmax(stage)[0] for stage in stages])
        low, high = (latest - current).min(), (latest - current).max()
        if factor * (high - low) <= 2 * ACCURACY:
            return latest + factor * (low + high) / 2
        current = latest


def quantecon_plain_shapley(arrays):
    """As textbooks have it: stops when the largest change proves the accuracy."""
    from quantecon.optimize import minmax

    payoffs, moves = arrays[0][:, 0], arrays[1]
    current = np.zeros(len(payoffs))
    while True:
        stages = payoffs + DISCOUNT * (moves @ current).reshape(payoffs.shape)
        latest = np.array([minmax(stage)[0] for stage in stages])
        if np.abs(latest - current).max() * DISCOUNT / (1 - DISCOUNT) <= ACCURACY:
            return latest
        current = latest


def quantecon_mdp(arrays):
    from quantecon.markov import DiscreteDP

    payoffs, moves = arrays[0][:, 0], arrays[1]
    states, actions = np.indices(payoffs.shape).reshape(2, -1)
    process = DiscreteDP(payoffs.ravel(), moves, DISCOUNT, states, actions)
    return process.solve("modified_policy_iteration", epsilon=ACCURACY).v


def ours_learning(algorithm, arrays):
    game = game_from(arrays)
    return lambda: solved(game, "learn", algorithm=algorithm, iterations=OUR_STEPS)


def open_spiel_learning(arrays):
    """Two agents, whose tables start out filled, as they are after some play."""
    from open_spiel.python.algorithms.tabular_multiagent_qlearner import (
        MultiagentQLearner,
        TwoPlayerNashSolver,
    )
    from open_spiel.python.rl_environment import StepType, TimeStep

    payoffs, moves = arrays
    states, _, *shape = payoffs.shape
    agents = [
        MultiagentQLearner(player, 2, shape, TwoPlayerNashSolver(), discount_factor=DISCOUNT)
        for player in (0, 1)
    ]
    for agent, state, player, cell in product(agents, range(states), (0, 1), np.ndindex(*shape)):
        agent._q_values[player][str(state)][cell] = payoffs[state, player][cell]
    random, legal = np.random.default_rng(0), [list(range(size)) for size in shape]

    def play():
        state, actions, rewards = 0, (0, 0), [0, 0]
        for _ in range(PEER_STEPS):
            seen = {"info_state": state, "legal_actions": legal}
            step = TimeStep(seen, rewards, [1, 1], StepType.MID)
            actions = tuple(agent.step(step, actions).action for agent in agents)
            row = np.ravel_multi_index((state, *actions), (states, *shape))
            entries = slice(*moves.indptr[row : row + 2])
            rewards = [payoffs[state, player][actions] for player in (0, 1)]
            state = int(random.choice(moves.indices[entries], p=moves.data[entries]))

    return play


def per_step(algorithm, family):
    return Row(
        f"learn {algorithm}, 20 states, 3x3, per step",
        make=partial(random_game, family),
        size=(20, 3, 3),
        small=(2, 2, 2),
        ours=partial(ours_learning, algorithm),
        peers={"OpenSpiel": open_spiel_learning},
        target=20,
        our_units=OUR_STEPS,
        peer_units=PEER_STEPS,
    )


def zero_sum(job, states, peers, target=None):
    return Row(
        f"stochastic zero-sum, {states:,} states, 5x5{job}",
        make=partial(random_game, "stochastic-zero-sum"),
        size=(states, 5, 5),
        small=(20, 5, 5),
        ours=ours,
        peers=peers,
        summary=values if peers else None,
        tolerance=1e-7,
        target=target,
    )


def general_sum(states, method):
    return Row(
        f"stochastic general-sum, {states} states, 4x4{', by ' + method if method else ''}",
        make=partial(random_game, "stochastic"),
        size=(states, 4, 4),
        small=(5, 4, 4),
        ours=partial(ours, method=method, time_limit=PATIENCE),
    )


ROWS = [
    zero_sum("", 1000, {"Shapley on QuantEcon minmax": quantecon_plain_shapley}, 20),
    zero_sum(", tuned peer", 1000, {"Shapley with MacQueen's bounds": quantecon_shapley}),
    zero_sum("", 100_000, {}),
    Row(
        "MDP, 5,000 states, 10 actions",
        make=partial(random_game, "stochastic"),
        size=(5000, 10),
        small=(20, 10),
        ours=ours,
        peers={"QuantEcon DiscreteDP": quantecon_mdp},
        summary=values,
        tolerance=1e-7,
    ),
    per_step("minimax-q", "stochastic-zero-sum"),
    per_step("nash-q", "stochastic"),
    *(general_sum(states, None) for states in (25, 50, 100, 200, 400)),
    *(general_sum(states, "homotopy") for states in (25, 50, 100, 200)),
]
