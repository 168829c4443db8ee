"""The files that a command writes beside its report."""

from collections.abc import Sequence
from typing import Annotated, Any

from gamesolve.formats.atomic import write_atomically
from gamesolve.model.game import AnyGame
from gamesolve.model.options import Option
from gamesolve.model.reduction import Reduction
from gamesolve.model.report import Report
from gamesolve.model.result import Result
from gamesolve.output.csv_text import as_csv, history_rows
from gamesolve.output.pictures.files import picture_format
from gamesolve.solvers.command import Command, Parameter, parameters_of


def save_extras(
    report: Report,
    *,
    inputs: Sequence[str],
    history: Annotated[
        str | None,
        Option("Write the gap and the strategies at log-spaced rounds.", metavar="FILE.csv"),
    ] = None,
    reduced: Annotated[
        str | None,
        Option("Write the game that is left, in the format of the extension.", metavar="FILE"),
    ] = None,
    plot: Annotated[
        str | None, Option("Draw a picture, as .png, .svg or .pdf.", metavar="FILE")
    ] = None,
) -> None:
    if history and isinstance(report, Result):
        write_atomically(history, as_csv(history_rows(report)), inputs)
    if reduced and isinstance(report, Reduction):
        from gamesolve.formats.writing import save

        save(report.reduced, reduced, inputs=inputs)
    if plot:
        from gamesolve.workflows import plots

        plots.plot(report, plot, inputs=inputs)


def require_picture(method: str, game: AnyGame) -> None:
    """Refuse a picture that does not apply, before the game is solved."""
    from gamesolve.workflows.plots import picture_for

    picture_for(method, game)


class _PictureFile(Parameter):
    """A bad extension, or the lack of matplotlib, is refused before any game is read."""

    def check(self, value: Any) -> None:
        picture_format(value)


def extra_parameters(variants: Sequence[Command]) -> dict[str, Parameter]:
    """The options for the files that the variants offer. Whatever has a history can be drawn."""
    offered = {name for variant in variants for name in variant.extras}
    if "history" in offered:
        offered.add("plot")
    known = parameters_of(save_extras)
    known["plot"] = _PictureFile(**vars(known["plot"]))
    return {name: parameter for name, parameter in known.items() if name in offered}
