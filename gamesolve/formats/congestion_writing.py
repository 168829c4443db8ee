"""A congestion game as YAML or JSON, which reads back exactly."""

import json
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gamesolve.formats.numbers import number_text
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.congestion_spec import Population, Resource
from gamesolve.model.game import AnyGame


def write_congestion(game: AnyGame, format: str, yaml_text: Callable[[str], str]) -> str:
    """As yaml, json or jsonl. `yaml_text` puts a label in quotes where YAML needs them."""
    assert isinstance(game, CongestionGame)
    quote = yaml_text if format == "yaml" else json.dumps

    def flow(value: Any) -> str:
        if isinstance(value, dict):
            return f"{{{', '.join(entries(value))}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(flow, value))}]"
        if isinstance(value, str):
            return quote(value)
        text = number_text(Fraction(value))
        return f'"{text}"' if "/" in text and format != "yaml" else text

    def entries(mapping: dict[str, Any]) -> list[str]:
        return [f"{quote(key)}: {flow(value)}" for key, value in mapping.items()]

    head = {"name": game.name, "type": game.form}
    sections = {
        "resources": {resource.name: _resource(resource) for resource in game.resources},
        "populations": {p.name: _population(game, p) for p in game.populations},
    }
    if format == "jsonl":
        return flow(head | sections) + "\n"
    if format == "yaml":
        blocks = ["\n  ".join([f"{key}:", *entries(part)]) for key, part in sections.items()]
        return "\n".join(entries(head) + blocks) + "\n"
    blocks = [
        f'"{k}": {{\n    ' + ",\n    ".join(entries(p)) + "\n  }" for k, p in sections.items()
    ]
    return "{\n  " + ",\n  ".join(entries(head) + blocks) + "\n}\n"


def _resource(resource: Resource) -> Any:
    constant = resource.kind == "polynomial" and len(resource.numbers) == 1
    cost = resource.numbers[0] if constant else {resource.kind: list(resource.numbers)}
    return (
        {"from": resource.ends[0], "to": resource.ends[1], "cost": cost} if resource.ends else cost
    )


def _population(game: CongestionGame, population: Population) -> dict[str, Any]:
    if not population.strategies:
        source, sink = game.nodes[population.source], game.nodes[population.sink]
        return {"count": population.count, "source": source, "sink": sink}
    strategies = {
        route.name: [game.resources[resource].name for resource in route.resources]
        for route in population.strategies
    }
    return {"count": population.count, "strategies": strategies}
