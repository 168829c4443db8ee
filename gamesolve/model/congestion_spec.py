"""The resources and populations of a congestion game, checked as they are given."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from gamesolve.model.errors import InputError, suggestion
from gamesolve.numerics.rationals import to_fraction

MAX_USERS = 10**12
MAX_RESOURCES = 100_000
MAX_POPULATIONS = 100_000
MAX_DEGREE = 16

COST_KEYS = ("polynomial", "by_load")
RESOURCE_KEYS = ("from", "to", "cost", *COST_KEYS)
POPULATION_KEYS = ("count", "strategies", "source", "sink")

Keys: TypeAlias = tuple[str | int, ...]
COST_FIX = "Write a number, {polynomial: [0, 1]} or {by_load: [1, 3, 8]}"


class SpecError(InputError):
    """`keys` lead to the entry at fault, so that a reader can find its line."""

    keys: Keys = ()


def fault(keys: Keys, problem: str, fix: str) -> SpecError:
    error = SpecError(problem, fix, ".".join(key for key in keys if isinstance(key, str)))
    error.keys = keys
    return error


class Route(NamedTuple):
    """A listed strategy, which has a name, or the edges of a path in order."""

    resources: tuple[int, ...]
    name: str = ""


@dataclass(frozen=True)
class Resource:
    name: str
    kind: Literal["polynomial", "by_load"]
    numbers: tuple[Fraction, ...]
    ends: tuple[str, str] | None


@dataclass(frozen=True)
class Population:
    """With no `strategies`, its members take any path from node `source` to node `sink`."""

    name: str
    count: int
    strategies: tuple[Route, ...] = ()
    source: int = -1
    sink: int = -1


def named_entries(given: Any, keys: Keys, most: int) -> dict[str, Any]:
    if not isinstance(given, Mapping) or not given:
        raise fault(keys, f"there are no {keys[-1]} by name", "Give at least one 'name: value'")
    if len(given) > most:
        raise fault(keys, f"there are {len(given):,} {keys[-1]}", f"Use at most {most:,}")
    entries = {str(name): value for name, value in given.items()}
    if len(entries) < len(given) or "" in entries:
        raise fault(keys, "a name is empty or repeated", "Give each a name of its own")
    return entries


def checked_resource(name: str, given: Any) -> Resource:
    keys: Keys = ("resources", name)
    ends = None
    if isinstance(given, Mapping):
        _check_keys(given, RESOURCE_KEYS, keys)
        if "from" in given or "to" in given:
            ends = _ends(given, "from", "to", keys)
        given = {key: value for key, value in given.items() if key not in ("from", "to")}
        if list(given) == ["cost"]:
            given, keys = given["cost"], (*keys, "cost")
    if not isinstance(given, Mapping):
        return Resource(name, "polynomial", (_number(given, keys, COST_FIX),), ends)
    if len(given) != 1:
        raise fault(keys, f"'{name}' needs one cost, and has {len(given)}", COST_FIX)
    _check_keys(given, COST_KEYS, keys)
    [(kind, values)] = given.items()
    keys = (*keys, kind)
    numbers = tuple(_number(value, keys, COST_FIX) for value in _listed(values, keys, COST_FIX))
    if not numbers:
        raise fault(keys, "the list is empty", COST_FIX)
    if kind == "polynomial" and len(numbers) > MAX_DEGREE + 1:
        raise fault(keys, f"the degree is {len(numbers) - 1:,}", f"Use at most {MAX_DEGREE}")
    return Resource(name, kind, numbers, ends)


def checked_population(
    name: str, given: Any, resources: Mapping[str, int], nodes: Mapping[str, int]
) -> Population:
    keys: Keys = ("populations", name)
    fix = "Give 'strategies', or in a network 'source' and 'sink'"
    if not isinstance(given, Mapping):
        raise fault(keys, "a population is a mapping", fix)
    _check_keys(given, POPULATION_KEYS, keys)
    count_fix = f"Give a whole number from 1 to {MAX_USERS:,}"
    count = _number(given.get("count", 1), (*keys, "count"), count_fix)
    if count.denominator != 1 or not 1 <= count <= MAX_USERS:
        raise fault((*keys, "count"), "this is no count of players", count_fix)
    routed = "source" in given or "sink" in given
    if routed == ("strategies" in given):
        raise fault(keys, f"'{name}' has {'two kinds of' if routed else 'no'} routes", fix)
    if not routed:
        keys = (*keys, "strategies")
        listed = named_entries(given["strategies"], keys, MAX_RESOURCES)
        routes = (
            _strategy(label, used, resources, (*keys, label)) for label, used in listed.items()
        )
        return Population(name, int(count), tuple(routes))
    if not nodes:
        raise fault(keys, "there is no network to cross", "Give each resource 'from' and 'to'")
    source, sink = _ends(given, "source", "sink", keys)
    for key, node in (("source", source), ("sink", sink)):
        if node not in nodes:
            raise fault((*keys, key), f"no edge touches '{node}'", suggestion(node, nodes))
    return Population(name, int(count), source=nodes[source], sink=nodes[sink])


def _strategy(name: str, given: Any, resources: Mapping[str, int], keys: Keys) -> Route:
    used: dict[int, None] = {}
    for position, label in enumerate(map(str, _listed(given, keys, "List its resources: [a, b]"))):
        if label not in resources:
            problem = f"there is no resource '{label}'"
            raise fault((*keys, position), problem, suggestion(label, resources))
        if resources[label] in used:
            raise fault((*keys, position), f"'{label}' is used twice", "List each resource once")
        used[resources[label]] = None
    return Route(tuple(used), name)


def _ends(given: Mapping[str, Any], first: str, last: str, keys: Keys) -> tuple[str, str]:
    for key in (first, last):
        if key not in given:
            raise fault(keys, f"'{key}' is missing", f"Give both '{first}' and '{last}'")
    start, end = str(given[first]), str(given[last])
    if start == end:
        raise fault((*keys, last), f"'{first}' and '{last}' are both '{end}'", "Name two nodes")
    return start, end


def _check_keys(given: Mapping[str, Any], known: Collection[str], keys: Keys) -> None:
    for key in given:
        if key not in known:
            raise fault(keys, f"unknown key '{key}'", suggestion(str(key), known))


def _listed(given: Any, keys: Keys, fix: str) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise fault(keys, "a list is needed", fix)
    return list(given)


def _number(given: Any, keys: Keys, fix: str) -> Fraction:
    try:
        if not isinstance(given, str):
            return given if type(given) is Fraction else to_fraction(given)
    except (TypeError, ValueError, OverflowError):
        pass
    raise fault(keys, "a finite number is needed", fix)
