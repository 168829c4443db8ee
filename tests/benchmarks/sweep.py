"""Every command at three sizes, as a whole process and from Python, and with an empty cache.

`python -m tests.benchmarks.sweep [COMMAND...]` prints a Markdown table. It has no peers: it shows
where a size is slow beside its neighbours.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gamesolve
from tests.benchmarks.harness import duration, solved

SEED = secrets.randbelow(10**6)


def square(family, *sizes):
    return [(family, size, size) for size in sizes]


ZERO_SUM = square("zero-sum", 10, 100, 1000)
RANDOM = square("random", 10, 100, 1000)
THREE_PLAYERS = [("random", size, size, size) for size in (3, 10, 30)]
MARKOV = [("stochastic-zero-sum", states, 4, 4) for states in (5, 100, 5000)]
ROUNDS = {"iterations": 1000}

JOBS = [
    ("nash", {}, RANDOM),
    ("nash", {}, THREE_PLAYERS),
    ("nash", {}, MARKOV),
    ("support-enum", {}, square("random", 8, 14, 22)),
    ("lemke-howson", {}, RANDOM),
    ("pure", {}, RANDOM),
    ("qre", {}, THREE_PLAYERS),
    ("lp", {}, ZERO_SUM),
    ("do", {}, ZERO_SUM),
    ("ce", {}, square("random", 10, 30, 100)),
    ("cce", {}, RANDOM),
    ("rm", {}, ZERO_SUM),
    *[(name, ROUNDS, ZERO_SUM) for name in ("fp", "mwu", "ftpl", "replicator", "odo")],
    ("swap", ROUNDS, square("random", 10, 30, 100)),
    ("psro", {}, square("zero-sum", 10, 30, 100)),
    ("compare", ROUNDS, square("zero-sum", 10, 30, 100)),
    ("learn", {"iterations": 100_000}, MARKOV),
    *[(name, {}, RANDOM) for name in ("info", "dominance", "minimax", "potential", "decompose")],
    ("best-response", {"against": "uniform"}, RANDOM),
    ("brd", {}, RANDOM),
    ("poa", {}, square("random", 5, 10, 30)),
    ("show", {}, RANDOM),
]


def saved_game(recipe, folder):
    """A game as a user would have it: in a text file."""
    path = folder / f"{'-'.join(map(str, recipe))}.json"
    if not path.exists():
        gamesolve.save(gamesolve.generate(*recipe, seed=SEED), path)
    return path


def whole_process(command, options, path, **environment):
    """Seconds and peak megabytes, loading and printing included."""
    flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    line = [Path(sys.executable).with_name("gamesolve"), command, path, *flags]
    # A child's peak memory counts from its parent's, so a small process starts and measures it.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print([time.perf_counter() - start,"
        " resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024])"
    )
    run = subprocess.run(
        [sys.executable, "-c", measure, *line],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def from_python(command, options, path):
    """Seconds for a second call, on a game that is freshly loaded."""
    for _ in range(2):
        game = gamesolve.load(path)
        started = time.perf_counter()
        solved(game, command, **options)
    return time.perf_counter() - started


def row(command, options, recipes, folder):
    cells = []
    for recipe in recipes:
        path = saved_game(recipe, folder)
        inside = from_python(command, options, path)
        seconds, megabytes = whole_process(command, options, path)
        cells.append(f"{'x'.join(map(str, recipe[1:]))}: {duration(seconds)} ({duration(inside)})")
    with tempfile.TemporaryDirectory() as empty:
        first, _ = whole_process(command, options, path, NUMBA_CACHE_DIR=empty)
    rounds = f", {options['iterations']:,} rounds" if "iterations" in options else ""
    return [f"`{command}`, {recipes[0][0]}{rounds}", *cells, f"{megabytes:.0f}", duration(first)]


def main():
    print(f"\nSeed {SEED}\n")
    print("| Command | Small | Middle | Large | Peak MB | Large, empty cache |")
    print("|---|---|---|---|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for command, options, recipes in JOBS:
            if command in sys.argv[1:] or not sys.argv[1:]:
                try:
                    cells = row(command, options, recipes, Path(folder))
                except AssertionError as failure:
                    cells = [f"`{command}`", f"failed: {str(failure).splitlines()[-1]}", *[""] * 4]
                print(f"| {' | '.join(cells)} |", flush=True)


main()
