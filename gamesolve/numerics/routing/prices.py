"""Lower bounds on a sum of curves, from a price on each resource (Lagrangian duality).

At any prices, the sum is what the players pay plus, for each resource, its own sum less what it
is paid. Making each part least by itself can only lower the whole.
"""

from collections.abc import Sequence

from gamesolve.numerics.routing.curves import Curve

# Prices are whole numbers of this many parts of the curves' unit.
PARTS = 2


def tangent_price(curve: Curve, load: int) -> int:
    """Between what the last user added and what the next one would."""
    return PARTS * (curve.near(load) + curve.near(load + 1)) // 2


def secant_price(curve: Curve, low: int, high: int) -> int:
    if low == high:
        return tangent_price(curve, low)
    return PARTS * (curve.sum_to(high) - curve.sum_to(low)) // (high - low)


def lower_bound(
    curves: Sequence[Curve],
    prices: Sequence[int],
    ranges: Sequence[tuple[int, int]],
    least_paid: int,
) -> int:
    """For loads within `ranges`, where the players cannot pay less than `least_paid` in all."""
    total = least_paid
    for curve, price, (low, high) in zip(curves, prices, ranges, strict=True):
        loads = (low, high, *curve.crossings(price // PARTS, low, high)) if low < high else (low,)
        total += min(PARTS * curve.sum_to(load) - price * load for load in loads)
    return -(-total // PARTS)
