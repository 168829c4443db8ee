"""The only way from a solver's points to a Result: through the verifier."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, cast

import numpy as np

from gamesolve.analysis.readings import Memory, read_strategy
from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.history import Checkpoint
from gamesolve.model.points import Concept, Joint, Point, is_exact_point
from gamesolve.model.result import Components, Equilibrium, ExactValues, Result
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array, Floats, is_exact

# By default, an answer is exact when no player's support is larger than this.
LARGEST_EXACT_SUPPORT = 64


def conclude(
    game: Game,
    run: Run,
    concept: Concept,
    points: Iterable[Point],
    *,
    complete: bool = False,
    all_of_kind: str = "",
    unfinished: bool = False,
    keep_exact: bool = True,
    components: Iterable[Iterable[Iterable[int]]] | None = None,
    history: Iterable[Checkpoint] = (),
    details: Mapping[str, Any] | None = None,
    notes: Iterable[str] = (),
    stats: Mapping[str, Any] | None = None,
) -> Result:
    """Verify the points, put them in order, and say what is known of them.

    `complete` claims a proof that no equilibrium is missing, and `all_of_kind` that none of a
    kind such as "pure" is. `unfinished` says that a limit cut the job short, whatever the points
    are worth. A solver that gives up at its iteration limit sets `run.stopped` first.
    `components` holds indices into `points`.
    """
    judged: list[Equilibrium] = []
    memory: Memory = {}
    for point in points:
        if judged and run.is_overdue():
            unfinished, components = True, None
            notes = [*notes, "More were found than there was time to verify."]
            break
        judged.append(_judge(game, point, concept, run.tol, keep_exact, memory))
    order = sorted(range(len(judged)), key=lambda k: _precedence(judged[k]), reverse=True)
    answered = bool(complete or all_of_kind or judged) and not unfinished
    solved = answered and all(equilibrium.accepted for equilibrium in judged)
    return Result(
        game=game,
        concept=concept,
        status="solved" if solved else "partial",
        stopped=None if solved else run.stopped,
        complete=complete and solved,
        equilibria=tuple(judged[k] for k in order),
        components=None if components is None else _renumbered(components, order),
        kind=all_of_kind,
        exhaustive=bool(all_of_kind) and solved,
        history=tuple(history),
        details=details or {},
        notes=tuple(notes),
        stats=stats or {},
    )


def _judge(
    game: Game, point: Point, concept: Concept, tol: float, keep_exact: bool, memory: Memory
) -> Equilibrium:
    joint = _tidied(point) if isinstance(point, Joint) else None
    verdict = audit(game, joint or point, concept, tol, memory)
    strategies = point.marginals(game.shape) if isinstance(point, Joint) else tuple(point)
    payoffs = tuple(s.payoff if game.sense == "payoff" else 0 - s.payoff for s in verdict.standings)
    exact = None
    regrets = [standing.regret for standing in verdict.standings]
    if keep_exact and not any(regrets) and is_exact_point(point):
        exact = ExactValues(
            strategies,
            cast("tuple[Fraction, ...]", payoffs),
            joint.probabilities if joint else None,
        )
    return Equilibrium(
        strategies=tuple([_rounded(s, player, memory) for player, s in enumerate(strategies)]),
        payoffs=tuple(map(float, payoffs)),
        regrets=tuple(map(float, regrets)),
        accepted=verdict.passed,
        exact=exact,
        distribution=joint and Joint(joint.cells, joint.probabilities.astype(np.float64)),
    )


def _rounded(strategy: Array, player: int, memory: Memory) -> Floats:
    if is_exact(strategy):
        return read_strategy(strategy, player, memory).rounded.copy()
    return strategy.astype(np.float64)


def _renumbered(components: Iterable[Iterable[Iterable[int]]], order: list[int]) -> Components:
    place = {old: new for new, old in enumerate(order)}
    return tuple(
        sorted(
            tuple(sorted(tuple(sorted(place[k] for k in convex)) for convex in component))
            for component in components
        )
    )


def _tidied(joint: Joint) -> Joint:
    """Without zeros, and in the order of the cells."""
    used = joint.probabilities.nonzero()[0]
    used = used[np.lexsort(joint.cells[used].T[::-1])]
    return Joint(joint.cells[used], joint.probabilities[used])


def _precedence(equilibrium: Equilibrium) -> tuple[int, bytes, list[list[Fraction]]]:
    """Greatest for the fewest actions in use, then for the most weight on the earliest actions."""
    weights = np.abs(np.concatenate(equilibrium.strategies))
    # Distinct fractions can round to the same floats.
    exact = [s.tolist() for s in equilibrium.exact.strategies] if equilibrium.exact else []
    # Floats without a sign compare as their bytes do, which is far quicker.
    return -int(np.count_nonzero(weights)), weights.astype(">f8").tobytes(), exact
