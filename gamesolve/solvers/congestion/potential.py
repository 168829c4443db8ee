"""Rosenthal's potential, term by term."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from gamesolve.formats.congestion_states import parse_state
from gamesolve.model.amounts import amount
from gamesolve.model.congestion import CongestionGame, State
from gamesolve.model.potential import PotentialReport, Term
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Number
from gamesolve.solvers.congestion.conclusion import state_fields
from gamesolve.solvers.congestion.listed import quick_search
from gamesolve.solvers.congestion.minimum import minimise

_MEANING = "It is Rosenthal's: the sum over resources of cost(1) + cost(2) + ... + cost(load)."


def rosenthal(game: CongestionGame, run: Run, at: Any, keep_exact: bool) -> PotentialReport:
    if at is not None:
        return _report(game, parse_state(game, at), keep_exact, {}, ())
    least = minimise(game, run, game.curves, quick_search(game, run))
    if least is None:
        return PotentialReport(game=game, exists=True, stopped=run.stopped, notes=(_MEANING,))
    floor = None if least.floor is None else game.amount(least.floor)
    note = "The table shows the lowest value found, which is not proven to be the least."
    if least.proven:
        note = "The table shows its least value, which is at a pure Nash equilibrium."
    details = {"proven_least": least.proven} | amount("at_least", _kept(floor, keep_exact))
    report = _report(game, least.state, keep_exact, details, (note,))
    return replace(report, stopped=None if least.proven else run.stopped)


def _report(
    game: CongestionGame,
    state: State,
    keep_exact: bool,
    details: dict[str, Any],
    notes: tuple[str, ...],
) -> PotentialReport:
    value = game.potential(state)
    return PotentialReport(
        game=game,
        exists=True,
        terms=_terms(game, game.loads(state)),
        details=amount("potential", _kept(value, keep_exact)) | details | state_fields(game, state),
        notes=(_MEANING, *notes),
    )


def _terms(game: CongestionGame, loads: list[int]) -> tuple[Term, ...]:
    return tuple(
        Term(resource.name, load, game.amount(curve.at(load)), game.amount(curve.sum_to(load)))
        for resource, curve, load in zip(game.resources, game.curves, loads, strict=True)
        if load
    )


def _kept(value: Fraction | None, exact: bool) -> Number | None:
    return value if exact or value is None else float(value)
