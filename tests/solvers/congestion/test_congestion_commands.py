import csv
import json
import math
import pickle
import random
from fractions import Fraction
from itertools import pairwise

import jsonschema
import numpy as np
import pytest

import gamesolve
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.run import Observer, Run
from gamesolve.numerics.arrays import never
from gamesolve.output.rendering import Style, render
from gamesolve.solvers.congestion.traffic import Traffic
from tests.congestion_games import grid, trips
from tests.congestion_reference import Reference
from tests.shell import cli
from tests.support import GAMES, ROOT, bundled

SCHEMA = json.loads((ROOT / "gamesolve/formats/schemas/result.json").read_text())
COMMANDS = ("nash", "brd", "potential", "poa")
SLOW = {"polynomial": [0, Fraction(1, 100)]}


def braess_network(shortcut=True, count=4000):
    edges = {"sv": SLOW, "vt": 45, "sw": 45, "wt": SLOW} | ({"vw": 0} if shortcut else {})
    return CongestionGame(
        {name: {"from": name[0], "to": name[1], "cost": cost} for name, cost in edges.items()},
        {"drivers": {"count": count, "source": "s", "sink": "t"}},
    )


def pigou(count):
    return CongestionGame(
        {"wide": count, "narrow": {"polynomial": [0, 1]}},
        {"cars": {"count": count, "strategies": {"around": ["wide"], "through": ["narrow"]}}},
    )


def city(populations=12, players=240):
    return CongestionGame(grid(5, 5, 1), trips(5, 5, players, populations, 1))


@pytest.mark.parametrize("game", [bundled("braess"), braess_network()], ids=["listed", "network"])
def test_braess(game):
    [found] = gamesolve.solve(game).to_dict()["equilibria"]
    assert (found["exact"]["payoffs"], found["regret"]) == (["80"], 0)
    assert list(found["loads"].values()) == [4000, 0, 0, 4000, 4000]
    report = gamesolve.solve(game, "poa")
    assert (report.optimum.value, report.optimum.proven) == (258_750, True)
    price = report.anarchy(report.extremes[0])
    assert (price.ratio, price.bound) == (Fraction(320_000, 258_750), None)


def test_braess_without_the_shortcut(tmp_path):
    path = tmp_path / "closed.yaml"
    path.write_text((GAMES / "braess.yaml").read_text().replace("shortcut:", "#"))
    for game in (gamesolve.load(path), braess_network(shortcut=False)):
        [found] = gamesolve.solve(game, all=True).equilibria
        assert gamesolve.solve(game).equilibria[0].details == found.details
        assert [(r["count"], r["cost"]) for r in found.details["routes"]["drivers"]] == [
            (2000, 65)
        ] * 2


def test_a_tie_makes_two_equilibria_among_a_billion_players():
    count = 10**9
    report = gamesolve.solve(pigou(count), "poa")
    [pure] = report.extremes
    assert report.anarchy(pure).ratio == Fraction(4, 3)
    assert (pure.best.value, pure.best.proven) == (count**2 - count + 1, True)


def test_the_worst_case_for_linear_costs():
    """Each of three players can take two resources, or the other four: 5/2 at the second."""
    resources = {f"{kind}{k}": {"polynomial": [0, 1]} for kind in "gh" for k in range(3)}
    populations = {
        f"p{k}": {
            "strategies": {
                "near": [f"h{k}", f"g{k}"],
                "far": [f"g{(k + 1) % 3}", f"h{(k + 1) % 3}", f"h{(k + 2) % 3}"],
            }
        }
        for k in range(3)
    }
    report = gamesolve.solve(CongestionGame(resources, populations), "poa")
    assert [kind.kind for kind in report.extremes] == ["pure", "nash", "ce", "cce"]
    assert {report.anarchy(kind).ratio for kind in report.extremes} == {Fraction(5, 2)}
    assert report.optimum_at == "near=1; near=1; near=1"


def test_mixing_can_be_worse_than_any_pure_equilibrium():
    links = {name: {"polynomial": [0, 1]} for name in "ab"}
    game = CongestionGame(links, {"jobs": {"count": 2, "strategies": {"a": ["a"], "b": ["b"]}}})
    report = gamesolve.solve(game, "poa")
    assert [report.anarchy(kind).ratio for kind in report.extremes] == [1, 1.5, 1.5, 1.5]
    assert gamesolve.verify(game, gamesolve.solve(game, "ce")).passed


def test_a_large_network_gets_honest_bounds():
    report = gamesolve.solve(city(), "poa")
    optimum, [pure] = report.optimum, report.extremes
    assert 0.95 * optimum.value < optimum.details["at_least"] <= optimum.value <= pure.best.value
    assert optimum.proven == (optimum.details["at_least"] == optimum.value)
    assert report.anarchy(pure).bound == "lower"
    assert gamesolve.solve(city(populations=1), "poa").optimum.proven


