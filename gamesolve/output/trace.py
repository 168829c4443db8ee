"""The steps of a run, as a table per kind of step."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from numbers import Real
from typing import Any

import numpy as np

from gamesolve.model.run import MAX_TRACE_STEPS
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table, joined


def describe_steps(steps: Sequence[Mapping[str, Any]]) -> list[Block]:
    blocks: list[Block] = []
    for _, group in groupby(steps, key=lambda step: step["step"]):
        alike = list(group)
        facts = [
            fact for fact in dict.fromkeys(f for step in alike for f in step) if fact != "step"
        ]
        numeric = [
            column
            for column, fact in enumerate(facts)
            if all(isinstance(step.get(fact) or 0, Real) for step in alike)
        ]
        header = [fact[:1].upper() + fact[1:].replace("_", " ") for fact in facts]
        blocks.append(
            Table(header, [[_cell(step.get(f)) for f in facts] for step in alike], numeric)
        )
    if len(steps) >= MAX_TRACE_STEPS:
        blocks.append(Paragraph(f"Only the first {MAX_TRACE_STEPS:,} steps are shown."))
    return blocks


def _cell(fact: Any) -> Cell:
    if fact is None or isinstance(fact, str):
        return fact or ""
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, Mapping):
        return text.shortened([f"{label}: {joined(_cell(value))}" for label, value in fact.items()])
    if isinstance(fact, Sequence | np.ndarray):
        return text.shortened([joined(_cell(item)) for item in fact])
    return text.number(fact.item() if isinstance(fact, np.generic) else fact)
