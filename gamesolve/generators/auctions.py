"""Sealed-bid auctions of one item, with whole bids and values that all bidders know."""

import math
from typing import Annotated, Literal

import numpy as np

from gamesolve.generators.building import MAX_ACTIONS, check_shape, divided, whole_number
from gamesolve.model.errors import InputError
from gamesolve.model.game import Game
from gamesolve.model.options import Option

MaxBid = Annotated[
    int | None,
    Option("auction: the top bid. Default: the top value.", metavar="N"),
]
Price = Annotated[
    Literal["first", "second"] | None,
    Option("auction: which bid the winner pays. Default: second."),
]


def first_price(*values: int, max_bid: MaxBid = None) -> Game:
    """Short for auction --price first."""
    return auction(*values, price="first", max_bid=max_bid)


def second_price(*values: int, max_bid: MaxBid = None) -> Game:
    """Short for auction --price second."""
    return auction(*values, price="second", max_bid=max_bid)


def auction(*values: int, price: Price = None, max_bid: MaxBid = None) -> Game:
    """Sealed bids, at the first or the second price."""
    if price not in (None, "first", "second"):
        raise InputError(f"--price cannot be '{price}'", "Use first or second")
    bidders = len(values)
    if bidders < 2:
        raise InputError("an auction needs two bidders or more", "Give a value for each bidder")
    top_value = whole_number(max(values), "a value", 0, MAX_ACTIONS)
    levels = 1 + (top_value if max_bid is None else whole_number(max_bid, "--max-bid", 0))
    check_shape([levels] * bidders)
    bids = np.indices([levels] * bidders, sparse=True)
    highest = runner_up = np.zeros((), np.int64)
    for bid in bids:
        runner_up = np.maximum(runner_up, np.minimum(highest, bid))
        highest = np.maximum(highest, bid)
    paid = highest if price == "first" else runner_up
    # Those who tie for the highest bid win with equal chances.
    denominator = math.lcm(*range(1, bidders + 1))
    chance = denominator // sum(bid == highest for bid in bids)
    payoffs = np.empty((bidders, *highest.shape), np.int64)
    for bidder, (bid, value) in enumerate(zip(bids, values, strict=True)):
        payoffs[bidder] = (bid == highest) * chance * (value - paid)
    return Game(
        divided(payoffs, denominator),
        players=[f"Bidder{bidder + 1}" for bidder in range(bidders)],
        actions=[[f"bid-{level}" for level in range(levels)]] * bidders,
    )
