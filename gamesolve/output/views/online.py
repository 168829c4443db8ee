"""How one learner fared against a sequence of losses."""

from gamesolve.model.losses import OnlineReport
from gamesolve.output import text
from gamesolve.output.blocks import Block, Paragraph, Table
from gamesolve.output.csv_text import Rows

_REMARKS = {
    "ftl": "Follow-the-leader has no bound.",
    "ftpl": "The regrets are those of the actions drawn; the bound is on their expectation.",
    "exp3": "The regrets are those of the actions drawn; the bound is on their expectation.",
}


def describe(report: OnlineReport) -> list[Block]:
    final, actions = report.final, report.game.actions
    regrets = [
        ["external", _figure(final.external), _figure(final.external_bound)],
        ["swap", _figure(final.swap), _figure(final.swap_bound)],
    ]
    plays = [
        [name, text.strategy(actions, strategy)]
        for name, strategy in (("average", final.average), ("last", final.last))
    ]
    return [
        Table(["Regret", "Per round", "Bound"], regrets, numeric=(1, 2)),
        Table(["Play", "Strategy"], plays),
        Paragraph(" ".join(_sentences(report))),
    ]


def _figure(value: float | None) -> str:
    return "-" if value is None else text.gap(value)


def _sentences(report: OnlineReport) -> list[str]:
    final = report.final
    best = report.game.actions[final.best_action]
    sentences = [f"Stopped early: {report.stopped}."] if report.stopped else []
    sentences.append(
        f"Over {text.count(final.round, 'round')}, {report.learner} lost "
        f"{text.number(final.loss)} a round. The best fixed action, "
        f"{best}, lost {text.number(final.loss - final.external)}."
    )
    if report.effective_set is not None:
        sentences.append(f"The effective set has k = {len(report.effective_set)}.")
    if report.learner in _REMARKS:
        sentences.append(_REMARKS[report.learner])
    return sentences


def history_rows(report: OnlineReport) -> Rows:
    """A row per checkpoint. The gap is the external regret per round."""
    labels = [f"{which}:{a}" for which in ("average", "last") for a in report.game.actions]
    rows: Rows = [["round", "gap", "swap_regret", "bound", *labels]]
    for point in report.history:
        chances = [*point.average.tolist(), *point.last.tolist()]
        rows.append([point.round, point.external, point.swap, point.external_bound, *chances])
    return rows
