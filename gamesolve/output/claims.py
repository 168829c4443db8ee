"""The plain sentence that says what a result proves."""

from gamesolve.model.result import Result
from gamesolve.output import text

CONCEPT_NAMES = {
    "nash": "Nash equilibrium",
    "ce": "correlated equilibrium",
    "cce": "coarse correlated equilibrium",
    "qre": "quantal response equilibrium",
    "maximin": "safety strategy profile",
    "markov-perfect": "Markov perfect equilibrium",
}


def claim(result: Result) -> str:
    name, found = CONCEPT_NAMES[result.concept], len(result.equilibria)
    plural = name.replace("equilibrium", "equilibria")
    if result.status == "partial":
        return _shortfall(result, name)
    if not found:
        return f"No {result.kind or 'such'} {name} exists."
    if all(equilibrium.exact for equilibrium in result.equilibria):
        how = "Exact and verified."
    else:
        how = f"Verified to a tolerance of {result.options.get('tol', 0):g}."
    if result.complete and has_continuum(result):
        return f"All {found:,} extreme {plural}. {how}"
    if result.complete:
        return f"The only {name}. {how}" if found == 1 else f"All {found:,} {plural}. {how}"
    if result.exhaustive:
        amount = (
            f"The only {result.kind} {name}"
            if found == 1
            else f"All {found:,} {result.kind} {plural}"
        )
        return f"{amount}; there may be others. {how}"
    amount = f"One {name}" if found == 1 else f"{found:,} {plural}"
    if result.details.get("continuum"):
        return f"{amount}, out of infinitely many. {how}"
    return f"{amount}; there may be more. {how}"


def has_continuum(result: Result) -> bool:
    return any(len(convex) > 1 for component in result.components or () for convex in component)


def _shortfall(result: Result, name: str) -> str:
    why = {None: "Not converged", "interrupted": "Interrupted"}.get(
        result.stopped, f"Stopped at the {result.stopped}"
    )
    if not result.equilibria:
        return f"{why}, before any {name} was found."
    if all(equilibrium.accepted for equilibrium in result.equilibria):
        found = text.count(len(result.equilibria), name, name.replace("equilibrium", "equilibria"))
        return f"{why}, with {found} verified so far. The search did not finish."
    return (
        f"{why}. This is no {name}: its regret is above the tolerance "
        f"({result.options.get('tol', 0):g} of a player's payoff scale)."
    )
