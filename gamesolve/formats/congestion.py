"""Congestion games in YAML and JSON."""

from typing import Any

from gamesolve.formats.nodes import Node, NodeError
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.congestion_spec import (
    COST_FIX,
    COST_KEYS,
    POPULATION_KEYS,
    RESOURCE_KEYS,
    SpecError,
)

_KEYS = ("type", "name", "description", "resources", "populations", "$schema")


def read_congestion(root: Node, name: str) -> CongestionGame:
    fields = root.fields(_KEYS, required=("resources", "populations"))
    resources = {label: _resource(node) for label, node in fields["resources"].items().items()}
    populations = {label: _population(n) for label, n in fields["populations"].items().items()}
    name = fields["name"].text() if "name" in fields else name
    try:
        return CongestionGame(resources, populations, name=name)
    except SpecError as error:
        raise Node(None, error.keys).error(error.problem, error.fix) from None


def _resource(node: Node, keys: tuple[str, ...] = RESOURCE_KEYS) -> Any:
    if node.is_list:
        fix = "Write {polynomial: [c0, c1]} or {by_load: [1, 3, 8]}"
        raise node.error("a list alone does not say what the cost is", fix)
    if not node.is_mapping:
        try:
            return node.number()
        except NodeError as error:
            raise node.error(error.problem, COST_FIX) from None
    entries: dict[str, Any] = {}
    for key, field in node.fields(keys).items():
        if key in COST_KEYS:
            entries[key] = [entry.number() for entry in field.children()]
        else:
            entries[key] = _resource(field, COST_KEYS) if key == "cost" else field.text()
    return entries


def _population(node: Node) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, field in node.fields(POPULATION_KEYS).items():
        if key == "strategies":
            if field.is_list:
                raise field.error("the strategies have no names", "Write {top: [a, b], low: [c]}")
            entries[key] = {
                label: [resource.text() for resource in used.children()]
                for label, used in field.items().items()
            }
        else:
            entries[key] = field.number() if key == "count" else field.text()
    return entries
