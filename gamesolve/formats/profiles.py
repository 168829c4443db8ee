"""Strategies and distributions as people type them, or pass them from Python."""

import re
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from gamesolve.formats.numbers import parse_number
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.points import Joint, pure_profile, pure_strategy
from gamesolve.numerics.arrays import Exacts
from gamesolve.numerics.rationals import to_fraction

# Probabilities cut off after two or more digits, such as 0.33, are scaled to sum to 1.
_SUM_SLACK = Fraction(1, 99)
_PROFILE_FIX = (
    "Give an action per player ('rock,paper'), or a strategy per player with semicolons "
    "between ('1/2,1/2,0; rock=1/3,paper=2/3')"
)


def parse_profile(game: Game, profile: Any) -> tuple[Exacts, ...]:
    """A strategy per player, from text or from a sequence of names, vectors or mappings.

    In text, semicolons part the players. Without them it is an action per player, or else one
    strategy for all.
    """
    count = len(game.shape)
    if isinstance(profile, str):
        if profile.startswith("NE,") and profile.count(",") == sum(game.shape) > count:
            numbers = iter(profile.split(",")[1:])  # a line of Gambit's output
            return parse_profile(game, [list(islice(numbers, size)) for size in game.shape])
        if (cell := _named_cell(game, profile)) is not None:
            return pure_profile(game.shape, cell)
        parts = [part for part in re.split(r";|[\])]\s*,?\s*[\[(]", profile) if part.strip()]
        profile = parts * count if len(parts) == 1 else parts
    if not hasattr(profile, "__len__") or len(profile) != count:
        raise InputError(f"the profile needs a strategy for each of {count} players", _PROFILE_FIX)
    return tuple(parse_strategy(game, player, part) for player, part in enumerate(profile))


def parse_strategy(game: Game, player: int, strategy: Any) -> Exacts:
    """An action's name, "uniform", a probability per action, or names with probabilities."""
    size, owner = game.shape[player], game.players[player]
    if isinstance(strategy, str):
        text = strategy.strip()
        if text not in game.actions[player]:
            text = text.strip("[]() ")
            if text.lower() == "uniform":
                return np.full(size, Fraction(1, size))
            if "=" in text:
                strategy = [item.rpartition("=")[::2] for item in text.split(",")]
                return _by_name(game, player, strategy)
            items = text.replace(",", " ").split()
            if len(items) > 1 and all(re.match(r"[-+.\d]", item) for item in items):
                return parse_strategy(game, player, items)
        return pure_strategy(size, game.action_index(player, text))
    if isinstance(strategy, dict):
        return _by_name(game, player, list(strategy.items()))
    if not hasattr(strategy, "__len__") or len(strategy) != size:
        raise InputError(f"{owner} has {size} actions", f"Give {owner} a probability for each")
    return distribution(list(strategy), f"{owner}'s probabilities")


def parse_joint(game: Game, text: str) -> Joint:
    """Cells with probabilities, such as "stop,go=1/2; go,stop=1/2"."""
    chances = {}
    for part in filter(str.strip, text.split(";")):
        names, _, probability = part.rpartition("=")
        cell = _named_cell(game, names)
        if cell is None or cell in chances:
            raise InputError(
                f"'{part.strip()}' is not a new cell with a probability",
                "Give an action per player and a probability: 'stop,go=1/2; go,stop=1/2'",
            )
        chances[cell] = probability
    return Joint(np.array(list(chances)), distribution(list(chances.values()), "the probabilities"))


def distribution(values: list[Any], what: str) -> Exacts:
    """Exact probabilities that sum to 1."""
    try:
        numbers: list[Fraction] = [
            parse_number(v.strip()) if isinstance(v, str) else to_fraction(v) for v in values
        ]
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} are not all numbers", "Write them like 0.5 or 1/3") from None
    if any(number < 0 for number in numbers):
        raise InputError(f"{what} include a negative number", "Use numbers from 0 to 1")
    total = sum(numbers, Fraction(0))
    if abs(total - 1) > _SUM_SLACK:
        raise InputError(f"{what} sum to {float(total):g}", "Make them sum to 1")
    return np.array([number / total for number in numbers], dtype=object)


def _named_cell(game: Game, text: str) -> tuple[int, ...] | None:
    names = [name.strip() for name in re.split("[,;]", text.strip().strip("()"))]
    try:
        cell = tuple(game.action_index(p, name) for p, name in enumerate(names[: len(game.shape)]))
    except InputError:
        if len(names) == len(game.shape) and all(n.isalpha() and n != "uniform" for n in names):
            raise
        return None
    return cell if len(names) == len(game.shape) else None


def _by_name(game: Game, player: int, chances: list[tuple[Any, Any]]) -> Exacts:
    given = {game.action_index(player, str(name).strip()): value for name, value in chances}
    if len(given) < len(chances):
        raise InputError(f"an action of {game.players[player]} is named twice", "Name it once")
    return parse_strategy(game, player, [given.get(a, 0) for a in range(game.shape[player])])
