"""From a drawing to the bytes of a file: the same on every run, and with no display."""

import io
import logging
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from gamesolve.formats.atomic import StrPath
from gamesolve.model.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing: TypeAlias = Callable[["Figure"], None]

# Each format, with the metadata that keeps the date out of it.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def picture_format(path: StrPath) -> str:
    """The format that the name of the file asks for, if it can be drawn here."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in _METADATA:
        raise InputError(f"--plot cannot write '{path}'", "End the name in .png, .svg or .pdf")
    if find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib", "Install it: pip install 'gamesolve[plot]'")
    return extension


def as_bytes(drawing: Drawing, file_format: str) -> bytes:
    from gamesolve.output.pictures.style import new_figure

    buffer = io.BytesIO()
    with new_figure() as figure, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        drawing(figure)
        figure.savefig(buffer, format=file_format, metadata=_METADATA[file_format])
    if file_format != "svg" and any("missing from" in str(each.message) for each in caught):
        logging.getLogger("gamesolve").info(
            "The picture's font lacks some letters of the labels. An .svg file keeps them."
        )
    return buffer.getvalue()
