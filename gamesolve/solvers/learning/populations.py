"""Populations that grow by best responses to a meta-strategy (Lanctot and others, 2017)."""

from collections import Counter
from typing import Annotated, Generic, Literal

import numpy as np

from gamesolve.model.game import Game
from gamesolve.model.mixture import Action, Mixture
from gamesolve.model.options import Option
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.certify import make_exact
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.scaling import rescale
from gamesolve.solvers.learning.arena import Arena, Mixtures

_SWAMPING = 1e4
_MOST_EXACT_WORK = 10**6

MetaName = Literal["nash", "uniform", "last", "previous"]
Meta = Annotated[
    MetaName,
    Option(
        "What a new policy responds to: nash (an equilibrium of the populations: double oracle), "
        "uniform (all policies so far: fictitious play), last (the newest: independent "
        "learning), or previous (the one before it: self-play).",
        metavar="NAME",
    ),
]


class Populations(Generic[Action]):
    """A round's play is the newest policies, or with "nash" an equilibrium of all of them."""

    def __init__(
        self, arena: Arena[Action], run: Run, meta: MetaName, start: Mixtures[Action]
    ) -> None:
        self.arena, self.meta = arena, meta
        self.rounds = 0
        self.last = self._previous = start
        self.newest = [mixture.actions for mixture in start]
        self.is_closed = False  # with "nash": the latest responses were all known
        self._totals = [Counter(dict.fromkeys(mixture.actions, 0)) for mixture in start]
        self._meta_game = _MetaGame(arena, run)

    @property
    def members(self) -> list[list[Action]]:
        return [list(total) for total in self._totals]

    def average(self) -> Mixtures[Action]:
        sums = [np.fromiter(total.values(), float, len(total)) for total in self._totals]
        return [
            Mixture.among(members, weights / weights.sum())
            for members, weights in zip(self.members, sums, strict=True)
        ]

    def advance(self, until: int) -> None:
        """Play one round, unless the run is stopped in the middle of it."""
        play = self._respond() if self.rounds else self.last
        if self.meta == "nash":
            settled = self.last if self.is_closed else self._meta_game.solve(self.members)
            if settled is None and self.rounds:
                return
            play = settled or play
        self._previous, self.last = self.last, play
        for total, mixture in zip(self._totals, play, strict=True):
            total.update(mixture.as_dict())
        self.rounds += 1

    def _respond(self) -> Mixtures[Action]:
        """Add each player's best response to the meta-strategy."""
        faced = self._previous if self.meta == "previous" else self.last
        if self.meta == "uniform":
            faced = self.average()
        responses = [self.arena.best_response(player, faced) for player in range(len(faced))]
        pairs = list(zip(responses, self._totals, strict=True))
        self.is_closed = self.meta == "nash" and all(action in total for action, total in pairs)
        for action, total in pairs:
            total.setdefault(action, 0)
        self.newest = [[action] for action in responses]
        return [Mixture.pure(action) for action in responses]


class _MetaGame(Generic[Action]):
    """The game between the populations, whose table grows with them."""

    def __init__(self, arena: Arena[Action], run: Run) -> None:
        self.arena, self.run = arena, run
        self._table: Floats | None = None
        self._basis: Basis | None = None

    def solve(self, members: list[list[Action]]) -> Mixtures[Action] | None:
        """An equilibrium, or None if the run was stopped first."""
        table = self._grown(members)
        strategies = self._optimal(table[0]) if self.arena.is_duel else self._equilibrium(table)
        if self.run.should_stop():
            return None
        return list(map(Mixture.among, members, strategies))

    def _grown(self, members: list[list[Action]]) -> Floats:
        table = self.arena.payoffs(members) if self._table is None else self._table
        for player, own in enumerate(members):
            known = [actions[:size] for actions, size in zip(members, table.shape[1:], strict=True)]
            known[player] = own[len(known[player]) :]
            if known[player]:
                table = np.concatenate([table, self.arena.payoffs(known)], axis=player + 1)
        self._table = table
        return table

    def _optimal(self, matrix: Floats) -> tuple[Floats, ...]:
        effort = Effort(self.run.should_stop, max_exact_work=_MOST_EXACT_WORK)
        found = solve_float_game(matrix, self._basis, effort)
        at_stake = matrix.max(axis=0).min() - matrix.min(axis=1).max()
        if 0 < at_stake * _SWAMPING < np.ptp(matrix):
            # In a small table, huge penalties can pass for the typical payoffs.
            numbers = Rationals(matrix)
            found = make_exact(numbers, rescale(numbers), found, effort) or found
        self._basis = found.basis
        return tuple(strategy.astype(np.float64) for strategy in found.strategies)

    def _equilibrium(self, table: Floats) -> tuple[Floats, ...]:
        from gamesolve.solvers.nash.lemke_howson import lemke_howson
        from gamesolve.solvers.nash.many_players import find_one

        game = Game(table, players=self.arena.players)
        quiet = Run(seed=self.run.seed, deadline=self.run.deadline, observer=self.run.observer)
        found = (lemke_howson if len(table) == 2 else find_one)(game, quiet, exact=False)
        return found.equilibria[0].strategies if found.equilibria else ()
