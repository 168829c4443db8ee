"""Every support of a game, smallest first, in batches that can each be searched on their own."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from gamesolve.numerics.multilinear.menus import Menu
from gamesolve.numerics.multilinear.supports import Support

Batch: TypeAlias = tuple[Support, ...]  # supports with the same sizes, in any order of the players

_MOST_SUPPORTS = 1_024
_MOST_VALUES = 2_000_000


def batches(menus: Sequence[Menu], actions: int) -> Iterator[Batch]:
    """The supports that each player's menu allows, in a game with so many actions in all."""
    limits = [menu.largest for menu in menus]
    for total in range(len(limits), sum(limits) + 1):
        for sizes in _partitions(total, sorted(limits, reverse=True)):
            # Large systems take long, and a batch that is cut short yields nothing of them.
            by_time = 2**16 >> total - len(limits)
            by_memory = _MOST_VALUES // (math.prod(sizes) * actions)
            count = max(1, min(_MOST_SUPPORTS, by_time, by_memory))
            supports = (
                support
                for arranged in _arrangements(sizes, limits)
                for support in _supports(menus, arranged)
            )
            while batch := tuple(islice(supports, count)):
                yield batch


def _partitions(total: int, limits: list[int]) -> Iterator[tuple[int, ...]]:
    """Falling sizes within falling limits, the most even first."""
    if not limits:
        yield ()
        return
    count = len(limits)
    for first in range(-(-total // count), min(limits[0], total - count + 1) + 1):
        others = [min(first, limit) for limit in limits[1:]]
        if first + sum(others) >= total:
            yield from ((first, *rest) for rest in _partitions(total - first, others))


def _arrangements(sizes: tuple[int, ...], limits: list[int]) -> Iterator[tuple[int, ...]]:
    """The ways to hand falling sizes to players with the given limits."""
    if not sizes:
        yield ()
    elif all(size <= limit for size, limit in zip(sizes, sorted(limits)[::-1], strict=True)):
        for first in sorted(set(sizes)):
            if first <= limits[0]:
                at = sizes.index(first)
                others = _arrangements(sizes[:at] + sizes[at + 1 :], limits[1:])
                yield from ((first, *rest) for rest in others)


def _supports(menus: Sequence[Menu], sizes: tuple[int, ...]) -> Iterator[Support]:
    """Unlike itertools.product, this holds no player's choices in memory."""
    if not sizes:
        yield ()
        return
    for others in _supports(menus[:-1], sizes[:-1]):
        for own in menus[-1].choices(sizes[-1]):
            yield (*others, own)
