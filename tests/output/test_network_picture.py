import numpy as np
import pytest

import gamesolve
from gamesolve.model.congestion import CongestionGame
from gamesolve.numerics.routing.graph import Graph
from gamesolve.numerics.routing.layout import layout
from gamesolve.output.pictures.network import draw
from gamesolve.output.pictures.style import new_figure
from tests.congestion_games import grid, trips
from tests.shell import cli
from tests.support import bundled


def drawn(game, method="nash"):
    with new_figure() as figure:
        draw(gamesolve.solve(game, method), figure)
    return figure.axes


def test_listed_roads_are_drawn_as_a_network_at_the_optimum_and_in_equilibrium():
    best, worst = ({text.get_text() for text in a.texts} for a in drawn(bundled("braess"), "poa"))
    assert {"s", "v", "w", "t", "v-w\n500", "s-v\n2,250"} <= best
    assert {"v-w\n4,000", "v-t\n0"} <= worst


def test_a_large_network_is_coloured_by_load():
    game = CongestionGame(grid(4, 4, 0), trips(4, 4, 50, 1, 0))
    loads = gamesolve.solve(game).equilibria[0].details["loads"].values()
    assert list(drawn(game)[0].collections[0].get_array()) == sorted(loads)


@pytest.mark.parametrize("method", ["brd", "potential"])
def test_labels_stay_text(workspace, method):
    (workspace / "odd.yaml").write_text(
        "type: congestion\nresources: {$\\x$: 1}\npopulations: {p: {strategies: {s: [$\\x$]}}}"
    )
    assert cli(method, "odd.yaml", "--plot", "odd.svg").code == 0
    assert ">$\\x$<" in (workspace / "odd.svg").read_text()


def test_nodes_with_the_same_neighbours_lie_apart():
    places = layout(Graph(8, [0, 0, 0, 0, 1, 2, 3, 4, 6], [1, 2, 3, 4, 5, 5, 5, 5, 7]), 0, 5)
    apart = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(8)
    assert apart.min() > 0.3
    assert places[0, 0] < places[5, 0]
