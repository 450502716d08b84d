"""A saved fight, read-only, with a timeline."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.text import shown
from affray.saves.opening import branch
from affray.saves.session_file import Heading
from affray.saves.story import Story
from affray.tui.reports.roster import round_title
from affray.tui.screen.bindings import Binding
from affray.tui.screen.flows.files import once_saved
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.panes.controller import turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.roster import Focus, roster_rows
from affray.tui.screen.panes.timeline import chart_rows, track_row
from affray.tui.screen.prompts.question import Question
from affray.tui.screen.rows import Row, Span, spread
from affray.tui.screen.views.fight import FightView
from affray.tui.screen.views.view import Content, View

SPEEDS = (0.5, 1, 2, 4, 8, 16)  # steps a second


class ReplayView(View):
    def __init__(
        self, host: Host, path: Path, heading: Heading, story: Story, behind: FightView | None = None
    ) -> None:
        super().__init__(host)
        self.path = path
        self.heading = heading
        self.story = story
        self.behind = behind
        self.timeline = story.timeline
        self.log = Log()
        self.index = self.selected = 0
        self.state = story.state_at(0)
        self.speed = SPEEDS.index(2)
        self.playing: Stoppable | None = None
        self.sought = ""

    @property
    def position(self) -> int:
        return self.timeline.stops[self.index]

    def table(self) -> Iterable[Binding]:
        rounds, deaths = self.timeline.rounds, self.timeline.deaths
        rows: list[tuple[str, str, str, Callable[[], object], str]] = [
            ("play", "Play or pause", "space", self._toggle, "Play"),
            ("back", "One step back", "left", lambda: self.go(self.index - 1), ""),
            ("forward", "One step on", "right", lambda: self.go(self.index + 1), "Step"),
            ("round_back", "A round back", "up", partial(self._jump, rounds, -1), ""),
            ("round_on", "A round on", "down", partial(self._jump, rounds, 1), "Round"),
            ("first", "To the start", "home", partial(self.go, 0), ""),
            ("last", "To the end", "end", lambda: self.go(len(self.timeline.stops)), ""),
            ("death_on", "To the next death", "d", partial(self._death, deaths, 1), "Death"),
            ("death_back", "To the death before", "D", partial(self._death, deaths, -1), ""),
            ("faster", "Faster", "+", partial(self._pace, 1), ""),
            ("slower", "Slower", "-", partial(self._pace, -1), ""),
            ("search", "Search the log", "/", lambda: self.ask(Question("Search", self._search)), "Find"),
            ("match_on", "Next match", "n", lambda: self._search(self.sought), ""),
            ("match_back", "Match before", "N", lambda: self._search(self.sought, backwards=True), ""),
            ("log_up", "Scroll the log back", "pageup", lambda: self.log.scroll(self.log.height - 1), ""),
            ("log_down", "Scroll the log on", "pagedown", lambda: self.log.scroll(1 - self.log.height), ""),
            ("roster_up", "Up the roster", "k", partial(self._browse, -1), ""),
            ("roster_down", "Down the roster", "j", partial(self._browse, 1), ""),
        ]
        rows += [] if self.story.players else [("branch", "Play on from here", "b", self._branch, "Branch")]
        return [Binding(id, title, key, run, "Replay", footer) for id, title, key, run, footer in rows]

    def go(self, index: int) -> None:
        self.index = max(0, min(index, len(self.timeline.stops) - 1))
        self.state = self.story.state_at(self.position)
        self.log.scrolled = 0

    def _jump(self, places: list[int], direction: int) -> None:
        ends = [0, *places, len(self.timeline.stops)]
        self.go(
            ends[
                bisect_right(ends, self.index) if direction > 0 else max(0, bisect_left(ends, self.index) - 1)
            ]
        )

    def _death(self, deaths: list[int], direction: int) -> None:
        if not any((death - self.index) * direction > 0 for death in deaths):
            raise AffrayError(f"Nobody falls {'after' if direction > 0 else 'before'} this.")
        self._jump(deaths, direction)

    def _browse(self, step: int) -> None:
        if order := self.state.order:
            here = self.selected if self.selected in order else self.state.turn or order[0]
            self.selected = order[(order.index(here) + step) % len(order)]

    def select(self, who: int) -> None:
        self.selected = who

    def _search(self, text: str, backwards: bool = False) -> None:
        self.sought = text
        if (number := self.story.find(text, self.position, backwards) if text else None) is None:
            raise AffrayError(
                f"{shown(text)} is not in the log." if text else "Give some text to search for."
            )
        self.go(bisect_left(self.timeline.stops, number))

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

    def _toggle(self) -> None:
        if self.playing:
            self._pause()
            return
        self.go(0 if self.position == self.timeline.stops[-1] else self.index)
        self._play()

    def _pace(self, step: int) -> None:
        self.speed = max(0, min(len(SPEEDS) - 1, self.speed + step))
        if self.playing:
            self._play()

    def _branch(self) -> None:
        def play_on() -> None:
            session = branch(self.path, self.heading, self.story.history, self.position)
            session.notices.append(f"Playing on in {session.path.name}. The original is untouched.")
            self.close()
            self.host.show(FightView(self.host, session))

        if self.behind and self.behind.save_failure:
            self.quit()
            once_saved(self.behind, play_on)
        else:
            play_on()

    def cancel(self) -> None:
        if self.behind:
            self.quit()

    def quit(self) -> None:
        self._pause()
        return self.host.show(self.behind) if self.behind else self.host.leave()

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
        return len(self.story.final.combatants)

    def _charts(self, width: int) -> list[Row]:
        own = self.state.rules.options["players_side"]
        return chart_rows(self.timeline, self.index, width, own, figures=not self.story.players)

    def panes(self) -> dict[str, Content]:
        state, story, focus = self.state, self.story, Focus(self.selected)
        return {
            "roster": Content(
                f"Replay · {self.heading.title}",
                lambda width, height: roster_rows(state, focus, width, height, story.players),
            ),
            "log": Content(
                "Combat log", lambda width, height: self.log.rows(story, self.position, width, height)
            ),
        }

    def controller_heading(self) -> str:
        return round_title(self.state)

    def idle_rows(self, width: int) -> list[Row]:
        pace = f"{'playing' if self.playing else 'paused'}, {SPEEDS[self.speed]:g} a second (+ -)"
        place = [
            Span(f"step {self.index:,} of {len(self.timeline.stops) - 1:,}", "bold"),
            Span(f" · {pace}", "quiet"),
        ]
        top = spread(turn_row(self.state, 0, self.story.players), place, width)
        charts = self._charts(width)
        # A third side takes the place of the track, as the charts show the position too.
        return [top, *([track_row(self.timeline, self.index, width)] if len(charts) < 3 else []), *charts]
