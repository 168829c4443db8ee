"""The incentive constraints of a game, as a matrix that is never built.

A column is a cell. A row is a deviation, and holds what the player gains by it in each cell:

    CCE   play b, whatever is recommended     u(b, others) - u(own, others)
    CE    play b when a is recommended        the same where own == a, and 0 elsewhere

A distribution x over the cells is an equilibrium when matrix @ x <= 0.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.points import Concept
from gamesolve.numerics.arrays import Array, Bools, Exacts, Floats, Ints, Stop, never
from gamesolve.numerics.linear_program.program import NOTHING, Block
from gamesolve.numerics.rationals import as_fractions
from gamesolve.numerics.scaling import typical_gain
from gamesolve.numerics.whole_numbers import in_exact_order
from gamesolve.solvers.strategic import with_plain_gains

MOST_DEVIATIONS = 25_000_000
_LARGEST_STRETCH = 1e100


class Payoffs:
    """One player's payoffs: exactly, `centre + unit * stretch * values` with gains near 1."""

    def __init__(self, game: Game, player: int) -> None:
        self.game, self.player = game, player
        rescaled = game.rescaled[player]
        self.count = game.shape[player]
        self.stride = math.prod(game.shape[player + 1 :])
        self.values = rescaled.values.reshape(-1)
        self.by_action = self.unfolded(self.values)
        gain = 4 * float(typical_gain(rescaled.values, player) or 1)
        self.stretch = 1 / min(1.0, max(gain, 1 / _LARGEST_STRETCH))
        self.size = 2 * self.stretch * (1 + rescaled.floor)
        self.centre = rescaled.centre
        self.unit = rescaled.exact_unit / Fraction(self.stretch)

    def unfolded(self, by_cell: Array) -> Array:
        """With a row for each own action and a column for each profile of the others."""
        return by_cell.reshape(-1, self.count, self.stride).swapaxes(0, 1).reshape(self.count, -1)

    def own_actions(self, cells: Ints) -> Ints:
        return cells // self.stride % self.count

    def integers(self, cells: Ints) -> tuple[Exacts, int]:
        distinct, places = np.unique(cells, return_inverse=True)
        index = np.unravel_index(distinct, self.game.shape)
        integers, denominator = self.game.numbers[(self.player, *index)].integers()
        return integers[places], denominator

    def centred(self, cells: Ints) -> Exacts:
        integers, denominator = self.integers(cells)
        top, bottom = self.centre.as_integer_ratio()
        return _quotients(integers * bottom - top * denominator, bottom * denominator)


