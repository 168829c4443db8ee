"""The logit path of a stochastic game (Eibelshaeuser and Poensgen 2019), and its last step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gamesolve.numerics.arrays import Floats, Stop
from gamesolve.numerics.homotopy.follower import Care, Curve
from gamesolve.numerics.homotopy.newton import Correction
from gamesolve.numerics.markov.arena import Arena
from gamesolve.numerics.markov.linearised import SlotEquations, System
from gamesolve.numerics.markov.segments import maxima, normalised, repeated, sums

# Ties, and states in which one player mixes alone, make a state's own equations singular.
_REGULARISATION = 1e-8
_NEWTON_STEPS = 20
_PATIENCE = 4
_UNUSED_LOG = -12.0
_SETTLED = 1e-15


@dataclass(frozen=True)
class MarkovLogit:
    """log p[slot] = bias[slot] + lambda * earned[slot] + a constant for each block.

    A point is the log probabilities, the values and lambda. Rewards are typically about 1.
    """

    system: System
    bias: Floats

    def curve(self, care: Care) -> Curve:
        return Curve(self._correct, self._weights, care)

    def start(self) -> Floats:
        policy = normalised(np.exp(self.bias), self.system.layout.block_starts)
        return np.concatenate((np.log(policy), self.system.arena.values(policy).ravel(), [0.0]))

    def policy(self, point: Floats) -> Floats:
        logs, starts = point[: len(self.bias)], self.system.layout.block_starts
        return normalised(np.exp(logs - repeated(maxima(logs, starts), starts)), starts)

    def _weights(self, point: Floats) -> Floats:
        weights: Floats = 1 / (1 + np.abs(point))
        # The policy determines the values, so they need little watching.
        weights[len(self.bias) : -1] *= 0.1 * self.system.arena.leak
        weights[-1] = 1 / (abs(point[-1]) + self._first_effect)
        return weights

    @property
    def _first_effect(self) -> float:
        """The lambda at which the largest stakes begin to matter."""
        arena = self.system.arena
        return float(arena.leak**0.5 / max(1.0, np.abs(arena.rewards).max()))

    def _schedule(self, parameter: float) -> tuple[float, float]:
        """Lambda, and the share of the bias that applies."""
        return parameter, 1.0

    def _drift(self, losses: Floats, leanings: Floats) -> Floats:
        return losses

    def _correct(self, point: Floats, normal: Floats) -> Correction:
        layout = self.system.layout
        logs, (precision, share) = point[: layout.slots], self._schedule(point[-1])
        if not np.isfinite(policy := np.exp(logs)).all():
            raise np.linalg.LinAlgError("the point is far from the path")
        local = self.system.at(policy, point[layout.slots : -1].reshape(layout.players, -1))
        leaders = layout.leaders(logs)[layout.slot_blocks]
        losses, leanings = local.earned[leaders] - local.earned, self.bias - self.bias[leaders]
        residual = logs - logs[leaders] - share * leanings + precision * losses
        ones, drift = np.ones(layout.slots), self._drift(losses, leanings)
        equations = SlotEquations(residual, leaders, ones, 1.0, precision * ones, drift, policy)
        return self.system.correction(local, equations, normal)


@dataclass(frozen=True)
class Release(MarkovLogit):
    """At one lambda, from a bias that holds a given policy (parameter 0) to none (parameter 1).

    From near an equilibrium this is a short cut to the logit equations. It need not arrive.
    """

    precision: float

    @classmethod
    def holding(cls, system: System, policy: Floats, precision: float) -> tuple["Release", Floats]:
        """The path, and its first point."""
        arena, starts = system.arena, system.layout.block_starts
        earned = system.at(policy, arena.values(policy)).earned
        losses = repeated(maxima(earned, starts), starts) - earned
        logs = np.minimum(_UNUSED_LOG, -precision * losses)
        np.log(policy, out=logs, where=policy > np.exp(_UNUSED_LOG))
        logs -= repeated(np.log(sums(np.exp(logs), starts)), starts)
        values = arena.values(np.exp(logs))
        bias = logs - precision * system.at(np.exp(logs), values).earned
        return cls(system, bias, precision), np.concatenate((logs, values.ravel(), [0.0]))

    @property
    def _first_effect(self) -> float:
        return 1.0

    def _schedule(self, parameter: float) -> tuple[float, float]:
        return self.precision, 1 - parameter

    def _drift(self, losses: Floats, leanings: Floats) -> Floats:
        return leanings


def equilibrium_near(arena: Arena, policy: Floats, stop: Stop) -> tuple[Floats, float]:
    """The best of Newton's iterates on min(probability, loss) = 0, and its largest residual."""
    values = arena.values(policy, stop)
    # Values are kept near zero, where floats are finest.
    level = np.median(values, axis=1, keepdims=True)
    system = System(replace(arena, rewards=arena.rewards - arena.leak * level))
    best, least, idle = policy, np.inf, 0
    with np.errstate(all="ignore"):
        for iterate, error in _newton_iterates(system, policy, values - level):
            idle = 0 if error < least / 2 else idle + 1
            if error < least:
                best, least = iterate, error
            if idle == _PATIENCE or error <= _SETTLED or stop():
                break
    return normalised(np.where(best > _SETTLED, best, 0.0), arena.layout.block_starts), least


def _newton_iterates(
    system: System, policy: Floats, values: Floats
) -> Iterator[tuple[Floats, float]]:
    layout = system.layout
    normal = np.zeros(layout.slots + values.size + 1)
    normal[-1] = 1
    zeros, ones = np.zeros(layout.slots), np.ones(layout.slots)
    for _ in range(_NEWTON_STEPS):
        local = system.at(policy, values)
        leaders = layout.leaders(policy)[layout.slot_blocks]
        losses = local.earned[leaders] - local.earned
        in_use, residual = policy > losses, np.minimum(policy, losses)
        yield np.where(in_use, policy, 0.0), float(np.abs(residual).max())
        own = np.where(in_use, _REGULARISATION, 1.0)
        equations = SlotEquations(residual, leaders, own, 0.0, in_use * ones, zeros, ones)
        try:
            step = system.correction(local, equations, normal).step
        except np.linalg.LinAlgError:
            return
        if not np.abs(step[: layout.slots]).max() < 1e3:
            return
        policy = policy + step[: layout.slots]
        values = values + step[layout.slots : -1].reshape(values.shape)
