"""Families of games."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gamesolve.generators.building import whole_number
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import AnyGame
from gamesolve.model.targets import function_at


@dataclass(frozen=True)
class Family:
    """A function `([random,] sizes..., *, options...) -> Game`, imported only when it is used.

    Its docstring is shown in the list of families.
    """

    target: str  # "module:function", in this package
    sizes: str  # their names
    example: str

    @property
    def function(self) -> Callable[..., AnyGame]:
        function: Callable[..., AnyGame] = function_at(__name__, self.target)
        return function


FAMILIES = {
    "random": Family("random_games:uniform", "ACTIONS...", "3 3"),
    "zero-sum": Family("random_games:zero_sum", "ACTIONS...", "3 3"),
    "covariance": Family("random_games:covariance", "ACTIONS...", "3 3"),
    "blotto": Family("contests:blotto", "TROOPS FIELDS", "5 3"),
    "ranking": Family("contests:ranking", "LEVELS", "5"),
    "tournament": Family("contests:tournament", "NODES SET_SIZE", "5 2"),
    "kuhn": Family("poker:kuhn", "", ""),
    "auction": Family("auctions:auction", "VALUES...", "4 3"),
    "first-price": Family("auctions:first_price", "VALUES...", "4 3"),
    "second-price": Family("auctions:second_price", "VALUES...", "4 3"),
    "unit-vector": Family("hard_games:unit_vector", "ACTIONS", "5"),
    "sgc": Family("hard_games:sgc", "K", "2"),
    "many-equilibria": Family("hard_games:many_equilibria", "ACTIONS", "6"),
    "long-path": Family("hard_games:long_path", "ACTIONS", "6"),
    "stochastic": Family("stochastic_games:general_sum", "STATES ACTIONS...", "4 2 2"),
    "stochastic-zero-sum": Family("stochastic_games:zero_sum", "STATES ACTIONS...", "4 2 2"),
    "stochastic-team": Family("stochastic_games:team", "STATES ACTIONS...", "4 2 2"),
    "soccer": Family("grid_games:soccer", "", ""),
    "grid": Family("grid_games:grid", "NUMBER", "1"),
}


def generate(family: str, /, *sizes: int, seed: int = 0, **options: Any) -> Any:
    """A game of the named family. The same arguments always give the same game."""
    if family not in FAMILIES:
        raise InputError(f"there is no family '{family}'", suggestion(family, FAMILIES))
    chosen = FAMILIES[family]
    parameters = inspect.signature(chosen.function).parameters
    _check_options(family, options, [n for n, p in parameters.items() if p.kind is p.KEYWORD_ONLY])
    if not (sizes if chosen.sizes.endswith("...") else len(sizes) == len(chosen.sizes.split())):
        raise InputError(
            f"{family} takes {chosen.sizes or 'no sizes'}",
            f"Try: gamesolve generate {family} {chosen.example}".rstrip(),
        )
    arguments: list[Any] = [whole_number(size, "a size", 0) for size in sizes]
    name = " ".join(map(str, [family, *arguments]))
    seed = whole_number(seed, "--seed", 0)
    if "random" in parameters:
        from numpy.random import default_rng

        arguments.insert(0, default_rng(seed))
    game = chosen.function(*arguments, **options)
    settings = [_setting(*option) for option in sorted(options.items()) if option[1] is not None]
    if seed and "random" in parameters:
        settings.append(f"seed {seed}")
    game.name = ", ".join([name, *settings])
    return game


def _check_options(family: str, options: dict[str, Any], known: list[str]) -> None:
    for name in options:
        if name not in known:
            flags = [_flag(option) for option in known]
            fix = suggestion(_flag(name), flags) if flags else "Leave it out"
            raise InputError(f"{family} has no option {_flag(name)}", fix)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _setting(name: str, value: Any) -> str:
    words = name.replace("_", " ")
    return words if value is True else f"{words} {value}"
