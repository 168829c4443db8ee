"""Keeps the best of the profiles that a search proposes, in fractions where they can be found."""

import math
from dataclasses import dataclass, field

import numpy as np

from gamesolve.analysis.regret import audit
from gamesolve.model.game import Game
from gamesolve.model.points import Profile
from gamesolve.model.result import Result
from gamesolve.model.run import Run
from gamesolve.numerics.contraction import action_values
from gamesolve.solvers.conclusion import LARGEST_EXACT_SUPPORT, conclude
from gamesolve.solvers.nash.fraction_recovery import recover_fractions
from gamesolve.solvers.nash.refining import refined, with_fractions
from gamesolve.solvers.nash.two_mixers import solve_exactly

# Profiles with more regret than this are no rounded equilibria, so no fractions are sought.
_NEARLY = 1e-6
_ROUNDING = 1e-12


@dataclass
class Candidates:
    game: Game
    run: Run
    wants_exact: bool | None
    best: Profile = ()
    verified: bool = False
    is_exact: bool = False
    regret: float = math.inf  # the largest, as a fraction of the player's payoff range
    near_misses: list[Profile] = field(default_factory=list)  # which more digits may mend

    def offer(self, profile: Profile) -> None:
        """Keep the profile if it is exact, or else verified, or else closer than the best."""
        if self.is_exact:
            return
        regret = self._rough_regret(profile)
        verified = (
            regret <= self.run.tol + _NEARLY
            and audit(self.game, profile, "nash", self.run.tol).passed
        )
        if not verified and regret <= _ROUNDING:
            self.near_misses.append(profile)
        wanted = self.wants_exact is not False or not verified
        if wanted and regret <= _NEARLY and (exact := self._in_fractions(profile)):
            self.best, self.verified, self.is_exact, self.regret = exact, True, True, 0.0
        elif not self.verified and (verified or regret < self.regret):
            self.best, self.verified, self.regret = profile, verified, regret

    def refine(self) -> None:
        """Unless a profile is verified, try the near misses again with more digits."""
        while self.near_misses and not (self.verified or self.run.should_stop()):
            if profile := refined(self.game, self.run, self.near_misses.pop()):
                self.best, self.verified = profile, True

    def result(self, unfinished: bool = False) -> Result:
        result = conclude(
            self.game,
            self.run,
            "nash",
            [self.best],
            keep_exact=self.wants_exact is not False,
            unfinished=unfinished,
            notes=self._notes(),
        )
        return with_fractions(result, self.game, self.run, [self.best])

    def _notes(self) -> list[str]:
        if not (self.verified or self.run.stopped):
            return ["Rounding keeps the regret above the tolerance; a larger --tol accepts it."]
        if self.verified and self.wants_exact and not self.is_exact:
            return ["No exact form was found. With three or more players it may be irrational."]
        return []

    def _rough_regret(self, profile: Profile) -> float:
        regrets = []
        for player, rescaled in enumerate(self.game.rescaled):
            values = action_values(rescaled.values, profile, player)
            regrets.append(float((values.max() - values) @ profile[player]))
        return max(regrets)

    def _in_fractions(self, profile: Profile) -> Profile | None:
        if not self.wants_exact and max(map(np.count_nonzero, profile)) > LARGEST_EXACT_SUPPORT:
            return None
        exact = solve_exactly(self.game, profile)
        if exact and audit(self.game, exact, "nash", 0.0).passed:
            return exact
        return recover_fractions(self.game, profile)
