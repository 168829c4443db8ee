"""What `verify` found."""

from gamesolve.model.verdict import Judgement, PlayerVerdict, Verdict
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.claims import CONCEPT_NAMES


def describe(verdict: Verdict) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            "" if k else str(index),
            p.player,
            text.number(p.payoff),
            text.number(p.regret),
            _deviation(p),
        ]
        for index, judgement in enumerate(verdict.judgements, 1)
        for k, p in enumerate(judgement.players)
    ]
    header = ["#", "Player", verdict.game.sense.capitalize(), "Regret", "Best deviation"]
    if len(verdict.judgements) == 1:
        table = Table(header[1:], [row[1:] for row in rows], numeric=(1, 2))
    else:
        table = Table(header, rows, numeric=(0, 2, 3))
    return [table, Paragraph(_sentence(verdict))]


def _deviation(player: PlayerVerdict) -> Cell:
    if player.deviation is None or isinstance(player.deviation, str):
        return "none" if player.deviation is None else player.deviation
    return text.shortened([f"{when} -> {play}" for when, play in player.deviation.items()])


def _sentence(verdict: Verdict) -> str:
    name, judgements = CONCEPT_NAMES[verdict.concept], verdict.judgements
    if verdict.passed:
        subject = "this is" if len(judgements) == 1 else f"each of the {len(judgements):,} is"
        exact = all(p.to_dict()["exact"] and not p.regret for j in judgements for p in j.players)
        how = "exactly" if exact else f"to a tolerance of {verdict.options['tol']:g}"
        return f"Yes: {subject} a {name}, {how}."
    index, failed = next((k, j) for k, j in enumerate(judgements, 1) if not j.passed)
    subject = "this" if len(judgements) == 1 else f"#{index}"
    return f"No: {subject} is not a {name}; {objection(failed)}."


def objection(judgement: Judgement) -> str:
    worst = max(judgement.players, key=lambda player: player.regret / (player.scale or 1))
    return judgement.objection or f"{worst.player} gains {text.number(worst.regret)} by deviating"
