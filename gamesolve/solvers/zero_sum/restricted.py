"""The double oracle method (McMahan, Gordon and Blum 2003), over any oracle."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic

from gamesolve.model.mixture import Action, Mixture
from gamesolve.numerics.arrays import Number, is_exact
from gamesolve.numerics.matrix_game.basis import Basis, Effort
from gamesolve.numerics.matrix_game.certify import make_exact
from gamesolve.numerics.matrix_game.floating import solve_float_game
from gamesolve.numerics.rationals import over_common_denominator
from gamesolve.numerics.scaling import rescale
from gamesolve.solvers.zero_sum.oracle import Oracle, facing
from gamesolve.solvers.zero_sum.value import wants_exact

# A player with this many actions takes as many again at a step, so steps stay few.
DOUBLES_FROM = 32
# Up to this many actions each, fractions cost next to nothing, and they read better in a trace.
_ALWAYS_EXACT = 5


@dataclass(frozen=True, eq=False)
class Step(Generic[Action]):
    """A solved restricted game. In the whole game, its mixtures guarantee `lower` and `upper`."""

    sizes: tuple[int, int]
    mixtures: tuple[Mixture[Action], Mixture[Action]]
    lower: Number
    upper: Number
    regret: Number
    added: tuple[list[Action], list[Action]]

    @property
    def is_exact(self) -> bool:
        return is_exact(self.mixtures[0].weights)


class RestrictedGame(Generic[Action]):
    """The actions found so far, and the basis from which the next solve starts."""

    def __init__(
        self, oracle: Oracle[Action], start: Sequence[Sequence[Action]], effort: Effort
    ) -> None:
        self.oracle, self.effort = oracle, effort
        self.actions = list(start[0]), list(start[1])
        self.distrusts_floats = False  # if so, even mixtures in floats are rounded exact ones
        self._basis: Basis | None = None

    def steps(self, exact: bool | None, slack: Callable[[], float]) -> Iterator[Step[Action]]:
        """Grow until the bounds meet, or the effort is spent. Only a last step adds nothing.

        Float bounds meet when they are within `slack()`. Then fractions take over if wanted,
        and the last step is in floats only if they outlast the effort.
        """
        while True:
            small = exact is not False and max(map(len, self.actions)) <= _ALWAYS_EXACT
            step = self.step(small, slack())
            if step is None:
                return
            if not any(step.added):
                break
            yield step
        if not step.is_exact and wants_exact(exact, [m.weights for m in step.mixtures]):
            while (precise := self.step(True, 0.0)) and any(precise.added):
                yield precise
            step = precise or step
        yield step

    def step(self, exactly: bool, slack: float) -> Step[Action] | None:
        """Solve, and add better replies. None if the effort was spent first."""
        if (mixtures := self.solve(exactly)) is None:
            return None
        sizes = len(self.actions[0]), len(self.actions[1])
        (upper, row_gain, rows), (negated, column_gain, columns) = (
            self._reply(player, mixtures, 0.0 if exactly else slack / 2) for player in (0, 1)
        )
        self.actions[0].extend(rows)
        self.actions[1].extend(columns)
        return Step(
            sizes, mixtures, 0 - negated, upper, max(0, row_gain, column_gain), (rows, columns)
        )

    def solve(self, exactly: bool) -> tuple[Mixture[Action], Mixture[Action]] | None:
        """Optimal mixtures of the actions held. None if the effort was spent first."""
        numbers = self.oracle.payoffs(*self.actions)
        rescaled = rescale(numbers)
        proposal = solve_float_game(rescaled.values, self._basis, self.effort)
        if self.effort.is_spent():
            return None
        proves = exactly or self.distrusts_floats
        found = make_exact(numbers, rescaled, proposal, self.effort) if proves else proposal
        if found is None:
            return None
        self._basis = found.basis
        weights = [own if exactly else own.astype(float) for own in found.strategies]
        rows, columns = map(Mixture.among, self.actions, weights)
        return rows, columns

    def _reply(
        self, player: int, mixtures: Sequence[Mixture[Action]], slack: float
    ) -> tuple[Number, Number, list[Action]]:
        """The most that the player can earn, its gain, and what to add if that is over `slack`."""
        held, own, opposing = set(self.actions[player]), mixtures[player], mixtures[1 - player]
        wanted = 1 if len(held) < DOUBLES_FROM else len(held)
        count = 1 if wanted == 1 else wanted + len(held)
        replies = self.oracle.best_replies(player, opposing.actions, opposing.weights, count)
        most, gain = self._compare(player, replies[0], own.actions[own.weights.argmax()], opposing)
        if gain <= slack or replies[0] in held:
            return most, gain, []
        return most, gain, [action for action in replies if action not in held][:wanted]

    def _compare(
        self, player: int, reply: Action, played: Action, opposing: Mixture[Action]
    ) -> tuple[Number, Number]:
        """The reply's payoff, and its gain over an action in use."""
        numbers = facing(self.oracle, player, [reply, played], opposing.actions)
        if is_exact(opposing.weights):
            integers, denominator = numbers.integers()
            weights, total = over_common_denominator(opposing.weights)
            most, usual = (Fraction(top, denominator * total) for top in integers @ weights)
            return most, most - usual
        rescaled = rescale(numbers)
        high, low = (rescaled.unit * (rescaled.values @ opposing.weights)).tolist()
        return float(rescaled.centre) + high, high - low
