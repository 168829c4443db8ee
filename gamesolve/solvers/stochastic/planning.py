"""Games in which all players can follow one plan: MDPs, team games and potential games."""

import numpy as np

from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.markov.segments import repeated, sums
from gamesolve.solvers.stochastic.search import Search

_ROUNDING = 1e-11
_MOST_CORRECTIONS = 5


def policy_iteration(search: Search) -> None:
    """The best joint policy for the common payoff, from which no one gains by straying."""
    _plan(search, search.game.arena.rewards[0], search.game.scales[0])
    # Beside huge values, floats miss gains that the verifier still sees.
    layout, verdict = search.game.layout, search.best
    for _ in range(_MOST_CORRECTIONS):
        if verdict is None or verdict.passed or search.should_stop():
            return
        player = int(np.argmax([float(standing.regret) for standing in verdict.standings]))
        better, policy = verdict.standings[player].deviation[0], verdict.policy[0].astype(float)
        slots, starts = layout.choices[player]
        policy[slots[repeated(better >= 0, starts)]] = 0
        policy[(layout.first_slots(player) + better)[better >= 0]] = 1
        verdict = search.judge(policy)


def potential(search: Search) -> None:
    """The best joint policy for the stage potential. The transitions may make it no equilibrium."""
    rewards = stage_potential(search.game)
    assert rewards is not None
    _plan(search, rewards, min(search.game.scales))


def _plan(search: Search, rewards: Floats, unit: float) -> None:
    arena, previous = search.game.arena, None
    for plan in arena.jointly().plans(rewards, search.aim * arena.leak, search.run.should_stop):
        changed = len(plan.choices) if previous is None else int((plan.choices != previous).sum())
        previous = plan.choices
        search.count(f"{changed:,} states changed")
        search.run.step(
            "policy",
            policy=search.iterations,
            states_changed=changed,
            best_improvement=unit * float(plan.shortfall),
        )
        if plan.is_final or search.should_stop():
            break
    search.offer(arena.layout.pure(plan.choices))


def stage_potential(game: StochasticGame) -> Floats | None:
    """By cell, an exact potential of each state's payoffs, if all have one; in the least scale.

    A potential is fixed only up to a constant, so each state's has the mean of its payoffs.
    """
    layout = game.layout
    rewards = game.arena.rewards * (np.array(game.scales) / min(game.scales))[:, None]
    resets = [layout.resets(player) for player in range(layout.players)]
    heights, cells = np.zeros(layout.cells), np.arange(layout.cells)
    for payoffs, reset in zip(rewards, resets, strict=True):
        heights += payoffs[cells] - payoffs[reset[cells]]
        cells = reset[cells]
    for payoffs, reset in zip(rewards, resets, strict=True):
        mismatch = (payoffs - payoffs[reset]) - (heights - heights[reset])
        if (np.abs(mismatch) > _ROUNDING * (1 + np.abs(payoffs) + np.abs(payoffs[reset]))).any():
            return None
    offsets = sums(rewards.mean(axis=0) - heights, layout.cell_starts) / np.diff(layout.cell_starts)
    return np.asarray(heights + repeated(offsets, layout.cell_starts))
