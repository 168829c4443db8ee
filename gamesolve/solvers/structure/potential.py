"""The `potential` command."""

import numpy as np

from gamesolve.analysis.potential import Potential, Square, find_potential
from gamesolve.model.amounts import Listing
from gamesolve.model.dynamics import Move
from gamesolve.model.game import Game
from gamesolve.model.options import Exact
from gamesolve.model.potential import PotentialReport
from gamesolve.model.run import Run
from gamesolve.numerics.rationals import as_fractions
from gamesolve.numerics.stopping import Stopped
from gamesolve.numerics.whole_numbers import quotients

_MOST_EXACT_CELLS = 10_000
_MOST_ROWS, _MOST_COLUMNS = 32, 8


def potential(game: Game, run: Run, *, exact: Exact = None) -> PotentialReport:
    """Find the game's exact potential, or a cycle of four profiles that rules one out.

    A potential is one function of the profile that changes just as the mover's payoff does,
    whoever moves. With one, best-response dynamics end at a pure equilibrium.

    $ gamesolve potential games/prisoners-dilemma.yaml
    $ gamesolve potential games/pennies.yaml
    """
    try:
        found = find_potential(game, exact, run.should_stop)
    except Stopped:
        return PotentialReport(game=game, exists=None, stopped=run.stopped)
    if isinstance(found, Square):
        return PotentialReport(game=game, exists=False, cycle=_cycle(game, found))
    values = game.sign * found.values
    fractions = None
    if found.is_exact and (values.size <= _MOST_EXACT_CELLS if exact is None else exact):
        fractions = as_fractions(values, found.denominator)
    peak = [int(action) for action in np.unravel_index(found.values.argmax(), game.shape)]
    listing, whole = _listing(game, found, peak)
    return PotentialReport(
        game=game,
        exists=True,
        listing=listing,
        details={
            "potential": quotients(values, found.denominator) + 0.0,
            "exact_potential": fractions,
            "error": found.error,
            "optimum": game.cell_labels(peak),
        },
        notes=_notes(game, found, peak, whole),
    )


def _cycle(game: Game, square: Square) -> tuple[tuple[tuple[str, ...], Move], ...]:
    profiles = [tuple(game.cell_labels(cell)) for cell in square.cells]
    steps = zip(profiles, profiles[1:] + profiles, square.movers, square.gains(game), strict=False)
    return tuple(
        (before, Move(game.players[mover], before[mover], after[mover], gain))
        for before, after, mover, gain in steps
    )


def _listing(game: Game, found: Potential, peak: list[int]) -> tuple[Listing, bool]:
    """A matrix, a row per profile, or the peak alone; and whether that is all of it."""
    if len(game.shape) == 2 and game.shape[0] <= _MOST_ROWS and game.shape[1] <= _MOST_COLUMNS:
        columns = range(game.shape[1])
        return Listing(
            [" \\ ".join(game.players), *game.actions[1]],
            [
                [label, *(game.sign * found.at((row, column)) for column in columns)]
                for row, label in enumerate(game.actions[0])
            ],
        ), True
    whole = found.values.size <= _MOST_ROWS
    cells = list(np.ndindex(game.shape)) if whole else [(0,) * len(peak), tuple(peak)]
    return Listing(
        [*game.players, "Potential"],
        [[*game.cell_labels(cell), game.sign * found.at(cell)] for cell in dict.fromkeys(cells)],
    ), whole


def _notes(game: Game, found: Potential, peak: list[int], whole: bool) -> tuple[str, ...]:
    extreme = "lowest" if game.sense == "cost" else "highest"
    how = "exactly" if found.is_exact else f"up to rounding ({found.error:.1g})"
    return (
        f"Checked in every cell, {how}.",
        f"It is {extreme} at ({', '.join(game.cell_labels(peak))}), a pure Nash equilibrium.",
        *["--json lists every cell."] * (not whole),
    )
