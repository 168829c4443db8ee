"""From a rough profile to a Nash equilibrium, by Newton's method on a guessed support."""

from collections.abc import Iterator

import numpy as np

from gamesolve.numerics.arrays import Bools, Floats, Stop
from gamesolve.numerics.homotopy.newton import nearest_root
from gamesolve.numerics.polymatrix import Polymatrix

# Enough for a multiple root, where convergence is only linear.
_ROUNDS = 40
_MOST_REPAIRS = 3
_SLACK = 1e-13
_SHARP = 1e4  # the precision from which a support can be read off in several ways


def shortfalls(game: Polymatrix, profile: Floats) -> Floats:
    """How much less each action earns than its player's best."""
    values, _ = game.linearise(profile)
    return np.maximum.reduceat(values, game.starts)[game.owners] - values


def largest_regret(game: Polymatrix, profile: Floats) -> float:
    return float(np.add.reduceat(shortfalls(game, profile) * profile, game.starts).max())


def equilibria_near(
    game: Polymatrix, profile: Floats, precision: float, stop: Stop
) -> Iterator[Floats]:
    """Profiles, yet to be verified, that a logit equilibrium at this precision may tend to."""
    gaps, threshold = shortfalls(game, profile), max(1.0, precision) ** -0.5
    supports = [profile > gaps]
    if precision >= _SHARP:
        # Both a probability and its gap may vanish, slowly; and a tiny probability may matter.
        supports += [profile > threshold, gaps < threshold]
    for support in {support.tobytes(): support for support in supports}.values():
        yield from _polished(game, profile, support, stop)


def _polished(game: Polymatrix, profile: Floats, support: Bools, stop: Stop) -> Iterator[Floats]:
    """Profiles that make players indifferent on the support, and then on repairs of it.

    A repair drops the actions with negative probabilities, or else adds the best one left out.
    """
    support = support.copy()
    support[game.leaders(profile)] = True
    for _ in range(_MOST_REPAIRS):
        root = _indifferent(game, profile, support, stop)
        if not (np.maximum.reduceat(root, game.starts) > 0).all():
            return
        candidate = game.normalised(np.maximum(root, 0))
        if root.min() < 0:
            support &= root > 0
            if root.min() < -_SLACK:
                continue
        yield candidate
        gaps = shortfalls(game, candidate)
        missing = (gaps == 0) & ~support & (gaps[game.leaders(candidate)] > _SLACK)[game.owners]
        if not missing.any() and root.min() >= 0:
            return
        support |= missing


def _indifferent(game: Polymatrix, profile: Floats, support: Bools, stop: Stop) -> Floats:
    used = np.flatnonzero(support)
    leader = game.leaders(profile)[game.owners[used]]
    leading = leader == used
    same_player = (leader[leading, None] == leader).astype(np.float64)
    root = np.where(support, profile, 0.0)
    # Beside a huge penalty a tiny probability matters, so each gets a unit that suits its effect.
    _, derivatives = game.linearise(root)
    effects = np.abs((derivatives[used] - derivatives[leader])[:, used])
    row_sizes = np.maximum(1, effects @ root[used])
    units = 1 / np.maximum(1, (effects / row_sizes[:, None]).max(axis=0))

    def equations(scaled: Floats) -> tuple[Floats, Floats]:
        root[used] = scaled * units
        values, derivatives = game.linearise(root)
        residual = (values[used] - values[leader]) / row_sizes
        jacobian = (derivatives[used] - derivatives[leader])[:, used] / row_sizes[:, None]
        residual[leading] = same_player @ root[used] - 1
        jacobian[leading] = same_player
        return residual, jacobian * units

    root[used] = nearest_root(equations, root[used] / units, _ROUNDS, stop) * units
    return root
