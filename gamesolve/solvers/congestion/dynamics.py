"""Best-response dynamics in a congestion game, one player at a time, in exact numbers."""

import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, starmap
from typing import Any

from gamesolve.formats.congestion_states import parse_state
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Route
from gamesolve.model.dynamics import MAX_RECORDED_MOVES, Dynamics, Ending, Move, RuleName
from gamesolve.model.run import Run
from gamesolve.numerics.rationals import to_fraction
from gamesolve.numerics.routing.curves import sum_over
from gamesolve.numerics.stopping import Stopped, poll
from gamesolve.solvers.congestion.conclusion import conclude, state_fields
from gamesolve.solvers.congestion.prospects import Prospects, Switch
from gamesolve.solvers.congestion.traffic import Traffic

_DEFAULT_MOVES = 1_000_000
_QUICK_DRAWS = 8


def play(
    game: CongestionGame, run: Run, rule: RuleName, epsilon: float, start: Any, most: int | None
) -> Dynamics:
    walk, first, finished = _Walk(game, run, epsilon), None, False
    try:
        first = walk.free_flow() if start is None else parse_state(game, start)
        finished = walk.finish(first, rule, most or _DEFAULT_MOVES)
    except Stopped:
        pass
    states = [walk.traffic.state] if first else []
    last = conclude(game, run, states, unfinished=not finished, stats={"iterations": walk.steps})
    ending: Ending = "stopped"
    if finished and last.equilibria:
        ending = "equilibrium" if last.equilibria[0].exact else "epsilon-equilibrium"
    return Dynamics.ending_at(
        last,
        ending=ending,
        steps=walk.steps,
        moves=tuple(walk.moves),
        start=state_fields(game, first)["routes"] if first else None,
        first_potential=game.potential(first) if first else None,
        last_potential=game.potential(states[0]) if first else None,
        state_view=last.view,
    )


class _Walk:
    def __init__(self, game: CongestionGame, run: Run, epsilon: float) -> None:
        self.game, self.run = game, run
        self.traffic = Traffic(game, game.curves, exact=True)
        self.steps = 0
        self.moves: list[Move] = []
        self._epsilon = to_fraction(epsilon).as_integer_ratio()

    def free_flow(self) -> State:
        """Everybody on their first strategy, or on the path that is shortest when empty."""
        state = []
        for population in self.game.populations:
            poll(self.run.should_stop)
            listed = population.strategies
            route = listed[0] if listed else self.traffic.entry_route(population)
            state.append({route: population.count})
        return state

    def finish(self, start: State, rule: RuleName, most_steps: int) -> bool:
        game, traffic = self.game, self.traffic
        for index, counts in enumerate(start):
            for route, count in counts.items():
                traffic.place(index, route, count)
        potential = sum_over(game.curves, traffic.loads)
        rules = {"max-gain": self._max_gain, "round-robin": self._in_turn, "random": self._random}
        for index, before, after, gain in rules[rule]():
            if self.steps >= most_steps:
                self.run.stopped = "iteration limit"
                return False
            traffic.move(index, before, after, 1)
            potential, self.steps = potential - gain, self.steps + 1
            self.run.progress(f"{self.steps:,} moves")
            if self.steps <= MAX_RECORDED_MOVES:
                names = game.players[index], game.route_name(before), game.route_name(after)
                self.moves.append(Move(*names, game.amount(gain), game.amount(potential)))
        return True

    def _switch(self, index: int, route: Route, margin: int = 0) -> Switch | None:
        """A best response that gains more than `margin`, and than epsilon times the cost."""
        poll(self.run.should_stop)
        top, bottom = self._epsilon
        if top:
            margin = max(margin, top * abs(self.traffic.cost(route)) // bottom)
        better = self.traffic.better_route(self.game.populations[index], route, margin)
        return Switch(index, route, better, self.traffic.gain(route, better)) if better else None

    def _groups(self) -> list[tuple[int, Route, int]]:
        state = self.traffic.state
        return [(k, route, n) for k, counts in enumerate(state) for route, n in counts.items()]

    def _max_gain(self) -> Iterator[Switch]:
        prospects = Prospects(self.traffic)
        while best := prospects.largest_gain(self._switch, self.run.should_stop):
            yield best
            prospects.update(best.population, best.before, best.after)

    def _in_turn(self) -> Iterator[Switch]:
        """Each round gives every player a turn, by population and route."""
        earlier = -1
        while earlier < self.steps:
            earlier = self.steps
            for index, route, count in self._groups():
                for _ in range(count):
                    if (switch := self._switch(index, route)) is None:
                        break  # nothing has changed for the rest of them
                    yield switch

    def _random(self) -> Iterator[Switch]:
        draws = random.Random(self.run.seed)
        sizes = list(accumulate(population.count for population in self.game.populations))
        while True:
            switches = starmap(self._switch, self._in_random_order(draws, sizes))
            if (switch := next(filter(None, switches), None)) is None:
                return
            yield switch

    def _in_random_order(
        self, draws: random.Random, sizes: list[int]
    ) -> Iterator[tuple[int, Route]]:
        """Each player who gains is as likely as any other to be the first such that comes."""
        for _ in range(_QUICK_DRAWS):
            index = bisect_right(sizes, draws.randrange(sizes[-1]))
            counts = self.traffic.state[index]
            yield index, draws.choices(list(counts), list(counts.values()))[0]
        # A race of exponential clocks, one for each player, misses nobody.
        for index, route, _ in sorted(self._groups(), key=lambda g: draws.expovariate(g[2])):
            yield index, route
