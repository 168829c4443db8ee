"""The moves of best-response dynamics, and where they ended."""

from importlib import import_module
from itertools import islice
from types import ModuleType

from gamesolve.model.dynamics import Dynamics
from gamesolve.model.game import Game
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.csv_text import Rows, equilibrium_rows
from gamesolve.output.listings import ends, gap_row, short_route


def describe(report: Dynamics) -> list[Block]:
    state = _state_view(report).describe(report)
    blocks: list[Block] = [_moves(report)] if report.moves else []
    blocks += [block for block in state if isinstance(block, Table)]
    return [*blocks, Paragraph(" ".join([_ending(report), *_remarks(report)]))]


def csv_rows(report: Dynamics) -> Rows:
    """The last state, as a solver's answer is written."""
    if isinstance(report.game, Game):
        return equilibrium_rows(report, report.game)
    return list(_state_view(report).csv_rows(report))


def _state_view(report: Dynamics) -> ModuleType:
    return import_module(f"gamesolve.output.views.{report.state_view}")


def _moves(report: Dynamics) -> Table:
    header = ["Step", "Player", "From", "To", "Gain"]
    header += ["Potential"] * (report.first_potential is not None)
    indices = ends(len(report.moves))
    shown = [report.moves[index] for index in indices if index is not None]
    values = (n for move in shown for n in (move.gain, move.potential) if n is not None)
    numbers = iter(text.numbers(values))
    rows: list[list[Cell]] = []
    for index in indices:
        if index is None:
            rows.append(gap_row(header))
            continue
        move = report.moves[index]
        names = [move.player, short_route(move.before), short_route(move.after)]
        rows.append([f"{index + 1:,}", *names, *islice(numbers, len(header) - 4)])
    if report.steps > len(report.moves):
        rows.append(gap_row(header))
    return Table(header, rows, numeric=(0, *range(4, len(header))))


def _ending(report: Dynamics) -> str:
    moves = text.count(report.steps, "move")
    if report.ending == "equilibrium":
        how = "Exact and verified." if report.equilibria[0].exact else "Verified."
        if not report.steps:
            return f"The start is a pure Nash equilibrium. {how}"
        return f"Reached a pure Nash equilibrium after {moves}. {how}"
    if report.ending == "epsilon-equilibrium":
        return f"Reached an epsilon-equilibrium after {moves}: no gain is large enough to move for."
    if report.cycle_length:
        first = report.steps - report.cycle_length + 1
        return (
            f"A cycle: steps {first:,} to {report.steps:,} return to the profile that they left, "
            "and the dynamics never settle."
        )
    why = "Interrupted" if report.stopped == "interrupted" else f"Stopped at the {report.stopped}"
    return f"{why} after {moves}, before an equilibrium."


def _remarks(report: Dynamics) -> list[str]:
    remarks = []
    if report.steps and report.first_potential is not None and report.last_potential is not None:
        first, last = text.numbers([report.first_potential, report.last_potential])
        remarks.append(f"The potential went from {first} to {last}.")
    if None in ends(len(report.moves)):
        which = "every move" if report.steps == len(report.moves) else f"{len(report.moves):,}"
        remarks.append(f"--json lists {which}.")
    return remarks
