"""Judge a saved result or a typed profile against a game, whatever the game's form."""

from importlib import import_module
from typing import Any, get_args

from gamesolve.formats.results import Saved
from gamesolve.model.errors import InputError, suggestion
from gamesolve.model.game import AnyGame, GameType
from gamesolve.model.points import Concept
from gamesolve.model.report import Report
from gamesolve.model.verdict import Verdict
from gamesolve.workflows.commands import SHARED_PARAMETERS

# By form of game and concept, a module with `judge_saved` and `judge_typed`.
_JUDGES: dict[str, dict[Concept, str]] = {
    "normal": {
        "nash": "analysis.claims",
        "ce": "analysis.claims",
        "cce": "analysis.claims",
        "maximin": "solvers.structure.guarantees",
        "qre": "solvers.nash.qre_claims",
    },
    "congestion": {"nash": "solvers.congestion.claims"},
    "stochastic": {"markov-perfect": "solvers.stochastic.claims"},
}


def verify(
    game: AnyGame, claim: Any, *, concept: Concept | None = None, tol: float | None = None
) -> Verdict:
    """Each player's regret and best deviation at a Result, its `to_dict()`, or a profile.

    A result supplies its own concept and tolerance, unless others are given.
    """
    if isinstance(claim, Report):
        claim = claim.to_dict()
    saved = claim if isinstance(claim, dict) else {}
    judges = _JUDGES.get(game.form, {})
    if not judges or _is_of_normal_form(saved) or concept in ("ce", "cce", "maximin", "qre"):
        game, judges = game.normal_form(), _JUDGES["normal"]
    concept = concept or saved.get("concept") or next(iter(judges))
    if not isinstance(concept, str) or concept not in judges:
        raise InputError(f"this game has no concept '{concept}'", suggestion(str(concept), judges))
    tol = recorded_tolerance(saved) if tol is None else tol
    SHARED_PARAMETERS["tol"].check(tol)
    judge = import_module(f"gamesolve.{judges[concept]}")
    if not isinstance(claim, dict):
        judgements = [judge.judge_typed(game, claim, concept, tol)]
    elif not (
        saved.get("equilibria") and (judgements := judge.judge_saved(game, saved, concept, tol))
    ):
        raise InputError("the result holds no equilibrium to verify", "Give one that does")
    return Verdict(
        game=game,
        method="verify",
        options={"tol": tol},
        concept=concept,
        judgements=tuple(judgements),
    )


def _is_of_normal_form(saved: Saved) -> bool:
    return saved.get("game", {}).get("type") in get_args(GameType)


def recorded_tolerance(saved: Saved) -> float:
    tol: float = saved.get("options", {}).get("tol", 1e-9)
    return tol
