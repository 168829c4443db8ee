"""Policies of a stochastic game, by stage and slot, from a saved result or as typed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gamesolve.formats.profiles import parse_profile
from gamesolve.formats.results import Saved, reading_saved, saved_distribution
from gamesolve.model.errors import InputError
from gamesolve.model.game import find_label
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Array, Exacts
from gamesolve.numerics.markov.segments import normalised, sums

_FIX = "Give the game that the result was made from"
_TYPED_FIX = "Write 'state: profile' for each state with a choice, or one profile for all of them"


def saved_policies(game: StochasticGame, saved: Saved) -> list[Array]:
    """On this game's axes, where its states, players or actions were reordered."""
    with reading_saved():
        order = _slot_order(game, saved.get("game", {}))
        return [_saved_policy(game, saved, entry)[:, order] for entry in saved["equilibria"]]


def saved_values(entry: Saved, player: int) -> Iterator[tuple[int, str, Any]]:
    """Each stage and state for which an equilibrium, or its exact part, lists a value."""
    for stage, states in [(0, entry["states"]), *enumerate(entry.get("stages", []))]:
        for state, listed in states.items():
            if "values" in listed:
                yield stage, state, listed["values"][player]


def player_order(game: StochasticGame, described: Saved) -> list[int]:
    theirs = described.get("players", game.players)
    if sorted(theirs) != sorted(game.players):
        return list(range(len(game.players)))
    return [theirs.index(player) for player in game.players]


def _slot_order(game: StochasticGame, described: Saved) -> Array:
    """Saved actions are matched by name, or by position if they were renamed."""
    order, players = np.arange(game.layout.slots), player_order(game, described)
    starts = iter(game.layout.block_starts.tolist())
    states = described.get("states", {})
    for state, actions in zip(game.states, game.actions, strict=True):
        for player, labels, first in zip(players, actions, starts, strict=False):
            theirs = states[state]["actions"][player] if state in states else labels
            if tuple(theirs) != labels and sorted(theirs) == sorted(labels):
                order[first : first + len(labels)] = [first + theirs.index(a) for a in labels]
    return order


def _saved_policy(game: StochasticGame, saved: Saved, entry: Saved) -> Array:
    players = player_order(game, saved.get("game", {}))
    floats = _blocks(game, entry, players)
    if entry.get("exact"):
        pairs = zip(floats, _blocks(game, entry["exact"], players), strict=True)
        exact = np.concatenate([saved_distribution(*pair) for pair in pairs])
        return exact.reshape(game.stages, -1)
    policy = np.array([float(p) for block in floats for p in block]).reshape(game.stages, -1)
    if not (policy.min() >= 0 and np.abs(sums(policy, game.layout.block_starts) - 1).max() < 1e-9):
        policy = np.concatenate([saved_distribution(block, None) for block in floats])
    return normalised(policy.reshape(game.stages, -1), game.layout.block_starts)


def _blocks(game: StochasticGame, entry: Saved, players: list[int]) -> list[list[Any]]:
    """`states` is the first stage's policy, and serves all stages where none are listed."""
    stages = [entry["states"], *entry.get("stages", [entry["states"]] * game.stages)[1:]]
    if len(stages) != game.stages:
        raise InputError(f"the result has {len(stages)} stages, and the game {game.stages}", _FIX)
    blocks = []
    for stage in stages:
        if strays := sorted(stage.keys() ^ set(game.states)):
            owner = "result" if strays[0] in stage else "game"
            raise InputError(f"only the {owner} has the state '{strays[0]}'", _FIX)
        for state, shape in zip(game.states, game.layout.sizes.tolist(), strict=True):
            strategies = stage[state]["strategies"]
            if len(strategies) != len(shape) or [len(strategies[p]) for p in players] != shape:
                raise InputError(f"the strategies in state '{state}' have the wrong shape", _FIX)
            blocks += [strategies[player] for player in players]
    return blocks


def typed_policy(game: StochasticGame, claim: Any) -> Exacts:
    """From "play: stop,left; other: 1/2,1/2; 0,1", from pairs of a state and a profile, or from one
    profile for every state with a choice. It is the same at every stage.
    """
    profiles = _by_state(game, claim)
    strategies: list[Exacts] = []
    for state, name in enumerate(game.states):
        has_choice = game.layout.sizes[state].max() > 1
        if has_choice and profiles and state not in profiles:
            raise InputError(f"the state '{name}' has no profile", _TYPED_FIX)
        try:
            profile = profiles.get(state, claim) if has_choice else "uniform"
            strategies += parse_profile(game.stage_game(state), profile)
        except InputError as error:
            error.place = f"state '{name}'"
            raise
    return np.tile(np.concatenate(strategies), (game.stages, 1))


def _by_state(game: StochasticGame, claim: Any) -> Mapping[int, Any]:
    pairs: list[list[Any]] = []
    if isinstance(claim, str) and ":" in claim.partition(";")[0]:
        pairs = [part.rsplit(":", 1) for part in re.split(r";(?=[^;]*:)", claim)]
    elif isinstance(claim, list | tuple) and all(_is_named(game, pair) for pair in claim):
        pairs = [list(pair) for pair in claim]
    found = {find_label(name.strip(), game.states, "state"): profile for name, profile in pairs}
    if len(found) < len(pairs):
        raise InputError("a state is named twice", _TYPED_FIX)
    return found


def _is_named(game: StochasticGame, pair: Any) -> bool:
    return (
        isinstance(pair, list | tuple)
        and len(pair) == 2
        and isinstance(pair[0], str)
        and pair[0] in game.states
    )
