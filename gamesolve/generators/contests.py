"""Contests between two players: Colonel Blotto, ranking games and tournament games."""

from itertools import combinations
from typing import Annotated, Literal, get_args

import numpy as np
from numpy.random import Generator

from gamesolve.generators.building import check_shape, count_subsets, divided, whole_number
from gamesolve.generators.random_games import default_high
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import Game
from gamesolve.model.options import Option
from gamesolve.numerics.arrays import Array, Ints

Scoring = Literal["majority", "additive", "values"]

_MOST_FIELDS = 100
_MOST_TROOPS = 10**6
_MOST_NODES = 1000
_HIGHEST_FIELD_VALUE = 100
_LARGEST_SCORE_STEP = 10


def blotto(
    random: Generator,
    troops: int,
    fields: int,
    *,
    scoring: Annotated[
        Scoring,
        Option(
            "blotto: who takes more fields wins (majority, the default), fields won less fields "
            "lost (additive), or each player's own random value for each field (values)."
        ),
    ] = "majority",
    column_troops: Annotated[
        int | None, Option("blotto: the second player's troops, if they differ.", metavar="N")
    ] = None,
) -> Game:
    """Colonel Blotto: split troops over fields."""
    if scoring not in get_args(Scoring):
        fix = suggestion(str(scoring), get_args(Scoring))
        raise InputError(f"--scoring cannot be '{scoring}'", fix)
    whole_number(fields, "FIELDS", 1, _MOST_FIELDS)
    armies = [
        whole_number(army, "the number of troops", 0, _MOST_TROOPS)
        for army in (troops, troops if column_troops is None else column_troops)
    ]
    check_shape([count_subsets(army + fields - 1, fields - 1) for army in armies])
    splits = [_splits(army, fields) for army in armies]
    actions = [["-".join(map(str, split)) for split in own.tolist()] for own in splits]
    if scoring != "values":
        lead = _lead(splits, np.ones(fields, np.int16))
        return Game(np.sign(lead) if scoring == "majority" else lead, actions=actions)
    values = random.integers(1, _HIGHEST_FIELD_VALUE, (2, fields), np.int16, endpoint=True)
    doubled = [
        values[0].sum() + _lead(splits, values[0]),
        values[1].sum() - _lead(splits, values[1]),
    ]
    return Game(divided(np.array(doubled), 2), actions=actions)


def ranking(random: Generator, levels: int) -> Game:
    """The higher score wins; effort costs."""
    check_shape([levels, levels])
    scores = random.integers(1, _LARGEST_SCORE_STEP, (2, levels), endpoint=True).cumsum(axis=1)
    prize = default_high(levels) + 1
    costs = [np.sort(random.choice(prize, levels, replace=False)) for _ in range(2)]
    winnings = (1 + np.sign(scores[0][:, None] - scores[1])) * (prize // 2)
    payoffs = np.array([winnings - costs[0][:, None], prize - winnings - costs[1]])
    efforts = [f"effort-{level + 1}" for level in range(levels)]
    return Game(divided(payoffs, prize), actions=[efforts, efforts])


def tournament(random: Generator, nodes: int, set_size: int) -> Game:
    """A node against a set of nodes; win or lose."""
    whole_number(nodes, "NODES", 1, _MOST_NODES)
    whole_number(set_size, "SET_SIZE", 1, nodes)
    check_shape([nodes, count_subsets(nodes, set_size)])
    coins = random.random((nodes, nodes)) < 0.5
    beats = np.triu(coins, 1) | np.triu(~coins, 1).T
    sets = _subsets(nodes, set_size)
    payoffs = np.zeros((2, nodes, len(sets)), dtype=bool)
    payoffs[0] = True
    for members in sets.T:
        payoffs[0] &= beats[:, members]
        payoffs[1, members, np.arange(len(sets))] = True
    names = [f"n{node + 1}" for node in range(nodes)]
    set_names = ["+".join(names[node] for node in members) for members in sets.tolist()]
    return Game(payoffs, actions=[names, set_names])


def _subsets(size: int, chosen: int) -> Ints:
    return np.array(list(combinations(range(size), chosen)), dtype=np.int64)


def _splits(troops: int, fields: int) -> Ints:
    """Each way to place dividers in a line of troops, with most on the first field first."""
    places = troops + fields - 1
    dividers = _subsets(places, fields - 1)[::-1]
    return np.diff(dividers, axis=1, prepend=-1, append=places) - 1


def _lead(splits: list[Ints], values: Array) -> Array:
    """The value of the fields that the first player wins, less that of those lost."""
    lead = np.zeros((len(splits[0]), len(splits[1])), np.int16)
    for ours, theirs, value in zip(splits[0].T, splits[1].T, values, strict=True):
        lead += value * (ours[:, None] > theirs)
        lead -= value * (ours[:, None] < theirs)
    return lead
