"""Additive Colonel Blotto at any size, with best responses by dynamic programming."""

from collections.abc import Mapping
from functools import partial
from operator import gt, lt

import numpy as np

from gamesolve.generators.building import whole_number
from gamesolve.model.oracle_game import OracleGame
from gamesolve.numerics.arrays import Array, Number

Split = tuple[int, ...]  # the troops on each field

_MOST_FIELDS = 100
_MOST_TROOPS = 1_000


def additive_blotto(troops: int, fields: int, column_troops: int | None = None) -> OracleGame:
    """The payoff is the fields won less the fields lost. An action is a tuple of troops."""
    whole_number(fields, "the number of fields", 1, _MOST_FIELDS)
    armies = [
        whole_number(army, "the number of troops", 0, _MOST_TROOPS)
        for army in (troops, troops if column_troops is None else column_troops)
    ]
    return OracleGame(
        _lead,
        partial(_best_split, armies),
        [(army, *[0] * (fields - 1)) for army in armies],
        name=f"blotto {troops} {fields}",
        label=_label,
    )


def _lead(ours: Split, theirs: Split) -> int:
    return sum(map(gt, ours, theirs)) - sum(map(lt, ours, theirs))


def _label(split: Split) -> str:
    return "-".join(map(str, split))


def _best_split(armies: list[int], player: int, mixture: Mapping[Split, Number]) -> Split:
    """Only each field's own distribution matters, so the fields can be settled one by one."""
    army = armies[player]
    first, *others = _field_values(mixture, max(armies))[:, : army + 1]
    counts = np.arange(army + 1)
    left = counts[:, None] - counts  # by the troops at hand, and those sent to this field
    best, choices = first, []
    for values in others:
        totals = np.where(left >= 0, best[left] + values, -np.inf)
        choices.append(totals.argmax(axis=1))
        best = totals.max(axis=1)
    split = []
    for choice in reversed(choices):
        split.append(int(choice[army]))
        army -= split[-1]
    return army, *reversed(split)


def _field_values(mixture: Mapping[Split, Number], most: int) -> Array:
    """The chance of winning less that of losing, by field and troops sent. Fractions stay exact."""
    splits, weights = np.array(list(mixture)), np.array(list(mixture.values()))
    chances = np.zeros((splits.shape[1], most + 1), dtype=weights.dtype)
    np.add.at(chances, (np.arange(splits.shape[1]), splits), weights[:, None])
    return np.asarray(2 * chances.cumsum(axis=1) - chances - 1)
