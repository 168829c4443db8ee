"""The errors that users can fix. The command line shows them in one line and exits 2."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input or usage: what is wrong, how to fix it, and where.

    `place` reads like "line 3, column 7". Whoever knows the file's name fills it in.
    """

    def __init__(self, problem: str, fix: str = "", place: str = "", file: str = "") -> None:
        super().__init__(problem, fix, place, file)
        self.problem, self.fix, self.place, self.file = problem, fix, place, file

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        message = f"{self.problem}. {self.fix}." if self.fix else f"{self.problem}."
        return f"{where}: {message}" if where else message


class NotApplicable(InputError):
    """The method does not apply to this game. The fix names one that does."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A fix for an unknown name: the nearest choice, or the first few."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"Use '{by_lower_case[nearest[0]]}' if that is what you meant"
    names = list(by_lower_case.values())
    return f"Use one of: {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}"
