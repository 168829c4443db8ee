"""Judge saved or typed claims about a congestion game."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamesolve.analysis.congestion_regret import audit
from gamesolve.formats.congestion_states import parse_state, saved_state
from gamesolve.formats.results import Saved, reading_saved
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.points import Concept
from gamesolve.model.verdict import Judgement, PlayerVerdict


def judge_saved(
    game: CongestionGame, saved: Saved, concept: Concept, tol: float
) -> list[Judgement]:
    """The counts on the routes are the claim. Loads and shares must agree with them."""
    with reading_saved():
        states = [saved_state(game, entry) for entry in saved["equilibria"]]
        objections = [
            _mismatch(game, state, entry, saved.get("game", {}).get("players", game.players))
            for state, entry in zip(states, saved["equilibria"], strict=True)
        ]
    return [
        _judge(game, s, tol, objection) for s, objection in zip(states, objections, strict=True)
    ]


def judge_typed(game: CongestionGame, claim: Any, concept: Concept, tol: float) -> Judgement:
    return _judge(game, parse_state(game, claim), tol)


def _mismatch(game: CongestionGame, state: State, entry: Saved, order: Sequence[str]) -> str:
    for resource, load in zip(game.resources, game.loads(state), strict=True):
        if (stated := entry["loads"].get(resource.name, 0)) != load:
            return f"the routes put a load of {load:,} on {resource.name}, not {stated}"
    # The game may have been reordered since, so shares are compared as they were saved.
    for shares, name in zip(entry["strategies"], order, strict=True):
        routes = entry["routes"][name]
        counts = np.array([route["count"] for route in routes if route["count"]], np.float64)
        used = [share for share in shares if share]
        if len(used) != len(counts) or not np.allclose(used, counts / counts.sum()):
            return f"the strategies of {name} do not match the counts on its routes"
    return ""


def _judge(game: CongestionGame, state: State, tol: float, objection: str = "") -> Judgement:
    standings = audit(game, state)
    assert standings is not None
    players = tuple(
        PlayerVerdict(
            player=name,
            payoff=standing.average,
            regret=standing.regret,
            scale=standing.scale,
            deviation={game.route_name(standing.switch[0]): game.route_name(standing.switch[1])}
            if standing.switch
            else None,
        )
        for name, standing in zip(game.players, standings, strict=True)
    )
    stable = all(standing.is_within(tol) for standing in standings)
    return Judgement(stable and not objection, players, objection)
