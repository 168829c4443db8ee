"""The `brd` command: one player at a time switches to a best response."""

import random
from collections import deque
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from gamesolve.analysis.potential import Cell, Potential, find_potential
from gamesolve.formats.profiles import parse_profile
from gamesolve.model.dynamics import (
    MAX_RECORDED_MOVES,
    Dynamics,
    Ending,
    Epsilon,
    Move,
    Rule,
    RuleName,
)
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.options import MaxIterations, Start
from gamesolve.model.points import pure_profile
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Number
from gamesolve.numerics.rationals import to_fraction
from gamesolve.numerics.stopping import Stopped, poll
from gamesolve.solvers.conclusion import conclude

_DEFAULT_MOVES = 100_000


def brd(
    game: Game,
    run: Run,
    *,
    rule: Rule = "max-gain",
    epsilon: Epsilon = 0.0,
    start: Start = None,
    max_iterations: MaxIterations = None,
) -> Dynamics:
    """Run best-response dynamics, to a pure equilibrium or a cycle.

    One player at a time switches to a best response. By default everybody starts at their first
    action. In a potential game the table shows the potential, which every move improves.
    A cycle is an answer too, and exits 0.

    $ gamesolve brd games/prisoners-dilemma.yaml
    $ gamesolve brd games/rps.yaml --rule round-robin --start rock,paper
    """
    first = _starting_cell(game, start)
    walk, potential = _Walk(game, run, rule, to_fraction(epsilon), first), None
    ending: Ending = "stopped"
    try:
        found = find_potential(game, stop=run.should_stop)
        potential = found if isinstance(found, Potential) else None
        ending = walk.finish(max_iterations or _DEFAULT_MOVES)
    except Stopped:
        pass

    def level(cell: Cell) -> Number | None:
        return None if potential is None else game.sign * potential.at(cell) + 0

    moves, before = [], first
    for player, after, gain in walk.taken:
        labels = game.actions[player]
        names = game.players[player], labels[before[player]], labels[after[player]]
        moves.append(Move(*names, gain, level(after)))
        before = after
    last = conclude(
        game,
        run,
        "nash",
        [pure_profile(game.shape, walk.cell)],
        unfinished=ending != "equilibrium",
        stats={"iterations": walk.steps},
    )
    if ending == "equilibrium" and last.equilibria[0].exact is None:
        ending = "epsilon-equilibrium"
    return Dynamics.ending_at(
        last,
        ending=ending,
        steps=walk.steps,
        moves=tuple(moves),
        start=game.cell_labels(first),
        first_potential=level(first),
        last_potential=level(walk.cell),
        cycle_length=walk.cycle_length,
    )


def _starting_cell(game: Game, start: Any) -> Cell:
    if start is None:
        return (0,) * len(game.shape)
    supports = [np.flatnonzero(strategy) for strategy in parse_profile(game, start)]
    if any(len(support) > 1 for support in supports):
        example = ",".join(labels[0] for labels in game.actions)
        raise InputError("brd starts from one action per player", f"Try --start '{example}'")
    return tuple(int(support[0]) for support in supports)


class _Switch(NamedTuple):
    player: int
    cell: Cell  # after it
    gain: Fraction


class _Walk:
    def __init__(self, game: Game, run: Run, rule: RuleName, epsilon: Fraction, cell: Cell) -> None:
        self.game, self.run, self.rule, self.epsilon, self.cell = game, run, rule, epsilon, cell
        self.steps = 0
        self.taken: list[_Switch] = []
        self.cycle_length: int | None = None
        self._draws = random.Random(run.seed)
        self._switches: dict[Cell, list[_Switch]] = {}
        self._hopeful: set[Cell] = set()  # cells from which some sequence of moves ends

    def finish(self, most_steps: int) -> Ending:
        """Walk until nobody moves, or until it is proven that somebody always will."""
        visits: dict[tuple[Cell, int], int] = {}
        turn = 0
        while switches := self._switches_at(self.cell):
            chosen = self._choose(switches, turn)
            state = self.cell, chosen.player if self.rule == "round-robin" else 0
            if state in visits and not (self.rule == "random" and self._can_end()):
                self.cycle_length = self.steps - visits[state]
                return "cycle"
            if self.steps >= most_steps:
                self.run.stopped = "iteration limit"
                return "stopped"
            poll(self.run.should_stop)
            self.run.progress(f"{self.steps:,} moves")
            if self.steps < MAX_RECORDED_MOVES:
                self.taken.append(chosen)
            visits[state] = self.steps
            self.cell, turn, self.steps = chosen.cell, chosen.player + 1, self.steps + 1
        return "equilibrium"

    def _choose(self, switches: list[_Switch], turn: int) -> _Switch:
        if self.rule == "max-gain":
            return max(switches, key=lambda switch: switch.gain)
        if self.rule == "round-robin":
            return next((switch for switch in switches if switch.player >= turn), switches[0])
        return self._draws.choice(switches)

    def _can_end(self) -> bool:
        """Random moves may come back to a cell and still escape, so search for a way out."""
        origins: dict[Cell, Cell | None] = {self.cell: None}
        queue = deque([self.cell])
        while queue:
            poll(self.run.should_stop)
            cell = queue.popleft()
            if cell in self._hopeful or not self._switches_at(cell):
                earlier: Cell | None = cell
                while earlier is not None:
                    self._hopeful.add(earlier)
                    earlier = origins[earlier]
                return True
            new = [switch.cell for switch in self._switches_at(cell) if switch.cell not in origins]
            origins |= dict.fromkeys(new, cell)
            queue += new
        return False

    def _switches_at(self, cell: Cell) -> list[_Switch]:
        if cell not in self._switches:
            found = (self._best_switch(cell, player) for player in range(len(cell)))
            self._switches[cell] = [s for s in found if s and s.gain > self.epsilon]
        return self._switches[cell]

    def _best_switch(self, cell: Cell, player: int) -> _Switch | None:
        """To the first best response. Only ties between floats need exact numbers to rank."""
        before, after = cell[:player], cell[player + 1 :]
        numbers = self.game.numbers
        line: Any = (player, *before, slice(None), *after)
        floats = numbers.floats[line]
        best = np.flatnonzero(floats == floats.max())
        if numbers.lookup is None:
            if floats[cell[player]] == floats[best[0]]:
                return None
            best = best[:1]
        *payoffs, now = numbers[
            (player, *before, np.append(best, cell[player]), *after)
        ].fractions()
        top = max(payoffs)
        return _Switch(player, (*before, int(best[payoffs.index(top)]), *after), top - now)