def test_a_gain_that_floats_cannot_see_is_taken():
    resources = {
        name: {"from": name[0], "to": name[1], "cost": {"polynomial": [10**20, 1]}}
        for name in ("ab1", "ab2", "cd1", "cd2")
    }
    populations = {t: {"count": 10, "source": t[0], "sink": t[1]} for t in ("ab", "cd")}
    for method in ("nash", "brd"):
        [found] = gamesolve.solve(CongestionGame(resources, populations), method).equilibria
        assert set(found.details["loads"].values()) == {5}


def test_many_trips_reach_an_equilibrium():
    spec = grid(3, 4, 2, degree=2), trips(3, 4, 200, 10, 2)
    reference = Reference(*spec)
    [found] = gamesolve.solve(CongestionGame(*spec)).equilibria
    assert not any(reference.regrets(reference.state_of(found.details["routes"])))


@pytest.mark.parametrize("epsilon", [0.02, 0.2, 0.6])
@pytest.mark.parametrize("degree", [1, 3])
def test_max_gain_keeps_the_bound_of_chien_and_sinclair(epsilon, degree):
    players = 40
    game = CongestionGame(grid(4, 4, 3, degree), trips(4, 4, players, 1, 3))
    alpha = max(c.at(x + 1) / c.at(x) for c in game.curves for x in range(1, players))
    least = gamesolve.solve(game, "potential").details
    run = gamesolve.solve(game, "brd", epsilon=epsilon)
    assert least["proven_least"]
    rate = epsilon / (players * alpha)
    assert 0 < run.steps <= math.log(run.first_potential / least["potential"]) / rate
    # The bound holds because every step takes this share off the potential.
    assert all(move.gain >= rate * (move.potential + move.gain) for move in run.moves)


def test_an_epsilon_move_must_beat_the_threshold_strictly():
    game = CongestionGame({"a": 10, "b": 9}, {"p": {"strategies": {"a": ["a"], "b": ["b"]}}})
    assert [gamesolve.solve(game, "brd", epsilon=e).steps for e in (0.099, 0.1)] == [1, 0]
    with pytest.raises(gamesolve.InputError, match="less than 1"):
        gamesolve.solve(game, "brd", epsilon=1)


@pytest.mark.parametrize("method", COMMANDS)
def test_an_interrupt_ends_the_run(method):
    for game in (city(), city(populations=1)):
        report = gamesolve.solve(game, method, observer=Observer(interrupted=True))
        assert (report.exit_code, report.to_dict()["status"]) == (130, "partial")


@pytest.mark.parametrize("method", ["nash", "brd"])
def test_an_iteration_limit_returns_the_state_reached(method):
    result = gamesolve.solve(city(), method, max_iterations=2)
    assert (result.exit_code, result.stats["iterations"]) == (3, 2)
    assert result.equilibria[0].regret > 0
    assert result.equilibria[0].exact is None


def test_a_list_that_is_cut_short_says_so():
    result = gamesolve.solve(pigou(10), all=True, max_iterations=1)
    assert (result.exit_code, result.exhaustive, len(result.equilibria)) == (3, False, 1)
    assert gamesolve.solve(pigou(10), all=True, max_iterations=2).exhaustive


@pytest.mark.parametrize("method", COMMANDS)
@pytest.mark.parametrize("name", ["braess", "commute"])
def test_saved_results_fit_the_schema_and_pass_check(workspace, method, name):
    path = f"games/{name}.yaml"
    assert cli(method, path, "--json", "-o", "saved.json").code == 0
    saved = json.loads((workspace / "saved.json").read_text())
    jsonschema.validate(saved, SCHEMA)
    assert saved["game"]["type"] == "congestion"
    assert cli("check", path, "saved.json").code == 0
    (workspace / path).write_text((workspace / path).read_text().replace("1/100", "1/50"))
    assert cli("check", path, "saved.json").code == 1


def test_large_games_are_refused_a_table_with_advice():
    for game in (bundled("braess"), city(1, 2), pigou(21)):
        with pytest.raises(gamesolve.NotApplicable, match=r"too large.*Use nash, .*poa"):
            gamesolve.solve(game, "ce")
    with pytest.raises(gamesolve.NotApplicable, match="--concept pure"):
        gamesolve.solve(bundled("braess"), "poa", concept=["ce"])
    with pytest.raises(gamesolve.NotApplicable, match="too many paths"):
        gamesolve.solve(city(), all=True)


def test_games_travel_to_other_processes():
    for game in (bundled("commute"), braess_network(count=2).normal_form()):
        copy = pickle.loads(pickle.dumps(game))
        assert gamesolve.solve(copy).to_dict() == gamesolve.solve(game).to_dict()


