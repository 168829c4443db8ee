import random

import pytest
from hypothesis import given, settings

import gamesolve
from gamesolve.generators import generate
from gamesolve.model.run import Run
from gamesolve.numerics.enumeration import meter
from gamesolve.solvers.nash.automatic import nash
from tests.scale_support import UnreliableWorkers, split_finely
from tests.support import tied_payoffs


@pytest.fixture(autouse=True)
def _many_parts(monkeypatch):
    split_finely(monkeypatch)
    monkeypatch.setattr(meter, "_WORK_BETWEEN_POLLS", 300)


def compare(game, **options):
    workers = UnreliableWorkers(random.Random(1))
    shared = nash(game, Run(workers=workers), all=True, **options)
    assert shared.to_dict() == nash(game, Run(), all=True, **options).to_dict()
    return workers.answered


@pytest.mark.parametrize(
    ("sizes", "high"),
    [((16, 16), 10**6), ((9, 9), 1), ((10, 10), 2), ((3, 40), 5), ((3, 3, 3), 99), ((2, 2, 3), 1)],
)
def test_the_answer_is_the_same_however_workers_behave(sizes, high):
    assert compare(generate("random", *sizes, high=high)) > 0


def test_conditions_hold_in_every_part():
    game = generate("random", 10, 10, high=3)
    (row, column), actions = game.players, game.actions
    conditions = {"require": [f"{row}:{actions[0][1]}"], "forbid": [f"{column}:{actions[1][0]}"]}
    assert compare(game, **conditions) > 0


@settings(max_examples=30)
@given(tied_payoffs(most_actions=6))
def test_components_survive_splitting(payoffs):
    compare(gamesolve.Game(payoffs))


@pytest.mark.parametrize("sizes", [(8, 8), (3, 3, 3)])
def test_a_counted_search_stays_in_one_process(sizes):
    assert compare(generate("random", *sizes), max_iterations=50) == 0
