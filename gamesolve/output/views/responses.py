"""Best responses to a profile."""

from gamesolve.analysis.responses import Response, Responses
from gamesolve.model.amounts import amount
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.csv_text import Rows

_MOST_ACTIONS = 8


def describe(report: Responses) -> list[Block]:
    game = report.game
    header = ["Player", "Best responses", game.sense.capitalize(), "Next best"]
    rows = [_row(report, response) for response in report.responses]
    return [Table(header, rows, numeric=(2,)), Paragraph(_sentence(report))]


def csv_rows(report: Responses) -> Rows:
    game = report.game
    rows: Rows = [["game", "player", "action", "is_best", "payoff", "exact_payoff"]]
    for response in report.responses:
        lead, best = [game.name, game.players[response.player]], set(response.best)
        for action, label in enumerate(game.actions[response.player]):
            payoff = amount("payoff", response.payoffs[action])
            rows.append([*lead, label, action in best, *payoff.values()])
    return rows


def _row(report: Responses, response: Response) -> list[Cell]:
    game, payoffs = report.game, response.payoffs
    labels = game.actions[response.player]
    others = sorted({*range(len(labels))} - {*response.best})
    others.sort(key=lambda action: -game.sign * payoffs[action])
    worse = [f"{labels[a]}: {text.number(payoffs[a])}" for a in others[:_MOST_ACTIONS]]
    return [
        game.players[response.player],
        text.shortened([labels[action] for action in response.best]),
        text.number(payoffs[response.best[0]]),
        worse + ["..."] * (len(others) > len(worse)),
    ]


def _sentence(report: Responses) -> str:
    if report.stopped:
        return f"Stopped early: {report.stopped}."
    if report.responses[0].is_played is None:
        return "Exact. Any mixture of best responses is one too."
    names = [report.game.players[r.player] for r in report.responses if not r.is_played]
    if not names:
        return "Exact. Each player already plays a best response, so this is a Nash equilibrium."
    return f"Exact. This is no Nash equilibrium: {', '.join(names)} can do better."
