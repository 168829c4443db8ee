"""Known bounds on the average regret after some rounds, for losses in [0, 1]."""

import math


def hedge_bound(size: int, rounds: int) -> float:
    return math.sqrt(math.log(size) / rounds)


def exp3_bound(size: int, rounds: int) -> float:
    return 2 * math.sqrt(size * math.log(size) / rounds)


def swap_bound(size: int, rounds: int) -> float:
    """Adviser i's regret is within sqrt(ln n (1 + V_i)), and the V_i sum to at most T."""
    return math.sqrt(size * math.log(size) * (rounds + size)) / rounds


def single_oracle_bound(members: int, rounds: int, less_frequent: bool = False) -> float:
    """The bound of Dinh and others. Waiting costs at most the root of each window's length."""
    waiting = math.sqrt(members / rounds) if less_frequent else 0.0
    return math.sqrt(members * math.log(members) / (2 * rounds)) + waiting
