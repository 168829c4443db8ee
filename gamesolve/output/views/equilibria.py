"""Equilibria of a game in normal form."""

from collections.abc import Sequence

from gamesolve.model.game import Game
from gamesolve.model.result import Components, Equilibrium, Result
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.claims import claim, has_continuum

_MOST_EQUILIBRIA = 100


def describe(result: Result) -> list[Block]:
    game, shown = result.game, result.equilibria[:_MOST_EQUILIBRIA]
    assert isinstance(game, Game)
    blocks: list[Block] = [_distribution(game, e) for e in shown if e.distribution]
    if shown:
        blocks.append(_strategies(game, shown))
    if hidden := len(result.equilibria) - len(shown):
        blocks.append(Paragraph(f"{hidden:,} more are not shown; --json lists them all."))
    if result.components and has_continuum(result):
        blocks.append(_components(result.components))
    return [*blocks, Paragraph(claim(result))]


def _strategies(game: Game, equilibria: Sequence[Equilibrium]) -> Table:
    rows: list[list[Cell]] = []
    for index, equilibrium in enumerate(equilibria, 1):
        values = equilibrium.exact or equilibrium
        for player, name in enumerate(game.players):
            rows.append(
                [
                    "" if player else str(index),
                    name,
                    text.strategy(game.actions[player], values.strategies[player]),
                    text.number(values.payoffs[player]),
                    text.gap(equilibrium.regrets[player]),
                ]
            )
    plays = "Marginal" if equilibria[0].distribution else "Strategy"
    header = ["#", "Player", plays, game.sense.capitalize(), "Regret"]
    if len(equilibria) == 1:
        return Table(header[1:], [row[1:] for row in rows], numeric=(2, 3))
    return Table(header, rows, numeric=(0, 3, 4))


def _distribution(game: Game, equilibrium: Equilibrium) -> Table:
    joint = equilibrium.distribution
    assert joint is not None
    exact = equilibrium.exact.distribution if equilibrium.exact else None
    shown = text.likeliest(joint.probabilities)
    chances = text.numbers((joint.probabilities if exact is None else exact)[shown].tolist())
    rows = [[*game.cell_labels(joint.cells[k]), p] for k, p in zip(shown, chances, strict=True)]
    if hidden := len(joint.cells) - len(shown):
        rest = joint.probabilities.sum() - joint.probabilities[shown].sum()
        rows.append([f"{hidden:,} more", *[""] * (len(game.shape) - 1), text.number(rest)])
    return Table([*game.players, "Probability"], rows, numeric=(len(game.shape),))


def _components(components: Components) -> Table:
    rows: list[list[Cell]] = []
    for index, component in enumerate(components, 1):
        for k, convex in enumerate(component):
            first, *others = text.shortened([f"#{member + 1}" for member in convex])
            members = [f"any mix of {first}", *others] if others else f"{first} alone"
            rows.append(["" if k else str(index), members])
    if len(rows) > _MOST_EQUILIBRIA:
        rows[_MOST_EQUILIBRIA:] = [["", f"and {len(rows) - _MOST_EQUILIBRIA:,} more sets"]]
    return Table(["Component", "Equilibria"], rows, numeric=(0,))
