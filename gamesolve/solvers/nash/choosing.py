"""The two-player equilibrium that is best by an objective, or that uses or avoids some actions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import as_rows
from gamesolve.numerics.enumeration.engine import Engine
from gamesolve.numerics.enumeration.face import members
from gamesolve.numerics.enumeration.optimum import Candidate, Optimum
from gamesolve.numerics.enumeration.polytopes import Polytopes, Subtree
from gamesolve.numerics.stopping import Stopped
from gamesolve.solvers.conclusion import conclude
from gamesolve.solvers.nash.lemke_paths import last_resort
from gamesolve.solvers.nash.search_log import SearchLog
from gamesolve.solvers.nash.support_enum import list_equilibria, polytopes_of
from gamesolve.solvers.objectives import Goal


@dataclass(frozen=True)
class Wish:
    goal: Goal | None
    actions: Subtree
    list_all: bool = False


def parse_conditions(game: Game, require: Sequence[str], forbid: Sequence[str]) -> Subtree:
    """The equilibria that use and avoid the actions given as PLAYER:ACTION."""
    used, unused = _labels(game, require, "--require"), _labels(game, forbid, "--forbid")
    if both := _names(game, used & unused):
        raise InputError(f"{both[0]} is both required and forbidden", "Leave out one of the two")
    return Subtree(used, unused)


def choose(
    game: Game, run: Run, wish: Wish, exact: bool | None, max_iterations: int | None
) -> Result:
    polytopes = polytopes_of(game, keep_payoffs=wish.goal is not None)
    result = None
    if wish.list_all:
        result = list_equilibria(game, run, polytopes, exact, max_iterations, within=wish.actions)
    # A mix of extreme equilibria can use two actions that none of them uses together.
    if result is None or not (
        result.equilibria or run.stopped or wish.actions.used.bit_count() < 2
    ):
        result = _best(game, run, polytopes, wish, exact, max_iterations)
    return _with_conditions(game, result, wish.actions) if any(wish.actions) else result


def _best(
    game: Game,
    run: Run,
    polytopes: Polytopes,
    wish: Wish,
    exact: bool | None,
    max_iterations: int | None,
) -> Result:
    log, goal = SearchLog(game, run, max_iterations), wish.goal
    optimum = Optimum(polytopes, goal.weights if goal else (0, 0), wish.actions.used)
    engine = Engine(polytopes, log.meter, bound=optimum, watcher=log if run.trace else None)
    finished = True
    try:
        for leaf in engine.leaves(_without_copies(game, wish.actions)):
            log.found += 1
            optimum.offer(leaf)
            if optimum.is_unbeatable():
                break
    except Stopped:
        finished = False
        log.record_halt()
    best = optimum.best
    points: list[Profile] = (
        [[np.array(strategy, dtype=object) for strategy in best.strategies]] if best else []
    )
    result = conclude(
        game,
        run,
        "nash",
        points if points or any(wish.actions) else last_resort(game, run),
        all_of_kind="such" if finished and not best else "",
        unfinished=not finished,
        stats={"iterations": log.meter.nodes},
    )
    if goal and result.equilibria:
        result = _with_objective(game, result, goal, best)
    if exact is False:
        result = replace(
            result, equilibria=tuple(replace(e, exact=None) for e in result.equilibria)
        )
    return result


def _without_copies(game: Game, actions: Subtree) -> Subtree:
    """Leave out each action whose weight an earlier one, with the same payoffs, can take."""
    for player in (0, 1):
        seen = set()
        for action, payoffs in enumerate(as_rows(game.integers[0], player + 1).tolist()):
            label = player * game.shape[0] + action
            if tuple(payoffs) in seen and not actions.used >> label & 1:
                actions = actions.decided(label, used=False)
            if not actions.unused >> label & 1:
                seen.add(tuple(payoffs))
    return actions


def _with_objective(game: Game, result: Result, goal: Goal, best: Candidate | None) -> Result:
    found = result.equilibria[0]
    value, finished = goal.value(game, (found.exact or found).payoffs), result.status == "solved"
    details = goal.details(value)
    if best is None or best.attained or not finished:
        return replace(result, details=details, notes=(goal.note(game, value, optimal=finished),))
    limit = goal.value(game, [game.sign * payoff / game.integers[1] for payoff in best.limit])
    details["objective"]["unattained_limit"] = Fraction(limit)
    notes = (
        goal.note(game, limit).removesuffix(".") + " in the limit, which is never reached:",
        "the less weight a required action has, the closer an equilibrium comes to it.",
    )
    return replace(result, details=details, notes=(" ".join(notes),))


def _with_conditions(game: Game, result: Result, actions: Subtree) -> Result:
    require, forbid = _names(game, actions.used), _names(game, actions.unused)
    satisfiable = True if result.equilibria else False if result.status == "solved" else None
    conditions: dict[str, Any] = {"require": require, "forbid": forbid, "satisfiable": satisfiable}
    wanted = " and ".join(
        f"{verb} {', '.join(names)}"
        for verb, names in (("uses", require), ("avoids", forbid))
        if names
    )
    notes = {
        True: f"There is an equilibrium that {wanted}.",
        False: f"Proven: no equilibrium {wanted}.",
        None: f"It is not known whether an equilibrium {wanted}.",
    }
    return replace(
        result,
        details={**result.details, "conditions": conditions},
        notes=(notes[satisfiable], *result.notes),
    )


def _labels(game: Game, conditions: Sequence[str], flag: str) -> int:
    labels = 0
    for text in map(str, [conditions] if isinstance(conditions, str) else conditions):
        # A player's name may itself hold a colon.
        named = [name for name in game.players if text.startswith(f"{name}:")]
        name = max(named, key=len, default=text.partition(":")[0])
        if name == text:
            example = f"{game.players[0]}:{game.actions[0][0]}"
            raise InputError(f"{flag} cannot be '{text}'", f"Give PLAYER:ACTION, such as {example}")
        player = game.player_index(name)
        labels |= 1 << player * game.shape[0] + game.action_index(player, text[len(name) + 1 :])
    return labels


def _names(game: Game, labels: int) -> list[str]:
    players = zip(game.players, game.actions, strict=True)
    names = [f"{player}:{action}" for player, actions in players for action in actions]
    return [names[label] for label in members(labels)]
