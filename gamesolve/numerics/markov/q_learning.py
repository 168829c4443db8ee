"""Multi-agent Q-learning from sampled steps, as one resumable kernel."""

from typing import NamedTuple

import numpy as np

from gamesolve.numerics.arrays import Array, Bools, Floats, Ints
from gamesolve.numerics.kernel import Kernel
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.stages import minimax_stage, nash_stage, play_cell

MINIMAX, NASH, TEAM, INDEPENDENT = range(4)
# The entries of `Memory.cursor`. A state is pending while its stage game awaits a full solver.
STAGE, STATE, PENDING_STAGE, PENDING_STATE = range(4)


class World(NamedTuple):
    sizes: Ints
    cell_starts: Ints
    slot_starts: Ints
    move_starts: Ints
    targets: Array
    chances: Floats
    rewards: Floats
    discount: float
    has_horizon: bool

    @classmethod
    def of(cls, arena: Arena, has_horizon: bool) -> "World":
        layout, moves = arena.layout, arena.transitions
        shapes = (layout.sizes, layout.cell_starts, layout.slot_starts)
        chances = np.ascontiguousarray(moves.chances)
        return cls(
            *shapes,
            moves.starts,
            moves.targets,
            chances,
            arena.rewards,
            arena.discount,
            has_horizon,
        )


class Rule(NamedTuple):
    """After n visits the learning rate is `rate / (1 + slowing * n)`, or with `is_gentle` that
    denominator to the power 3/4. Exploration is `explore / sqrt(1 + fading * n)`.
    """

    algorithm: int
    rate: float
    slowing: float
    is_gentle: bool
    explore: float
    fading: float
    restart: float
    only: int = -1  # the one independent learner, where the others keep to their policies


class Memory(NamedTuple):
    """All but the cursor are by stage. Joint learners keep Q by player and cell; independent ones
    keep it by slot, as if for one player.
    """

    q: Floats
    visits: Floats  # by cell, or by slot
    state_visits: Floats
    values: Floats  # by player and state
    policy: Floats
    used: Bools
    cursor: Ints

    @classmethod
    def blank(cls, arena: Arena, stages: int, algorithm: int) -> "Memory":
        layout = arena.layout
        shape = (1, layout.slots) if algorithm == INDEPENDENT else (layout.players, layout.cells)
        return cls(
            np.zeros((stages, *shape)),
            np.zeros((stages, shape[1])),
            np.zeros((stages, layout.states)),
            np.zeros((stages, layout.players, layout.states)),
            np.tile(layout.uniform(), (stages, 1)),
            np.zeros((stages, layout.slots), dtype=np.bool_),
            np.array([0, -1, 0, -1]),
        )


@Kernel
def learn(world: World, rule: Rule, memory: Memory, draws: Floats) -> int:
    """Play a step for each row of uniform `draws`, or until a state is pending. Returns how many.

    A row has an entry for each player, one for the move, one for a restart and one for its place.
    """
    stages, players, states = memory.values.shape
    cursor, slots = memory.cursor, np.empty(players, np.int64)
    for step in range(len(draws)):
        draw = draws[step]
        if cursor[STATE] < 0 or draw[players + 1] < rule.restart:
            place = int(draw[players + 2] * (stages * states))
            cursor[STAGE], cursor[STATE] = place // states, place % states
        stage, state = cursor[STAGE], cursor[STATE]
        cell = _act(world, rule, memory, stage, state, draw, slots)
        first, last = world.move_starts[cell], world.move_starts[cell + 1]
        following = int(world.targets[_sample(world.chances, first, last, draw[players])])
        later = stage + 1 if world.has_horizon else stage
        _update(world, rule, memory, stage, cell, slots, later, following)
        cursor[STAGE], cursor[STATE] = later, following if later < stages else -1
        if not _solve(world, rule, memory, stage, state):
            cursor[PENDING_STAGE], cursor[PENDING_STATE] = stage, state
            return step + 1
    return len(draws)


def _sample(chances: Floats, first: int, last: int, draw: float) -> int:
    chosen = first
    for index in range(first, last):
        if chances[index] > 0:
            chosen = index
            draw -= chances[index]
            if draw < 0:
                break
    return chosen


