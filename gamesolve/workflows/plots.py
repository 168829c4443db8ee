"""Which picture a report gets, and the file that holds it."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module

from gamesolve.formats.atomic import StrPath, write_atomically
from gamesolve.model.errors import NotApplicable
from gamesolve.model.report import Report
from gamesolve.output.pictures.files import Drawing, as_bytes, picture_format


def plot(report: Report, path: StrPath, *, inputs: Sequence[str] = ()) -> None:
    """Draw the report's picture in a .png, .svg or .pdf file, which may not be one of `inputs`."""
    file_format = picture_format(path)
    write_atomically(path, as_bytes(drawing_of(report), file_format), inputs)


def drawing_of(report: Report) -> Drawing:
    if getattr(report, "history", ()):
        name = "gap"
    elif report.game.form == "congestion":
        name = "network"
    else:
        raise NotApplicable(f"{report.method} has no picture of this game", "Leave out --plot")
    return partial(import_module(f"gamesolve.output.pictures.{name}").draw, report)
