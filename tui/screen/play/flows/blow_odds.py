"""The odds shown while a target is picked. Any that take long are worked out off the key's path."""

from affray.rules.errors import AffrayError
from affray.rules.forecast.odds import Abandoned, odds_of
from affray.rules.forecast.power_odds import cast_odds
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command
from affray.rules.verbs.cast import CAST
from affray.tui.reports.chances import cast_summary, odds_summary
from affray.tui.screen.host import Host


class BlowOdds:
    """A cache of the odds of commands in one state."""

    def __init__(self, host: Host, state: State) -> None:
        self._host = host
        self._state = state
        self._known: dict[str, str] = {}
        self._wanted = ""

    def summary(self, line: str) -> str:
        """Return the command's odds, or a placeholder while they are worked out in the background."""
        if line != self._wanted:
            self._wanted = line
            if line not in self._known:
                self._work_out(line, quick=True)
            if line not in self._known:
                self._host.in_background(lambda: self._work_out(line))
        return self._known.get(line, "working out the odds…")

    def abandon(self) -> None:
        """Stop working out the odds that were last asked for."""
        self._wanted = ""

    def _work_out(self, line: str, quick: bool = False) -> None:
        def wanted() -> bool:
            return self._wanted == line

        try:
            command = parse_command(line, self._state)
            if command.verb == CAST.verb:
                self._known[line] = cast_summary(cast_odds(self._state, command, wanted, quick))
            else:
                self._known[line] = odds_summary(odds_of(self._state, command, wanted=wanted, quick=quick))
        except AffrayError as error:
            self._known[line] = error.problems[0]
        except Abandoned:
            return
