"""A YAML or JSON document, from its text to a game of whichever form it names."""

import json
from typing import Any

from gamesolve.formats.nodes import Node, NodeError
from gamesolve.formats.normal_form import read_normal_form
from gamesolve.formats.settings import Settings
from gamesolve.model.errors import InputError
from gamesolve.model.game import AnyGame
from gamesolve.model.limits import MAX_NESTING
from gamesolve.model.targets import function_at

# `type` -> "module:function" in this package. It is called with the root node and a default name.
FORMS = {"congestion": "congestion:read_congestion", "stochastic": "stochastic:read_stochastic"}

_JSON = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=tuple
)


def read_yaml(data: bytes, settings: Settings) -> AnyGame:
    from gamesolve.formats.yaml_tree import parse_yaml

    source = data.decode(settings.encoding) if settings.encoding else data
    return _placed_game(parse_yaml(source), source, settings)


def read_json(data: bytes, settings: Settings) -> AnyGame:
    text = _json_text(data, settings)
    return _placed_game(_parse_json(text), text, settings)


def read_yaml_or_json(data: bytes, settings: Settings) -> AnyGame:
    if not data.lstrip().startswith(b"{"):
        return read_yaml(data, settings)
    text = _json_text(data, settings)
    try:
        tree = _parse_json(text)
    except InputError:
        if text.lstrip().startswith('{"'):
            raise
        return read_yaml(data, settings)
    return _placed_game(tree, text, settings)


def read_json_line(line: str, number: int, settings: Settings) -> AnyGame:
    """One line of a .jsonl file."""
    try:
        return _game(Node(_parse_json(line)), f"{settings.name}-{number}", settings)
    except InputError as error:
        within = error.place.removeprefix("line 1, ")
        error.place = f"line {number}, {within}" if within else f"line {number}"
        if "\0" in line:
            error.fix = "If the file is UTF-16, give --encoding utf-16"
        raise


def _json_text(data: bytes, settings: Settings) -> str:
    return data.decode(settings.encoding or json.detect_encoding(data)).removeprefix("\ufeff")


def _parse_json(text: str) -> Any:
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        fix = "Check the commas, brackets and double quotes"
        if error.msg == "Extra data" and text[error.pos] == "{":
            fix = "For a game on each line, give --input-format jsonl"
        problem = f"this is not valid JSON: {error.msg[0].lower()}{error.msg[1:]}"
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(problem.removesuffix(" at"), fix, place) from None
    except RecursionError:
        problem = f"lists are nested over {MAX_NESTING} deep"
        raise InputError(problem, "Check the brackets") from None


def _placed_game(tree: Any, source: bytes | str, settings: Settings) -> AnyGame:
    try:
        return _game(Node(tree), settings.name, settings)
    except NodeError as error:
        if error.path:
            from gamesolve.formats.yaml_tree import locate

            if line := locate(source, error.path, error.at_key):
                error.place = line if error.at_key else f"{line} ({error.place})"
        raise


def _game(root: Node, name: str, settings: Settings) -> AnyGame:
    if not root.is_mapping:
        raise root.error(
            f"a game is a mapping with keys, not {root.kind}",
            "Write 'payoffs: [[1, -1], [-1, 1]]', or name the format with --input-format",
        )
    for key, value in root.value:
        if key.lower() == "type" and isinstance(value, str) and value.lower() in FORMS:
            game: AnyGame = function_at("gamesolve.formats", FORMS[value.lower()])(root, name)
            return game
    keys = {key.lower() for key, _ in root.value}
    if {"resources", "populations"} <= keys:
        raise root.error("only a congestion game has resources", "Write 'type: congestion'")
    return read_normal_form(root, name, settings.type, FORMS)
