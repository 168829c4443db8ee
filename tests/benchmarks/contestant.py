"""Time one contestant on one row, and print the outcome as a line of JSON."""

import json
import resource
import signal
import sys
import time
from importlib import import_module

import numpy as np

# Quick jobs are repeated three times, or for this long, and the median counts.
REPEAT_SECONDS = 0.6


def prepared(contestant, data):
    """The function to time, and the timing of the first call where that was the job itself."""
    started = time.perf_counter()
    output = contestant(data)
    if callable(output):
        return output, None
    return lambda: contestant(data), (time.perf_counter() - started, output)


def timed(call):
    started = time.perf_counter()
    output = call()
    return time.perf_counter() - started, output


def measure(row, name, seed, smoke, limit):
    contestant = row.ours if name == "ours" else row.peers[name]
    call, first = prepared(contestant, row.make(row.small, seed))
    seconds, output = first or timed(call)
    if not smoke:
        data = row.make(row.size, seed)
        # With no handler, the alarm ends the process even inside compiled code.
        signal.setitimer(signal.ITIMER_REAL, limit)
        call, first = prepared(contestant, data)
        if first is None:
            signal.setitimer(signal.ITIMER_REAL, limit)
        seconds, output = first or timed(call)
        signal.setitimer(signal.ITIMER_REAL, 0)
        # The first call at full size may still load or compile, so it counts only if it is long.
        if seconds < (15 if name == "ours" else 3):
            times = [timed(call)[0]]
            while len(times) < 3 or (sum(times) < REPEAT_SECONDS and len(times) < 200):
                times.append(timed(call)[0])
            seconds = float(np.median(times))
    if row.summary and name == "ours":
        output = row.summary(output)
    compared = row.summary and output is not None
    peak = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return {
        "seconds": seconds / (row.our_units if name == "ours" else row.peer_units),
        "summary": np.asarray(output, dtype=float).ravel().tolist() if compared else None,
        "megabytes": peak / 1024,
    }


if __name__ == "__main__":
    module, index, name, seed, smoke, limit = json.loads(sys.argv[1])
    row = import_module(f"tests.benchmarks.cases.{module}").ROWS[index]
    print("\n" + json.dumps(measure(row, name, seed, smoke, limit)))
