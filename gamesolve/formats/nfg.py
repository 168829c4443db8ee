"""Gambit's .nfg files: NFG 1 R "title" { players } strategies ["comment"] payoffs or outcomes."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from urllib.parse import unquote

import numpy as np

from gamesolve.formats.matrices import check_type
from gamesolve.formats.numbers import BadNumber, number_texts, parse_numbers, quoted
from gamesolve.formats.settings import Settings, decode
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.limits import check_size
from gamesolve.numerics.rationals import Rationals

_STRING = r'"(?:\\"|[^"])*+"'
_TOKEN = re.compile(rf'\s*+({_STRING}|[^\s{{}}"]++|.|\Z)', re.S)
_OUTCOME = re.compile(rf'\s*+\{{\s*+{_STRING}([^{{}}"]*+)\}}')
_WORD = re.compile(r"\S+")
# Gambit refuses or garbles these in a label. The comment tells this reader to restore them.
_UNFIT = re.compile(r"[^ -~]|\\|^ | \Z| (?= )")
_ENCODED = "Labels are percent-encoded."


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def peek(self) -> str:
        """The next token, or "" at the end. The position moves to its start."""
        match = _TOKEN.match(self.text, self.position)
        assert match is not None
        self.position = match.start(1)
        return match[1]

    def take(self, pattern: str, what: str) -> str:
        token = self.peek()
        if not re.fullmatch(pattern, token):
            found = quoted(token) if token else "the end of the file"
            fix = 'A file starts like: NFG 1 R "title" { "Row" "Column" } { 2 2 }'
            raise self.error(f"{what} is needed here, not {found}", fix)
        self.position += len(token)
        return token

    def string(self, what: str) -> str:
        return self.take(_STRING, f"{what} in quotes")[1:-1].replace('\\"', '"')

    def accept(self, token: str) -> bool:
        if found := self.peek() == token:
            self.position += len(token)
        return found

    def strings(self, what: str) -> list[str]:
        self.take("{", "'{'")
        found = []
        while not self.accept("}"):
            found.append(self.string(what))
        return found

    def error(self, problem: str, fix: str, word: int | None = None) -> InputError:
        """At the position, or at the start of a word counted from there."""
        position = self.position
        if word is not None:
            match = next(islice(_WORD.finditer(self.text, position), word, None), None)
            position = match.start() if match else len(self.text.rstrip())
        before = self.text[:position].replace("\r\n", "\n").replace("\r", "\n")
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return InputError(problem, fix, f"line {line}, column {column}")


def read_nfg(data: bytes, settings: Settings) -> Game:
    scanner = _Scanner(decode(data, settings.encoding))
    scanner.take("NFG", "'NFG'")
    scanner.take("1", "the version 1")
    scanner.take("[RD]", "R or D")
    title = scanner.string("a title")
    players = scanner.strings("a player's name")
    shape, actions = _strategies(scanner, len(players))
    if scanner.peek().startswith('"') and scanner.string("a comment") == _ENCODED:
        title, players = unquote(title), list(map(unquote, players))
        actions = [list(map(unquote, labels)) for labels in actions]
    read_body = _outcomes if scanner.peek() == "{" else _payoffs
    by_profile = read_body(scanner, math.prod(shape), len(shape))
    game = Game(
        # Player 1's action varies fastest, so the axes come in reverse.
        by_profile.rearranged(lambda array: array.reshape(*shape[::-1], len(shape)).T),
        players=_made_unique(players, "P"),
        actions=[_made_unique(labels, "") for labels in actions] or None,
        name=title or settings.name,
    )
    return check_type(game, settings.type)


def _strategies(scanner: _Scanner, players: int) -> tuple[list[int], list[list[str]]]:
    scanner.take("{", "'{'")
    shape, actions = [], []
    labelled = scanner.peek() == "{"
    while not scanner.accept("}"):
        if labelled:
            actions.append(scanner.strings("a strategy's name"))
            shape.append(len(actions[-1]))
        else:
            shape.append(int(scanner.take("[0-9]{1,100}", "a number of strategies")))
    if len(shape) != players:
        problem = f"there are strategies for {len(shape)} players, but {players} are named"
        raise scanner.error(problem, "Give each player an entry")
    try:
        check_size(shape)
    except InputError as error:
        raise scanner.error(error.problem, error.fix) from None
    return shape, actions


def _words(scanner: _Scanner, count: int, what: str, fix: str) -> list[str]:
    words = scanner.text[scanner.position :].split()
    if len(words) != count:
        raise scanner.error(f"the game needs {count} {what}, not {len(words)}", fix, count)
    return words


def _payoffs(scanner: _Scanner, profiles: int, players: int) -> Rationals:
    fix = "Give one for each player in each profile, with spaces between"
    words = _words(scanner, profiles * players, "payoffs", fix)
    try:
        return parse_numbers(words, (profiles, players))
    except BadNumber as error:
        raise scanner.error(error.problem, error.fix, error.index) from None


def _outcomes(scanner: _Scanner, profiles: int, players: int) -> Rationals:
    scanner.take("{", "'{'")
    texts, starts = ["0"] * players, [0]  # outcome 0 pays nothing
    while match := _OUTCOME.match(scanner.text, scanner.position):
        payoffs = match[1].replace(",", " ").split()
        if len(payoffs) != players:
            scanner.peek()
            problem = f"this outcome has {len(payoffs)} payoffs for {players} players"
            raise scanner.error(problem, "Give one for each")
        texts += payoffs
        starts.append(match.start(1))
        scanner.position = match.end()
    if not scanner.accept("}"):
        raise scanner.error("an outcome or '}' is needed here", 'Write one like { "name" 1, 2 }')
    try:
        outcomes = parse_numbers(texts, (len(starts), players))
    except BadNumber as error:
        scanner.position = starts[error.index // players]
        raise scanner.error(error.problem, error.fix, 0) from None
    words = _words(scanner, profiles, "outcome numbers", "Give one for each profile")
    chosen = [int(word) if word.isdecimal() and len(word) < 18 else len(starts) for word in words]
    if max(chosen) >= len(starts):
        index = next(k for k, number in enumerate(chosen) if number >= len(starts))
        fix = f"Use 1 to {len(starts) - 1}, or 0 for no payoffs"
        raise scanner.error(f"there is no outcome {quoted(words[index])}", fix, index)
    return outcomes[np.array(chosen)]


def _made_unique(labels: Sequence[str], prefix: str) -> list[str]:
    """An empty label becomes its position, and a repeated one gains it."""
    reserved, unique = set(labels), dict[str, None]()
    for position, label in enumerate(labels, 1):
        name = label
        if not label or label in unique:
            name = f"{label}_{position}" if label else f"{prefix}{position}"
            while name in reserved or name in unique:
                name += "_"
        unique[name] = None
    return list(unique)


def write_nfg(game: Game) -> str:
    encoded = _needs_encoding(game)

    def string(label: str) -> str:
        if encoded:
            label = _UNFIT.sub(_percent_codes, label.replace("%", "%25"))
        return '"' + label.replace('"', '\\"') + '"'

    def braced(labels: Sequence[str]) -> str:
        return f"{{ {' '.join(map(string, labels))} }}"

    texts = number_texts(game.numbers.rearranged(np.transpose))
    step = len(game.shape) * game.shape[0]
    lines = [
        f"NFG 1 R {string(game.name)} {braced(game.players)}",
        f"{{ {' '.join(map(braced, game.actions))} }}",
        f'"{_ENCODED * encoded}"',
        "",
        *(" ".join(texts[start : start + step]) for start in range(0, len(texts), step)),
    ]
    return "\n".join(lines) + "\n"


def nfg_notices(game: Game) -> Iterator[str]:
    """What `write_nfg` has to change."""
    if _needs_encoding(game):
        yield "Gambit takes plain ASCII labels only, so they are percent-encoded"
    if not all(chain(game.players, *game.actions)):
        yield "an empty label will be read back from .nfg as its position"


def _needs_encoding(game: Game) -> bool:
    return any(map(_UNFIT.search, chain([game.name], game.players, *game.actions)))


def _percent_codes(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())
