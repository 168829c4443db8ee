"""Games, stand-in workers and process helpers for the tests of --jobs, --cluster, --checkpoint."""

import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor, Future

import psutil

import gamesolve
from gamesolve.generators import generate
from gamesolve.model.run import Observer
from gamesolve.numerics.enumeration import screen
from gamesolve.solvers.nash import shared_batches, shared_subtrees


def split_finely(monkeypatch):
    """So that even a small game is cut into many parts, from the start."""
    for name in ("SECONDS_HERE", "SECONDS_AWAY", "LONG_START"):
        monkeypatch.setattr(shared_subtrees, name, 0.0)
    monkeypatch.setattr(shared_batches, "HEAD_START", 0.0)
    monkeypatch.setattr(screen, "_CELLS_PER_SLICE", 2_000)


class UnreliableWorkers:
    """Jobs go through pickle, and end late, out of order, never, or with the worker lost."""

    count = 2

    def __init__(self, random):
        self.random, self.waiting, self.answered = random, [], 0

    def submit(self, work, job):
        self.waiting.append((future := Future(), pickle.dumps((work, job))))
        self.random.shuffle(self.waiting)
        while self.waiting and self.random.random() < 0.6:
            chosen, call = self.waiting.pop()
            if chosen.cancelled():
                continue
            if self.random.random() < 0.2:
                chosen.set_exception(BrokenExecutor())
            else:
                work, job = pickle.loads(call)
                chosen.set_result(pickle.loads(pickle.dumps(work(job, Observer()))))
                self.answered += 1
        return future


def saved_game(path, *sizes, **options):
    gamesolve.save(generate("random", *sizes, **options), path)
    return str(path)


def die(code, _observer):
    os._exit(code)


def start(*arguments, prelude=""):
    """A gamesolve process, which first runs the statements in `prelude`."""
    program = f"{prelude}\nfrom gamesolve.cli import main; main()"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def until(condition, seconds=40):
    """The first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
