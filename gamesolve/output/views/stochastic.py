"""A Markov perfect equilibrium, state by state."""

from collections.abc import Sequence

import numpy as np

from gamesolve.model.result import Result
from gamesolve.model.stochastic_result import MarkovEquilibrium
from gamesolve.numerics.arrays import Array, Number
from gamesolve.output import text
from gamesolve.output.blocks import Block, Cell, Paragraph, Table
from gamesolve.output.claims import claim
from gamesolve.output.csv_text import Rows

_MOST_STATES = 12


def describe(result: Result) -> list[Block]:
    blocks: list[Block] = []
    for equilibrium in result.equilibria:
        assert isinstance(equilibrium, MarkovEquilibrium)
        shown = _shown(equilibrium)
        blocks += [_by_state(equilibrium, shown), _at_start(equilibrium)]
        game = equilibrium.game
        if len(shown) < game.stages * len(game.states):
            whole = text.count(len(game.states), "state")
            whole += f" at {text.count(game.stages, 'stage')}" if game.horizon else ""
            blocks.insert(
                1, Paragraph(f"Showing {len(shown)} of {whole}; --format csv lists them all.")
            )
    return [*blocks, Paragraph(claim(result))]


def _shown(equilibrium: MarkovEquilibrium) -> list[tuple[int, int]]:
    """Stages and states. Of many, the likeliest starts and then those with a choice."""
    game = equilibrium.game
    has_choice = game.layout.sizes.max(axis=1) > 1
    states = sorted(np.lexsort((~has_choice, -game.start_chances))[:_MOST_STATES].tolist())
    if game.stages * len(states) > _MOST_STATES:
        states = [state for state in states if has_choice[state]] or states
    stages = list(range(game.stages))
    if (room := max(1, _MOST_STATES // len(states))) < len(stages):
        stages = stages[: (room + 1) // 2] + stages[len(stages) - room // 2 :]
    return [(stage, state) for stage in stages for state in states]


def _by_state(equilibrium: MarkovEquilibrium, shown: list[tuple[int, int]]) -> Table:
    game = equilibrium.game
    policy = equilibrium.policy if equilibrium.exact_policy is None else equilibrium.exact_policy
    values: Array = (
        equilibrium.values if equilibrium.exact_values is None else equilibrium.exact_values
    )
    rows: list[list[Cell]] = []
    for stage, state in shown:
        for player, strategy in enumerate(game.layout.strategies(policy[stage], state)):
            labels = game.actions[state][player]
            rows.append(
                [
                    *(["", ""] if player else [str(stage + 1), game.states[state]]),
                    game.players[player],
                    "-" if labels == ("1",) else text.strategy(labels, strategy),
                    text.number(values[stage, player, state]),
                ]
            )
    header = ["Stage", "State", "Player", "Strategy", "Value"]
    if game.horizon:
        return Table(header, rows, numeric=(0, 4))
    return Table(header[1:], [row[1:] for row in rows], numeric=(3,))


def _at_start(equilibrium: MarkovEquilibrium) -> Table:
    game = equilibrium.game
    payoffs: Sequence[Number] = (equilibrium.exact or equilibrium).payoffs
    rows = [
        [player, text.number(payoff), text.gap(regret)]
        for player, payoff, regret in zip(game.players, payoffs, equilibrium.regrets, strict=True)
    ]
    return Table(["Player", f"{game.sense.capitalize()} at the start", "Regret"], rows, (1, 2))


def csv_rows(result: Result) -> Rows:
    """For CSV, a row for each action in use at every stage and state."""
    found: Rows = [["game", "status", "stage", "state", "player", "action", "probability", "value"]]
    for equilibrium in result.equilibria:
        assert isinstance(equilibrium, MarkovEquilibrium)
        game, layout = equilibrium.game, equilibrium.game.layout
        for stage, slot in np.argwhere(equilibrium.policy).tolist():
            block = int(layout.slot_blocks[slot])
            state, player = divmod(block, layout.players)
            action = game.actions[state][player][slot - layout.block_starts[block]]
            names = [game.states[state], game.players[player], action]
            numbers = [equilibrium.policy[stage, slot], equilibrium.values[stage, player, state]]
            when = stage + 1 if game.horizon else ""
            found.append([game.name, result.status, when, *names, *map(float, numbers)])
    return found
