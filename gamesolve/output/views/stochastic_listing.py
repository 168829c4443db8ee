"""A stochastic game as it was read: a row for each state and profile."""

from collections.abc import Iterator
from itertools import islice, product

from gamesolve.model.stochastic import StochasticGame
from gamesolve.model.stochastic_result import StateListing
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table

_MOST_ROWS = 40


def describe(listing: StateListing) -> list[Block]:
    game = listing.game
    assert isinstance(game, StochasticGame)
    count = game.layout.cells if listing.full else min(game.layout.cells, _MOST_ROWS)
    header = ["State", *game.players, f"{game.sense.capitalize()}s", "Next"]
    start = "any state, with equal chances"
    if game.start is not None:
        start = ", ".join(text.strategy(game.states, game.exact_start()))
    lines = [f"Play starts in {start}."]
    if count < game.layout.cells:
        lines.append(f"Showing {count} of {game.layout.cells:,} rows; --full prints all.")
    return [Table(header, list(_rows(game, count))), Paragraph(" ".join(lines))]


def _rows(game: StochasticGame, count: int) -> Iterator[list[Cell]]:
    tables, starts = game.tables, game.tables.starts[: count + 1].tolist()
    payoffs = tables.payoffs[:, :count].fractions().T.tolist()
    chances = tables.chances[: starts[-1]].fractions().tolist()
    profiles = (
        ["" if index else state, *profile]
        for state, actions in zip(game.states, game.actions, strict=True)
        for index, profile in enumerate(product(*actions))
    )
    for cell, names in enumerate(islice(profiles, count)):
        entries = range(starts[cell], starts[cell + 1])
        moves = [game.states[tables.targets[k]] for k in entries]
        if len(moves) > 1:
            moves = [f"{m}: {text.number(chances[k])}" for m, k in zip(moves, entries, strict=True)]
        yield [*names, list(map(text.number, payoffs[cell])), text.shortened(moves)]