def test_many_parallel_links_are_settled_and_proven():
    links = {f"l{k}": {"polynomial": [k % 7, 1 + k % 3]} for k in range(40)}
    game = CongestionGame(links, {"jobs": {"count": 999, "strategies": {n: [n] for n in links}}})
    report = gamesolve.solve(game, "poa")
    assert report.anarchy(report.extremes[0]).bound is None
    assert report.stability(report.extremes[0]).bound is None
    places = sorted(curve.at(load) for curve in game.curves for load in range(1, 1000))
    assert gamesolve.solve(game).equilibria[0].details["potential"] == sum(places[:999])


@pytest.mark.parametrize(("populations", "unit"), [(1, 1), (6, 1), (1, 10**17 + 1)])
def test_every_max_gain_move_is_the_largest_there_is(populations, unit):
    spec = grid(3, 3, 5), trips(3, 3, 60, populations, 5)
    for edge in spec[0].values():
        edge["cost"]["polynomial"] = [unit * factor for factor in edge["cost"]["polynomial"]]
    reference, run = Reference(*spec), gamesolve.solve(CongestionGame(*spec), "brd")
    state = dict(zip(spec[1], map(list, reference.state_of(run.start)), strict=True))
    assert run.steps > 10
    for move in run.moves:
        assert move.gain == max(reference.regrets(list(state.values())))
        before, after = (
            ("", tuple(map("-".join, pairwise(name.split(" > ")))))
            for name in (move.before, move.after)
        )
        state[move.player].remove(before)
        state[move.player].append(after)
    assert not any(reference.regrets(list(state.values())))


def test_a_table_is_cut_short_and_rows_for_csv_are_not():
    result = gamesolve.solve(city(populations=60, players=60))
    assert "20 more; --json lists all" in render(result, Style(width=200))
    for report in (result, gamesolve.solve(result.game, "brd")):
        assert sum(int(row["count"]) for row in csv_rows(report)) == 60
    report = gamesolve.solve(result.game, "potential")
    assert sum(Fraction(row["exact"]) for row in csv_rows(report)) == report.details["potential"]


def csv_rows(report):
    return csv.DictReader(render(report, Style("csv")).splitlines())


def test_check_sees_a_new_equilibrium_with_the_same_shares(workspace):
    def write(cost):
        edges = {name: {"from": "s", "to": "t", "cost": c} for name, c in (("a", 1), ("b", cost))}
        gamesolve.save(CongestionGame(edges, {"p": {"source": "s", "sink": "t"}}), "game.yaml")

    write(2)
    cli("nash", "game.yaml", "--all", "-o", "saved.json")
    assert cli("check", "game.yaml", "saved.json").code == 0
    write(1)
    outcome = cli("check", "game.yaml", "saved.json")
    assert outcome.code == 1
    assert "new: p: b=1" in outcome.out


def test_moves_are_all_decimals_or_all_fractions():
    lines = render(gamesolve.solve(bundled("braess"), "brd"), Style()).splitlines()
    assert lines[3].split()[-2:] == ["44.99", "259975.01"]
    assert "/" not in "".join(lines)


def test_a_table_shortens_long_paths():
    edges = {k: {"from": k, "to": k + 1, "cost": 1} for k in range(30)}
    result = gamesolve.solve(CongestionGame(edges, {"p": {"source": 0, "sink": 30}}))
    assert "0 > 1 > 2 > 26 more > 29 > 30" in render(result, Style())


def test_a_state_that_there_is_no_time_to_verify_is_kept_apart(monkeypatch):
    monkeypatch.setattr(Run, "is_overdue", lambda run: True)
    document = gamesolve.solve(bundled("braess"), "brd", max_iterations=1).to_dict()
    assert (document["status"], document["equilibria"]) == ("partial", [])
    assert document["unverified"]["loads"]["v-w"] == 1


def test_a_million_players_move_in_blocks():
    result = gamesolve.solve(city(populations=5, players=10**6))
    assert (result.status, result.equilibria[0].regret) == ("solved", 0)
    assert result.stats["iterations"] < 2_000


@pytest.mark.parametrize("seed", range(8))
def test_one_pass_finds_the_gains_of_searches_among_free_and_falling_edges(seed):
    draws, edges = random.Random(seed), grid(3, 3, seed)
    for edge in edges.values():
        edge["cost"] = draws.choice([0, {"by_load": draws.choices(range(9), k=12)}])
    game = CongestionGame(edges, trips(3, 3, 12, 1, seed))
    [population], [routes] = game.populations, game.listed_routes(12)
    traffic = Traffic(game, game.curves, exact=True)
    for route in routes:
        traffic.place(0, route, 1)
    rows = np.array([(*route.resources, *[len(edges)] * 8)[:8] for route in routes])
    most = traffic.router.detours(population.sink)[rows].sum(axis=1).max()
    gains = traffic.router.gains(population.sink, rows, most, never)
    assert gains.tolist() == [max(traffic.gain(own, other) for other in routes) for own in routes]
