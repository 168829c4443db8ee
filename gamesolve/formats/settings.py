"""What a reader is told besides the bytes, and how bytes become text."""

from dataclasses import dataclass
from typing import Literal

from gamesolve.model.errors import InputError

MatrixType = Literal["zero-sum", "symmetric", "team"]
Layout = Literal["matrix", "long"]
CellKind = Literal["numbers", "pairs"]


@dataclass(frozen=True)
class Settings:
    """The reading options of `load`, and the name of a game that gives none."""

    name: str = "game"
    type: MatrixType | None = None
    second: str | None = None
    layout: Layout | None = None
    aggregate: Literal["mean"] | None = None
    header: bool | None = None
    labels: bool | None = None
    cells: CellKind | None = None
    encoding: str | None = None
    discount: float | None = None
    horizon: int | None = None


def decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff")
    from charset_normalizer import from_bytes

    # An unrestricted guess garbles short Windows files.
    candidates = ["ascii", "utf_8", "utf_16", "cp1252"]
    if (best := from_bytes(data, cp_isolation=candidates, threshold=1.0).best()) is None:
        raise InputError("this is not UTF-8, UTF-16 or Windows-1252 text", "Give its --encoding")
    return str(best)
