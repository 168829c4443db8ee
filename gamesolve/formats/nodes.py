"""The parts of a YAML or JSON document, each knowing where it is.

A value is text (also every number), a list, or a tuple of (key, value) pairs for a mapping, which
keeps repeated keys visible. JSON adds True, False and None. A node holds only its path; the line
and column are looked up when there is an error to report.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from gamesolve.formats.numbers import parse_number, quoted
from gamesolve.model.errors import InputError, suggestion

KeyPath: TypeAlias = tuple[str | int, ...]

_SURROGATE = re.compile("[\ud800-\udfff]")


class NodeError(InputError):
    """An error at `path`: at the key itself if `at_key`, and otherwise at its value."""

    path: KeyPath = ()
    at_key = False


class Node:
    __slots__ = ("path", "value")

    def __init__(self, value: Any, path: KeyPath = ()) -> None:
        self.value = value
        self.path = path

    @property
    def is_list(self) -> bool:
        return type(self.value) is list

    @property
    def is_mapping(self) -> bool:
        return type(self.value) is tuple

    def error(self, problem: str, fix: str = "", at_key: bool = False) -> NodeError:
        """An error to raise, which the reader will give this node's line and column."""
        steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in self.path)
        error = NodeError(problem, fix, "".join(steps).removeprefix("."))
        error.path, error.at_key = self.path, at_key
        return error

    def children(self) -> list["Node"]:
        """The entries of a list."""
        if not self.is_list:
            raise self.error(f"a list is needed, not {self.kind}", "Write it like [a, b]")
        return [Node(value, (*self.path, k)) for k, value in enumerate(self.value)]

    def items(self) -> dict[str, "Node"]:
        """A mapping whose keys are the user's own labels, kept as typed."""
        if not self.is_mapping:
            raise self.error(f"a mapping is needed, not {self.kind}", "Write 'key: value' lines")
        found = {}
        for key, value in self.value:
            node = Node(value, (*self.path, key))
            if key in found:
                raise node.error(f"the key {quoted(key)} is repeated", "Keep one", at_key=True)
            found[key if key.isascii() else Node(key, self.path).text()] = node
        return found

    def fields(
        self,
        known: Collection[str],
        *,
        required: Collection[str] = (),
        synonyms: Mapping[str, str] | None = None,
    ) -> dict[str, "Node"]:
        """A mapping with fixed keys in any letter case. A key without a value is left out."""
        synonyms = synonyms or {}
        found: dict[str, Node] = {}
        for typed, node in self.items().items():
            key = typed.strip().lower().replace("-", "_").replace(" ", "_")
            key = synonyms.get(key, key)
            if key not in known:
                fix = suggestion(typed, [*known, *synonyms])
                raise node.error(f"unknown key {quoted(typed)}", fix, at_key=True)
            if key in found:
                raise node.error(f"the key '{key}' is repeated", "Keep one", at_key=True)
            if node.value not in (None, ""):
                found[key] = node
        for key in required:
            if key not in found:
                raise self.error(f"'{key}' is missing or empty", f"Add '{key}:' with a value")
        return found

    def by_label(self, labels: Sequence[str], what: str) -> list["Node"]:
        """A mapping with an entry for each label, in the order of the labels."""
        found: dict[str, Node] = {}
        for key, node in self.items().items():
            alike = [key] if key in labels else [x for x in labels if x.lower() == key.lower()]
            if len(alike) != 1:
                problem = f"{quoted(key)} is no {what}"
                raise node.error(problem, suggestion(key, labels), at_key=True)
            if alike[0] in found:
                raise node.error(f"the key {quoted(key)} is repeated", "Keep one", at_key=True)
            found[alike[0]] = node
        for label in labels:
            if label not in found:
                raise self.error(f"the {what} {quoted(label)} has no entry", "Add one")
        return [found[label] for label in labels]

    def text(self) -> str:
        if isinstance(self.value, bool):
            return str(self.value).lower()
        if not isinstance(self.value, str):
            raise self.error(f"text is needed, not {self.kind}", "Put it in quotes if it is a name")
        if not self.value.isascii() and _SURROGATE.search(self.value):
            raise self.error("the text is not valid Unicode", "Save as UTF-8, or give --encoding")
        return self.value

    def labels(self) -> list[str]:
        """A list of distinct names."""
        names: list[str] = self.value
        if not (self.is_list and all(type(name) is str and name.isascii() for name in names)):
            names = [child.text() for child in self.children()]
        if len(set(names)) < len(names):
            repeated = Counter(names).most_common(1)[0][0]
            raise self.error(f"the name {quoted(repeated)} is repeated", "Use each name once")
        return names

    def number(self) -> Fraction:
        if not isinstance(self.value, str):
            raise self.error(f"a number is needed, not {self.kind}", "Write one like 3 or 1/3")
        try:
            return parse_number(self.value)
        except InputError as error:
            raise self.error(error.problem, error.fix) from None

    @property
    def kind(self) -> str:
        """What this is, for a message."""
        if isinstance(self.value, str):
            return quoted(self.value)
        if isinstance(self.value, bool):
            return self.text()
        return "a list" if self.is_list else "a mapping" if self.is_mapping else "null"
