"""Every command on small random games, against brute force and against the expanded form."""

from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

import gamesolve
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.run import Run
from gamesolve.solvers.congestion.minimum import minimise
from tests.congestion_reference import Reference, small_games


def listed_states(reference, result):
    states = [reference.state_of(entry["routes"]) for entry in result.to_dict()["equilibria"]]
    assert len(set(states)) == len(states)
    return set(states)


@given(small_games(most=4))
def test_nash_finds_one_equilibrium_or_all(spec):
    game, reference = CongestionGame(*spec), Reference(*spec)
    one, every = gamesolve.solve(game), gamesolve.solve(game, all=True)
    assert every.exhaustive
    assert listed_states(reference, every) == reference.equilibria()
    assert one.status == "solved"
    assert listed_states(reference, one) <= reference.equilibria()
    assert gamesolve.verify(game, one).passed
    assert gamesolve.verify(game, every).passed


@given(small_games(most=3), st.data())
def test_verify_gives_each_population_its_true_regret(spec, data):
    reference = Reference(*spec)
    state = data.draw(st.sampled_from(reference.states()))
    verdict = gamesolve.verify(CongestionGame(*spec), reference.claim(state))
    assert [player.regret for player in verdict.judgements[0].players] == reference.regrets(state)
    assert verdict.passed == (not any(reference.regrets(state)))


@given(small_games(most=4))
def test_poa_and_potential_prove_the_true_extremes(spec):
    game, reference = CongestionGame(*spec), Reference(*spec)
    report = gamesolve.solve(game, "poa", concept=["pure"])
    [pure], totals = report.extremes, list(map(reference.total, reference.equilibria()))
    truths = min(map(reference.total, reference.states())), min(totals), max(totals)
    for found, truth in zip((report.optimum, pure.best, pure.worst), truths, strict=True):
        assert (found.value, found.proven) == (truth, True)
        assert reference.total(reference.state_of(found.details["routes"])) == truth
    least = gamesolve.solve(game, "potential").to_dict()
    assert least["proven_least"]
    assert Fraction(least["exact_potential"]) == min(map(reference.potential, reference.states()))


@given(small_games())
def test_the_expanded_form_has_the_same_costs_and_equilibria(spec):
    game, reference = CongestionGame(*spec), Reference(*spec)
    table, routes = game.normal_form(), game.listed_routes(100)
    owners = [k for k, population in enumerate(game.populations) for _ in range(population.count)]

    def chosen(cell):
        taken = [routes[owner][action] for owner, action in zip(owners, cell, strict=True)]
        return [(r.name, tuple(game.resources[k].name for k in r.resources)) for r in taken]

    def state(cell):
        pairs = list(zip(owners, chosen(cell), strict=True))
        return tuple(tuple(sorted(r for o, r in pairs if o == k)) for k in range(len(routes)))

    cells, costs = list(product(*map(range, table.shape))), -table.numbers.fractions()
    assert set(map(state, cells)) == set(reference.states())
    for cell in cells[:: len(cells) // 10 + 1]:
        loads = reference.loads(state(cell))
        expected = [sum(reference.cost(r, loads[r]) for r in used) for _, used in chosen(cell)]
        assert list(costs[(slice(None), *cell)]) == expected
    pure = gamesolve.solve(game, "pure").equilibria
    found = {state([strategy.argmax() for strategy in entry.strategies]) for entry in pure}
    assert found == listed_states(reference, gamesolve.solve(game, all=True))


@given(
    small_games(most=3),
    st.sampled_from(("max-gain", "round-robin", "random")),
    st.sampled_from((0, 0.25, 0.5)),
    st.data(),
)
def test_brd_moves_just_while_somebody_gains_enough(spec, rule, epsilon, data):
    game, reference = CongestionGame(*spec), Reference(*spec)
    start = data.draw(st.sampled_from(reference.states()))
    run = gamesolve.solve(game, "brd", rule=rule, epsilon=epsilon, start=reference.claim(start))
    [end] = listed_states(reference, run)

    def gains(state):
        options = reference.options(state)
        return [now - best for _, now, best in options if now - best > Fraction(epsilon) * abs(now)]

    assert not gains(end)
    assert run.ending == ("epsilon-equilibrium" if any(reference.regrets(end)) else "equilibrium")
    assert run.first_potential == reference.potential(start)
    assert run.first_potential - sum(move.gain for move in run.moves) == reference.potential(end)
    assert bool(run.moves) == bool(gains(start))
    if run.moves:
        assert run.moves[0].gain in ([max(gains(start))] if rule == "max-gain" else gains(start))
        assert run.moves[-1].potential == run.last_potential == reference.potential(end)


@given(small_games(most=4))
def test_without_a_search_the_optimum_lies_between_the_bounds(spec):
    game, reference = CongestionGame(*spec), Reference(*spec)
    found = minimise(game, Run(), [curve.marginal() for curve in game.curves], None)
    least = min(map(reference.total, reference.states()))
    assert game.amount(found.floor) <= least <= game.amount(found.value)
    assert game.amount(found.value) == game.total_cost(found.state)
