"""Which picture a report gets, the further solving that it needs, and the file that holds it."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any, TypeAlias

from gamesolve.formats.atomic import StrPath, write_atomically
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import AnyGame, Game
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.output.pictures.files import Drawing, as_bytes, picture_format
from gamesolve.workflows import regions
from gamesolve.workflows.commands import COMMANDS
from gamesolve.workflows.courses import branch_course, early_course
from gamesolve.workflows.interrupts import OBSERVER, stopping_gently

_MOST_PLAYERS_WITH_PATHS = 3
_MOST_ACTIONS_IN_A_TRIANGLE = 3


def plot(report: Report, path: StrPath, *, inputs: Sequence[str] = ()) -> None:
    """Draw the report's picture in a .png, .svg or .pdf file, which may not be one of `inputs`."""
    file_format = picture_format(path)
    write_atomically(path, as_bytes(drawing_of(report), file_format), inputs)


def drawing_of(report: Report) -> Drawing:
    """The further solving has the report's time limit again, and Ctrl-C cuts it short too."""
    has_history = isinstance(report, Result) and report.history
    if has_history and not isinstance(report.game, Game):
        name = "gap"
    else:
        name = picture_for(report.method, report.game)
    facts: tuple[Any, ...] = ()
    if name in _FURTHER_SOLVING:
        assert isinstance(report, Result)
        deadline = time.monotonic() + report.options.get("time_limit", math.inf)
        run = Run(deadline=deadline, observer=OBSERVER)
        with stopping_gently():
            facts = (_FURTHER_SOLVING[name](report, report.game.normal_form(), run),)
        if run.stopped:
            logging.getLogger("gamesolve").info(f"The picture is partial ({run.stopped}).")
    return partial(import_module(f"gamesolve.output.pictures.{name}").draw, report, *facts)


def picture_for(method: str, game: AnyGame) -> str:
    """The module in `output.pictures` that draws the answer. It needs no solving to tell."""
    variants = COMMANDS.get(method, {})
    if game.form not in variants and "normal" in variants:
        game = game.normal_form()
    extras = variants[game.form].extras if game.form in variants else ()
    if "history" in extras:
        return "paths" if isinstance(game, Game) and _has_paths(game) else "gap"
    if "plot" not in extras:
        form = "" if game.form == "normal" else f" of a {game.form} game"
        raise NotApplicable(f"{method} has no picture{form}", "Leave out --plot")
    if not isinstance(game, Game):
        return "network"
    if method in ("qre", "compare"):
        return {"qre": "branch", "compare": "comparison"}[method]
    if method == "lemke-howson":
        if len(game.shape) != 2 or max(game.shape) > _MOST_ACTIONS_IN_A_TRIANGLE:
            raise _too_large("the Lemke-Howson path in games up to 3x3", game, "--trace")
        return "pivots"
    if game.shape == (2, 2) and method not in ("ce", "cce"):
        return "responses"
    if len(game.shape) != 2 or math.prod(game.shape) > regions.MOST_CELLS:
        subject = f"payoff regions for two players and up to {regions.MOST_CELLS} cells"
        raise _too_large(subject, game, "qre --plot")
    return "regions"


def _has_paths(game: Game) -> bool:
    small = min(game.shape) > 1 and max(game.shape) <= _MOST_ACTIONS_IN_A_TRIANGLE
    return small and len(game.shape) <= _MOST_PLAYERS_WITH_PATHS


def _too_large(subject: str, game: Game, instead: str) -> NotApplicable:
    return NotApplicable(
        f"--plot draws {subject}, and this is a {game.headline()}",
        f"Leave out --plot, or use {instead}",
    )


def _pivots(result: Result, game: Game, _run: Run) -> object:
    """With --all there is no one path."""
    from gamesolve.solvers.nash.lemke_howson import pivots

    if "label" not in result.details:
        return []
    walked = None if result.status == "solved" else result.details["path_length"]
    return list(islice(pivots(game, result.details["label"]), walked))


_Solving: TypeAlias = Callable[[Result, Game, Run], object]

# What a picture's `draw` takes between the report and the figure.
_FURTHER_SOLVING: dict[str, _Solving] = {
    "paths": lambda result, _game, run: early_course(result, run),
    "branch": branch_course,
    "pivots": _pivots,
    "regions": lambda result, game, run: regions.payoff_regions(game, run, result),
}
