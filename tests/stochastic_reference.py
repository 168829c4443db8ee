"""Stochastic games as dense arrays, judged by code that shares nothing with the package."""

import numpy as np

from gamesolve.model.stochastic import StochasticGame


def random_arrays(seed, states, players, most_actions=3, highest=None, successors=None):
    """Payoffs and transitions by state. Action sets differ by state; a low `highest` gives ties."""
    random = np.random.default_rng(seed)
    payoffs, transitions = [], []
    for _ in range(states):
        shape = tuple(random.integers(1 + (states < 4), most_actions + 1, players))
        size = (players, *shape)
        payoffs.append(random.integers(0, highest + 1, size) if highest else random.random(size))
        weights = random.random((*shape, states))
        weights *= weights >= np.sort(weights)[..., -min(successors or states, states), None]
        transitions.append(weights / weights.sum(axis=-1, keepdims=True))
    return payoffs, transitions


def game_of(payoffs, transitions, discount=0.9, **options):
    players = [f"P{k + 1}" for k in range(len(payoffs[0]))]
    return StochasticGame(payoffs, transitions, discount, players=players, **options)


def _against(tensor, strategies, player):
    """Average out the other players' axes."""
    for other in reversed(range(len(strategies))):
        if other != player:
            tensor = np.tensordot(tensor, strategies[other], axes=(other, 0))
    return tensor


def _process(payoffs, transitions, states, player):
    policy = [[np.array(s, dtype=float) for s in entry["strategies"]] for entry in states.values()]
    return [
        (
            strategies[player],
            _against(u[player], strategies, player),
            _against(p, strategies, player),
        )
        for strategies, u, p in zip(policy, payoffs, transitions, strict=True)
    ]


def values_and_gains(payoffs, transitions, discount, entry):
    """By player, the values of a saved equilibrium in each state, and the largest gain."""
    judge = _finite if "stages" in entry else _discounted
    found = [judge(payoffs, transitions, discount, entry, p) for p in range(len(payoffs[0]))]
    return np.array([values for values, _ in found]), np.array([gain for _, gain in found])


def _discounted(payoffs, transitions, discount, entry, player):
    process = _process(payoffs, transitions, entry["states"], player)

    def evaluate(plays):
        rewards = [play @ r for play, (_, r, _) in zip(plays, process, strict=True)]
        chain = [play @ p for play, (_, _, p) in zip(plays, process, strict=True)]
        return np.linalg.solve(np.eye(len(process)) - discount * np.array(chain), rewards)

    best = values = evaluate([own for own, _, _ in process])
    for _ in range(20):
        best = evaluate([np.eye(len(r))[(r + discount * p @ best).argmax()] for _, r, p in process])
    return values, (best - values).max()


def _finite(payoffs, transitions, discount, entry, player):
    values, best, gain = np.zeros(len(payoffs)), np.zeros(len(payoffs)), 0
    for stage in reversed(entry["stages"]):
        process = _process(payoffs, transitions, stage, player)
        values = np.array([own @ (r + discount * p @ values) for own, r, p in process])
        best = np.array([(r + discount * p @ best).max() for _, r, p in process])
        gain = max(gain, (best - values).max())
    return values, gain


def assert_equilibrium(payoffs, transitions, result):
    assert result.status == "solved"
    entry = result.to_dict()["equilibria"][0]
    values, gains = values_and_gains(payoffs, transitions, float(result.game.discount), entry)
    spread = max(np.max(u) for u in payoffs) - min(np.min(u) for u in payoffs) or 1
    assert gains.max() <= 1e-9 * spread, gains
    claimed = np.array([state["values"] for state in entry["states"].values()]).T
    np.testing.assert_allclose(claimed, values, rtol=1e-9, atol=1e-9 * spread)
    np.testing.assert_allclose(
        entry["payoffs"], values @ result.game.start_chances, rtol=1e-9, atol=1e-9 * spread
    )


def big_match(discount, horizon=None, unit=1, offset=0):
    win, loss = unit + offset, offset
    payoffs = [[[win, loss], [loss, win]], [[win]], [[loss]]]
    transitions = [[[[0, 1, 0], [0, 0, 1]], [[1, 0, 0], [1, 0, 0]]], [0, 1, 0], [0, 0, 1]]
    return StochasticGame(payoffs, transitions, discount, horizon=horizon, start=0)