class Incentives:
    """Rows come player by player. In a CE, row `a * count + b` of a player is "b in place of a".

    `earners` hold the payoffs as given, and `players` payoffs with the same gains.
    """

    def __init__(self, game: Game, concept: Concept, stop: Stop = never) -> None:
        self.game, self.coarse = game, concept == "cce"
        heights = [count if self.coarse else count**2 for count in game.shape]
        if sum(heights) > MOST_DEVIATIONS:
            raise NotApplicable(
                f"{concept} takes up to {MOST_DEVIATIONS:,} deviations, not {sum(heights):,}",
                "Use fewer actions" if self.coarse else "Use cce, or fewer actions",
            )
        plain, players = with_plain_gains(game, stop), range(len(game.shape))
        self.earners = [Payoffs(game, player) for player in players]
        self.players = self.earners if plain is game else [Payoffs(plain, p) for p in players]
        self.starts: Ints = np.cumsum([0, *heights])
        self.shape = sum(heights), math.prod(game.shape)
        self.row_sizes: Floats = np.repeat([payoffs.size for payoffs in self.players], heights)

    def owners(self, rows: Ints) -> Ints:
        return np.searchsorted(self.starts, rows, side="right") - 1

    def first_alike(self, rows: Ints) -> Ints:
        """The first row of the same player and, in a CE, the same recommendation."""
        owners = self.owners(rows)
        played: Ints = (rows - self.starts[owners]) % np.array(self.game.shape)[owners]
        return rows - played

    def narrow(self, possible: Bools, stop: Stop) -> Bools:
        """Rule out the cells in which a deviation gains, if it loses in none that is possible.

        Repeats until no more go, and returns which deviations still gain somewhere.
        """
        tempting = np.ones(self.shape[0], dtype=bool)
        if self.coarse:
            return tempting
        orders = [p.unfolded(in_exact_order(p.game.numbers[p.player])) for p in self.players]
        places = [payoffs.unfolded(np.arange(self.shape[1])) for payoffs in self.players]
        left = None
        while left != (left := np.count_nonzero(possible)):
            for order, cells, start in zip(orders, places, self.starts, strict=False):
                for told, own_cells in enumerate(cells):
                    if stop():
                        return tempting
                    table = order.compress(possible[own_cells], axis=1)
                    gains, is_safe = table > table[told], (table >= table[told]).all(axis=1)
                    possible[own_cells[possible[own_cells]]] = ~gains[is_safe].any(axis=0)
                    tempting[start + told * len(cells) :][: len(cells)] = gains.any(axis=1)
        return tempting

    def row_values(self, values: Floats, columns: Ints | None = None) -> Floats:
        """What each deviation gains under a distribution over all cells, or over `columns`."""
        gains = []
        for payoffs in self.players:
            if columns is None:
                chances, table = payoffs.unfolded(values), payoffs.by_action
            else:
                own = payoffs.own_actions(columns)
                moves = np.arange(payoffs.count)[:, None] - own
                table = payoffs.values[columns + moves * payoffs.stride]
                chances = (moves == 0) * values
            if self.coarse:
                gain = table @ chances.sum(axis=0) - np.einsum("ij,ij", chances, table)
            else:
                earned = chances @ table.T
                gain = (earned - earned.diagonal()[:, None]).reshape(-1)
            gains.append(payoffs.stretch * gain)
        return np.concatenate(gains)

    def column_prices(self, duals: Floats) -> Floats:
        """The gains of all deviations in each cell, weighted by `duals`."""
        prices = np.zeros(self.shape[1])
        for payoffs, start, end in zip(self.players, self.starts, self.starts[1:], strict=False):
            weights, count = payoffs.stretch * duals[start:end], payoffs.count
            if not weights.any():
                continue
            cube = prices.reshape(-1, count, payoffs.stride)
            if self.coarse:
                prices -= weights.sum() * payoffs.values
                cube += (weights @ payoffs.by_action).reshape(-1, 1, payoffs.stride)
            else:
                weights[:: count + 1] -= weights.reshape(count, count).sum(axis=1)
                gains = weights.reshape(count, count) @ payoffs.by_action
                cube += gains.reshape(count, -1, payoffs.stride).swapaxes(0, 1)
        return prices

    def block(self, rows: Ints, columns: Ints) -> Block:
        block = Block(NOTHING, NOTHING, np.zeros(0))
        for payoffs, places, before, after in self._entries(rows, columns):
            gains = payoffs.stretch * (payoffs.values[after] - payoffs.values[before])
            block += Block(*places, gains)
        return block

    def exact_block(self, rows: Ints, columns: Ints) -> Exacts:
        """In the game's own units."""
        block = np.zeros((len(rows), len(columns)), dtype=object)
        for payoffs, places, before, after in self._entries(rows, columns):
            integers, denominator = payoffs.integers(np.append(before, after))
            gains = integers[len(before) :] - integers[: len(before)]
            block[places] = _quotients(gains, denominator)
        return block

    def _entries(
        self, rows: Ints, columns: Ints
    ) -> Iterator[tuple[Payoffs, tuple[Ints, Ints], Ints, Ints]]:
        """For each player, the entries where a deviation moves, and from and to which cell."""
        owners = self.owners(rows)
        for player in np.unique(owners).tolist():
            payoffs, mine = self.players[player], np.flatnonzero(owners == player)
            told, played = np.divmod(rows[mine] - self.starts[player], payoffs.count)
            own = payoffs.own_actions(columns)
            applies = played[:, None] != own
            if not self.coarse:
                applies &= told[:, None] == own
            row, column = applies.nonzero()
            if len(row):
                after = columns[column] + (played[row] - own[column]) * payoffs.stride
                yield payoffs, (mine[row], column), columns[column], after

    def describe(self, row: int) -> str:
        player = int(self.owners(np.array([row]))[0])
        names = self.game.actions[player]
        told, played = divmod(row - int(self.starts[player]), len(names))
        move = f"always {names[played]}" if self.coarse else f"{names[told]} -> {names[played]}"
        return f"{self.game.players[player]}: {move}"


def _quotients(integers: Exacts, denominator: int) -> Exacts:
    return integers if denominator == 1 else as_fractions(integers, denominator)
