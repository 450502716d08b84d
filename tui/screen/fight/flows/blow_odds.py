"""The odds shown while a target is picked. Any that take long are worked out off the key's path."""

from affray.rules.errors import AffrayError
from affray.rules.forecast.odds import Abandoned, odds_of
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command
from affray.tui.reports.chances import odds_summary
from affray.tui.screen.host import Host


class BlowOdds:
    def __init__(self, host: Host, state: State) -> None:
        self._host = host
        self._state = state
        self._known: dict[str, str] = {}
        self._wanted = ""

    def summary(self, line: str) -> str:
        """The command's odds if they are known; otherwise they will be by a later redraw."""
        if line != self._wanted:
            self._wanted = line
            if line not in self._known:
                self._work_out(line, quick=True)
            if line not in self._known:
                self._host.in_background(lambda: self._work_out(line))
        return self._known.get(line, "…")

    def abandon(self) -> None:
        self._wanted = ""

    def _work_out(self, line: str, quick: bool = False) -> None:
        try:
            command = parse_command(line, self._state)
            odds = odds_of(self._state, command, wanted=lambda: self._wanted == line, quick=quick)
            self._known[line] = odds_summary(odds)
        except AffrayError as error:
            self._known[line] = error.problems[0]
        except Abandoned:
            return
