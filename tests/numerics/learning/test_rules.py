import numpy as np
import pytest

from gamesolve.numerics.learning import array_rules, fictitious, layout, rounds, self_play
from gamesolve.numerics.learning.layout import PLAY, VALUE
from gamesolve.numerics.learning.learners import Learners, Rule, hedge_rate
from gamesolve.numerics.learning.rules import update
from gamesolve.numerics.learning.stationary import settle

ADVERSARIES = {
    "hits the favourite": lambda play: 1.0 * (np.arange(len(play)) == play.argmax()),
    "spares the outsider": lambda play: 1.0 * (np.arange(len(play)) != play.argmin()),
    "hits the likelier half": lambda play: 1.0 * (play >= np.median(play)),
}


@pytest.mark.parametrize("size", [2, 9])
@pytest.mark.parametrize("adversary", ADVERSARIES.values(), ids=ADVERSARIES)
def test_hedge_keeps_its_bound_in_every_round_against_an_adaptive_opponent(adversary, size):
    learner = Learners([Rule(layout.HEDGE, hedge_rate(size), 0.5)], [np.full(size, 1 / size)], 0)
    regrets = np.zeros(size)
    for now in range(1, 500):
        play = learner.state[PLAY, 0]
        losses = adversary(play)
        regrets += play @ losses - losses
        assert regrets.max() / now <= np.sqrt(np.log(size) / now)
        learner.state[VALUE, 0] = -losses
        update(learner.state, learner.dials, learner.noise(1), 0, 0, size, now)


def chains(size):
    random = np.random.default_rng(size)
    yield random.random((size, size))
    yield random.random((size, size)) ** 200 + 1e-200
    yield np.eye(size)
    yield np.roll(np.eye(size), 1, axis=1)
    yield np.triu(np.ones((size, size)))
    yield np.tril(np.ones((size, size)))


@pytest.mark.parametrize("size", [1, 2, 7, 34])
def test_the_stationary_distribution_of_any_chain(size):
    for weights in chains(size):
        state = np.zeros((layout.FIELDS, size + 1, size))
        state[PLAY, 0, 0] = 1
        state[PLAY, 1:] = chain = weights / weights.sum(axis=1, keepdims=True)
        settle(state, 0, 1, size, 1e-12)
        for found in (state[PLAY, 0], array_rules.stationary(chain, np.eye(size)[0])):
            assert found.min() >= 0
            assert found.sum() == pytest.approx(1)
            assert found @ chain == pytest.approx(found, abs=1e-11)


def both_ways(monkeypatch, kernel, make):
    """The totals after the same rounds, compiled and then interpreted in short slices."""
    kernel.for_work(1e9)
    for _ in range(2):
        dynamics = make()
        while dynamics.rounds < 60:
            dynamics.advance(60)
        yield [total.tolist() for total in dynamics.totals()]
        monkeypatch.setattr(kernel, "for_work", lambda work: kernel.interpreted)
        monkeypatch.setattr(kernel, "steps_per_call", lambda work: 7)


@pytest.mark.parametrize(
    "rule",
    [
        *(Rule(code, 1.3, 0.25, 0.5, clip=0.2, patience=0.1) for code in range(9)),
        Rule(layout.HEDGE, 2.0, swap=True),
        Rule(layout.MATCHING_PLUS, swap=True),
    ],
)
def test_rules_give_the_same_bits_compiled_and_interpreted(monkeypatch, rule):
    monkeypatch.setattr(self_play, "opening_rounds", lambda *work: 0)
    payoffs = list(-np.random.default_rng(0).random((3, 2, 9, 3)))

    def make():
        learners = Learners([rule] * 3, [np.full(n, 1 / n) for n in (2, 9, 3)], 0)
        return self_play.KernelPlay(payoffs, learners, self_play.Schedule(True, 2), False)

    compiled, interpreted = both_ways(monkeypatch, rounds.play_rounds, make)
    assert compiled == interpreted


@pytest.mark.parametrize("route", [self_play.KernelPlay, self_play.BlasPlay])
@pytest.mark.parametrize("alternating", [False, True])
@pytest.mark.parametrize(
    "rule",
    [
        *(
            Rule(code, 1.3, 0.25, 0.5, clip=0.02, patience=0.01)
            for code in range(9)
            if code not in (layout.LEADER, layout.EXP3)  # these face only sequences of losses
        ),
        Rule(layout.HEDGE, 2.0, swap=True),
        Rule(layout.MATCHING_PLUS, swap=True),
    ],
)
def test_the_kernels_go_on_from_any_round_that_numpy_played(rule, alternating, route):
    payoffs = list(np.random.default_rng(0).random((3, 2, 5, 3)))
    start = [np.array([0.5, 0.5]), np.array([0.2, 0.8, 0, 0, 0]), np.array([1.0, 0, 0])]
    totals = []
    for numpy_rounds in (0, 11, 30):
        schedule = self_play.Schedule(alternating, 1)
        dynamics = route(payoffs, Learners([rule] * 3, start, 0), schedule, False)
        dynamics.numpy_rounds = numpy_rounds
        while dynamics.rounds < 30:
            dynamics.advance(30)
        totals.append(np.concatenate(dynamics.totals()))
    assert totals[1] == pytest.approx(totals[0], abs=1e-7)
    assert totals[2] == pytest.approx(totals[0], abs=1e-7)


@pytest.mark.parametrize(
    ("kernel", "shape"), [(fictitious._play_pair, (9, 8)), (fictitious._play_many, (3, 4, 2))]
)
def test_leaps_are_the_same_compiled_and_interpreted(monkeypatch, kernel, shape):
    payoffs = list(np.random.default_rng(0).random((len(shape), *shape)))
    start = [np.full(size, 1 / size) for size in shape]
    compiled, interpreted = both_ways(
        monkeypatch, kernel, lambda: fictitious.FictitiousPlay(payoffs, start, 1.0, False)
    )
    assert compiled == interpreted
