import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.multilinear.batches import batches
from gamesolve.numerics.multilinear.elimination import Elimination
from gamesolve.numerics.multilinear.menus import Menu, menu_of, undominated
from gamesolve.numerics.multilinear.regions import Regions
from gamesolve.numerics.multilinear.search import search
from gamesolve.numerics.multilinear.simplices import corner_values, layout_of
from gamesolve.numerics.multilinear.subdivision import Subdivision
from gamesolve.numerics.multilinear.supports import Block, Payoffs


def every_batch(shape):
    menus = [Menu(range(size), np.ones((1, size), dtype=bool)) for size in shape]
    return list(batches(menus, sum(shape)))


def random_payoffs(shape, seed, values=1000):
    integers = np.random.default_rng(seed).integers(0, values, (len(shape), *shape))
    return Payoffs(integers.astype(object))


@pytest.mark.parametrize("shape", [(1, 1, 1), (4, 1, 3), (2, 5, 3, 2), (2,) * 6])
def test_batches_hold_every_support_once_and_the_smallest_first(shape):
    supports = [support for batch in every_batch(shape) for support in batch]
    assert len(set(supports)) == len(supports) == math.prod(2**size - 1 for size in shape)
    totals = [sum(map(len, support)) for support in supports]
    assert totals == sorted(totals)


def test_a_batch_gives_the_same_findings_on_its_own():
    payoffs, all_batches = random_payoffs((3, 3, 3), 1, values=3), every_batch((3, 3, 3))

    def findings(payoffs, batch):
        return [
            (f.support, f.continuum, f.resolved, [np.concatenate(p).tolist() for p in f.points])
            for f in pickle.loads(pickle.dumps(list(search(payoffs, batch, Meter(), None))))
        ]

    in_order = [findings(payoffs, batch) for batch in all_batches]
    alone = [findings(*pickle.loads(pickle.dumps((payoffs, b)))) for b in reversed(all_batches)]
    assert in_order == alone[::-1]
    assert any(points for batch in in_order for *_, points in batch)


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 2, 2), (3, 3, 2), (2, 2, 2, 2)])
def test_elimination_and_subdivision_agree(shape):
    full, roots = tuple(tuple(range(size)) for size in shape), 0
    for seed in range(12):
        # Centred on each action's mean, a game often has equilibria that use every action.
        integers = random_payoffs(shape, seed).integers.copy()
        for player, tensor in enumerate(integers):
            others = tuple(axis for axis in range(len(shape)) if axis != player)
            tensor -= (0.9 * tensor.mean(axis=others, keepdims=True)).astype(int)
        payoffs = Payoffs(integers.astype(object))
        block = Block.of(payoffs, [full])
        (finding,) = search(payoffs, (full,), Meter(), False)
        exact = Elimination(block.integers()[0], Meter(), math.inf).run()
        ours = sorted(np.concatenate(point).astype(float).tolist() for point in finding.points)
        theirs = sorted(np.concatenate(block.strategies(full, p)).tolist() for p in exact.points)
        assert np.array(ours) == pytest.approx(np.array(theirs, dtype=float), abs=1e-12)
        roots += len(ours)
    assert roots >= 3


def solved_in_ratios(count, equations, inequalities=()):
    """Functions of the ratios x, y, ... are given as {monomial: coefficient}."""
    tensors = [*equations, *[{}] * (count - len(equations)), *inequalities]
    system = np.zeros((len(tensors), *[2] * count), dtype=object)
    for tensor, terms in zip(system, tensors, strict=True):
        for monomial, coefficient in terms.items():
            tensor[tuple(int(name in monomial) for name in "xyzw"[:count])] = coefficient
    done = Elimination(system, Meter(), 10**7).run()
    assert done.finished
    return [tuple(point[1::2] / point[::2]) for point in done.points], done.sample


def test_a_lone_real_point_of_a_complex_curve_is_no_continuum():
    # With z = x and w = y, the last equation is (x - 1)^2 + (y - 2)^2 = 0.
    circle = {"xz": 1, "yw": 1, "x": -2, "y": -4, "": 5}
    points, sample = solved_in_ratios(4, [{"x": 1, "z": -1}, {"y": 1, "w": -1}, circle])
    assert (points, sample) == ([(1, 2, 1, 2)], None)


def test_a_tiny_oval_is_a_continuum():
    scale = 10**12
    oval = {"xz": scale, "yw": scale, "x": -10 * scale, "y": -14 * scale, "": 74 * scale - 1}
    _, sample = solved_in_ratios(4, [{"x": 1, "z": -1}, {"y": 1, "w": -1}, oval])
    assert (sample[1::2] / sample[::2]).astype(float) == pytest.approx([5, 7, 5, 7], abs=2e-6)


@pytest.mark.parametrize(("limit", "expected"), [(11, []), (12, [(5, 7)])])
def test_inequalities_that_leave_one_point_or_none(limit, expected):
    walls = [{"x": 1, "": -5}, {"y": 1, "": -7}, {"x": -1, "y": -1, "": limit}]
    assert solved_in_ratios(2, [], walls) == (expected, None)


def test_two_independent_square_roots():
    same = [{"x": 1, "z": -1}, {"y": 1, "w": -1}]
    (point,), sample = solved_in_ratios(4, [*same, {"xz": 1, "": -2}, {"yw": 1, "": -3}])
    assert point == pytest.approx(np.sqrt([2, 3, 2, 3]), abs=1e-14)
    assert sample is None


def test_corner_values_keep_within_the_rounding_bound():
    rng, layout = np.random.default_rng(0), layout_of((2, 3, 4))
    coefficients, region = rng.uniform(-1, 1, (1, layout.cells, 1)), Regions.whole((2, 3, 4), 1)
    for side in rng.integers(0, 2, 120):
        region = region.halves()[side : side + 1]
    exactly = np.vectorize(Fraction, otypes="O")
    assert all((exactly(part).sum(axis=2) == 1).all() for part in region.simplices)
    truth = corner_values(exactly(coefficients), list(map(exactly, region.simplices)))
    errors = np.abs(truth - exactly(corner_values(coefficients, region.simplices)))
    assert 0 < errors.max() < layout.rounding(np.array(0))


@pytest.mark.parametrize("persistent", [False, True])
def test_subdivision_gives_up_after_its_allowance_and_says_so(persistent):
    layout, nothing_to_solve = layout_of((3, 3, 3)), np.zeros((1, 27, 6))
    done = Subdivision(layout, nothing_to_solve, 1e-9, np.array([100]), persistent).run(Meter())
    assert done.stalls[0]
    assert done.visited[0] < 300


def test_a_menu_holds_every_set_of_best_replies_and_few_others():
    payoffs = random_payoffs((14, 2, 2), 3, values=12)
    kept = [np.arange(size) for size in payoffs.shape]
    menu = menu_of(payoffs, kept, 0, Meter())
    choices = {choice for size in range(1, menu.largest + 1) for choice in menu.choices(size)}
    for y, z in itertools.product(range(61), repeat=2):
        values = payoffs.integers[0] @ [z, 60 - z] @ [y, 60 - y]
        assert tuple(np.flatnonzero(values == values.max()).tolist()) in choices
    assert len(choices) < 100


def test_only_strictly_dominated_actions_are_removed_and_in_turn():
    row, column = [[1, 1, 0], [0, 0, 2], [1, 1, -1]], [[0, 2, 1], [3, 1, 0], [0, 2, 1]]
    kept = undominated(Payoffs(np.array([row, column], dtype=object)), Meter())
    assert [actions.tolist() for actions in kept] == [[0, 2], [1]]
