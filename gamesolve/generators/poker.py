"""Kuhn poker in reduced normal form.

Each player antes 1 and gets one of the cards J, Q and K. The first checks or bets 1; after a
check the second checks or bets 1; a bet is folded to or called. An action is a plan for each card.
"""

from itertools import permutations, product

import numpy as np

from gamesolve.generators.building import divided
from gamesolve.model.game import Game

# The first player's opening, then the answer to a bet.
_FIRST_PLANS = ("check-fold", "check-call", "bet")
# The second player's answer to a check, then to a bet.
_SECOND_PLANS = ("check-fold", "check-call", "bet-fold", "bet-call")


def kuhn() -> Game:
    """Kuhn poker, 27x64, with value -1/18."""
    rows, columns = (list(product(plans, repeat=3)) for plans in (_FIRST_PLANS, _SECOND_PLANS))
    deals = list(permutations(range(3), 2))
    totals = [
        [
            sum(_winnings(row[ours], column[theirs], ours > theirs) for ours, theirs in deals)
            for column in columns
        ]
        for row in rows
    ]
    return Game(
        divided(np.array(totals), len(deals)),
        players=["First", "Second"],
        actions=[["/".join(plans) for plans in own] for own in (rows, columns)],
    )


def _winnings(first: str, second: str, first_is_higher: bool) -> int:
    showdown = 1 if first_is_higher else -1
    if first == "bet":
        return 2 * showdown if second.endswith("call") else 1
    if second.startswith("check"):
        return showdown
    return 2 * showdown if first.endswith("call") else -1
