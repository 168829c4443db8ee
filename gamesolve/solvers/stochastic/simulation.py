"""Play a saved result, and set the sampled returns beside the values that it claims."""

from dataclasses import replace

import numpy as np

from gamesolve.formats.results import Saved, reading_saved
from gamesolve.formats.stochastic_policies import player_order, saved_policies
from gamesolve.model.errors import InputError
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.model.stochastic_result import Simulation
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.markov.episodes import expected_steps, play_episodes

_USUAL_EPISODES = 10_000
_FEWEST_EPISODES = 100
_USUAL_STEPS = 10**7
_BATCH = 10_000
_STANDARD_ERRORS = 4


def sample_returns(
    game: StochasticGame, saved: Saved, episodes: int | None, run: Run
) -> Simulation:
    if not saved.get("equilibria"):
        raise InputError("the result holds no policy to play", "Give one that does")
    policy = saved_policies(game, saved)[0].astype(np.float64)
    with reading_saved():
        claimed = saved["equilibria"][0]["payoffs"]
        values = np.array([float(claimed[p]) for p in player_order(game, saved.get("game", {}))])
    steps = expected_steps(game.arena, game.horizon)
    usual = int(np.clip(_USUAL_STEPS / steps, _FEWEST_EPISODES, _USUAL_EPISODES))
    count, means, spreads = _moments(game, policy, episodes or usual, run)
    scales = np.array(game.scales)
    centres = np.array([float(centre) for centre in game.rewards.centres])
    arena = game.arena
    length = (arena.discount ** np.arange(game.horizon)).sum() if game.horizon else 1 / arena.leak
    means = game.sign * (centres * length + scales * means) + 0.0
    errors = scales * spreads / np.sqrt(max(1, count))
    # An outcome too rare to have been seen leaves no trace in the standard error.
    slack = _STANDARD_ERRORS * (errors + scales / max(1, count)) + 1e-12 * np.abs(values)
    report = Simulation(
        game=game,
        episodes=count,
        values=values,
        means=means,
        errors=errors,
        consistent=bool(count > 1 and (np.abs(means - values) <= slack).all()),
    )
    if run.stopped:
        return replace(report, stopped=run.stopped, notes=(f"Cut short ({run.stopped}).",))
    return report


def _moments(
    game: StochasticGame, policy: Floats, episodes: int, run: Run
) -> tuple[int, Floats, Floats]:
    """The number of finished episodes, and each player's mean and standard deviation."""
    random, count = np.random.default_rng(run.seed), 0
    means, squares = np.zeros((2, len(game.players)))
    while count < episodes and not run.stopped:
        size = min(_BATCH, episodes - count)
        starts = random.choice(len(game.states), size, p=game.start_chances)
        for so_far in play_episodes(game.arena, policy, game.horizon, starts, random):
            returns = so_far
            if run.should_stop():
                break
        else:
            shift, share = returns.mean(axis=1) - means, size / (count + size)
            squares += size * returns.var(axis=1) + shift**2 * count * share
            means, count = means + shift * share, count + size
            run.progress(f"{count:,} episodes")
    return count, means, np.sqrt(squares / max(1, count - 1))
