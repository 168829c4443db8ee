"""From a game to a file that reads back as the same game, or with a notice of what it lost."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Sequence
from os import PathLike, fspath
from os.path import splitext
from typing import Any

from gamesolve.formats.atomic import write_atomically
from gamesolve.formats.csv_games import csv_cell, write_csv
from gamesolve.formats.matrices import stated_numbers
from gamesolve.formats.nfg import nfg_notices, write_nfg
from gamesolve.formats.npy import write_npy
from gamesolve.formats.numbers import number_texts
from gamesolve.formats.reading import EXTENSIONS
from gamesolve.model.errors import InputError, NotApplicable, suggestion
from gamesolve.model.game import AnyGame, Game

_PLAIN_YAML = re.compile(r"[^\W\d_](?:[\w '.-]*\w)?")
_YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_KEEP_WHOLE = "Keep it as YAML or JSON"


def save(
    game: AnyGame,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    inputs: Iterable[str] = (),
) -> None:
    """Write a game, in the format that the extension names, unless `path` is one of `inputs`."""
    write_atomically(path, file_content(game, format or format_for(fspath(path))), inputs)


def format_for(path: str) -> str:
    extension = splitext(path)[1].lower()
    if extension not in EXTENSIONS:
        problem = "the extension names no format of games"
        raise InputError(problem, suggestion(extension, EXTENSIONS), file=path)
    return str(EXTENSIONS[extension])


def file_content(game: AnyGame, format: str) -> str | bytes:
    if format != "npy":
        return dumps(game, format)
    game = normal_form(game)
    data, rounded = write_npy(game)
    if rounded:
        _notice(f".npy holds floats, so this loses exactness: {rounded:,} payoffs are rounded")
    unnamed = Game(game.numbers)
    if (game.players, game.actions) != (unnamed.players, unnamed.actions):
        _notice(".npy keeps no names of players or actions")
    _notice_costs(game, format)
    return data


def dumps(game: AnyGame, format: str = "yaml") -> str:
    """As yaml, json, jsonl (one line), csv, tsv, long-csv or nfg."""
    if format not in _WRITERS:
        raise InputError(f"there is no text format '{format}'", suggestion(format, _WRITERS))
    if game.form == "stochastic":
        from gamesolve.formats.stochastic_writing import write_stochastic

        return write_stochastic(game, format, _yaml_text, csv_cell)
    if game.form == "congestion" and format in ("yaml", "json", "jsonl"):
        from gamesolve.formats.congestion_writing import write_congestion

        return write_congestion(game, format, _yaml_text)
    game = normal_form(game)
    if format == "nfg":
        _notice_costs(game, format)
        for message in nfg_notices(game):
            _notice(message)
    return _WRITERS[format](game)


def normal_form(game: AnyGame) -> Game:
    """A small congestion game is expanded, with a player for each member of a population."""
    if game.form not in ("normal", "congestion"):
        raise NotApplicable(f"a {game.form} game has no payoff table to write", _KEEP_WHOLE)
    try:
        return game.normal_form()
    except NotApplicable as error:
        raise NotApplicable(error.problem, _KEEP_WHOLE) from None


def _notice(message: str) -> None:
    logging.getLogger("gamesolve").warning("note: %s.", message)


def _notice_costs(game: Game, format: str) -> None:
    if game.sense == "cost":
        _notice(f".{format} holds payoffs, so the costs are written with their signs turned")


def _yaml(game: Game) -> str:
    lines = [f"name: {_yaml_text(game.name)}", f"players: {_yaml_list(game.players)}", "actions:"]
    lines += [f"  - {_yaml_list(labels)}" for labels in game.actions]
    lines.append(f"{game.sense}s:")
    for player, rows in zip(game.players, _tensor_rows(game, ", ", str), strict=True):
        lines += [f"  {_yaml_text(player)}:", *(f"    - {row}" for row in rows)]
    return "\n".join(lines) + "\n"


def _yaml_list(labels: Sequence[str]) -> str:
    return f"[{', '.join(map(_yaml_text, labels))}]"


def _yaml_text(label: str) -> str:
    """In quotes wherever another YAML reader would not see text."""
    if _PLAIN_YAML.fullmatch(label) and label.lower() not in _YAML_WORDS:
        return label
    return _NOT_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", _json_text(label))


def _json(game: Game) -> str:
    tensors = (
        f"    {_json_text(player)}: [\n      " + ",\n      ".join(rows) + "\n    ]"
        for player, rows in zip(game.players, _tensor_rows(game, ", ", _json_number), strict=True)
    )
    head = "".join(f'  "{key}": {_json_text(value)},\n' for key, value in _names(game).items())
    return f'{{\n{head}  "{game.sense}s": {{\n' + ",\n".join(tensors) + "\n  }\n}\n"


def _json_line(game: Game) -> str:
    tensors = (
        f"{json.dumps(player)}:[{','.join(rows)}]"
        for player, rows in zip(game.players, _tensor_rows(game, ",", _json_number), strict=True)
    )
    head = json.dumps(_names(game), separators=(",", ":"))[:-1]
    return f'{head},"{game.sense}s":{{{",".join(tensors)}}}}}\n'


def _names(game: Game) -> dict[str, Any]:
    return {"name": game.name, "players": game.players, "actions": game.actions}


def _json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _json_number(text: str) -> str:
    return f'"{text}"' if "/" in text else text


def _tensor_rows(game: Game, comma: str, spell: Callable[[str], str]) -> list[list[str]]:
    """For each player, the nested list that goes with each action of player 1."""
    texts = list(map(spell, number_texts(stated_numbers(game))))
    for size in reversed(game.shape[1:]):
        texts = [f"[{comma.join(texts[k : k + size])}]" for k in range(0, len(texts), size)]
    return [texts[k : k + game.shape[0]] for k in range(0, len(texts), game.shape[0])]


_WRITERS: dict[str, Callable[[Game], str]] = {
    "yaml": _yaml,
    "json": _json,
    "jsonl": _json_line,
    "csv": lambda game: write_csv(game, ",", long=False),
    "tsv": lambda game: write_csv(game, "\t", long=False),
    "long-csv": lambda game: write_csv(game, ",", long=True),
    "nfg": write_nfg,
}
