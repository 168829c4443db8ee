"""A stochastic game as YAML, JSON or a long CSV file, each of which reads back exactly."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from gamesolve.formats.csv_cells import guarded
from gamesolve.formats.numbers import number_text, number_texts
from gamesolve.formats.stochastic_columns import PAYOFF_HEADER, role_of
from gamesolve.model.errors import NotApplicable
from gamesolve.model.game import AnyGame
from gamesolve.model.stochastic import StochasticGame

Quote = Callable[[str], str]
Move = list[tuple[int, str]]  # next states with their probabilities


def write_stochastic(game: AnyGame, format: str, yaml_text: Quote, csv_text: Quote) -> str:
    """The two functions put a label in quotes where its format needs them."""
    assert isinstance(game, StochasticGame)
    if format == "yaml":
        head, states = _document(game, yaml_text, str)
        lines = [*head, "states:"]
        for name, fields in states:
            lines += [f"  {name}:", *(f"    {field}" for field in fields)]
        return "\n".join(lines) + "\n"
    if format in ("json", "jsonl"):
        head, states = _document(
            game, json.dumps, lambda text: f'"{text}"' if "/" in text else text
        )
        first, second = ("\n  ", "\n    ") if format == "json" else ("", "")
        body = ",".join(f"{second}{name}: {{{', '.join(fields)}}}" for name, fields in states)
        fields = [*head, f'"states": {{{body}{first}}}']
        return "{" + ",".join(first + field for field in fields) + first[:1] + "}\n"
    if format in ("csv", "tsv", "long-csv"):
        return "".join(_csv(game, "\t" if format == "tsv" else ",", csv_text))
    raise NotApplicable(f"{format} cannot hold a stochastic game", "Use yaml, json or csv")


def _by_state(game: StochasticGame) -> Iterator[tuple[list[list[str]], list[Move]]]:
    """Each state's payoffs by player and cell, and its moves by cell."""
    tables = game.tables
    payoffs = [number_texts(tables.payoffs[player]) for player in range(len(game.players))]
    for state in range(len(game.states)):
        cells = game.layout.cells_of(state)
        starts = tables.starts[cells.start : cells.stop + 1]
        span, edges = slice(starts[0], starts[-1]), (starts - starts[0]).tolist()
        chances = number_texts(tables.chances[span])
        entries = list(zip(tables.targets[span].tolist(), chances, strict=True))
        moves = [entries[edges[k] : edges[k + 1]] for k in range(len(edges) - 1)]
        yield [texts[cells] for texts in payoffs], moves


def _is_one_matrix(game: StochasticGame) -> bool:
    return len(game.players) == 2 and game.numbers[0].equals(-game.numbers[1])


def _document(
    game: StochasticGame, quote: Quote, spell: Quote
) -> tuple[list[str], Iterator[tuple[str, list[str]]]]:
    """The fields before `states`, and each state's name and fields, all in flow style."""
    names, one_matrix = [quote(state) for state in game.states], _is_one_matrix(game)

    def pairs(fields: dict[str, str]) -> list[str]:
        return [f"{quote(key)}: {value}" for key, value in fields.items()]

    def listed(labels: Sequence[str]) -> str:
        return f"[{', '.join(map(quote, labels))}]"

    def distribution(move: Move) -> str:
        if len(move) == 1:
            return names[move[0][0]]
        return f"{{{', '.join(f'{names[target]}: {spell(chance)}' for target, chance in move)}}}"

    def states() -> Iterator[tuple[str, list[str]]]:
        for name, actions, (payoffs, moves) in zip(
            names, game.actions, _by_state(game), strict=True
        ):
            shape = list(map(len, actions))
            tensors = [_nested(list(map(spell, texts)), shape) for texts in payoffs]
            by_player = ", ".join(pairs(dict(zip(game.players, tensors, strict=True))))
            nexts = list(map(distribution, moves))
            fields = {
                "actions": f"[{', '.join(map(listed, actions))}]",
                f"{game.sense}s": tensors[0] if one_matrix else f"{{{by_player}}}",
                "next": nexts[0] if len(set(nexts)) == 1 else _nested(nexts, shape),
            }
            yield name, pairs(fields)

    head = {"name": quote(game.name), "type": quote("stochastic"), "players": listed(game.players)}
    head["discount"] = spell(number_text(game.discount))
    if game.horizon:
        head["horizon"] = str(game.horizon)
    if start := _start(game):
        head["start"] = distribution(start)
    return pairs(head), states()


def _start(game: StochasticGame) -> Move:
    texts = [] if game.start is None else number_texts(game.start)
    return [(state, text) for state, text in enumerate(texts) if text != "0"]


def _nested(texts: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        texts = [f"[{', '.join(texts[k : k + size])}]" for k in range(0, len(texts), size)]
    return texts[0]


def _csv(game: StochasticGame, delimiter: str, quote: Quote) -> Iterator[str]:
    """The discount and the horizon stand on the first row, and a start on its state's first."""

    def cell(label: str) -> str:
        return quote(guarded(label))

    def is_plain(player: str) -> bool:
        reserved = role_of(player) or PAYOFF_HEADER.fullmatch(player)
        return not (reserved or player.lower().startswith("action"))

    start, names = dict(_start(game)), list(map(cell, game.states))
    rules = {"discount": number_text(game.discount)}
    rules |= {"horizon": str(game.horizon)} if game.horizon else {}
    header = ["state", *(p if is_plain(p) else f"action_{p}" for p in game.players)]
    header += [f"{game.sense}_{player}" for player in game.players]
    header += ["next", "probability", *rules, *["start"] * bool(start)]
    yield delimiter.join(map(cell, header)) + "\n"
    blanks = delimiter * (len(rules) + bool(start))
    for state, (payoffs, moves) in enumerate(_by_state(game)):
        profiles = product(*([cell(label) for label in labels] for labels in game.actions[state]))
        rows = []
        for profile, earned, move in zip(profiles, zip(*payoffs, strict=True), moves, strict=True):
            lead = delimiter.join((names[state], *profile, *earned, ""))
            rows += [f"{lead}{names[target]}{delimiter}{chance}" for target, chance in move]
        stated = [
            *("" if state else text for text in rules.values()),
            *[start.get(state, "")] * bool(start),
        ]
        yield (
            delimiter.join((rows[0], *stated)) + "\n" + "".join(f"{r}{blanks}\n" for r in rows[1:])
        )
