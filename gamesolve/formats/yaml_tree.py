"""YAML, read from libyaml's events so that scalars stay text and numbers stay exact."""

from collections.abc import Callable
from typing import Any, NamedTuple

import yaml

from gamesolve.formats.nodes import KeyPath
from gamesolve.model.errors import InputError
from gamesolve.model.limits import MAX_ALIAS_EXPANSION, MAX_NESTING

_STARTS = (yaml.SequenceStartEvent, yaml.MappingStartEvent)
_ENDS = (yaml.SequenceEndEvent, yaml.MappingEndEvent)


class _Anchored(NamedTuple):
    value: Any
    size: int


def parse_yaml(source: bytes | str) -> Any:
    """The one document, in the form that `Node` describes."""
    try:
        return _Builder(source).document()
    except yaml.MarkedYAMLError as error:
        problem = error.problem
        if error.context_mark and error.context:
            problem = f"{problem} ({error.context} from line {error.context_mark.line + 1})"
        raise InputError(
            f"this is not valid YAML: {problem}",
            "Check the brackets and quotes, and indent with spaces",
            _place(error.problem_mark),
        ) from None
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"this is not UTF-8 text ({error.reason})",
            "Save it as UTF-8, or name its encoding, such as --encoding cp1252",
            f"byte {error.position + 1}",
        ) from None
    except UnicodeError:
        raise InputError("the text is not valid Unicode", "Save it as UTF-8") from None


class _Builder:
    def __init__(self, source: bytes | str) -> None:
        self.next_event: Callable[[], Any] = yaml.CBaseLoader(source).get_event
        self.anchors: dict[str, _Anchored] = {}
        self.size = 0  # values so far, with aliases expanded
        self.expansion = 0

    def document(self) -> Any:
        values: list[Any] = []
        self.next_event()
        while type(start := self.next_event()) is yaml.DocumentStartEvent:
            values += [value for value in self.entries(0) if value != ""]
            if len(values) > 1:
                fix = "Keep one game in a file, or use a .jsonl file with a game on each line"
                raise InputError("a second document starts", fix, _place(start.start_mark))
        if not values:
            raise InputError("the file holds only comments", "Write a game in it")
        return values[0]

    def entries(self, depth: int) -> list[Any]:
        """The values up to the end of the list, mapping or document that is open."""
        values: list[Any] = []
        next_event, scalar = self.next_event, yaml.ScalarEvent
        while True:
            event = next_event()
            if type(event) is scalar:
                values.append(event.value)
                if event.anchor:
                    self.anchors[event.anchor] = _Anchored(event.value, 1)
            elif type(event) in _STARTS:
                values.append(self.collection(event, depth + 1))
            elif type(event) is yaml.AliasEvent:
                values.append(self.alias(event))
            else:
                self.size += len(values)
                return values

    def collection(self, start: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            problem = f"lists are nested over {MAX_NESTING} deep"
            raise InputError(problem, "Check the brackets", _place(start.start_mark))
        size_before = self.size
        entries = self.entries(depth)
        value = _mapping(entries, start) if type(start) is yaml.MappingStartEvent else entries
        if start.anchor:
            self.anchors[start.anchor] = _Anchored(value, self.size - size_before + 1)
        return value

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            problem = f"*{event.anchor} refers to no finished anchor"
            raise InputError(problem, f"Define &{event.anchor} above", _place(event.start_mark))
        value, size = self.anchors[event.anchor]
        self.size += size
        self.expansion += size
        if self.expansion > MAX_ALIAS_EXPANSION:
            problem = f"aliases expand to over {MAX_ALIAS_EXPANSION:,} values"
            raise InputError(problem, "Write the values out", _place(event.start_mark))
        return value


def _mapping(entries: list[Any], start: Any) -> tuple[tuple[str, Any], ...]:
    """Keys and values in turn, with `<<` merged: a mapping's own keys win, then earlier ones."""
    own, merged = [], []
    for key, value in zip(entries[::2], entries[1::2], strict=True):
        if not isinstance(key, str):
            raise InputError("a key is not text", "Put it in quotes", _place(start.start_mark))
        sources = value if type(value) is list else [value]
        if key == "<<" and all(type(source) is tuple for source in sources):
            merged += sources
        else:
            own.append((key, value))
    taken = {key for key, _ in own}
    for source in merged:
        own += [pair for pair in source if pair[0] not in taken]
        taken.update(key for key, _ in source)
    return tuple(own)


def locate(source: bytes | str, path: KeyPath, at_key: bool) -> str:
    """The line and column of a path, or of as much of it as is written out. Serves JSON too."""
    try:
        next_event: Callable[[], Any] = yaml.CBaseLoader(source).get_event
        _, _, event = next_event(), next_event(), next_event()
        for depth, step in enumerate(path, 1):
            if type(event) not in _STARTS:
                break
            if at_key and depth == len(path):
                return _place(_last_key(next_event, step, event).start_mark)
            if (child := _child(next_event, step)) is None:
                break
            event = child
    except (yaml.YAMLError, UnicodeError):  # JSON allows a few things that YAML does not
        return ""
    return _place(event.start_mark)


def _child(next_event: Callable[[], Any], step: str | int) -> Any:
    position = 0
    while type(event := next_event()) not in _ENDS:
        if position == step:
            return event
        if position % 2 == 0 and getattr(event, "value", None) == step:
            return next_event()
        _skip(next_event, event)
        position += 1
    return None


def _last_key(next_event: Callable[[], Any], key: str | int, found: Any) -> Any:
    while type(event := next_event()) not in _ENDS:
        if getattr(event, "value", None) == key:
            found = event
        _skip(next_event, next_event())
    return found


def _skip(next_event: Callable[[], Any], event: Any) -> None:
    depth = int(type(event) in _STARTS)
    while depth:
        kind = type(next_event())
        depth += (kind in _STARTS) - (kind in _ENDS)


def _place(mark: Any) -> str:
    return f"line {mark.line + 1}, column {mark.column + 1}"
