"""One equilibrium of random games of three to ten players, against pygambit and QuantEcon."""

from functools import partial

import numpy as np

import gamesolve
from gamesolve.analysis.best_replies import pure_equilibria
from gamesolve.numerics.contraction import action_values
from tests.benchmarks.harness import Row, solved

SHAPES = {"20x20x20": (20,) * 3, "5^5": (5,) * 5, "2^10": (2,) * 10}
GAMES_PER_ROW = 3
TOLERANCE = 1e-9


def random_games(shape, seed, has_pure=None):
    random, games = np.random.default_rng(seed), []
    while len(games) < GAMES_PER_ROW:
        payoffs = random.integers(0, 10_000, (len(shape), *shape))
        if has_pure in (None, pure_equilibria(gamesolve.Game(payoffs)).any()):
            games.append(payoffs)
    return games


def ours(games, method, **options):
    return [solved(gamesolve.Game(payoffs), method, **options) for payoffs in games]


def reaches_tolerance(payoffs, strategies):
    values = [action_values(tensor, strategies, p) for p, tensor in enumerate(payoffs)]
    regret = max(own.max() - own @ s for own, s in zip(values, strategies, strict=True))
    return regret <= TOLERANCE * 10_000


def gambit(games, method, **options):
    """A call that returns the first equilibrium of each game."""
    import pygambit

    solver = getattr(pygambit.nash, f"{method}_solve")
    built = [pygambit.Game.from_arrays(*payoffs) for payoffs in games]

    def first(game):
        profile = solver(game, **options).equilibria[0]
        return [np.array([float(profile[s]) for s in p.strategies]) for p in game.players]

    return lambda: [first(game) for game in built]


def quantecon(games, pure):
    from quantecon.game_theory import NormalFormGame, mclennan_tourky
    from quantecon.game_theory.pure_nash import pure_nash_brute_gen

    built = [NormalFormGame(np.moveaxis(payoffs, 0, -1).astype(float)) for payoffs in games]

    def first(game):
        if not pure:
            return mclennan_tourky(game, epsilon=TOLERANCE * 10_000)
        cell = next(pure_nash_brute_gen(game))
        return [np.eye(size)[a] for size, a in zip(game.nums_actions, cell, strict=True)]

    return lambda: [first(game) for game in built]


def judged(peer, *arguments, **options):
    """A peer that reports, for each game, whether it reached our tolerance."""

    def contestant(games):
        call = peer(games, *arguments, **options)
        return lambda: [reaches_tolerance(*pair) for pair in zip(games, call(), strict=True)]

    return contestant


def gambit_limits(games):
    call = gambit(games, "logit")
    return lambda: np.concatenate([np.concatenate(profile) for profile in call()])


def limit_row(name, shape):
    return Row(
        f"`qre` to the Nash limit, {name}",
        make=random_games,
        size=shape,
        small=(2, 2, 2),
        ours=partial(ours, method="qre"),
        peers={"pygambit logit_solve": gambit_limits},
        summary=lambda results: np.concatenate(
            [strategy for result in results for strategy in result.equilibria[0].strategies]
        ),
        tolerance=1e-4,
        target=10,
        timeout=60,
        our_units=GAMES_PER_ROW,
        peer_units=GAMES_PER_ROW,
    )


PURE_PEERS = {
    "pygambit enumpure_solve": judged(gambit, "enumpure"),
    "QuantEcon pure_nash_brute_gen": judged(quantecon, pure=True),
}
MIXED_PEERS = {
    "pygambit logit_solve": judged(gambit, "logit", maxregret=TOLERANCE),
    "pygambit ipa_solve": judged(gambit, "ipa"),
    "pygambit gnm_solve": judged(gambit, "gnm"),
    "QuantEcon mclennan_tourky": judged(quantecon, pure=False),
}


def one_row(name, shape, has_pure):
    return Row(
        f"`nash --one`, {name}, {'with' if has_pure else 'without'} a pure equilibrium",
        make=partial(random_games, has_pure=has_pure),
        size=shape,
        small=(2, 2, 2),
        ours=partial(ours, method="nash", one=True),
        peers=PURE_PEERS if has_pure else MIXED_PEERS,
        summary=lambda results: [result.equilibria[0].accepted for result in results],
        target=2,
        our_units=GAMES_PER_ROW,
        peer_units=GAMES_PER_ROW,
    )


ROWS = [
    *(limit_row(name, shape) for name, shape in SHAPES.items()),
    *(one_row(name, shape, pure) for pure in (True, False) for name, shape in SHAPES.items()),
]
