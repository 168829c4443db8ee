"""From a path to games."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gamesolve.formats.numbers import parse_number
from gamesolve.model.game import AnyGame, Game


def load(path: str | PathLike[str]) -> Any:
    """The game in a file, or on standard input for "-"."""
    import yaml

    text = sys.stdin.read() if path == "-" else Path(path).read_text()
    document = yaml.load(text, yaml.BaseLoader)
    cells = np.vectorize(parse_number, otypes=[object])(document["table"])
    return Game(
        np.moveaxis(cells, -1, 0),
        players=document.get("players"),
        actions=document.get("actions"),
        name=document.get("name", Path(path).stem),
    )


def pending_games(path: str, **options: Any) -> Iterator[tuple[str, Callable[[], AnyGame]]]:
    """For each game in a file, where it is and a picklable call that parses it."""
    yield path, partial(load, path, **options)
