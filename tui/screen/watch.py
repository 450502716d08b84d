"""The players' live view. It only ever holds the players' story."""

from pathlib import Path

from affray.rules.errors import AffrayError
from affray.saves.disk import atomic
from affray.saves.sessions.opening import read_for, session_path
from affray.saves.sessions.playback import PlayersStory
from affray.tui.screen.drawing.rows import Row, Span
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.panes.controller import players_turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.players_roster import players_roster_rows
from affray.tui.screen.view import Content, View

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
        self._seen = atomic.signature(self._watched)
        saved, _ = read_for(self.path, players=True)
        self.title, self.story = saved.heading.title, PlayersStory(saved.history)

    def poll(self) -> bool:
        if atomic.signature(self._watched) == self._seen:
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
        return 2 * len(self.story.view.combatants)  # room to space the rows out

    def panes(self) -> dict[str, Content]:
        story = self.story
        return {
            "roster": Content(
                self.title, lambda width, height: players_roster_rows(story.view, width, height)
            ),
            "log": Content(
                "What happened", lambda width, height: self.log.rows(story, story.end, width, height)
            ),
        }

    def controller_heading(self) -> str:
        return self.story.view.round_title

    def idle_rows(self, width: int) -> list[Row]:
        view = self.story.view
        ours = next((one.name for one in view.combatants if one.own and one.name in view.next), None)
        ready = [[Span("Get ready: ", "quiet"), Span(ours, "party bold")]] if ours and view.round else []
        return [[], players_turn_row(view, width), *ready]
