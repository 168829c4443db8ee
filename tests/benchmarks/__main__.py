"""Run the benchmarks and print a Markdown table: `python -m tests.benchmarks [CASE...]`."""

import argparse
import compileall
import contextlib
import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

import gamesolve
from tests.benchmarks.harness import duration, ratio_text

CASES = sorted(path.stem for path in (Path(__file__).parent / "cases").glob("[!_]*.py"))
OUR_LIMIT = 60


def run_contestant(module, index, name, arguments, limit):
    """Its outcome, or None where its time ran out."""
    job = json.dumps([module, index, name, arguments.seed, arguments.smoke, limit])
    with tempfile.TemporaryDirectory() as folder:
        child = subprocess.Popen(
            [sys.executable, "-m", "tests.benchmarks.contestant", job],
            env=os.environ | {"GAMESOLVE_BENCH_SCRATCH": folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        try:
            output, errors = child.communicate()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode == -signal.SIGALRM:
        return None
    if child.returncode:
        return {"error": (errors.strip().splitlines() or [f"exit {child.returncode}"])[-1]}
    return json.loads(output.splitlines()[-1])


def agrees(row, ours, theirs):
    if ours is None or theirs is None:
        return True
    return len(ours) == len(theirs) and np.allclose(ours, theirs, row.tolerance, row.tolerance)


def run_row(module, index, row, arguments):
    """The row's cells, and whether gamesolve finished."""
    ours = run_contestant(module, index, "ours", arguments, OUR_LIMIT)
    ours = ours or {"error": f"not done in {OUR_LIMIT} s"}
    if "error" in ours:
        return [row.job, f"failed: {ours['error']}", *[""] * 4], False
    rivals, remarks = [], []
    for name in [] if arguments.alone else row.peers:
        # Only the fastest peer counts, so one that is clearly slower than another is stopped.
        beaten = [1.5 * seconds * row.peer_units + 1 for seconds, _, _ in rivals]
        limit = min([row.timeout, *beaten])
        peer = run_contestant(module, index, name, arguments, limit)
        if peer is None:
            rivals.append((limit / row.peer_units, "> ", name))
        elif "error" in peer:
            remarks.append(f"{name} failed: {peer['error']}")
        elif not agrees(row, ours["summary"], peer["summary"]):
            remarks.append(f"{name} gave another answer")
        else:
            rivals.append((peer["seconds"], "", name))
    peer_text, ratio = [], ""
    if rivals:
        seconds, bound, name = min(rivals)
        peer_text = [f"{name}, {bound}{duration(seconds)}"]
        ratio = bound + ratio_text(seconds / ours["seconds"])
        if row.target and seconds / ours["seconds"] < row.target and not bound:
            ratio += " (short)"
    target = f"{row.target:g}x" if row.target else ""
    cells = [duration(ours["seconds"]), "; ".join(peer_text + remarks), ratio, target]
    return [row.job, *cells, f"{ours['megabytes']:.0f}"], True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}")
    parser.add_argument("-k", default="", help="only the jobs whose name holds this text")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--smoke", action="store_true", help="small sizes, to see that all runs")
    parser.add_argument("--alone", action="store_true", help="skip the peers")
    arguments = parser.parse_args()
    # pip byte-compiles an installed package, as it did the peers, but not a checkout.
    compileall.compile_dir(Path(gamesolve.__file__).parent, quiet=1)
    print(f"Seed {arguments.seed}\n")
    print("| Job | gamesolve | Fastest peer | Ratio | Target | Peak MB |")
    print("|---|---:|---|---:|---:|---:|")
    clean = True
    for module in arguments.cases or CASES:
        for index, row in enumerate(import_module(f"tests.benchmarks.cases.{module}").ROWS):
            if arguments.k in row.job:
                cells, finished = run_row(module, index, row, arguments)
                print(f"| {' | '.join(cells)} |", flush=True)
                clean &= finished
    sys.exit(0 if clean else 1)


main()
