"""The players' live view. It only ever holds the players' playback."""

from functools import partial
from pathlib import Path

from affray.rules.log.player_view import PlayerView
from affray.rules.model.durations import MINUTE, time_text
from affray.rules.text import listed, plural
from affray.saves.sessions.following import Follower
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.panes.controller import players_turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.players_roster import players_roster_rows
from affray.tui.screen.view import Content, View

POLL_SECONDS = 0.25
_OUTCOMES = {"won": "No foe in sight is standing.", "lost": "None of the party is standing."}


def _lights_text(view: PlayerView) -> str:
    if not view.time:
        return "The fight has not started."
    lights = (
        f"{one.bearer}'s {one.name}: {time_text(one.minutes * MINUTE) if one.minutes else 'burning'}"
        for one in view.lights
    )
    if view.terrain:
        food = [f"food for {plural(view.food, 'day')}"] if view.food else []
        return ", ".join((f"Outdoors: {view.terrain}", *food, *lights))
    return listed(lights) or "No light is burning."


class WatchView(View):
    """The screen that follows a fight or a campaign for the players."""

    def __init__(self, host: Host, path: Path | None) -> None:
        super().__init__(host)
        self.follower = Follower(path)
        self.log = Log()
        self._polling: Stoppable | None = None

    def poll(self) -> bool:
        """Read any news from disk, and return whether there was some."""
        changed = self.follower.poll()
        if changed:
            self.log = Log()  # a step may have been undone and played anew
            self.say(self.follower.notice)
        return changed

    def opened(self) -> None:
        self._polling = self.host.every(POLL_SECONDS, self.poll)

    def close(self) -> None:
        if self._polling:
            self._polling.stop()

    def roster_length(self) -> int:
        return 2 * len(self.follower.display.view.combatants)  # room to space the rows out

    def panes(self) -> dict[str, Content]:
        display = self.follower.display
        playback = self.follower.display.playback
        return {
            "roster": Content(display.title, partial(players_roster_rows, display.view)),
            "log": Content(
                "What happened",
                lambda width, height: (
                    self.log.rows(playback, playback.end, width, height) if playback else []
                ),
            ),
        }

    def controller_heading(self) -> str:
        view = self.follower.display.view
        return view.time or view.round_title

    def idle_rows(self, width: int) -> list[Row]:
        display = self.follower.display
        view = self.follower.display.view
        if display.roll:
            call = [Span(f"{display.roll}.", "heading")]
        else:
            call = []
        if display.between_fights:
            return [call, *wrapped([Span(_lights_text(view))], width)]
        ours = next((one.name for one in view.combatants if one.own and one.name in view.next), None)
        if ours:
            ready = [[Span("Get ready: ", "quiet"), Span(ours, "party bold")]]
        else:
            ready = []
        if view.outcome:
            outcome = [[Span(_OUTCOMES[view.outcome], "bold")]]
        else:
            outcome = []
        return [call, players_turn_row(view, width), *outcome, *ready]
