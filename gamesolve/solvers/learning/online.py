"""One learner against a given sequence of losses, with its regrets beside the known bounds."""

import math
from typing import Annotated, Literal

import numpy as np

from gamesolve.model.errors import NotApplicable
from gamesolve.model.losses import Losses, OnlineReport, Regrets
from gamesolve.model.options import Option
from gamesolve.model.run import Run
from gamesolve.numerics.learning import bounds, layout
from gamesolve.numerics.learning.learners import (
    MOST_SWAP_ACTIONS,
    SINGLE_ORACLE_RATE,
    Learners,
    Rule,
    hedge_rate,
)
from gamesolve.numerics.learning.online import SequencePlay
from gamesolve.solvers.learning.driver import checkpoints

LearnerName = Annotated[
    Literal["ftl", "ftpl", "mwu", "oso", "swap", "exp3"], Option("The learning rule.")
]


def face_losses(losses: Losses, run: Run, learner: LearnerName) -> OnlineReport:
    rounds, size = losses.rows.shape
    if learner == "swap" and size > MOST_SWAP_ACTIONS:
        raise NotApplicable(
            f"swap takes at most {MOST_SWAP_ACTIONS:,} actions", "Use --learner mwu"
        )
    start = np.eye(1, size)[0] if learner in ("ftl", "oso") else np.full(size, 1 / size)
    student = Learners([_rule(learner, size)], [start], run.seed)
    low, high = losses.interval()
    width = high - low
    play = SequencePlay((losses.rows - low) / width, student)
    history = []
    for now in checkpoints(run, play, rounds):
        bound, swap = _bound(learner, student, now), play.swap_regret()
        history.append(
            Regrets(
                round=now,
                loss=low + width * (play.suffered / now),
                best_action=int(play.summed_losses.argmin()),
                external=width * (play.external_regret() / now),
                external_bound=None if bound is None else width * bound,
                swap=None if swap is None else width * (swap / now),
                swap_bound=width * bound if learner == "swap" and bound is not None else None,
                average=play.played / now,
                last=play.last,
            )
        )
        run.progress(f"round {now:,} of {rounds:,}")
    members = student.effective_sets()[0]
    return OnlineReport(
        game=losses,
        learner=learner,
        history=tuple(history),
        effective_set=tuple(losses.actions[a] for a in members) if learner == "oso" else None,
        stopped=run.stopped,
        stats={"iterations": play.rounds},
    )


def _rule(learner: str, size: int) -> Rule:
    return {
        "ftl": Rule(layout.LEADER),
        "ftpl": Rule(layout.PERTURBED_LEADER, hedge_rate(size), decay=0.5),
        "mwu": Rule(layout.HEDGE, hedge_rate(size), decay=0.5),
        "oso": Rule(layout.SINGLE_ORACLE, SINGLE_ORACLE_RATE),
        "swap": Rule(layout.HEDGE, hedge_rate(size), swap=True),
        "exp3": Rule(layout.EXP3, math.sqrt(math.log(size) / size), decay=0.5),
    }[learner]


def _bound(learner: str, student: Learners, rounds: int) -> float | None:
    size = int(student.sizes[0])
    return {
        "ftl": None,
        "ftpl": bounds.hedge_bound(size, rounds),
        "mwu": bounds.hedge_bound(size, rounds),
        "oso": bounds.single_oracle_bound(len(student.effective_sets()[0]), rounds),
        "swap": bounds.swap_bound(size, rounds),
        "exp3": bounds.exp3_bound(size, rounds),
    }[learner]
