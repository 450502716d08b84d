"""The players' live view. It only ever holds the players' story."""

from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.secrecy import is_players
from affray.saves import storage
from affray.saves.opening import read_fight, session_path
from affray.saves.story import Story
from affray.tui.reports.roster import round_title
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.panes.controller import turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.roster import Focus, roster_rows
from affray.tui.screen.rows import Row, Span
from affray.tui.screen.views.view import Content, View

POLL_SECONDS = 0.25


class WatchView(View):
    def __init__(self, host: Host, path: Path) -> None:
        super().__init__(host)
        self.path = path
        self.log = Log()
        self._watched = session_path(path)
        self._polling: Stoppable | None = None
        self._load()

    def _load(self) -> None:
        self._seen = storage.signature(self._watched)
        saved, _ = read_fight(self.path)
        self.title, self.story = saved.heading.title, Story(saved.history, players=True)

    def poll(self) -> bool:
        if storage.signature(self._watched) == self._seen:
            return False
        try:
            self._load()
            self.say("")
        except AffrayError:  # its message might hold secrets
            self.say("The fight can't be read just now. This is how it last stood.")
        return True

    def opened(self) -> None:
        self._polling = self.host.every(POLL_SECONDS, self.poll)

    def close(self) -> None:
        if self._polling:
            self._polling.stop()

    def roster_length(self) -> int:
        return 2 * len(self.story.final.combatants)  # room to space the rows out

    def panes(self) -> dict[str, Content]:
        story = self.story
        return {
            "roster": Content(
                self.title, lambda width, height: roster_rows(story.final, Focus(), width, height, True)
            ),
            "log": Content(
                "What happened", lambda width, height: self.log.rows(story, story.end, width, height)
            ),
        }

    def controller_heading(self) -> str:
        return round_title(self.story.final)

    def idle_rows(self, width: int) -> list[Row]:
        state = self.story.final
        ours = next((one for one in state.waiting() if is_players(state, one)), None)
        ready = (
            [[Span("Get ready: ", "quiet"), Span(ours.name, "party bold")]] if ours and state.round else []
        )
        return [[], turn_row(state, width, players=True), *ready]
