"""The `learn` command: Q-learning from sampled play, judged against the whole game."""

from typing import NamedTuple, get_args

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.history import Checkpoint
from gamesolve.model.limits import MAX_CELLS
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.model.stochastic import StochasticGame
from gamesolve.numerics.arrays import Floats
from gamesolve.numerics.markov import q_learning
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.q_learning import PENDING_STAGE, PENDING_STATE, Memory, Rule, World
from gamesolve.numerics.markov.segments import normalised
from gamesolve.solvers.learning.driver import checkpoints, default_round_limit
from gamesolve.solvers.stochastic.commands import Algorithm, Schedule
from gamesolve.solvers.stochastic.conclusion import conclude
from gamesolve.solvers.stochastic.search import Search
from gamesolve.solvers.stochastic.stage_games import stage_strategies

_WORK_PER_CELL = 60
_MOST_STEPS_PER_CALL = 50_000
# Nash-Q for three or more players solves mixed stage games outside the kernel, a few ms each.
_SLOW_ROUND_LIMIT = 10_000
# A check costs as much as several steps for each cell. Large games skip the checks before that.
_MOST_CELLS_FOR_EVERY_CHECK = 2_000
_CAVEATS = {
    "nash-q": "Nash-Q did not converge, and in a general-sum game it need not.",
    "independent-q": "Independent learners did not converge, and they need not.",
}


class Settings(NamedTuple):
    algorithm: Algorithm
    rule: Rule


def settings_for(
    game: StochasticGame,
    algorithm: Algorithm | None,
    schedule: Schedule,
    rate: float | None,
    explore: float,
    explore_decay: float | None,
    restart: float,
) -> Settings:
    if game.stages * game.layout.cells * len(game.players) > MAX_CELLS:
        raise NotApplicable(f"the tables of Q would have over {MAX_CELLS:,} entries", "Use nash")
    is_team = game.kind in ("team", "one-player")
    fitting: Algorithm = "minimax-q" if game.is_constant_sum else "team-q" if is_team else "nash-q"
    algorithm = algorithm or fitting
    if algorithm in ("minimax-q", "team-q") and algorithm != fitting:
        need = "a common payoff" if algorithm == "team-q" else "a two-player constant-sum game"
        raise NotApplicable(f"{algorithm} needs {need}", f"Use --algorithm {fitting}")
    rescaled = max(game.arena.leak, 1 / game.horizon if game.horizon else 0)
    if explore_decay is None:
        explore_decay = 0.01 if algorithm == "independent-q" else 0
    rule = Rule(
        algorithm=get_args(Algorithm).index(algorithm),
        rate=float(rate or (0.1 if schedule == "constant" else 1)),
        slowing={"rescaled": rescaled, "constant": 0.0}.get(schedule, 1.0),
        is_gentle=schedule == "polynomial",
        explore=float(explore),
        fading=float(explore_decay),
        restart=float(restart),
    )
    return Settings(algorithm, rule)


class Learners:
    """The same seed gives the same steps, however they are cut into calls."""

    def __init__(self, arena: Arena, horizon: int | None, rule: Rule, run: Run, seed: int) -> None:
        self.layout, self.rule, self.run = arena.layout, rule, run
        self.world = World.of(arena, bool(horizon))
        self.memory = Memory.blank(arena, horizon or 1, rule.algorithm)
        self.rounds = 0
        self.work_per_round = _WORK_PER_CELL * max(4, self.layout.cells // self.layout.states)
        self._random = np.random.default_rng(seed)
        self._draws = np.empty((0, self.layout.players + 3))

    def expect(self, rounds: int) -> None:
        q_learning.learn.for_work(rounds * self.work_per_round)

    def advance(self, until: int) -> None:
        steps = min(until - self.rounds, q_learning.learn.steps_per_call(self.work_per_round))
        if not len(self._draws):
            self._draws = self._random.random(
                (min(steps, _MOST_STEPS_PER_CALL), self._draws.shape[1])
            )
        kernel = q_learning.learn.compiled or q_learning.learn.interpreted
        done = kernel(self.world, self.rule, self.memory, self._draws[:steps])
        q_learning.learn.for_work(done * self.work_per_round)
        self._draws, self.rounds = self._draws[done:], self.rounds + done
        if self.memory.cursor[PENDING_STATE] >= 0:
            self._solve_pending()

    def policy(self) -> Floats:
        return normalised(self.memory.policy, self.layout.block_starts)

    def _solve_pending(self) -> None:
        memory, layout = self.memory, self.layout
        stage, state = memory.cursor[PENDING_STAGE], memory.cursor[PENDING_STATE]
        cells, slots, shape = layout.cells_of(state), layout.slots_of(state), layout.sizes[state]
        q, zero_sum = memory.q[stage], self.rule.algorithm == q_learning.MINIMAX
        strategies = stage_strategies(q[:, cells].reshape(-1, *shape), self.run, zero_sum)
        memory.policy[stage, slots], memory.used[stage, slots] = strategies, strategies > 0
        q_learning.set_values(
            q, cells.start, cells.stop, shape, strategies, memory.values[stage], state
        )
        memory.cursor[PENDING_STATE] = -1


def learn_from_play(
    game: StochasticGame,
    run: Run,
    settings: Settings,
    iterations: int | None,
    max_iterations: int | None,
) -> Result:
    """Play `iterations` steps; or else until the verifier accepts the policy, or a limit."""
    learners = Learners(game.arena, game.horizon, settings.rule, run, run.seed)
    is_slow = settings.algorithm == "nash-q" and len(game.players) > 2
    usual = _SLOW_ROUND_LIMIT if is_slow else default_round_limit(learners.work_per_round)
    limit = min([n for n in (iterations, max_iterations) if n is not None] or [usual])
    cells = game.layout.cells * game.stages
    first_check = min(limit, cells if cells > _MOST_CELLS_FOR_EVERY_CHECK else 1)
    learners.expect(limit if iterations else first_check)
    search, history, best_round = Search(game, run), [], 0
    for now in checkpoints(run, learners, limit):
        if now < first_check and not run.stopped:
            continue
        latest = search.judge(learners.policy())
        if now == iterations:
            search.best = latest
        best_round = now if search.best is latest else best_round
        history.append(Checkpoint(now, latest.regret, seconds=run.seconds))
        run.step("check", steps=now, exploitability=latest.regret)
        run.progress(f"step {now:,}: exploitability {latest.regret:.3g}")
        if iterations is None and latest.passed:
            break
    else:
        if learners.rounds != iterations:
            run.stopped = run.stopped or "iteration limit"
    notes = [f"This is what {settings.algorithm} had learned by step {best_round:,}."]
    if best_round < learners.rounds:
        notes.append(f"It was the best seen; the last had a regret of {history[-1].gap:.3g}.")
    if not search.is_solved and settings.algorithm in _CAVEATS:
        notes.append(_CAVEATS[settings.algorithm])
    assert search.best is not None
    return conclude(
        game,
        run,
        search.best,
        unfinished=bool(iterations and run.stopped),
        keep_exact=False,
        history=history,
        details={
            "algorithm": settings.algorithm,
            "converged": search.is_solved,
            "exploitability": search.best.regret,
        },
        notes=notes,
        stats={"iterations": learners.rounds},
    )
