"""The Lemke-Howson method for two-player games."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from gamesolve.model.errors import InputError, NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.options import Exact, MaxIterations, Option
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.lemke_howson.path import ExactPolyhedra, Path, Polyhedra
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.lemke_paths import Search, label_name, position

_MOST_ACTIONS_FOR_STRATEGIES_IN_TRACE = 3
_PIVOTS_TRACED_AFTER_A_STOP = 50


class Pivot(NamedTuple):
    """Labels count from 1. A player who has yet to move has a strategy of all zeros."""

    player: int
    dropped: int
    picked_up: int
    strategies: list[Array]


def lemke_howson(
    game: Game,
    run: Run,
    *,
    label: Annotated[
        int | None,
        Option(
            "Drop this label only: from 1, player 1's actions first. Default: labels race.",
            metavar="K",
            at_least=1,
        ),
    ] = None,
    all: Annotated[
        bool, Option("Find every equilibrium that the paths reach, from every one found.")
    ] = False,
    exact: Exact = None,
    max_iterations: MaxIterations = None,
) -> Result:
    """Find an equilibrium of a two-player game by complementary pivoting.

    Ties are broken lexicographically, so every path ends, in degenerate games too.

    $ gamesolve lemke-howson games/three-by-two.yaml --label 2 --trace
    $ gamesolve lemke-howson games/bach-stravinsky.yaml --all
    """
    _check(game, label)
    if all and label is not None:
        raise InputError("--all drops every label, so it takes no --label", "Leave one of them out")
    search = Search(game, run, exact, max_iterations)
    finished = search.find_all() if all else search.find_one(label and label - 1)
    points, details, notes = search.found, {}, []
    if path := search.shown:
        if not points and path.pivots > 1:
            points = [position(path)]
        if not all:
            _trace(game, run, path)
            details = {"label": path.label + 1, "path_length": path.pivots}
            notes.append(_path_note(game, path, arrived=finished))
    if run.trace:
        notes.append(_key_to_labels(game))
    if search.settled:
        notes.append("Some payoffs are nearly tied, so fractions would be slow. --exact insists.")
    if search.fell_back:
        notes.append("Floats lost the path, so it was followed again in exact numbers.")
    return conclude(
        game,
        run,
        "nash",
        points,
        unfinished=not finished,
        keep_exact=exact is not False,
        details=details,
        notes=notes,
        stats={"iterations": search.pivots, "paths": search.paths},
    )


def pivots(game: Game, label: int) -> Iterator[Pivot]:
    """Each pivot, in fractions, of the path that drops `label` at the artificial equilibrium."""
    _check(game, label)
    return _pivots(ExactPolyhedra(game.numbers), label - 1)


def _check(game: Game, label: int | None) -> None:
    if len(game.shape) != 2:
        raise NotApplicable(
            f"lemke-howson needs two players, and this game has {len(game.shape)}", "Use nash"
        )
    if label is not None and not 1 <= label <= sum(game.shape):
        raise InputError(f"there is no label {label}", f"Give 1 to {sum(game.shape)}")


def _pivots(polyhedra: Polyhedra, label: int) -> Iterator[Pivot]:
    path = Path(polyhedra, label)
    while path.outcome == "walking":
        before, player, dropped = path.pivots, path.mover, path.duplicate
        path.advance(1)
        if path.pivots > before:
            yield Pivot(player, dropped + 1, path.duplicate + 1, position(path))


def _trace(game: Game, run: Run, path: Path) -> None:
    """Walk the path again, a pivot at a time."""
    small = max(game.shape) <= _MOST_ACTIONS_FOR_STRATEGIES_IN_TRACE
    again = _pivots(path.polyhedra, path.label)
    for number in range(1, path.pivots + 1):
        if not run.tracing or (number > _PIVOTS_TRACED_AFTER_A_STOP and run.should_stop()):
            return
        pivot = next(again)
        x, y = (strategy.tolist() for strategy in pivot.strategies)
        run.step(
            "pivot",
            pivot=number,
            mover=game.players[pivot.player],
            dropped=label_name(game, pivot.dropped - 1),
            picked_up=label_name(game, pivot.picked_up - 1),
            **({"x": x, "y": y} if small else {}),
        )


def _key_to_labels(game: Game) -> str:
    return (
        f"Labels up to {game.shape[0]} are actions of {game.players[0]}, and the rest of "
        f"{game.players[1]}. A label is present while its action is unplayed or is a best reply."
    )


def _path_note(game: Game, path: Path, arrived: bool) -> str:
    count = f"{path.pivots:,} pivot{'' if path.pivots == 1 else 's'}"
    ending = f"led here in {count}" if arrived else f"had not ended after {count}"
    return f"The path of label {label_name(game, path.label)} {ending}."
