"""PSRO on a stochastic game, where a pure strategy is a policy.

Policies are mixed state by state (McAleer and others, 2021). Drawing one policy for a whole episode
would leak what it is through its past actions: no Markov policy would be a best response to that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from gamesolve.analysis.stochastic_regret import audit
from gamesolve.model.errors import InputError
from gamesolve.model.mixture import Mixture
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame, Tables
from gamesolve.model.stochastic_result import MarkovEquilibrium
from gamesolve.numerics.arrays import Bools, Floats, Ints
from gamesolve.numerics.markov.gains import Precision, finite_gains
from gamesolve.numerics.markov.layout import Layout
from gamesolve.numerics.markov.segments import gathered, normalised, sums
from gamesolve.solvers.learning.arena import Gap, Mixtures
from gamesolve.solvers.learning.populations import MetaName, Populations
from gamesolve.solvers.learning.training import follow
from gamesolve.solvers.stochastic.automatic import find_equilibrium
from gamesolve.solvers.stochastic.conclusion import conclude
from gamesolve.solvers.stochastic.learning import Learners, settings_for
from gamesolve.solvers.stochastic.search import wrap_up

_USUAL_ROUNDS = {"exact": 1_000, "q-learning": 50}
_STEPS_PER_SLOT = 2_000
_RESTRICTED_TOLERANCE = 1e-10
# The table of the populations is reported up to this many profiles, times the game's cells.
_MOST_TABLE_PROFILES = 200
_MOST_TABLE_WORK = 200_000
_MOST_NAMED_STATES = 4


@dataclass(frozen=True)
class Policy:
    """One player's probabilities, by stage and by that player's slots."""

    packed: bytes

    @classmethod
    def of(cls, chances: Floats) -> "Policy":
        return cls(chances.tobytes())

    def chances(self, stages: int) -> Floats:
        return np.frombuffer(self.packed).reshape(stages, -1)


class _PolicyArena:
    def __init__(self, game: StochasticGame, run: Run, oracle_steps: int | None) -> None:
        """The oracle is exact unless it has a number of steps."""
        self.game, self.run, self.oracle_steps = game, run, oracle_steps
        self.players, self.is_duel = game.players, game.is_constant_sum
        self._seeds = np.random.default_rng(run.seed)
        self._names: list[dict[Policy, int]] = [{} for _ in game.players]

    def pure(self, player: int, actions: Ints) -> Policy:
        """From an action for each stage and state."""
        slots, starts = self.game.layout.choices[player]
        chances = np.zeros((self.game.stages, len(slots)))
        np.put_along_axis(chances, starts[:-1] + actions, 1, axis=1)
        return Policy.of(chances)

    def joint(self, mixtures: Mixtures[Policy]) -> Floats:
        game = self.game
        policy = np.zeros((game.stages, game.layout.slots))
        for (slots, _), mixture in zip(game.layout.choices, mixtures, strict=True):
            for part, weight in zip(mixture.actions, mixture.weights, strict=True):
                policy[:, slots] += weight * part.chances(game.stages)
        return normalised(policy, game.layout.block_starts)

    def split(self, policy: Floats) -> Mixtures[Policy]:
        return [Mixture.pure(Policy.of(policy[:, slots])) for slots, _ in self.game.layout.choices]

    def payoffs(self, actions: Sequence[Sequence[Policy]]) -> Floats:
        profiles = ([Mixture.pure(policy) for policy in each] for each in product(*actions))
        table = np.array([self.exploitability(profile).payoffs for profile in profiles])
        return np.asarray(self.game.sign * table.T.reshape(-1, *map(len, actions)))

    def best_response(self, player: int, mixtures: Mixtures[Policy]) -> Policy:
        game, policy = self.game, self.joint(mixtures)
        if self.oracle_steps:
            return self._learned_response(player, policy, self.oracle_steps)
        if game.horizon:
            found = finite_gains(Precision(game.arena, policy, 0.0), [0.0] * len(game.players))
            return self.pure(player, found[player].replies)
        process, rewards = game.arena.facing(policy[0], player)
        choices = process.solve(rewards, 0, self.run.should_stop).choices
        return self.pure(player, (choices - process.starts[:-1])[None])

    def exploitability(self, mixtures: Mixtures[Policy]) -> Gap:
        verdict = audit(self.game, self.joint(mixtures), self.run.tol, wrap_up(self.game, self.run))
        return Gap(
            tuple(self.game.sign * float(standing.payoff) + 0.0 for standing in verdict.standings),
            tuple(float(standing.regret) for standing in verdict.standings),
            verdict.shortfall,
        )

    def name(self, player: int, action: Policy) -> str:
        """A small policy's actions in the states with a choice; otherwise its number."""
        game, known = self.game, self._names[player]
        states = np.flatnonzero(game.layout.sizes[:, player] > 1).tolist()
        if not 0 < len(states) * game.stages <= _MOST_NAMED_STATES:
            return f"#{known.setdefault(action, len(known) + 1)}"
        starts = game.layout.choices[player][1]
        return " ".join(
            game.actions[state][player][stage[starts[state] : starts[state + 1]].argmax()]
            for stage in action.chances(game.stages)
            for state in states
        )

    def _learned_response(self, player: int, policy: Floats, steps: int) -> Policy:
        game = self.game
        rule = settings_for(game, "independent-q", "rescaled", None, 0.5, 0, 0.2).rule
        seed = int(self._seeds.integers(2**62))
        learner = Learners(game.arena, game.horizon, rule._replace(only=player), self.run, seed)
        learner.memory.policy[:] = policy
        learner.expect(steps * len(game.players) * 4)
        while learner.rounds < steps and not self.run.should_stop():
            learner.advance(steps)
        leaders = np.array([game.layout.leaders(stage) for stage in learner.memory.policy])
        actions = leaders[:, player :: len(game.players)] - game.layout.first_slots(player)
        return self.pure(player, actions)


