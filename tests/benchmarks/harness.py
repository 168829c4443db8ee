"""The pieces of a benchmark row.

Each module in cases/ has a list `ROWS`. Every contestant runs alone in a process of its own:

    Row(
        "lp --float, 500x500",
        make=lambda size, seed: np.random.default_rng(seed).random((size, size)),
        size=500,
        small=20,
        ours=lambda matrix: solved(gamesolve.Game(matrix), "lp", exact=False),
        peers={"QuantEcon minmax": quantecon_minmax},
        summary=lambda result: result.equilibria[0].payoffs[0],
        target=5,
    )

A contestant takes what `make` returned. It is timed whole, unless it returns a function: then
its own body is untimed set-up (building a peer's game object, writing a file), and that function
is timed. Import peers inside the contestant. It first runs once on the `small` size, untimed, so
that imports and compiling do not count; `--smoke` runs only that size.
"""

import math
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gamesolve


@dataclass(frozen=True)
class Row:
    job: str
    make: Callable[[Any, int], Any]  # (size, seed) -> input
    size: Any
    small: Any
    ours: Callable[[Any], Any]
    peers: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    target: float | None = None  # the ratio to the fastest peer that we aim for
    # Untimed. Turns our output into numbers that each peer's output must match. A peer that
    # returns None is not compared; one that disagrees is reported, and not counted as a rival.
    summary: Callable[[Any], Any] | None = None
    tolerance: float = 1e-6
    timeout: float = 20  # a peer stopped here gives a lower bound
    # Our time and a peer's are divided by these, to compare the time per round or per game.
    our_units: float = 1
    peer_units: float = 1


def solved(game, method, **options):
    """Our answer, which must have passed the verifier or run the rounds asked for."""
    result = gamesolve.solve(game, method, **options)
    assert result.exit_code == 0, f"{method} did not finish"
    return result


def command(*arguments, stdin=None):
    """The output of a whole `gamesolve` process, which must succeed."""
    return process(Path(sys.executable).with_name("gamesolve"), *arguments, stdin=stdin)


def script(source, *arguments):
    """The output of a whole Python process."""
    return process(sys.executable, "-c", source, *arguments)


def process(*arguments, stdin=None):
    run = subprocess.run(list(map(str, arguments)), input=stdin, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def scratch(name):
    """A path that is deleted when the benchmark ends."""
    return Path(os.environ["GAMESOLVE_BENCH_SCRATCH"]) / name


def ratio_text(ratio):
    return f"{ratio:,.0f}x" if ratio >= 20 or math.isinf(ratio) else f"{ratio:.1f}x"


def duration(seconds):
    rounded = float(f"{seconds:.3g}")
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if rounded >= size:
            return f"{rounded / size:.3g} {unit}"
    return f"{rounded * 1e9:.3g} ns"
