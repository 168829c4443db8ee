"""Agents, and any tasks, by their Nash averages."""

from collections.abc import Sequence

from gamesolve.model.ranking import Ranking, Rating
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table


def describe(ranking: Ranking) -> list[Block]:
    blocks: list[Block] = [_table("Agent", "Rating", ranking.agents)]
    if ranking.tasks:
        blocks.append(_table("Task", "Score", ranking.tasks))
    return [*blocks, Paragraph(" ".join(_sentences(ranking)))]


def _table(what: str, measure: str, ratings: Sequence[Rating]) -> Table:
    rows = [
        [str(r.rank), r.name, *(text.number(x) for x in (r.rating, r.weight, r.mean))]
        for r in ratings
    ]
    return Table(["Rank", what, measure, "Weight", "Plain mean"], rows, numeric=(0, 2, 3, 4))


def _sentences(ranking: Ranking) -> list[str]:
    if ranking.kind == "tasks":
        sentences = [
            f"A rating is the agent's average over the weighted tasks, in {ranking.unit}.",
            "A task's score is that of the weighted agents; the hardest comes first.",
        ]
    else:
        sentences = [
            f"A rating is the agent's average against the weighted agents, in {ranking.unit}; "
            "0 is the best."
        ]
    if ranking.status == "solved":
        sentences.append("The weights are the Nash equilibrium of maximum entropy, verified.")
    else:
        reason = ranking.stopped or "rounding"
        sentences.append(f"Not final ({reason}): the weights have regret {ranking.regret:.3g}.")
    if groups := [" = ".join(text.shortened(group)) for group in ranking.copies]:
        sentences.append(f"Copies share one weight: {'; '.join(text.shortened(groups))}.")
    return sentences
