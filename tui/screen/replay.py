"""A saved fight or campaign, read-only, with a timeline."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.history.playback import Playback, PlayersPlayback
from affray.rules.log.player_view import PlayerView
from affray.rules.model.state import State
from affray.rules.text import in_quotes
from affray.saves.journal.header import Heading
from affray.saves.sessions.opening import branch
from affray.tui.screen.bindings import Binding, grouped
from affray.tui.screen.drawing.rows import Row, Span, spread
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.panes.controller import players_turn_row, turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.players_roster import players_roster_rows
from affray.tui.screen.panes.roster import Focus, RowMemory, roster_rows
from affray.tui.screen.panes.timeline import chart_rows, track_row
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files.sessions import once_saved
from affray.tui.screen.prompts.question import Question
from affray.tui.screen.view import Content, View

SPEEDS = (0.5, 1, 2, 4, 8, 16)  # steps a second


class ReplayView(View):
    """A saved game played back, in which nothing can be changed."""

    def __init__(
        self, host: Host, path: Path, heading: Heading, playback: Playback, behind: View | None = None
    ) -> None:
        super().__init__(host)
        self.path = path
        self.heading = heading
        self.playback = playback
        self.players = isinstance(playback, PlayersPlayback)
        self.behind = behind
        self.timeline = playback.timeline
        self.log = Log()
        self._rows = RowMemory()
        self.selected = ""
        self.go(0)
        self.speed = SPEEDS.index(2)
        self.playing: Stoppable | None = None
        self.sought = ""

    @property
    def position(self) -> int:
        return self.timeline.stops[self.index]

    def table(self) -> Iterable[Binding]:
        if self.playback.history.state.campaign:
            unwanted: tuple[str, ...] = ("branch",)
        else:
            unwanted = (
                "fight_back",
                "fight_on",
                "evening_back",
                "evening_on",
                *(["branch"] if self.players else []),
            )
        return [one for one in REPLAY_BINDINGS if one.id not in unwanted]

    def go(self, index: int) -> None:
        self.index = max(0, min(index, len(self.timeline.stops) - 1))
        playback = self.playback
        self.moment: State | PlayerView = (
            playback.view_at(self.position)
            if isinstance(playback, PlayersPlayback)
            else playback.history.state_at(self.position)
        )
        self.log.scrolled = 0

    def go_to_step(self, number: int) -> None:
        self.go(bisect_left(self.timeline.stops, number))

    def go_to_the_last_evening(self) -> None:
        self.go(max(self.timeline.evenings, default=0))

    def jump(self, places: list[int], direction: int) -> None:
        ends = [0, *places, len(self.timeline.stops)]
        place = bisect_right(ends, self.index) if direction > 0 else bisect_left(ends, self.index) - 1
        self.go(ends[max(0, place)])

    def to_death(self, direction: int) -> None:
        deaths = self.timeline.deaths
        if not any((death - self.index) * direction > 0 for death in deaths):
            raise AffrayError(f"Nobody falls {'after' if direction > 0 else 'before'} this.")
        self.jump(deaths, direction)

    def browse(self, step: int) -> None:
        moment = self.moment
        if isinstance(moment, State):
            order = [moment.combatants[who].name for who in moment.order]
            turn = moment.combatants[moment.turn].name if moment.turn else None
        else:
            order, turn = [one.name for one in moment.combatants], moment.turn
        if order:
            here = self.selected if self.selected in order else turn or order[0]
            self.selected = order[(order.index(here) + step) % len(order)]

    def select(self, who: int) -> None:
        if isinstance(self.moment, State) and who in self.moment.combatants:
            self.selected = self.moment.combatants[who].name

    def search(self, text: str, backwards: bool = False) -> None:
        self.sought = text
        if (number := self.playback.find(text, self.position, backwards) if text else None) is None:
            raise AffrayError(
                f"{in_quotes(text)} is not in the log." if text else "Give some text to search for."
            )
        self.go_to_step(number)

    def _pause(self) -> None:
        if self.playing:
            self.playing.stop()
        self.playing = None

    def _play(self) -> None:
        self._pause()
        self.playing = self.host.every(1 / SPEEDS[self.speed], self._tick)

    def _tick(self) -> bool:
        self.go(self.index + 1)
        if self.position == self.timeline.stops[-1]:
            self._pause()
        return True

    def play_or_pause(self) -> None:
        if self.playing:
            self._pause()
            return
        self.go(0 if self.position == self.timeline.stops[-1] else self.index)
        self._play()

    def pace(self, step: int) -> None:
        self.speed = max(0, min(len(SPEEDS) - 1, self.speed + step))
        if self.playing:
            self._play()

    def play_on_from_here(self) -> None:
        def play_on() -> None:
            session = branch(self.path, self.heading, self.playback.history, self.position)
            session.notices.append(f"Playing on in {session.path.name}. The original is untouched.")
            self.close()
            self.host.play(session)

        if isinstance(self.behind, Controller) and self.behind.save_failure:
            self.quit()
            once_saved(self.behind, play_on)
        else:
            play_on()

    def cancel(self) -> None:
        if self.behind:
            self.quit()

    def quit(self) -> None:
        self._pause()
        return self.host.go_back() if self.behind else self.host.leave()

    def close(self) -> None:
        self._pause()
        if self.behind:
            self.behind.close()

    def wheel(self, pane: str, direction: str) -> None:
        if self.prompt:
            self.press(direction)
        else:
            self.go(self.index + (1 if direction == "down" else -1))

    def banner(self) -> str:
        return self.behind.banner() if self.behind else ""

    def roster_length(self) -> int:
        return len(self.moment.combatants if self.playback.history.state.campaign else self.playback.names())

    def _charts(self, width: int, height: int = 0) -> list[Row]:
        return chart_rows(
            self.timeline, self.index, width, self.playback.is_players, not self.players, height
        )

    def _roster(self, width: int, height: int) -> list[Row]:
        if isinstance(moment := self.moment, PlayerView):
            return players_roster_rows(moment, width, height, self.selected)
        selected = next((one.id for one in moment.combatants.values() if one.name == self.selected), 0)
        return roster_rows(moment, Focus(selected), width, height, self._rows)

    def _title(self) -> str:
        if not self.playback.history.state.campaign:
            return self.playback.fight_title(self.heading.title)
        return (
            self.moment.fight_title(self.heading.title)
            if isinstance(self.moment, State)
            else self.heading.title
        )

    def panes(self) -> dict[str, Content]:
        playback = self.playback
        return {
            "roster": Content(f"Replay · {self._title()}", self._roster),
            "log": Content(
                "Log" if playback.history.state.campaign else "Combat log",
                lambda width, height: self.log.rows(playback, self.position, width, height),
            ),
            "card": Content(f"{playback.game.hp_word} of each side, step by step", self._charts),
        }

    def controller_heading(self) -> str:
        return (
            self.moment.round_title()
            if isinstance(self.moment, State)
            else self.moment.time or self.moment.round_title
        )

    def idle_rows(self, width: int) -> list[Row]:
        pace = f"{'playing' if self.playing else 'paused'}, {SPEEDS[self.speed]:g} a second (+ -)"
        place = [
            Span(f"step {self.index:,} of {len(self.timeline.stops) - 1:,}", "bold"),
            Span(f" · {pace}", "quiet"),
        ]
        turn = (
            turn_row(self.moment, 0) if isinstance(self.moment, State) else players_turn_row(self.moment, 0)
        )
        if self.playback.history.state.campaign and not self.moment.round:
            turn = [
                Span("Between fights" if self._title() == self.heading.title else "A fight begins", "bold")
            ]
        top = spread(turn, place, width)
        charts = [] if "card" in self.host.shown_panes() else self._charts(width)
        # A third side takes the place of the track, as the charts show the position too.
        return [top, *([track_row(self.timeline, self.index, width)] if len(charts) < 3 else []), *charts]


REPLAY_BINDINGS = grouped(
    "Replay",
    Binding("play", "Play or pause", "space", ReplayView.play_or_pause, "plays or pauses", "Play"),
    Binding("back", "One step back", "left", lambda view: view.go(view.index - 1), "goes a step back"),
    Binding(
        "forward", "One step on", "right", lambda view: view.go(view.index + 1), "goes a step on", "Step"
    ),
    Binding(
        "round_back",
        "A round back",
        "up",
        lambda view: view.jump(view.timeline.rounds, -1),
        "goes a round back",
    ),
    Binding(
        "round_on",
        "A round on",
        "down",
        lambda view: view.jump(view.timeline.rounds, 1),
        "goes a round on",
        "Round",
    ),
    Binding(
        "fight_back",
        "A fight back",
        "[",
        lambda view: view.jump(view.timeline.fights, -1),
        "goes a fight back, in a campaign",
    ),
    Binding(
        "fight_on",
        "A fight on",
        "]",
        lambda view: view.jump(view.timeline.fights, 1),
        "goes a fight on",
        "Fight",
    ),
    Binding(
        "evening_back",
        "An evening back",
        "{",
        lambda view: view.jump(view.timeline.evenings, -1),
        "goes an evening back",
    ),
    Binding(
        "evening_on",
        "An evening on",
        "}",
        lambda view: view.jump(view.timeline.evenings, 1),
        "goes an evening on",
        "Evening",
    ),
    Binding("first", "To the start", "home", lambda view: view.go(0), "goes to the start"),
    Binding("last", "To the end", "end", lambda view: view.go(len(view.timeline.stops)), "goes to the end"),
    Binding(
        "death_on",
        "To the next death",
        "tab",
        lambda view: view.to_death(1),
        "goes to the next death",
        "Death",
    ),
    Binding(
        "death_back",
        "To the death before",
        "shift+tab",
        lambda view: view.to_death(-1),
        "goes to the death before",
    ),
    Binding("faster", "Faster", "+", lambda view: view.pace(1), "plays faster"),
    Binding("slower", "Slower", "-", lambda view: view.pace(-1), "plays slower"),
    Binding(
        "search",
        "Search the log",
        "/",
        lambda view: view.ask(Question("Search", view.search)),
        "searches the log",
        "Find",
    ),
    Binding(
        "match_on", "Next match", "enter", lambda view: view.search(view.sought), "goes to the next match"
    ),
    Binding(
        "match_back",
        "Match before",
        "backspace",
        lambda view: view.search(view.sought, backwards=True),
        "goes to the match before",
    ),
    Binding(
        "log_up", "Scroll the log back", "pageup", lambda view: view.log.turn_page(1), "scrolls the log back"
    ),
    Binding(
        "log_down", "Scroll the log on", "pagedown", lambda view: view.log.turn_page(-1), "scrolls the log on"
    ),
    Binding("roster_up", "Up the roster", "k", lambda view: view.browse(-1), "moves up the roster"),
    Binding("roster_down", "Down the roster", "j", lambda view: view.browse(1), "moves down the roster"),
    Binding(
        "branch",
        "Play on from here",
        "*",
        ReplayView.play_on_from_here,
        "plays on from here, in a new session",
        "Play on",
    ),
)
