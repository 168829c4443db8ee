"""Whole processes: start-up, and many small games through one command."""

import json

import numpy as np

from tests.benchmarks.harness import Row, command, scratch, script
from tests.paths import GAMES

NASHPY_RPS = """
import nashpy
print(list(nashpy.Game([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]).support_enumeration()))
"""
NASHPY_LOOP = """
import json, sys, warnings, nashpy
warnings.simplefilter("ignore")
for line in open(sys.argv[1]):
    payoffs = json.loads(line)["payoffs"]
    found = nashpy.Game(payoffs["A"], payoffs["B"]).support_enumeration()
    print(json.dumps([[x.tolist(), y.tolist()] for x, y in found]))
"""


def random_games(count, seed):
    games = np.random.default_rng(seed).integers(0, 1000, (count, 2, 3, 3)).tolist()
    path = scratch(f"{count}.jsonl")
    path.write_text("".join(json.dumps({"payoffs": {"A": a, "B": b}}) + "\n" for a, b in games))
    return path


def start_up(*options, target):
    return Row(
        f"`{' '.join(['nash games/rps.yaml', *options])}`, whole process",
        make=lambda size, seed: GAMES / "rps.yaml",
        size=None,
        small=None,
        ours=lambda path: command("nash", path, *options),
        peers={"Nashpy": lambda _: script(NASHPY_RPS)},
        target=target,
    )


ROWS = [
    start_up(target=2),
    start_up("--json", target=2.5),
    Row(
        "`nash --json`, 10,000 3x3 games, whole process",
        make=random_games,
        size=10_000,
        small=20,
        ours=lambda path: command("nash", path, "--json"),
        peers={"Nashpy": lambda path: script(NASHPY_LOOP, path)},
        target=3,
        timeout=60,
    ),
]
