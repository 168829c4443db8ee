import numpy as np
import pytest

from gamesolve.numerics.homotopy.follower import Curve
from gamesolve.numerics.homotopy.newton import dense_corrector, nearest_root


def plane_curve(residual, gradient):
    return Curve(dense_corrector(lambda p: (np.array([residual(*p)]), np.array([gradient(*p)]))))


# t = x^3 - 3x rises to 2 at x = -1, falls to -2 at x = 1, and rises again.
FOLDED = plane_curve(lambda x, t: x**3 - 3 * x - t, lambda x, t: [3 * x * x - 3, -1])


def pitchfork(imperfection):
    return plane_curve(lambda x, t: x**3 - t * x - imperfection, lambda x, t: [3 * x * x - t, -x])


def test_turning_points_are_rounded():
    stations = list(FOLDED.follow(np.array([-2.0, -2.0]), end=18))
    assert stations[-1].point == pytest.approx([3, 18], abs=1e-5)
    assert np.count_nonzero(np.diff([s.tangent[-1] > 0 for s in stations])) == 2
    assert len({s.orientation for s in stations}) == 1


@pytest.mark.parametrize("end", [0, 1.9, 1.999, 1.99999])
def test_the_first_crossing_is_the_end_even_just_below_a_peak(end):
    *_, last = FOLDED.follow(np.array([-2.0, -2.0]), end=end)
    assert last.point == pytest.approx([np.roots([1, 0, -3, -end]).real.min(), end], abs=1e-4)


def test_a_bifurcation_is_crossed_and_changes_the_orientation():
    first, *_, last = pitchfork(0).follow(np.array([0.0, -1.0]), end=4)
    assert last.point.tolist() == [0, 4]
    assert last.orientation == -first.orientation


@pytest.mark.parametrize("imperfection", [1e-3, 1e-6, -1e-6])
def test_a_near_bifurcation_is_not_jumped(imperfection):
    *_, last = pitchfork(imperfection).follow(np.array([imperfection, -1.0]), end=4)
    assert last.point == pytest.approx([2 * np.sign(imperfection), 4], abs=1e-3)


def test_the_stations_end_where_the_curve_does():
    root = plane_curve(lambda x, t: x**1.5 + t, lambda x, t: [1.5 * x**0.5, 1])
    *_, last = root.follow(np.array([1.0, -1.0]), end=1)
    assert last.point == pytest.approx([0, 0], abs=1e-4)


def test_stop_ends_the_stations():
    assert len(list(FOLDED.follow(np.array([-2.0, -2.0]), stop=lambda: True))) == 1


def test_newton_settles_on_the_nearest_point_of_a_continuum():
    def circle_twice(point):
        return np.full(2, point @ point - 1), np.array([2 * point, 2 * point])

    assert nearest_root(circle_twice, np.array([0.9, 1.2]), 20) == pytest.approx([0.6, 0.8])


def test_a_large_system_with_idle_unknowns_gets_the_step_of_the_whole():
    random = np.random.default_rng(0)
    for _ in range(6):
        jacobian, residual = random.normal(size=(200, 201)), random.normal(size=200)
        idle, normal = random.choice(200, 120, replace=False), random.normal(size=201)
        jacobian[:, idle] *= 1e-14
        jacobian[idle, idle] = 1 + random.random(120)
        found = dense_corrector(lambda _, both=(residual, jacobian): both)(np.zeros(201), normal)
        matrix = np.vstack([jacobian, normal])
        assert matrix @ found.step == pytest.approx([*-residual, 0], abs=1e-7)
        assert matrix @ found.tangent == pytest.approx(np.eye(201)[-1], abs=1e-7)
        assert found.orientation() == np.linalg.slogdet(matrix)[0]
