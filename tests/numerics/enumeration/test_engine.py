import pickle

import numpy as np
import pytest

from gamesolve.numerics.enumeration.catalogue import Catalogue
from gamesolve.numerics.enumeration.engine import Engine
from gamesolve.numerics.enumeration.meter import Meter
from gamesolve.numerics.enumeration.polytopes import EVERYTHING, Polytopes
from gamesolve.numerics.enumeration.screen import Screen
from gamesolve.numerics.enumeration.screen_kernel import screen_nodes
from gamesolve.numerics.stopping import Stopped
from tests.enumeration_support import screened


def random_polytopes(size, high):
    return Polytopes(np.random.default_rng(0).integers(0, high, (2, size, size)).astype(object))


def search(polytopes, meter, subtree, catalogue, found):
    """Adds to what is found, and returns the subtrees that remain."""
    engine = Engine(polytopes, meter)
    try:
        for leaf in engine.leaves(subtree):
            for pair in catalogue.add(leaf):
                found.append(pair)  # one by one, since the search may be halted between two
    except Stopped:
        return engine.pending()
    return []


@pytest.mark.parametrize("floats", [False, True])
@pytest.mark.parametrize("high", [3, 10**6])
def test_subtrees_can_be_shipped_and_searched_alone(floats, high):
    polytopes, answers = random_polytopes(8, high), []
    for nodes_at_a_time in 10**9, 7:
        catalogue, found, waiting, parts = Catalogue(polytopes), [], [EVERYTHING], 0
        while waiting:
            subtree, parts = pickle.loads(pickle.dumps(waiting.pop(0))), parts + 1
            with screened(floats):
                meter = Meter(most_nodes=nodes_at_a_time)
                waiting += search(polytopes, meter, subtree, catalogue, found)
        convex_sets = {frozenset(found[k] for k in s) for c in catalogue.components() for s in c}
        answers.append((sorted(found), convex_sets))
    assert parts > 10
    assert answers[0] == answers[1]


@pytest.mark.parametrize("high", [3, 1000, 10**6])
def test_the_kernel_is_the_same_interpreted_and_compiled(high):
    outcomes = []
    for interpreted in True, False:
        screen = Screen(random_polytopes(6, high), Meter())
        if interpreted:
            screen.advance_nodes = screen_nodes.interpreted
        screen.start(EVERYTHING)
        outcomes.append((screen.advance(), screen.meter.nodes, screen.busy))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0]
