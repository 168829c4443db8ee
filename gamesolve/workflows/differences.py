"""How a fresh answer differs from a saved one, in words. Another equally valid answer does not."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from gamesolve.formats.congestion_states import saved_state
from gamesolve.formats.results import Saved, reading_saved, saved_fraction
from gamesolve.model.congestion import CongestionGame
from gamesolve.model.game import AnyGame
from gamesolve.model.verdict import Judgement
from gamesolve.numerics.arrays import Number
from gamesolve.output import json_text, text
from gamesolve.output.views.verdict import objection
from gamesolve.workflows.verify import recorded_tolerance, verify

# How an answer was reached, as opposed to what it says.
_INCIDENTAL = {
    "schema",
    "game",
    "version",
    "method",
    "options",
    "reading",
    "notes",
    "stats",
    "trace",
}
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    """With `tol` given, exact answers too are compared within it."""

    game: AnyGame
    saved: Saved
    fresh: Saved
    tol: float | None

    def differences(self) -> list[str]:
        with reading_saved():
            if found := list(self._game_differences()):
                return found
            if "equilibria" not in self.fresh:
                keys = [key for key in self.saved if key not in _INCIDENTAL]
                return [d for k in keys for d in self._field(k, self.saved[k], self.fresh.get(k))]
            return [*self._status_differences(), *self._equilibrium_differences()]

    @property
    def _tolerance(self) -> float:
        return max(_ROUNDING, recorded_tolerance(self.saved) if self.tol is None else self.tol)

    def _game_differences(self) -> Iterator[str]:
        saved = self.saved.get("game", {})
        for key in ("players", "counts", "actions", "sense"):
            if key in saved and saved[key] != self.fresh["game"].get(key):
                yield _changed(f"the game's {key}", saved[key], self.fresh["game"].get(key))

    def _status_differences(self) -> Iterator[str]:
        saved, fresh = self.saved, self.fresh
        for key in ("concept", "ending", "cycle_length"):
            if key in saved and saved[key] != fresh.get(key):
                yield _changed(f"the {key.replace('_', ' ')}", saved[key], fresh.get(key))
        if saved["status"] == "solved" and fresh["status"] != "solved":
            yield _changed("the status", "solved", fresh["status"])
        elif is_exhaustive(saved) and not is_exhaustive(fresh):
            yield "the saved list is complete, and the new one is not proven so"
        elif saved["status"] == "solved" and fresh["equilibria"] and not saved["equilibria"]:
            yield "the saved result has no equilibrium, and now there is one"

    def _equilibrium_differences(self) -> Iterator[str]:
        saved = self.saved["equilibria"]
        judgements = verify(self.game, self.saved, tol=self.tol).judgements if saved else ()
        for index, (entry, judgement) in enumerate(zip(saved, judgements, strict=True), 1):
            yield from self._still_holds(f"saved equilibrium {index}", entry, judgement)
        if is_exhaustive(self.saved) and is_exhaustive(self.fresh):
            fresh = self.fresh["equilibria"]
            for word, these, those in (("missing", saved, fresh), ("new", fresh, saved)):
                for entry in self._unmatched(these, those):
                    yield f"{word}: {self._in_words(entry)}"
        if judgements and self.saved["status"] == self.fresh["status"] == "solved":
            yield from self._value_differences(sum(p.scale for p in judgements[0].players))

    def _still_holds(self, name: str, entry: Saved, judgement: Judgement) -> Iterator[str]:
        exact = entry.get("exact") if self.tol is None else None
        # A partial answer claims only the regret that it recorded.
        slack = self._tolerance * max(player.scale for player in judgement.players)
        as_recorded = (
            self.saved["status"] != "solved" and judgement.regret <= entry["regret"] + slack
        )
        if not (judgement.passed or as_recorded) or (exact and judgement.regret):
            yield f"{name} fails: {objection(judgement)}"
            return
        spellings = [map(saved_fraction, exact["payoffs"])] if exact else []
        for player, *payoffs in zip(judgement.players, *spellings, entry["payoffs"], strict=True):
            what = f"in {name}, {player.player}'s {self.game.sense}"
            yield from self._first_change(what, payoffs, player.payoff, player.scale)
        for part in filter(None, (exact, entry)):
            if changes := list(islice(self._state_differences(name, part, judgement), 1)):
                yield from changes
                return

    def _state_differences(self, name: str, part: Saved, judgement: Judgement) -> Iterator[str]:
        if self.game.form != "stochastic":
            return
        from gamesolve.formats.stochastic_policies import saved_values

        positions = {state: k for k, state in enumerate(self.fresh["game"]["states"])}
        for index, player in enumerate(judgement.players):
            assert player.values is not None
            for stage, state, text_or_float in saved_values(part, index):
                is_exact = isinstance(text_or_float, str)
                saved = saved_fraction(text_or_float) if is_exact else text_or_float
                fresh = player.values[stage, positions[state]]
                if not self._same(saved, fresh, player.scale):
                    when = f" at stage {stage + 1}" if "stages" in part else ""
                    what = f"in {name}, {player.player}'s value in state {state}{when}"
                    yield _changed(what, saved, fresh)

    def _value_differences(self, scale: float) -> Iterator[str]:
        for key in ("value", "objective"):
            if fresh := self._values(self.fresh, key):
                saved = self._values(self.saved, key)
                yield from self._first_change(f"the {key}", saved, fresh[0], scale)

    def _values(self, document: Saved, key: str) -> list[Number]:
        """The exact spelling, if there is one to compare, and the decimal one."""
        value: Any = document.get(key)
        exact = document.get(f"exact_{key}")
        if isinstance(value, dict):
            value, exact = value.get("value"), value.get("exact")
        spellings = [saved_fraction(exact) if exact and self.tol is None else None, value]
        return [spelling for spelling in spellings if spelling is not None]

    def _first_change(
        self, what: str, spellings: list[Number], fresh: Number, scale: float
    ) -> list[str]:
        return [_changed(what, s, fresh) for s in spellings if not self._same(s, fresh, scale)][:1]

    def _same(self, saved: Number, fresh: Number, scale: float) -> bool:
        if not (isinstance(saved, float) or isinstance(fresh, float) or self.tol is not None):
            return saved == fresh
        return math.isclose(saved, fresh, rel_tol=1e-14, abs_tol=self._tolerance * scale)

    def _unmatched(self, these: list[Saved], those: list[Saved]) -> list[Saved]:
        exact = self.tol is None and all(entry.get("exact") for entry in these + those)
        if exact or self.game.form == "congestion":
            known = set(map(self._key, those))
            return [entry for entry in these if self._key(entry) not in known]
        others = np.array([np.concatenate(entry["strategies"]) for entry in those])
        return [
            entry
            for entry in these
            if not those
            or np.abs(others - np.concatenate(entry["strategies"])).max(axis=1).min()
            > self._tolerance
        ]

    def _key(self, entry: Saved) -> tuple[Any, ...]:
        """In a network the shares do not say which paths they are of, so the counts decide."""
        if isinstance(self.game, CongestionGame):
            return tuple(frozenset(counts.items()) for counts in saved_state(self.game, entry))
        return tuple(saved_fraction(p) for own in entry["exact"]["strategies"] for p in own)

    def _in_words(self, entry: Saved) -> str:
        if self.game.form == "congestion":
            return "; ".join(
                f"{population}: " + ", ".join(f"{r['name']}={r['count']}" for r in routes)
                for population, routes in entry["routes"].items()
            )
        exact = entry.get("exact")
        strategies = (
            [list(map(saved_fraction, s)) for s in exact["strategies"]]
            if exact
            else entry["strategies"]
        )
        return "; ".join(
            f"{player} plays {', '.join(text.strategy(labels, np.array(strategy)))}"
            for player, labels, strategy in zip(
                self.game.players, self.fresh["game"]["actions"], strategies, strict=True
            )
        )

    def _field(self, path: str, saved: Any, fresh: Any) -> Iterator[str]:
        """Compare a field of a report that lists no equilibria."""
        if isinstance(saved, dict) and isinstance(fresh, dict):
            for key in (key for key in saved if key != "seconds"):
                yield from self._field(f"{path}.{key}", saved[key], fresh.get(key))
        elif isinstance(saved, list) and isinstance(fresh, list) and len(saved) == len(fresh):
            for index, pair in enumerate(zip(saved, fresh, strict=True)):
                yield from self._field(f"{path}[{index}]", *pair)
        elif isinstance(saved, float) and isinstance(fresh, float):
            if not math.isclose(
                saved, fresh, rel_tol=self._tolerance, abs_tol=self._absolute_slack
            ):
                yield _changed(path, saved, fresh)
        elif saved != fresh and (self.tol is None or "exact" not in path):
            yield _changed(path, saved, fresh)

    @property
    def _absolute_slack(self) -> float:
        return self._tolerance * min(1.0, *getattr(self.game, "scales", (1.0,)))


def is_exhaustive(document: Saved) -> bool:
    return bool(document.get("complete") or document.get("exhaustive"))


def _changed(what: str, saved: Any, fresh: Any) -> str:
    before, after = _short(saved), _short(fresh)
    if before == after and isinstance(saved, Number):
        before, after = repr(float(saved)), repr(float(fresh))
    return f"{what} was {before} and is now {after}"


def _short(value: Any) -> str:
    if isinstance(value, Number):
        return text.number(value)
    written = value if isinstance(value, str) else json_text.one_line(value)
    return written if len(written) <= 120 else written[:117] + "..."
