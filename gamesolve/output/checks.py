"""The outcomes of `check`, as lines of text and as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from gamesolve.output.text import printable, shortened


@dataclass(frozen=True)
class Outcome:
    game: str
    expected: str
    status: Literal["passed", "updated", "failed", "error"]
    differences: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        return {"failed": 1, "error": 2}.get(self.status, 0)


def outcome_text(outcome: Outcome) -> str:
    word = {"passed": "ok", "updated": "updated"}.get(outcome.status, outcome.status.upper())
    lines = [f"{word:8}{outcome.game}", *(f"{'':8}- {d}" for d in shortened(outcome.differences))]
    return "".join(printable(line) + "\n" for line in lines)


def summary_text(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    parts = [f"{counts['passed']} passed", f"{counts['failed']} failed"]
    parts += [f"{counts['updated']} updated"] * bool(counts["updated"])
    parts += [f"{counts['error']} could not be checked"] * bool(counts["error"])
    return f"\n{', '.join(parts)}\n"


def junit_xml(outcomes: Sequence[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    totals = {
        "tests": str(len(outcomes)),
        "failures": str(counts["failed"]),
        "errors": str(counts["error"]),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="gamesolve check")
    for outcome in outcomes:
        case = ElementTree.SubElement(
            suite, "testcase", classname="gamesolve", name=printable(outcome.game)
        )
        if outcome.exit_code:
            lines = [printable(line) for line in outcome.differences]
            tag = "failure" if outcome.status == "failed" else "error"
            ElementTree.SubElement(case, tag, message=lines[0]).text = "\n".join(lines)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
