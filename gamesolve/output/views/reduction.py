"""The actions that dominance removed, and the game that is left."""

import numpy as np

from gamesolve.model.reduction import Reduction, Removal
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.csv_text import Rows
from gamesolve.output.listings import ends, gap_row

_MOST_NAMED = 8
_ORDER = (
    "With weak dominance the order of removal matters, and equilibria may be lost. "
    "Here each round removed every dominated action of every player at once."
)


def describe(report: Reduction) -> list[Block]:
    game = report.game
    left: list[list[Cell]] = [
        [name, f"{len(kept):,} of {len(labels):,}", text.shortened([labels[a] for a in kept])]
        for name, labels, kept in zip(game.players, game.actions, report.remaining, strict=True)
    ]
    return [
        *([_removals(report)] if report.removals else []),
        Table(["Player", "Left", "Actions"], left, numeric=(1,)),
        Paragraph(" ".join(_sentences(report))),
    ]


def csv_rows(report: Reduction) -> Rows:
    """A row for each action in each dominating mixture, and one for each action that is left."""
    fields = ("round", "player", "action", "dominance")
    rows: Rows = [["game", *fields, "by", "weight", "exact"]]
    game, findings = report.game, report.findings()
    for removal in findings["removed"]:
        lead = [game.name, *(removal[field] for field in fields)]
        rows += [[*lead, by, w, removal["exact_by"][by]] for by, w in removal["by"].items()]
    for player, kept in zip(game.players, findings["remaining"], strict=True):
        rows += [[game.name, "", player, action, "none", "", "", ""] for action in kept]
    return rows


def _removals(report: Reduction) -> Table:
    header = ["Round", "Player", "Removed", "Dominated by", *["How"] * (report.strength == "weak")]
    rows = [
        gap_row(header) if index is None else _row(report, report.removals[index])[: len(header)]
        for index in ends(len(report.removals))
    ]
    return Table(header, rows, numeric=(0,))


def _row(report: Reduction, removal: Removal) -> list[Cell]:
    labels = report.game.actions[removal.player]
    by: Cell = f"a mix of {len(removal.by):,} actions"
    if len(removal.by) <= _MOST_NAMED:
        by = text.strategy([labels[a] for a in removal.by], np.array(list(removal.by.values())))
    player = report.game.players[removal.player]
    return [f"{removal.round:,}", player, labels[removal.action], by, f"{removal.strength}ly"]


def _sentences(report: Reduction) -> list[str]:
    game = report.game
    sentences = [
        "For {player}, {action} is {dominance}ly dominant.".format_map(dominant.to_dict(game))
        for dominant in report.dominant
    ]
    if not sentences and not report.stopped:
        sentences.append("No player has a dominant action.")
    if report.solvable:
        cell = game.cell_labels([kept[0] for kept in report.remaining])
        which = "a" if report.strength == "weak" else "the only"
        sentences.append(f"One profile is left: ({', '.join(cell)}), {which} Nash equilibrium.")
    elif report.stopped:
        sentences.append(f"Stopped early ({report.stopped}), so more may be dominated.")
    else:
        rival = "another or by a mixture" if report.mixed else "another single action"
        subject = "no remaining action" if report.removals else "no action"
        sentences.append(f"Proven: {subject} is {report.strength}ly dominated by {rival}.")
    if report.strength == "weak" and report.removals:
        sentences.append(_ORDER)
    if None in ends(len(report.removals)):
        sentences.append(f"--json lists all {len(report.removals):,} removals.")
    return sentences
