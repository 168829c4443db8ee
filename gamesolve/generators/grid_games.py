"""Two players on a grid: Littman's soccer (1994), and the games of Hu and Wellman (2003)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from gamesolve.generators.building import whole_number
from gamesolve.generators.stochastic_games import Discount, Horizon
from gamesolve.model.options import Option
from gamesolve.model.stochastic import StochasticGame, Tables
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import starts_of
from gamesolve.numerics.rationals import Rationals

Square: TypeAlias = tuple[int, int]  # column and row, from the bottom left

_STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0), "stand": (0, 0)}
_PLAYERS = ("A", "B")
_LONGEST_SIDE = 12
_GOAL_REWARD = 100


class _State(NamedTuple):
    squares: tuple[Square, ...]  # none once the game is over
    ball: int | None = None

    @property
    def name(self) -> str:
        places = [f"{chr(ord('a') + column)}{row + 1}" for column, row in self.squares]
        return "-".join([*places, *([] if self.ball is None else [_PLAYERS[self.ball]])]) or "end"


# A probability, the next state and both payoffs. All are exact in floats.
Outcome: TypeAlias = tuple[float, _State, tuple[float, float]]


def soccer(
    *,
    rows: Annotated[int | None, Option("soccer: the width. Default: 4.", metavar="N")] = None,
    columns: Annotated[int | None, Option("soccer: the length. Default: 5.", metavar="N")] = None,
    discount: Discount = None,
    horizon: Horizon = None,
) -> StochasticGame:
    """Littman's grid soccer, a zero-sum stochastic game."""
    height = whole_number(4 if rows is None else rows, "--rows", 2, _LONGEST_SIDE)
    length = whole_number(5 if columns is None else columns, "--columns", 2, _LONGEST_SIDE)
    goal_rows, back = {(height - 1) // 2, height // 2}, (length - 1) // 4
    kick_off = ((length - 1 - back, height // 2), (back, (height - 1) // 2))
    starts = [_State(kick_off, ball) for ball in (0, 1)]

    def outcomes(state: _State, moves: Sequence[str]) -> Iterator[Outcome]:
        for order in ((0, 1), (1, 0)):
            squares, ball = list(state.squares), state.ball
            for player in order:
                column, row = _stepped(squares[player], moves[player])
                if player == ball and row in goal_rows and column == (-1, length)[player]:
                    yield from ((0.25, s, (1 - 2 * player, 2 * player - 1)) for s in starts)
                    break
                if (column, row) == squares[1 - player]:
                    ball = 1 - player
                elif 0 <= column < length and 0 <= row < height:
                    squares[player] = (column, row)
            else:
                yield 0.5, _State(tuple(squares), ball), (0, 0)

    discount = 0.9 if discount is None else discount
    return _explored(starts, lambda state: [list(_STEPS)] * 2, outcomes, discount, horizon)


def grid(number: int, *, discount: Discount = None, horizon: Horizon = None) -> StochasticGame:
    """Hu and Wellman's grid game 1 or 2, general-sum stochastic games."""
    whole_number(number, "the grid game", 1, 2)
    corners = ((0, 0), (2, 0))
    goals = ((2, 2), (0, 2)) if number == 1 else ((1, 2), (1, 2))

    def actions(state: _State) -> list[list[str]]:
        return [
            [m for m in _STEPS if m != "stand" and set(_stepped(square, m)) <= {0, 1, 2}]
            for square in state.squares
        ] or [["stand"]] * 2

    def tries(square: Square, move: str) -> list[tuple[float, Square]]:
        if number == 2 and square in corners and move == "up":
            return [(0.5, _stepped(square, move)), (0.5, square)]
        return [(1, _stepped(square, move))]

    def outcomes(state: _State, moves: Sequence[str]) -> Iterator[Outcome]:
        if not state.squares:
            yield 1, state, (0, 0)
            return
        for (first, mine), (second, theirs) in product(*map(tries, state.squares, moves)):
            payoffs = (_GOAL_REWARD * (mine == goals[0]), _GOAL_REWARD * (theirs == goals[1]))
            if any(payoffs):
                yield first * second, _State(()), payoffs
            elif mine == theirs:
                yield first * second, state, (-1, -1)
            else:
                yield first * second, _State((mine, theirs)), (0, 0)

    discount = 0.99 if discount is None else discount
    return _explored([_State(corners)], actions, outcomes, discount, horizon)


def _stepped(square: Square, move: str) -> Square:
    return square[0] + _STEPS[move][0], square[1] + _STEPS[move][1]


def _explored(
    starts: list[_State],
    actions_in: Callable[[_State], list[list[str]]],
    outcomes: Callable[[_State, Sequence[str]], Iterator[Outcome]],
    discount: float,
    horizon: int | None,
) -> StochasticGame:
    """The game on the states that can be reached from the equally likely starts."""
    states, positions = list(starts), {state: k for k, state in enumerate(starts)}
    actions, payoffs, moves = [], [], []
    for state in states:
        actions.append(actions_in(state))
        for profile in product(*actions[-1]):
            chances: dict[int, float] = {}
            first = second = 0.0
            for chance, following, earned in outcomes(state, profile):
                if (target := positions.setdefault(following, len(states))) == len(states):
                    states.append(following)
                chances[target] = chances.get(target, 0) + chance
                first, second = first + chance * earned[0], second + chance * earned[1]
            payoffs.append((first, second))
            moves.append(sorted(chances.items()))
    entries = np.array([entry for move in moves for entry in move], dtype=np.float64)
    tables = Tables(
        Layout(np.array([list(map(len, lists)) for lists in actions])),
        Rationals(np.array(payoffs).T.copy()),
        starts_of(np.array(list(map(len, moves)))),
        entries[:, 0].astype(np.int64),
        Rationals(entries[:, 1].copy()),
    )
    return StochasticGame(
        tables,
        discount=discount,
        horizon=horizon,
        start={state.name: 1 / len(starts) for state in starts},
        states=[state.name for state in states],
        players=_PLAYERS,
        actions=actions,
    )
