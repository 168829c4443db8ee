"""The best correlated or coarse correlated equilibrium for any weights on the players' payoffs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Concept, Joint
from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Array, is_exact
from gamesolve.numerics.linear_program.certificate import prove_optimum
from gamesolve.numerics.linear_program.generation import maximise_in_floats
from gamesolve.numerics.linear_program.program import Basis, Round, Vertex, entries
from gamesolve.solvers.correlated.incentives import Incentives
from gamesolve.solvers.correlated.program import Aim, EquilibriumProgram
from gamesolve.solvers.correlated.tracing import record_round
from gamesolve.solvers.zero_sum.lp import lp
from gamesolve.solvers.zero_sum.value import is_duel

# By default, an answer is exact if it uses this few cells, or this few actions of each player.
FEW_CELLS = 150
FEW_ACTIONS = 50
# Up to this many entries, exact pivoting is done before HiGHS would be imported.
_TINY_PROGRAM = 400
# Beside entries this much larger than the ordinary ones, floats cannot tell what is optimal.
_WIDEST_TRUSTED = 1e6
_EVEN = Fraction(1, 10**11)


@dataclass(frozen=True)
class Optimum:
    """If `proven`, the point is optimal: exactly where its probabilities are Fractions."""

    point: Joint
    proven: bool
    stats: dict[str, int]


def optimise(
    game: Game, run: Run, concept: Concept, aims: Sequence[Aim], exact: bool | None = None
) -> Optimum:
    """Maximise the first aim over the equilibria, and break ties by the later ones.

    An aim is a weight on each player's payoff (a cost counts as a negative payoff), or None for
    the payoff of the worst-off player. `exact` is as in --exact and --float.
    """
    if game.payoffs[0].size > FEW_CELLS and is_duel(game):
        optimum = _minimax_play(game, run, exact)
        if run.stopped or not exact or is_exact(optimum.point.probabilities):
            return optimum
    search = _Search(Incentives(game, concept, run.should_stop), run, aims)
    optimum = search.optimum(exact)
    if optimum.proven and not is_exact(optimum.point.probabilities):
        if audit(game, optimum.point, concept, run.tol).passed:
            return optimum
        optimum = search.optimum(exact=True)
    return optimum


def _minimax_play(game: Game, run: Run, exact: bool | None) -> Optimum:
    """In a constant-sum game every equilibrium pays the value, so a Nash equilibrium is optimal."""
    result = lp(game, run, exact=exact)
    found = result.equilibria[0]
    point = independent_play(*(found.exact or found).strategies)
    return Optimum(point, result.status == "solved", dict(result.stats))


def independent_play(first: Array, second: Array) -> Joint:
    rows, columns = first.nonzero()[0], second.nonzero()[0]
    cells = np.column_stack([rows.repeat(len(columns)), np.tile(columns, len(rows))])
    return Joint(cells, np.outer(first[rows], second[columns]).ravel())


class _Search:
    def __init__(self, incentives: Incentives, run: Run, aims: Sequence[Aim]) -> None:
        self.incentives, self.run, self.aims = incentives, run, aims
        self.stats = Counter(rounds=0, pivots=0)

    def optimum(self, exact: bool | None) -> Optimum:
        """Optimise each aim over the face on which the earlier ones are optimal."""
        program = EquilibriumProgram(self.incentives, self.aims[0], self.aims[0] is None)
        vertex = self._solve(program, None, exact)
        for aim in self.aims[1:]:
            if vertex.status != "optimal" or _is_unique(program, vertex):
                break
            if aim is None and _is_evenly_shared(program, vertex):
                break
            program = _on_optimal_face(program, vertex, aim)
            better = self._solve(program, vertex.basis, is_exact(vertex.values))
            if better.status != "optimal":
                if not self.run.stopped:  # floats misjudged the face
                    return self.optimum(exact=True)
                better = replace(vertex, status="stopped")
            vertex = better
        return Optimum(program.point(vertex), vertex.status == "optimal", dict(self.stats))

    def _solve(
        self, program: EquilibriumProgram, start: Basis | None, exact: bool | None
    ) -> Vertex:
        def watch(latest: Round) -> None:
            self.stats.update(rounds=1, pivots=latest.pivots)
            record_round(self.run, program, latest, self.stats["rounds"])

        stop = self.run.should_stop
        # A face that floats found may be empty in exact numbers, so it stays with floats.
        if entries(program) <= _TINY_PROGRAM and (exact is not False or start is None):
            return prove_optimum(program, None, stop, watch)
        vertex = maximise_in_floats(program, start, stop, watch)
        if stop():
            return replace(vertex, status="stopped")
        widest = max(program.cost_size, _widest_payoffs(self.incentives))
        trusted = vertex.status == "optimal" and widest <= _WIDEST_TRUSTED
        # A slightly negative probability is no rounding error where it meets a huge payoff.
        trusted = trusted and vertex.values.min(initial=0) * widest >= -1e-8
        if trusted and not (_is_small(program.point(vertex)) if exact is None else exact):
            return vertex
        self.run.progress("proving the optimum in exact numbers")
        proven = prove_optimum(program, vertex.basis, stop, watch)
        return proven if proven.status == "optimal" else replace(vertex, status="stopped")


def _widest_payoffs(incentives: Incentives) -> float:
    """How many times the ordinary gains the largest payoffs are, in the incentives or as given."""
    game = incentives.game
    ranges = [r.unit / s if s else np.inf for r, s in zip(game.rescaled, game.scales, strict=True)]
    return max(*ranges, *(payoffs.size for payoffs in incentives.players + incentives.earners))


def _is_small(point: Joint) -> bool:
    widest = max(len(np.unique(actions)) for actions in point.cells.T)
    return len(point.cells) <= FEW_CELLS or widest <= FEW_ACTIONS


def _is_unique(program: EquilibriumProgram, vertex: Vertex) -> bool:
    """Whether every move away from the vertex loses."""
    loose = np.setdiff1d(vertex.basis.rows, vertex.binding)
    spare = np.setdiff1d(vertex.tied, vertex.basis.columns)
    return bool(program.equalities[loose].all() and (spare >= program.cells).all())


def _is_evenly_shared(program: EquilibriumProgram, vertex: Vertex) -> bool:
    """Whether floats see equal payoffs. Then no optimum of positive weights has a higher floor."""
    if is_exact(vertex.values) or program.aim is None or min(program.aim) <= 0:
        return False
    earners, cells = program.incentives.earners, vertex.basis.columns
    means = [p.stretch * float(p.values[cells] @ vertex.values) for p in earners]
    payoffs = [p.centre + p.unit * Fraction(mean) for p, mean in zip(earners, means, strict=True)]
    return max(payoffs) - min(payoffs) <= _EVEN * min(p.unit for p in earners)


def _on_optimal_face(solved: EquilibriumProgram, vertex: Vertex, aim: Aim) -> EquilibriumProgram:
    program = EquilibriumProgram(solved.incentives, aim, aim is None or bool(solved.floored))
    program.allowed[: len(solved.allowed)] = False
    program.allowed[vertex.tied] = True
    program.equalities[: len(solved.equalities)] = solved.equalities
    program.equalities[vertex.binding] = True
    program.core = Basis(np.union1d(program.core.rows, vertex.binding), program.core.columns)
    return program
