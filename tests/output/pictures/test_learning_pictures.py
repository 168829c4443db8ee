"""Gaps, paths and comparisons."""

import numpy as np
import pytest

import gamesolve
from tests.drawings import drawn, in_triangle, legend, shape, shapes, ticks
from tests.support import bundled


def test_gap_is_the_history_on_log_axes_with_the_tolerance():
    game = gamesolve.generate("zero-sum", 5, 5)
    result, figure = drawn(game, "rm")
    (axes,) = figure.axes
    assert shape(axes, "gap").tolist() == [[p.round, p.gap] for p in result.history]
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    assert shape(axes, "tolerance")[0, 1] == 1e-3 * min(game.scales)
    low, high = axes.get_ylim()
    assert all(low < point.gap < high for point in result.history)


@pytest.mark.parametrize("scale", [1, 1e15, 1e-15])
def test_a_gap_of_zero_lies_on_a_tick_of_its_own(scale):
    game = gamesolve.Game(bundled("rps").payoffs * scale)
    result, figure = drawn(game, "do")
    heights, marks = shape(figure.axes[0], "gap")[:, 1], ticks(figure.axes[0].yaxis)
    assert result.history[-1].gap == 0
    assert heights[-1] == marks["0"] == min(marks.values())
    assert heights[:-1].tolist() == [point.gap for point in result.history[:-1]]


def test_a_tiny_gap_is_not_called_zero():
    result, figure = drawn(gamesolve.generate("zero-sum", 4, 4), "rm", iterations=3000)
    marks = ticks(figure.axes[0].yaxis)
    assert result.history[-1].gap > 0
    assert "0" not in marks
    assert shape(figure.axes[0], "gap")[-1, 1] == marks["less"]


def test_replicator_orbit_is_smooth_and_keeps_its_invariant():
    start = [[0.7, 0.3], [0.5, 0.5]]
    result, figure = drawn(bundled("pennies"), "replicator", start=start, iterations=200)
    square = figure.axes[1]
    orbit = shape(square, "play")
    assert orbit[0] == pytest.approx([0.7, 0.5])
    assert np.prod(orbit * (1 - orbit), axis=1) == pytest.approx(0.21 * 0.25, rel=0.01)
    assert np.abs(np.diff(orbit, axis=0)).max() < 0.06
    assert shape(square, "end")[0] == pytest.approx([s[0] for s in result.history[-1].average])
    assert square.get_xlabel() == "Probability that Row plays heads"


def test_fictitious_play_on_the_triangles():
    _, figure = drawn(bundled("rps"), "fp", iterations=4)
    # Both play rock and then paper, until scissors is the better reply.
    beliefs = [(1, 0, 0), (1 / 2, 1 / 2, 0), (1 / 3, 2 / 3, 0), (1 / 4, 3 / 4, 0)]
    for axes in figure.axes[1:]:
        assert shape(axes, "average") == pytest.approx(np.array([*map(in_triangle, beliefs)]))
        assert shapes(axes, "play") == []
        named = {text.get_text(): text.xy for text in axes.texts}
        assert named["rock"] == (0, 0)
        assert named["scissors"] == pytest.approx(in_triangle((0, 0, 1)))


def test_the_replay_is_the_same_run_even_where_it_is_random():
    result, figure = drawn(bundled("three-pennies"), "ftpl", iterations=40, seed=3)
    for player, axes in enumerate(figure.axes[1:]):
        chances = dict(shape(axes, "average").tolist())
        assert len(chances) == 40
        assert all(chances[p.round] == p.average[player][0] for p in result.history)


@pytest.mark.parametrize("timing", [False, True])
def test_comparison_has_a_time_panel_only_with_timing(timing):
    game = gamesolve.generate("zero-sum", 6, 6)
    report, figure = drawn(game, "compare", methods="fp,mwu", iterations=50, timing=timing)
    assert [axes.get_xlabel() for axes in figure.axes] == ["Round", "Seconds"][: 1 + timing]
    assert legend(figure) == ["fp", "mwu"]
    for entrant in report.entrants:
        for axes, across in zip(figure.axes, (entrant.rounds, entrant.seconds), strict=False):
            assert shape(axes, entrant.method).T.tolist() == [[*across], [*entrant.exploitability]]