def _act(
    world: World, rule: Rule, memory: Memory, stage: int, state: int, draw: Floats, slots: Ints
) -> int:
    """Fill in each player's slot, and return the cell."""
    curiosity = rule.explore / np.sqrt(1 + rule.fading * memory.state_visits[stage, state])
    memory.state_visits[stage, state] += 1
    first, cell = world.slot_starts[state], 0
    for player in range(len(slots)):
        size = world.sizes[state, player]
        explore = curiosity if rule.only < 0 or rule.only == player else 0.0
        if draw[player] < explore:
            slots[player] = first + min(size - 1, int(draw[player] / explore * size))
        else:
            rest = (draw[player] - explore) / (1 - explore)
            slots[player] = _sample(memory.policy[stage], first, first + size, rest)
        cell = cell * size + slots[player] - first
        first += size
    return int(world.cell_starts[state] + cell)


def _update(
    world: World,
    rule: Rule,
    memory: Memory,
    stage: int,
    cell: int,
    slots: Ints,
    later: int,
    following: int,
) -> None:
    is_joint = rule.algorithm != INDEPENDENT
    for player in range(len(slots)):
        table, entry = (player, cell) if is_joint else (0, slots[player])
        slowness = 1 + rule.slowing * memory.visits[stage, entry]
        if rule.is_gentle:  # square roots, unlike powers, round alike everywhere
            slowness = np.sqrt(slowness * np.sqrt(slowness))
        target = world.rewards[player, cell]
        if later < len(memory.values):
            target += world.discount * memory.values[later, player, following]
        error = target - memory.q[stage, table, entry]
        memory.q[stage, table, entry] += rule.rate / slowness * error
        if not is_joint or player == len(slots) - 1:
            memory.visits[stage, entry] += 1


def _solve(world: World, rule: Rule, memory: Memory, stage: int, state: int) -> bool:
    """Bring a state's policy and values up to date with its Q."""
    low, high = world.slot_starts[state], world.slot_starts[state + 1]
    first, last = world.cell_starts[state], world.cell_starts[state + 1]
    used, strategies = memory.used[stage][low:high], memory.policy[stage][low:high]
    q, shape, values = memory.q[stage], world.sizes[state], memory.values[stage]
    if rule.algorithm == INDEPENDENT:
        _act_greedily(q[0][low:high], shape, rule.only, strategies, values, state)
        return True
    if rule.algorithm == TEAM:
        play_cell(shape, _first_best(q[0], first, last) - first, used, strategies)
    elif rule.algorithm == MINIMAX:
        if not minimax_stage(q[0][first:last], shape, used, strategies):
            return False
    elif not nash_stage(q, first, shape, used, strategies):
        return False
    set_values(q, first, last, shape, strategies, values, state)
    return True


def _first_best(numbers: Floats, first: int, last: int) -> int:
    best = first
    for index in range(first, last):
        if numbers[index] > numbers[best]:
            best = index
    return best


def _act_greedily(
    q: Floats, shape: Ints, only: int, strategies: Floats, values: Floats, state: int
) -> None:
    first = 0
    for player in range(len(shape)):
        best = _first_best(q, first, first + shape[player])
        if only < 0 or only == player:
            for slot in range(first, first + shape[player]):
                strategies[slot] = 1.0 if slot == best else 0.0
        values[player, state] = q[best]
        first += shape[player]


def set_values(
    q: Floats, first: int, last: int, shape: Ints, strategies: Floats, values: Floats, state: int
) -> None:
    """Each player's expected Q in a state whose cells run from `first` to `last`."""
    for player in range(len(shape)):
        values[player, state] = 0
    for cell in range(last - first):
        chance, rest, slot = 1.0, cell, len(strategies)
        for player in range(len(shape) - 1, -1, -1):
            slot -= shape[player]
            chance *= strategies[slot + rest % shape[player]]
            rest //= shape[player]
            if chance == 0:
                break
        if chance != 0:
            for player in range(len(shape)):
                values[player, state] += chance * q[player, first + cell]
