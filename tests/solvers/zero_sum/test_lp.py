import subprocess
import sys
from fractions import Fraction

from gamesolve import solve
from tests.support import bundled


def test_the_trace_names_the_actions_of_each_pivot():
    steps = solve(bundled("rps"), "lp", trace=True).trace
    assert [(step["pivot"], step["joins"], step["value"]) for step in steps] == [
        (0, ["Row paper", "Column rock"], 1),
        (1, ["Row rock", "Column scissors"], Fraction(1, 3)),
        (2, ["Row scissors", "Column paper"], 0),
    ]


def test_middle_sizes_need_neither_numba_nor_scipy():
    script = """
import sys, numpy, gamesolve
for size in (70, 100, 300):
    game = gamesolve.Game(numpy.random.default_rng(0).random((size, size)))
    assert gamesolve.solve(game, "lp").status == "solved"
assert not {"numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
