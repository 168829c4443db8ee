"""The way in to `online`, for the command line and for Python."""

from functools import partial
from typing import Any

from gamesolve.model.losses import Losses, OnlineReport
from gamesolve.model.options import Seed, TimeLimit, Timing
from gamesolve.model.run import Observer
from gamesolve.solvers.command import checked_options, parameters_of
from gamesolve.solvers.learning.online import LearnerName, face_losses
from gamesolve.workflows.commands import perform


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
    sequence = losses if isinstance(losses, Losses) else Losses(losses)
    work = partial(face_losses, sequence, learner=learner)
    return perform("online", work, recorded, timing=timing, observer=observer)


PARAMETERS = parameters_of(online)