class _StatewisePopulations(Populations[Policy]):
    """The meta-game allows, in each state, every action that a member takes there."""

    def __init__(self, arena: _PolicyArena, run: Run, start: Mixtures[Policy]) -> None:
        super().__init__(arena, run, "nash", start)
        self._policies, self._run = arena, run
        self._allowed = np.zeros(arena.game.layout.slots, dtype=np.bool_)
        self._sum = 0 * arena.joint(start)

    def average(self) -> Mixtures[Policy]:
        return self._policies.split(self._sum / self.rounds)

    def advance(self, until: int) -> None:
        arena = self._policies
        newest = self._respond() if self.rounds else self.last
        allowed = self._allowed | (arena.joint(newest) > 0).any(axis=0)
        has_grown = bool((allowed != self._allowed).any())
        # A learned response that adds nothing proves nothing.
        self.is_closed = not has_grown and not arena.oracle_steps
        if (
            has_grown
            and (policy := _restricted_equilibrium(arena.game, allowed, self._run)) is not None
        ):
            self._allowed, self.last = allowed, arena.split(policy)
        self._sum += arena.joint(self.last)
        self.rounds += 1


def _restricted_equilibrium(game: StochasticGame, allowed: Bools, run: Run) -> Floats | None:
    """None if the run is stopped first."""
    layout, tables = game.layout, game.tables
    cells = np.flatnonzero(allowed[layout.cell_slots].all(axis=0))
    entries, starts = gathered(tables.starts, cells)
    sizes = sums(allowed, layout.block_starts).reshape(layout.sizes.shape)
    kept = Tables(
        Layout(sizes),
        game.numbers[:, cells],
        starts,
        tables.targets[entries],
        tables.chances[entries],
    )
    part = StochasticGame(kept, discount=game.discount, horizon=game.horizon)
    quiet = Run(_RESTRICTED_TOLERANCE, run.seed, run.deadline, observer=run.observer)
    found = find_equilibrium(part, quiet, None, False, None).equilibria
    if run.should_stop():
        return None
    policy = np.zeros((game.stages, layout.slots))
    assert isinstance(found[0], MarkovEquilibrium)
    policy[:, allowed] = found[0].policy
    return policy


def grow_populations(
    game: StochasticGame,
    run: Run,
    meta: MetaName,
    oracle: str,
    oracle_steps: int | None,
    iterations: int | None,
    max_iterations: int | None,
) -> Result:
    if oracle_steps and oracle == "exact":
        raise InputError("--oracle-steps is for a learning oracle", "Add --oracle q-learning")
    usual_steps = _STEPS_PER_SLOT * game.layout.slots * game.stages // len(game.players)
    arena = _PolicyArena(game, run, None if oracle == "exact" else oracle_steps or usual_steps)
    firsts = np.zeros((game.stages, len(game.states)), dtype=np.int64)
    start = [Mixture.pure(arena.pure(player, firsts)) for player in range(len(game.players))]
    populations = (
        _StatewisePopulations(arena, run, start)
        if meta == "nash"
        else Populations(arena, run, meta, start)
    )
    limit = max_iterations or (None if iterations else _USUAL_ROUNDS[oracle])
    training = follow(populations, run, iterations, limit)
    likeliest = int(game.start_chances.argmax())

    def at_start(mixtures: Mixtures[Policy]) -> tuple[Floats, ...]:
        return game.layout.strategies(arena.joint(mixtures)[0], likeliest)

    details = training.details(at_start)
    profiles, size = math.prod(map(len, training.members)), game.layout.cells * game.stages
    if profiles <= min(_MOST_TABLE_PROFILES, _MOST_TABLE_WORK // size) and not run.should_stop():
        details["population_payoffs"] = game.sign * arena.payoffs(training.members) + 0.0
    return conclude(
        game,
        run,
        audit(game, arena.joint(training.best.answer.mixtures), run.tol, wrap_up(game, run)),
        unfinished=training.cut_short,
        keep_exact=False,
        history=training.history(),
        details=details,
        notes=training.notes(),
        stats=training.stats(),
    )
