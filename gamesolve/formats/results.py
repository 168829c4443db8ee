"""Saved results, read back for `verify` and `check`."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.points import Joint, Point
from gamesolve.model.report import SCHEMA
from gamesolve.numerics.arrays import Array

Saved = dict[str, Any]

_FIX = "Give a file that a solver wrote with --json"
_SUM_SLACK = 1e-6
_MAX_SAVED_DIGITS = 200_000


def read_result(path: str) -> Saved:
    try:
        document = json.loads(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror})", _FIX, file=path) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError("this is not one JSON document", _FIX, place, path) from None
    except (ValueError, RecursionError):
        raise InputError("this is not a JSON result", _FIX, file=path) from None
    if not isinstance(document, dict) or not document.keys() & {"equilibria", "method"}:
        raise InputError("this is not a result", _FIX, file=path)
    if document.get("schema", SCHEMA) != SCHEMA:
        raise InputError("the result has a newer schema", "Upgrade gamesolve", file=path)
    for section in ("game", "options", "reading"):
        if not isinstance(document.get(section, {}), dict):
            raise InputError(f"'{section}' is not a mapping", _FIX, file=path)
    return document


@contextmanager
def reading_saved() -> Iterator[None]:
    """Inside, a missing field or one of the wrong kind is the saved result's fault."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"the result lacks the field {error}", _FIX) from None
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError):
        raise InputError("the result has a field of the wrong kind", _FIX) from None


def reading_to_record(game_path: str, reading: Mapping[str, Any]) -> dict[str, Any]:
    """A second file is recorded relative to the game's, so that the two can move together."""
    recorded = dict(reading)
    if "second" in recorded:
        recorded["second"] = os.path.relpath(recorded["second"], Path(game_path).parent)
    return recorded


def recorded_reading(game_path: str, saved: Saved) -> dict[str, Any]:
    reading = dict(saved.get("reading", {}))
    if "second" in reading:
        reading["second"] = str(Path(game_path).parent / str(reading["second"]))
    if Path(game_path).suffix:  # the format was recorded for standard input
        reading.pop("input_format", None)
    return reading


def saved_fraction(text: Any) -> Fraction:
    """Exact answers may have more digits than a game file may, or than `int` accepts."""
    top, _, bottom = str(text).partition("/")
    if max(len(top), len(bottom)) < 4000:
        return Fraction(int(top), int(bottom or 1))
    if max(len(top), len(bottom)) > _MAX_SAVED_DIGITS:
        problem = f"the result has a number of over {_MAX_SAVED_DIGITS:,} digits"
        raise InputError(problem, "Save it with --float")
    from flint import fmpz

    return Fraction(int(fmpz(top)), int(fmpz(bottom or "1")))


def saved_distribution(floats: Sequence[Any], fractions: Sequence[Any] | None) -> Array:
    """Saved probabilities: the exact ones where there are any, which the floats must agree with."""
    vector: Array = np.array([float(p) for p in floats])
    if not (vector.min() >= 0 and abs(vector.sum() - 1) <= _SUM_SLACK):
        raise InputError("the result's probabilities are negative or do not sum to 1", _FIX)
    if fractions is None:
        return np.asarray(vector / vector.sum())
    exact = np.array([saved_fraction(text) for text in fractions], dtype=object)
    agree = len(exact) == len(vector) and np.abs(exact.astype(float) - vector).max() <= _SUM_SLACK
    if not agree or min(exact) < 0 or sum(exact) != 1:
        raise InputError(
            "the result's exact probabilities differ from its decimal ones or do not sum to 1",
            'Change both, or set "exact" to null',
        )
    return exact


def saved_points(game: Game, saved: Saved) -> list[Point]:
    """The saved equilibria on this game's axes, where its players or actions were reordered."""
    with reading_saved():
        described = saved.get("game", {})
        players = _order(game.players, described.get("players", game.players), "players")
        names = described.get("actions") or game.actions
        actions = [
            _order(own, names[theirs], f"actions of {name}")
            for name, own, theirs in zip(game.players, game.actions, players, strict=True)
        ]
        index_of = [
            {names[p][a]: k for k, a in enumerate(order)}
            for p, order in zip(players, actions, strict=True)
        ]
        return [
            _joint(entry, players, index_of)
            if entry.get("distribution")
            else _profile(entry, players, actions)
            for entry in saved["equilibria"]
        ]


def _order(own: Sequence[str], theirs: Sequence[str], what: str) -> list[int]:
    """Where each of our labels stands among the saved ones; by position if they were renamed."""
    if len(own) != len(theirs):
        raise InputError(
            f"the result has {len(theirs)} {what}, and the game {len(own)}",
            "Give the game that the result was made from",
        )
    position = {label: k for k, label in enumerate(theirs)}
    return [position[label] for label in own] if position.keys() == set(own) else [*range(len(own))]


def _profile(entry: Saved, players: list[int], actions: list[list[int]]) -> Point:
    floats = entry["strategies"]
    exact = (entry.get("exact") or {}).get("strategies") or entry.get("fractions")
    sizes = [len(floats[p]) for p in players if p < len(floats)]
    if len(floats) != len(players) or sizes != [len(order) for order in actions]:
        raise InputError("the result's strategies do not have the game's shape", _FIX)
    return [
        saved_distribution(floats[p], exact[p] if exact else None)[order]
        for p, order in zip(players, actions, strict=True)
    ]


def _joint(entry: Saved, players: list[int], index_of: list[dict[str, int]]) -> Joint:
    cells = [
        tuple(index[item["actions"][p]] for p, index in zip(players, index_of, strict=True))
        for item in entry["distribution"]
    ]
    if len(set(cells)) < len(cells):
        raise InputError("the result's distribution lists a cell twice", _FIX)
    floats = [item["probability"] for item in entry["distribution"]]
    exact = (entry.get("exact") or {}).get("distribution")
    return Joint(np.array(cells), saved_distribution(floats, exact))
