"""A small congestion game as payoff tensors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamesolve.model.congestion import CongestionGame
from gamesolve.model.congestion_spec import Route
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import Game
from gamesolve.model.limits import MAX_PLAYERS
from gamesolve.numerics.arrays import Array
from gamesolve.numerics.rationals import Rationals
from gamesolve.numerics.whole_numbers import exact_quotients

MAX_EXPANDED_PAYOFFS = 2_000_000
MAX_EXPANDED_PATHS = 1_000
_EXACT_IN_FLOATS = 2**53
_FLOAT_DIGITS = 15


def expanded(game: CongestionGame) -> Game:
    listed = game.listed_routes(MAX_EXPANDED_PATHS) if game.size <= MAX_PLAYERS else None
    members = zip(game.populations, listed or (), strict=False)
    routes = [own for population, own in members for _ in range(population.count)]
    if not routes or game.size * math.prod(map(len, routes)) > MAX_EXPANDED_PAYOFFS:
        raise NotApplicable(
            f"this {game.headline()}, is too large for a payoff table",
            "Use nash, brd, potential, poa or verify",
        )
    costs = _scaled_costs(game, routes)
    numbers = exact_quotients(costs, game.denominator)
    if _are_short_decimals(costs, game.denominator):
        numbers = Rationals(numbers.floats)
    return Game(
        numbers,
        players=[
            population.name if population.count == 1 else f"{population.name} {member + 1}"
            for population in game.populations
            for member in range(population.count)
        ],
        actions=[list(map(game.route_name, own)) for own in routes],
        name=game.name,
        sense="cost",
    )


def _scaled_costs(game: CongestionGame, routes: Sequence[Sequence[Route]]) -> Array:
    shape = tuple(map(len, routes))
    tables = [[curve.near(load) for load in range(game.size + 1)] for curve in game.curves]
    largest = max(game.denominator, sum(max(map(abs, table)) for table in tables))
    costs = np.zeros((game.size, *shape), np.int64 if largest < _EXACT_IN_FLOATS else object)
    users: dict[int, dict[int, list[int]]] = {}  # by resource and player, the actions that use it
    for player, own in enumerate(routes):
        for action, route in enumerate(own):
            for resource in route.resources:
                users.setdefault(resource, {}).setdefault(player, []).append(action)
    for resource, by_player in users.items():
        where: dict[int, Any] = {p: (*[slice(None)] * p, own) for p, own in by_player.items()}
        loads = np.zeros(shape, np.int8)
        for cells in where.values():
            loads[cells] += 1
        table = np.array(tables[resource], costs.dtype)
        for player, cells in where.items():
            costs[player][cells] += table[loads[cells]]
    return costs


def _are_short_decimals(costs: Array, denominator: int) -> bool:
    """Then floats stand for them exactly, which is far faster than fractions."""
    power = next((10**k for k in range(_FLOAT_DIGITS) if 10**k % denominator == 0), 0)
    return power > 0 and int(np.abs(costs).max()) * power < 10**_FLOAT_DIGITS * denominator
