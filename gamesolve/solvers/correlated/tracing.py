"""Progress and --trace for the search of an optimal equilibrium."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from gamesolve.model.run import Run
from gamesolve.numerics.arrays import Number
from gamesolve.numerics.linear_program.program import Round
from gamesolve.solvers.correlated.program import EquilibriumProgram

_MOST_LISTED = 12


def record_round(run: Run, program: EquilibriumProgram, latest: Round, number: int) -> None:
    """Show the part that was solved and what it lacks; at an optimum, what holds it there."""
    rows, columns = latest.shape
    run.progress(f"round {number}: {columns:,} cells and {rows:,} constraints")
    if not run.tracing:
        return
    game = program.incentives.game
    run.step(
        "linear program",
        round=number,
        aim=_aim_in_words(program),
        numbers="exact" if latest.exact else "floats",
        rows=rows,
        cells=columns,
        pivots=latest.pivots,
        outcome=_outcome(latest),
    )
    if _outcome(latest) != "optimal":
        return
    point = program.point(latest.vertex)
    chances: Iterable[Number] = point.probabilities[:_MOST_LISTED].tolist()
    binding = np.sort(latest.vertex.binding[latest.vertex.binding < program.total_row]).tolist()
    deviations = [program.incentives.describe(row) for row in binding[:_MOST_LISTED]]
    run.step(
        "optimum",
        round=number,
        distribution={
            f"({', '.join(game.cell_labels(cell))})": chance
            for cell, chance in zip(point.cells, chances, strict=False)
        },
        binding=deviations + ["..."] * (len(binding) > _MOST_LISTED) or ["none"],
    )


def _outcome(latest: Round) -> str:
    counts = {"row": len(latest.new_rows), "cell": len(latest.new_columns)}
    added = [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
    return f"add {', '.join(added)}" if added else latest.vertex.status


def _aim_in_words(program: EquilibriumProgram) -> str:
    if program.aim is None:
        return "worst-off player"
    if len(set(program.aim)) == 1:
        return "best total" if program.aim[0] > 0 else "worst total"
    players = program.incentives.game.players
    return " + ".join(
        name if weight == 1 else f"{Fraction(weight)} {name}"
        for name, weight in zip(players, program.aim, strict=True)
        if weight
    )
