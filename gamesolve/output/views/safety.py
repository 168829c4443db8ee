"""Safety strategies, and what they guarantee."""

from gamesolve.model.game import Game
from gamesolve.model.safety import Safety
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table


def describe(result: Safety) -> list[Block]:
    game = result.game
    assert isinstance(game, Game)
    if not result.equilibria:
        return [Paragraph(f"Stopped early ({result.stopped}), before each player had a strategy.")]
    point = result.equilibria[0]
    values = point.exact or point
    rows: list[list[Cell]] = [
        [name, text.strategy(game.actions[p], values.strategies[p]), text.number(values.payoffs[p])]
        for p, name in enumerate(game.players)
    ]
    header = ["Player", "Safety strategy", "Cost at most" if game.sense == "cost" else "Guarantee"]
    return [Table(header, rows, numeric=(2,)), Paragraph(" ".join(_sentences(result, game)))]


def _sentences(result: Safety, game: Game) -> list[str]:
    point, count = result.equilibria[0], len(game.shape)
    others = "the other player does" if count == 2 else "the others do, even in concert"
    sentences = [f"Each guarantee holds in expectation, whatever {others}."] * (count > 1)
    if result.status == "partial":
        shortfall = text.gap(point.regret)
        return [
            *sentences,
            f"Stopped early ({result.stopped}): one may be up to {shortfall} short.",
        ]
    how = "Exact and verified" if point.exact else f"Verified to within {text.gap(point.regret)}"
    sentences.append(f"No strategy guarantees a better {game.sense}. {how}.")
    if count > 2:
        sentences.append("Others who mix independently may be unable to hold a player to it.")
    if count == 2 and game.is_constant_sum:
        sentences.append("The game is constant-sum, so this is a Nash equilibrium.")
    return sentences
