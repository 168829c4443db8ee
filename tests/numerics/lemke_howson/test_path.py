from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from gamesolve import Game
from gamesolve.generators import generate
from gamesolve.numerics.lemke_howson import kernel
from gamesolve.numerics.lemke_howson.path import ExactPolyhedra, Path
from gamesolve.numerics.lemke_howson.race import promising_labels
from gamesolve.numerics.lemke_howson.vertex import weights
from gamesolve.solvers.nash.lemke_paths import in_floats
from tests.support import tied_payoffs

DEGENERATE = [
    generate("blotto", 6, 3),
    generate("blotto", 5, 3, scoring="values"),
    generate("tournament", 8, 2),
    generate("sgc", 9),
    generate("first-price", 12, 9),
    generate("zero-sum", 36, 36, high=1),
    generate("kuhn"),
]


def textbook_labels(payoffs, label):
    """The labels picked up, from two full tableaux with a column for each label."""
    row, column = (matrix - matrix.min() + 1 for matrix in payoffs.astype(object))
    m, n = row.shape
    tableaux = [
        np.hstack([column.T, np.eye(n, dtype=int), np.ones((n, 1), int)]) * Fraction(1),
        np.hstack([np.eye(m, dtype=int), row, np.ones((m, 1), int)]) * Fraction(1),
    ]
    slacks = [list(range(m, m + n)), list(range(m))]
    bases, picked_up = [list(own) for own in slacks], []
    side, entering = int(label >= m), label
    while label not in picked_up:
        table = tableaux[side]
        leaving = min(
            np.flatnonzero(table[:, entering] > 0),
            key=lambda r: tuple(table[r, [-1, *slacks[side]]] / table[r, entering]),
        )
        scaled = table[leaving] / table[leaving, entering]
        table -= np.outer(table[:, entering], scaled)
        table[leaving] = scaled
        bases[side][leaving], entering = entering, bases[side][leaving]
        picked_up.append(entering)
        side = 1 - side
    return picked_up


def labels(polyhedra, label):
    path, picked_up = Path(polyhedra, label), []
    while path.outcome == "walking":
        path.advance(1)
        picked_up += [path.duplicate] * (path.pivots - len(picked_up))
    assert path.outcome == "equilibrium"
    return picked_up


def walked(path, pivots):
    while path.outcome == "walking" and path.pivots < pivots:
        path.advance(pivots - path.pivots)
    return path


@given(tied_payoffs(most_actions=5))
def test_both_arithmetics_follow_the_textbook_path(payoffs):
    game = Game(payoffs)
    for label in range(sum(game.shape)):
        expected = textbook_labels(payoffs, label)
        assert labels(ExactPolyhedra(game.numbers), label) == expected
        assert labels(in_floats(game), label) == expected


@pytest.mark.parametrize("game", DEGENERATE, ids=lambda game: game.name)
def test_floats_follow_the_exact_path_through_ties(game):
    for label in (1, sum(game.shape) - 2):
        assert labels(in_floats(game), label) == labels(ExactPolyhedra(game.numbers), label)


def test_rounding_does_not_build_up_over_hundreds_of_degenerate_pivots():
    game = generate("random", 200, 200, high=2)
    assert labels(in_floats(game), 302) == labels(ExactPolyhedra(game.numbers), 302)


def test_a_huge_penalty_hides_no_differences_from_floats():
    payoffs = generate("zero-sum", 20, 20).payoffs.copy()
    payoffs[0, 3, 4] = payoffs[1, 7, 2] = -1e17
    game = Game(payoffs)
    assert labels(in_floats(game), 0) == labels(ExactPolyhedra(game.numbers), 0)


@pytest.mark.parametrize(
    "game", [*DEGENERATE, generate("covariance", 90, 70, rho=-0.7)], ids=lambda game: game.name
)
def test_compiled_and_interpreted_pivots_agree_to_the_bit(game, monkeypatch):
    ends = []
    for follow in (kernel.follow.interpreted, kernel.follow.for_work(1e12)):
        monkeypatch.setattr(kernel.follow, "compiled", follow)
        path = walked(Path(in_floats(game), 1), 1500)
        ends.append((path.pivots, [weights(vertex).tolist() for vertex in path.vertices]))
    assert ends[0] == ends[1]


def test_drift_is_noticed_and_repaired():
    polyhedra = in_floats(generate("zero-sum", 30, 30))
    clean, disturbed = (walked(Path(polyhedra, 0), 20) for _ in range(2))
    for vertex in disturbed.vertices:
        vertex.table[:] += 1e-3 * np.random.default_rng(0).random(vertex.table.shape)
    for path in (clean, disturbed):
        walked(path, 1000)
    assert (disturbed.outcome, disturbed.pivots) == ("equilibrium", clean.pivots)
    assert weights(disturbed.vertices[0]) == pytest.approx(weights(clean.vertices[0]), abs=1e-12)


def test_labels_are_ordered_by_what_they_lose_against_the_best_reply():
    game = generate("random", 70, 45, real=True)
    first, second = game.payoffs / np.array(game.scales)[:, None, None]
    losses = [
        own[:, reply].max() - own[action, reply]
        for own, theirs in ((first, second), (second.T, first.T))
        for action, reply in enumerate(theirs.argmax(axis=1))
    ]
    assert promising_labels(in_floats(game)) == np.argsort(losses, kind="stable").tolist()
