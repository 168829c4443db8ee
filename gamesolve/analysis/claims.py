"""Judge saved or typed claims about a game in normal form."""

from functools import reduce
from typing import Any

import numpy as np

from gamesolve.analysis.regret import Standing, audit
from gamesolve.formats.profiles import distribution, parse_joint, parse_profile
from gamesolve.formats.results import Saved, saved_points
from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint, Point, Profile, is_exact_point
from gamesolve.model.verdict import Judgement, PlayerVerdict


def judge_saved(game: Game, saved: Saved, concept: Concept, tol: float) -> list[Judgement]:
    return [_judge(game, point, concept, tol) for point in saved_points(game, saved)]


def judge_typed(game: Game, claim: Any, concept: Concept, tol: float) -> Judgement:
    """For CE and CCE the claim may list cells with probabilities, or be a tensor of them."""
    if concept != "nash" and isinstance(claim, str) and _lists_cells(game, claim):
        return _judge(game, parse_joint(game, claim), concept, tol)
    if concept != "nash" and isinstance(claim, np.ndarray) and claim.shape == game.shape:
        tensor = distribution(claim.ravel().tolist(), "the probabilities").reshape(game.shape)
        return _judge(game, Joint.from_tensor(tensor), concept, tol)
    return _judge(game, parse_profile(game, claim), concept, tol)


def _lists_cells(game: Game, claim: str) -> bool:
    names, equals, _ = claim.partition("=")
    return bool(equals) and ";" not in names and names.count(",") == len(game.shape) - 1


def _judge(game: Game, point: Point, concept: Concept, tol: float) -> Judgement:
    # Independent play is a CE or a CCE exactly when it is a Nash equilibrium, so a profile
    # needs no other test. A joint distribution is a Nash equilibrium only if it is independent.
    independent = True
    if isinstance(point, Joint) and concept == "nash":
        marginals = point.marginals(game.shape)
        independent = _is_product(point, marginals, 0 if is_exact_point(point) else tol + 1e-12)
        point = marginals
    verdict = audit(game, point, concept, tol)
    players = tuple(
        PlayerVerdict(
            player=game.players[player],
            payoff=game.sign * standing.payoff + 0,
            regret=standing.regret,
            scale=game.scales[player],
            deviation=_deviation(game.actions[player], standing),
        )
        for player, standing in enumerate(verdict.standings)
    )
    if not independent:
        return Judgement(False, players, "the players' actions are correlated")
    return Judgement(verdict.passed, players)


def _is_product(joint: Joint, marginals: Profile, tol: float) -> bool:
    factors = [
        marginal[actions] for marginal, actions in zip(marginals, joint.cells.T, strict=True)
    ]
    return bool(np.abs(reduce(np.multiply, factors) - joint.probabilities).max() <= tol)


def _deviation(labels: tuple[str, ...], standing: Standing) -> str | dict[str, str] | None:
    if not standing.regret or not standing.deviation:
        return None
    if None in standing.deviation:
        return labels[standing.deviation[None]]
    return {
        labels[told]: labels[play] for told, play in standing.deviation.items() if told is not None
    }
