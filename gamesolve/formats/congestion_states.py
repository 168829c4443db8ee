"""How many take each route, as people type it, pass it from Python, or saved it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from gamesolve.formats.numbers import parse_number, quoted
from gamesolve.formats.results import Saved
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.congestion_spec import Population, Route
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import find_label

_FIX = "Say how many take each route, like 'top=3,bottom=2', with ';' between populations"


def parse_state(game: CongestionGame, claim: Any) -> State:
    """From text, or from a part for each population, in a sequence or by name.

    A part is one route for all its members, routes with counts, or a count per listed strategy.
    """
    if isinstance(claim, str):
        claim = _parts(game, claim)
    if isinstance(claim, Mapping):
        claim = _by_name(game, list(claim.items()))
    if not hasattr(claim, "__len__") or len(claim) != len(game.populations):
        raise InputError(
            f"routes are needed for each of {len(game.populations):,} populations", _FIX
        )
    return [
        _counts(
            population, ((_named(game, population, str(n)), k) for n, k in _pairs(population, part))
        )
        for population, part in zip(game.populations, claim, strict=True)
    ]


def saved_state(game: CongestionGame, entry: Saved) -> State:
    """Listed strategies are known by name, and paths by their edges."""
    state = []
    for population, taken in zip(
        game.populations, _by_name(game, entry["routes"].items()), strict=True
    ):
        routes = [
            _named(game, population, item["name"])
            if population.strategies
            else _path(game, population, _edges(game, item["resources"]))
            for item in taken
        ]
        state.append(_counts(population, zip(routes, (i["count"] for i in taken), strict=True)))
    return state


def _parts(game: CongestionGame, text: str) -> Any:
    parts = [part.strip() for part in text.split(";") if part.strip()]
    names = set(game.players)
    named = [(name.strip(), rest) for name, _, rest in (part.partition(":") for part in parts)]
    if all(name in names and rest for name, rest in named):
        return _by_name(game, named)
    if len(parts) == 1 and "=" not in text and text.count(",") + 1 == len(names) > 1:
        return parts[0].split(",")
    return parts * len(names) if len(parts) == 1 else parts


def _by_name(game: CongestionGame, named: Iterable[tuple[Any, Any]]) -> list[Any]:
    known, parts = set(game.players), {}
    for name, part in named:
        if str(name) not in known:
            raise InputError(f"'{name}' is no population", suggestion(str(name), game.players))
        if str(name) in parts:
            raise InputError(f"'{name}' is named twice", "Name each population once")
        parts[str(name)] = part
    for name in game.players:
        if name not in parts:
            raise InputError(f"no routes are given for {name}", _FIX)
    return [parts[name] for name in game.players]


def _pairs(population: Population, part: Any) -> Iterable[tuple[Any, Any]]:
    names = [route.name for route in population.strategies]
    if isinstance(part, str):
        if part.strip() in names or not {"=", ","} & set(part):
            return [(part, population.count)]
        part = [item for item in part.split(",") if item.strip()]
        if all("=" in item for item in part):
            return [item.rpartition("=")[::2] for item in part]
    if isinstance(part, Mapping):
        return part.items()
    if not hasattr(part, "__len__") or len(part) != len(names):
        raise InputError(f"the routes of {population.name} cannot be read", _FIX)
    return zip(names, part, strict=True)


def _counts(population: Population, taken: Iterable[tuple[Route, Any]]) -> dict[Route, int]:
    counts: dict[Route, int] = {}
    for route, given in taken:
        count = parse_number(str(given))
        if count < 0 or count.denominator != 1:
            problem = f"{quoted(str(given).strip())} is no count of {population.name}"
            raise InputError(problem, "Give whole numbers of players, not shares")
        if route in counts:
            raise InputError(f"a route of {population.name} is named twice", "Name it once")
        counts[route] = int(count)
    if (total := sum(counts.values())) != population.count:
        problem = f"the counts of {population.name} add up to {total:,}"
        raise InputError(problem, f"Make them add up to {population.count:,}")
    return {route: count for route, count in counts.items() if count}


def _named(game: CongestionGame, population: Population, name: str) -> Route:
    """A listed strategy; or a path by its nodes, "s > v > t", or by its edges, "a + b"."""
    if population.strategies:
        names = [route.name for route in population.strategies]
        name = name if name in names else name.strip()
        return population.strategies[find_label(name, names, f"strategy of {population.name}")]
    edges = _split(name, "+")
    if ">" not in name or all(edge in game.resource_index for edge in edges):
        return _path(game, population, _edges(game, edges))
    return _path(game, population, [_edge(game, *ends) for ends in pairwise(_split(name, ">"))])


def _split(name: str, mark: str) -> list[str]:
    return [part.strip() for part in name.split(f" {mark} " if f" {mark} " in name else mark)]


def _edge(game: CongestionGame, tail: str, head: str) -> int:
    for node in (tail, head):
        if node not in game.node_index:
            raise InputError(f"'{node}' is no node", suggestion(node, game.nodes))
    leaving = game.graph.leaving[game.node_index[tail]]
    edges = [edge for edge, node in leaving if node == game.node_index[head]]
    if not edges:
        raise InputError(f"no edge runs from '{tail}' to '{head}'", "Follow the edges' direction")
    if len(edges) > 1:
        problem = f"{len(edges)} edges run from '{tail}' to '{head}'"
        raise InputError(problem, "Name the route by its edges, like 'a + b'")
    return edges[0]


def _edges(game: CongestionGame, names: Sequence[str]) -> list[int]:
    for name in names:
        if name not in game.resource_index:
            fix = "Name a route by its nodes, like 's > v > t', or by its edges, like 'a + b'"
            raise InputError(f"'{name}' is no edge", fix)
    return [game.resource_index[name] for name in names]


def _path(game: CongestionGame, population: Population, edges: list[int]) -> Route:
    nodes = [population.source, *(game.graph.heads[edge] for edge in edges)]
    joined = [*(game.graph.tails[edge] for edge in edges), population.sink] == nodes
    if not joined or len(set(nodes)) < len(nodes):
        source, sink = game.nodes[population.source], game.nodes[population.sink]
        raise InputError(
            f"a route of {population.name} is no path from '{source}' to '{sink}'",
            "Give its steps in order, and visit no node twice",
        )
    return Route(tuple(edges))
