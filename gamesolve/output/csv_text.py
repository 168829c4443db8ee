"""Results and histories as CSV, a row per observation."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gamesolve.model.game import Game
from gamesolve.model.report import fraction_text
from gamesolve.model.result import Result
from gamesolve.output.text import printable

Rows = list[Sequence[Any]]

_FORMULA = re.compile(r"\s*[=@]|\s*[-+](?![\d.]+([eE][-+]?\d+|/\d+)?$)")


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return buffer.getvalue()


def _guarded(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return "'" * bool(_FORMULA.match(value)) + printable(value)


def equilibrium_rows(result: Result, game: Game) -> Rows:
    """A row per action in use, or, of a joint distribution, per player in each cell in use."""
    header = ["game", "status", "equilibrium", "cell", "player", "action", "probability", "exact"]
    rows: Rows = [[*header, "payoff", "regret"]]
    for index, equilibrium in enumerate(result.equilibria):
        for cell, player, action, probability, exact in _entries(result, index):
            names = [game.players[player], game.actions[player][action]]
            outcome = [equilibrium.payoffs[player], equilibrium.regrets[player]]
            rows.append(
                [game.name, result.status, index + 1, cell, *names, probability, exact, *outcome]
            )
    return rows


def _entries(result: Result, index: int) -> Iterator[tuple[int | str, int, int, float, str]]:
    equilibrium = result.equilibria[index]
    exact = equilibrium.exact
    if joint := equilibrium.distribution:
        fractions = None if exact is None else exact.distribution
        for k, cell in enumerate(joint.cells.tolist()):
            text = "" if fractions is None else fraction_text(fractions[k])
            for player, action in enumerate(cell):
                yield k + 1, player, action, float(joint.probabilities[k]), text
        return
    for player, strategy in enumerate(equilibrium.strategies):
        for action in strategy.nonzero()[0].tolist():
            text = fraction_text(exact.strategies[player][action]) if exact else ""
            yield "", player, action, float(strategy[action]), text


def history_rows(result: Result) -> Rows:
    """A row per checkpoint: the gap, then each action's average and last probability."""
    timed = "seconds" in result.stats
    header = ["round", "gap", *["seconds"] * timed]
    if result.history and isinstance(game := result.game, Game):
        first = result.history[0]
        for which, strategies in (("average", first.average), ("last", first.last)):
            for player, labels, _ in zip(game.players, game.actions, strategies, strict=False):
                header += [f"{which}:{player}:{label}" for label in labels]
    rows: Rows = [header]
    for point in result.history:
        chances = [p for strategy in (*point.average, *point.last) for p in strategy.tolist()]
        rows.append([point.round, point.gap, *[point.seconds] * timed, *chances])
    return rows
