"""The way in to `online`, for the command line and for Python."""

import math
import time
from dataclasses import replace
from typing import Any

from gamesolve.model.losses import Losses, OnlineReport
from gamesolve.model.options import Seed, TimeLimit, Timing
from gamesolve.model.run import Observer, Run
from gamesolve.solvers.command import checked_options, parameters_of
from gamesolve.solvers.learning.online import LearnerName, face_losses


def online(
    losses: Any,
    learner: LearnerName = "mwu",
    *,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
    timing: Timing = False,
    observer: Observer | None = None,
) -> OnlineReport:
    """Run one learner on Losses, or on an array with a row for each round."""
    asked = {"learner": learner, "seed": seed, "time_limit": time_limit}
    recorded = checked_options(asked, PARAMETERS, "online") | {"learner": learner, "seed": seed}
    deadline = math.inf if time_limit is None else time.monotonic() + time_limit
    run = Run(seed=seed, deadline=deadline, observer=observer or Observer())
    report = face_losses(losses if isinstance(losses, Losses) else Losses(losses), run, learner)
    times = {"seconds": run.seconds} if timing else {}
    return replace(report, method="online", options=recorded, stats={**report.stats, **times})


PARAMETERS = parameters_of(online)
