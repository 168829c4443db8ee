"""Best responses, Lemke-Howson paths, payoff regions and logit branches."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import gamesolve
from tests.drawings import corners, drawn, in_triangle, legend, shape, shapes, ticks
from tests.support import GAMES, bundled, tied_payoffs


def test_best_responses_of_chicken():
    (axes,) = drawn(bundled("chicken"), "nash")[1].axes
    assert shape(axes, "response 1").tolist() == [[1, 0], [1, 2 / 3], [0, 2 / 3], [0, 1]]
    assert shape(axes, "response 2").tolist() == [[0, 1], [2 / 3, 1], [2 / 3, 0], [1, 0]]
    assert corners(shape(axes, "nash")) == corners([(0, 1), (1, 0), (2 / 3, 2 / 3)])
    assert ticks(axes.xaxis) == {"0\ndare": 0, "2/3": 2 / 3, "1\nswerve": 1}


def test_a_continuum_is_drawn_whole():
    (axes,) = drawn(bundled("entry"), "nash")[1].axes
    assert corners(shape(axes, "continuum")) == {(1, 0.5), (1, 1)}


@settings(max_examples=40)
@given(arrays(np.int64, (2, 2, 2), elements=st.integers(0, 2), fill=st.nothing()), st.booleans())
def test_the_curves_hold_the_best_responses_and_nothing_else(payoffs, costs):
    game = gamesolve.Game(-payoffs if costs else payoffs, sense="cost" if costs else "payoff")
    (axes,) = drawn(game, "nash")[1].axes
    for player in (0, 1):
        line = 12 * shape(axes, f"response {player + 1}")
        filled = any(patch.get_label() == f"response {player + 1}" for patch in axes.patches)
        for twelfths in product((0, 3, 4, 6, 8, 9, 12), repeat=2):
            row, column = (np.array([t, 12 - t]) for t in twelfths)
            values = row @ payoffs[1] if player else payoffs[0] @ column
            is_best = values @ (row, column)[player] == 12 * values.max()
            spans = (np.sort(ends, axis=0).round(9) for ends in pairwise(line))
            on_line = any(((low <= twelfths) & (twelfths <= high)).all() for low, high in spans)
            assert is_best == (filled or on_line)


def arrows(axes):
    return {p.get_label(): p._posA_posB for p in axes.patches if p.get_label().startswith("pivot")}


def test_lemke_howson_path_and_labelled_regions():
    row, column = drawn(bundled("three-by-two"), "lemke-howson", label=2)[1].axes
    assert list(arrows(row)) == ["pivot 1", "pivot 3"]
    assert list(arrows(column)) == ["pivot 2", "pivot 4"]
    assert np.ravel(arrows(row)["pivot 3"]) == pytest.approx([1, 0, 1 / 3, 0])
    assert np.ravel(arrows(column)["pivot 4"]) == pytest.approx([1, 0, 2 / 3, 0])
    right_is_best = [(2 / 3, 1 / 3, 0), (0, 1, 0), (0, 1 / 3, 2 / 3)]
    assert corners(shape(row, "label 5")) == corners([*map(in_triangle, right_is_best)])
    assert corners(shape(column, "label 2")) == corners([(1 / 3, 0), (2 / 3, 0)])


@settings(max_examples=20)
@given(tied_payoffs(most_actions=3))
def test_every_path_ends_at_the_star(payoffs):
    result, figure = drawn(gamesolve.Game(payoffs), "lemke-howson")
    tags = [t.get_text() for axes in figure.axes for t in axes.texts if t.get_color() == "white"]
    numbers = sorted(int(number) for tag in tags for number in tag.split(","))
    assert numbers == list(range(1, result.details["path_length"] + 1))
    for axes in figure.axes:
        assert [*arrows(axes).values()][-1][1] == pytest.approx(shape(axes, "nash")[0])


def test_a_path_that_was_cut_short_has_no_star():
    figure = drawn(bundled("shapley"), "lemke-howson", label=1, max_iterations=3)[1]
    assert [len(arrows(axes)) for axes in figure.axes] == [2, 1]
    assert "Nash equilibrium" not in legend(figure)


def test_payoff_regions_of_chicken():
    figure = drawn(bundled("chicken"), "ce")[1]
    (axes,) = figure.axes
    assert corners(shape(axes, "feasible")) == {(0, 0), (7, 2), (6, 6), (2, 7)}
    assert corners(shape(axes, "ce")) == {(2, 7), (3.6, 3.6), (7, 2), (5.25, 5.25)}
    assert corners(np.vstack(shapes(axes, "nash"))) == corners([(2, 7), (7, 2), (14 / 3, 14 / 3)])
    assert shape(axes, "answer").tolist() == [[5.25, 5.25]]
    assert "Correlated, and coarse correlated" in legend(figure)


def test_coarse_equilibria_reach_beyond_correlated_ones():
    (axes,) = drawn(bundled("coarse"), "nash")[1].axes
    assert corners(shape(axes, "ce")) == corners([(2 / 3, 2 / 3), (2, 2)])
    expected = [(2 / 3, 2 / 3), (8 / 3, 2 / 3), (2, 2), (2 / 3, 8 / 3)]
    assert corners(shape(axes, "cce")) == corners(expected)


def test_an_unfinished_list_is_not_shown_as_whole():
    figure = drawn(gamesolve.generate("random", 2, 60), "ce", time_limit=1e-9)[1]
    assert [text for text in legend(figure) if "equilibria" in text and "some" not in text] == []


@pytest.mark.parametrize("options", [{}, {"lambda_": 2.0}, {"branch": True}])
def test_every_point_of_the_branch_is_a_logit_equilibrium(options):
    game = gamesolve.load(GAMES / "stag-hunt.nfg")
    result, figure = drawn(game, "qre", **options)
    rows, columns = (np.array([line.get_ydata() for line in axes.lines]) for axes in figure.axes)
    lambdas = figure.axes[0].lines[0].get_xdata()
    weights = np.exp(lambdas * (game.payoffs[0] @ columns))
    assert rows == pytest.approx(weights / weights.sum(axis=0), abs=1e-3)
    assert rows[:, 0] == pytest.approx(0.5, abs=0.01)
    assert rows[:, -1] == pytest.approx(result.equilibria[0].strategies[0], abs=0.003)
    assert np.abs(np.diff(rows)).max() < 0.02
    assert lambdas[-1] == pytest.approx(options.get("lambda_", lambdas[-1]))
    assert [text.get_text() for text in figure.axes[0].get_legend().get_texts()] == ["stag", "hare"]


def test_of_many_actions_the_branch_shows_the_likeliest():
    result, figure = drawn(gamesolve.generate("random", 9, 2), "qre")
    names = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert figure.axes[0].get_title() == "Row (6 of 9 actions)"
    assert {f"action {a + 1}" for a in result.equilibria[0].strategies[0].nonzero()[0]} <= {*names}
