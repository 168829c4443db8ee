"""Lists of isolated equilibria against Newton's method, grids, parity and other solvers."""

from importlib.util import find_spec

import numpy as np

from tests import isolated_reference as reference

GENERIC = {(2, 2, 2): 100, (3, 3, 3): 15, (2,) * 5: 5, (4, 4, 4): 3, (9, 2, 2): 4, (8, 3, 2): 3}
# Each shape's number of games, and the steps of its grid.
TIED = {(2, 2, 2): (200, 12), (3, 2, 2): (60, 12), (2,) * 4: (40, 12), (3, 3, 3): (15, 6)}


def generic_games(rng):
    for shape, games in GENERIC.items():
        payoffs = rng.normal(size=(games, len(shape), *shape))
        starts = min(12_000, 8 * 2 ** sum(shape))
        counts = [reference.check_generic(game, rng, starts) for game in payoffs]
        confirmed, found = np.sum(counts, axis=0)
        print(f"  {shape}: {found} equilibria, of which Newton's method reached {confirmed}")
        assert confirmed > 0.8 * found


def tied_games(rng):
    for shape, (games, steps) in TIED.items():
        complete = unresolved = 0
        for payoffs in rng.integers(0, 3, size=(games, len(shape), *shape)):
            result = reference.check_degenerate(payoffs, steps)
            points = reference.flat_points(result)
            for continuum in result.details["continua"]:
                assert reference.has_neighbour(payoffs, points[continuum["sample"]], rng), payoffs
            if result.complete:
                for point in reference.by_newton(payoffs, rng, 500):
                    # Newton's method is only roughly right at a singular root.
                    assert reference.contains(points, point, 1e-3), payoffs
            complete += result.complete
            unresolved += bool(result.details["unresolved"])
        print(f"  {shape} with ties: {games} games, {complete} complete, {unresolved} unresolved")


def two_player_games(rng):
    for _ in range(300):
        reference.check_against_two_player_search(rng.integers(0, 4, (2, *rng.integers(1, 5, 2))))


def against_gambit(rng):
    """Its enumpoly misses equilibria, so it gives a lower bound only."""
    import pygambit

    for shape in [(2, 2, 2)] * 20 + [(3, 3, 3)] * 5 + [(2, 2, 2, 2)] * 5:
        payoffs = rng.integers(0, 10**6, (len(shape), *shape))
        points = reference.flat_points(reference.listed(payoffs))
        game = pygambit.Game.from_arrays(*payoffs)
        for profile in pygambit.nash.enumpoly_solve(game).equilibria:
            point = [profile[action] for player in game.players for action in player.strategies]
            assert reference.contains(points, np.array(point, dtype=float), 1e-5), payoffs


def main():
    rng = np.random.default_rng(0)
    generic_games(rng)
    tied_games(rng)
    two_player_games(rng)
    if find_spec("pygambit"):
        against_gambit(rng)
    else:
        print("  pygambit is not installed, so it was not compared")
