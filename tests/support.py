"""Games and comparisons that many tests share."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import gamesolve
from tests.paths import DATA, GAMES, ROOT

__all__ = ["DATA", "GAMES", "ROOT"]

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the outside test data is absent")


def bundled(name):
    return gamesolve.load(GAMES / f"{name}.yaml")


def reference_cases(key):
    """As pytest parameters, the outside games that record an answer under `key`."""
    files = [DATA / "hard-small-games.jsonl", DATA / "nfg" / "expected.jsonl"]
    lines = [line for file in files if file.exists() for line in file.read_text().splitlines()]
    cases = [json.loads(line, parse_float=Fraction) for line in lines]
    return [pytest.param(case, id=case.get("id") or case["file"]) for case in cases if key in case]


def as_set(profiles):
    """Profiles of fractions, or of their text, in a form that compares as a whole."""
    found = [tuple(tuple(map(Fraction, strategy)) for strategy in p) for p in profiles]
    assert len(set(found)) == len(found), "a profile is listed twice"
    return set(found)


def exact_set(result):
    return as_set(equilibrium.exact.strategies for equilibrium in result.equilibria)


@st.composite
def tied_payoffs(draw, players=2, most_actions=4, values=(0, 2)):
    """Small integer payoffs: full of ties and duplicate actions, and often with one action only."""
    shape = [draw(st.integers(1, most_actions)) for _ in range(players)]
    return draw(
        arrays(np.int64, (players, *shape), elements=st.integers(*values), fill=st.nothing())
    )
