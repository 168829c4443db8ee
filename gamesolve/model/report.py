"""What a command returns, and its way into JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from gamesolve.model.game import AnyGame
from gamesolve.model.run import StopReason
from gamesolve.model.version import VERSION

SCHEMA = 1


@dataclass(frozen=True, kw_only=True, eq=False)
class Report:
    """The part that every answer shares. `gamesolve.solve` fills in how it was asked for.

    `view` names the module in `gamesolve.output.views` that shows this kind of report.
    """

    view: ClassVar[str]

    game: AnyGame
    method: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)  # options that the file was read with
    stopped: StopReason | None = None
    notes: tuple[str, ...] = ()
    stats: Mapping[str, Any] = field(default_factory=dict)
    trace: tuple[Mapping[str, Any], ...] | None = None

    @property
    def exit_code(self) -> int:
        return {None: 0, "interrupted": 130}.get(self.stopped, 3)

    def findings(self) -> dict[str, Any]:
        """The JSON fields that are particular to this kind of report."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        document = {
            "schema": SCHEMA,
            "game": self.game.to_dict(),
            "version": VERSION,
            "method": self.method,
            "options": plain(self.options),
            **self.findings(),
        }
        if self.reading:
            document["reading"] = plain(self.reading)
        if self.stopped:
            document["stopped"] = self.stopped
        if self.notes:
            document["notes"] = list(self.notes)
        document["stats"] = plain(self.stats)
        if self.trace is not None:
            document["trace"] = plain(self.trace)
        return document


def plain(value: Any) -> Any:
    """`value` in JSON's types. A Fraction becomes text such as "1/3"."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tolist()
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return value.item() if isinstance(value, np.generic) else str(value)


def fraction_text(value: Fraction | int) -> str:
    try:
        return str(value)
    except ValueError:  # Python refuses to print integers of over 4,300 digits
        from flint import fmpq

        return str(fmpq(value.numerator, value.denominator))
