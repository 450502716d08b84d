"""The one error family."""

from collections.abc import Iterable

from affray.rules import limits
from affray.rules.text import printable


class AffrayError(Exception):
    """Bad input or a refused command. The message is ready to show, one problem a line."""

    def __init__(self, problems: str | Iterable[str]) -> None:
        lines = [problems] if isinstance(problems, str) else problems
        self.problems = tuple(printable(line) for line in lines)
        if len(self.problems) > limits.PROBLEMS:
            self.problems = (*self.problems[: limits.PROBLEMS], "There are more problems. Mend these first.")
        super().__init__("\n".join(self.problems))

    @property
    def reason(self) -> str:
        """The cause alone, without its full stop or the advice that follows it."""
        return self.problems[0].partition(". ")[0].rstrip(".")

    def at(self, place: str) -> list[str]:
        """The problems, each headed by where it was found."""
        return [f"{place}: {problem}" for problem in self.problems]

    def place_at(self, place: str) -> None:
        """Head its own problems so, keeping whatever else it carries."""
        self.problems = tuple(map(printable, self.at(place)))
        self.args = ("\n".join(self.problems),)


# The kinds of refusal. Code tells them apart by class, and never by their words.


class Forbidden(AffrayError):
    """Something the rules forbid, which the GM may force."""

    def __init__(self, reason: str) -> None:
        self._reason = printable(reason)
        super().__init__(f"{reason}. Add the word force to do it anyway.")

    @property
    def reason(self) -> str:
        return self._reason


class WrongTime(AffrayError):
    """A command of a fight given between fights, or the other way round."""
