"""The Textual app. It hands every key to the view, in order, and paints what the view says."""

import asyncio
import gc
import os
import sys
from collections.abc import Callable, Iterable
from threading import Thread

from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.geometry import Region
from textual.message import Message

from affray.rules.history.playback import GMPlayback
from affray.saves.sessions.opening import Farewell
from affray.saves.sessions.session import Session
from affray.saves.settings import load_memory, load_settings
from affray.tui.screen.drawing.canvas import Canvas
from affray.tui.screen.drawing.pane import draw_pane
from affray.tui.screen.drawing.rows import Span, fit
from affray.tui.screen.drawing.themes import NO_COLOUR, THEMES
from affray.tui.screen.host import Host, Stoppable
from affray.tui.screen.layout import is_wide, places_of
from affray.tui.screen.play.view import PlayView
from affray.tui.screen.sharing import Sharing
from affray.tui.screen.terminal.keyboard import KeyParser, key_of
from affray.tui.screen.view import Content, View

_DRAWING_SECONDS = 0.015
_SETTLING_SECONDS = 0.5


def _collect_garbage_again() -> None:
    """Restart the garbage collector, which cli.py stops for a quicker launch."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def _driver() -> type[Driver] | None:
    if sys.platform == "win32":
        from textual.drivers import win32

        win32.XTermParser = KeyParser  # its reader makes its own parser, by this name
        return None
    from affray.tui.screen.terminal.posix_driver import PosixDriver

    return PosixDriver


class AffrayApp(App[None]):
    """The terminal app: one view at a time, drawn in panes."""

    CSS = "Screen { overflow: hidden; }"
    TITLE = "Affray"
    ENABLE_COMMAND_PALETTE = False

    class Redraw(Message):
        """A request to redraw, which any thread may post."""

    def __init__(self, first_view: Callable[[Host], View]) -> None:
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # Textual would obey an empty one
        # Without ansi_color, Textual would turn the terminal's own colours into black on black.
        super().__init__(driver_class=_driver(), ansi_color="NO_COLOR" in os.environ or None)
        self.settings = load_settings()
        self.memory = load_memory()
        for theme in THEMES:
            self.register_theme(theme)
        if self.memory.theme in self.available_themes:
            remembered = self.memory.theme
        else:
            remembered = THEMES[0].name
        self.theme = NO_COLOUR if self.no_color else remembered
        self.canvas = Canvas()
        self._places: dict[str, Region] = {}
        self.crash: Exception | None = None
        self._leaving = False
        self._events: asyncio.AbstractEventLoop | None = None
        self.farewells: list[Farewell] = []
        self.sharing = Sharing(
            self.memory, lambda send: self.set_timer(_DRAWING_SECONDS, send), self.redraw_soon
        )
        self.view = first_view(self)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_load(self) -> None:
        self._events = asyncio.get_running_loop()

    def on_mount(self) -> None:
        self._act(self.view.opened)
        self.set_timer(_SETTLING_SECONDS, _collect_garbage_again)

    def on_unmount(self) -> None:
        self.sharing.stop()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            key = key_of(event)
            if key:
                self._act(lambda: self.view.press(key))
        elif isinstance(event, events.Paste):
            self._act(lambda: self.view.paste(event.text))
        else:
            await super().on_event(event)

    def on_canvas_pressed(self, message: Canvas.Pressed) -> None:
        self._act(lambda: self.view.click(message.token))

    def on_canvas_resized(self) -> None:
        self._act(lambda: None)

    def on_affray_app_redraw(self) -> None:
        self._act(lambda: None)

    def _act(self, act: Callable[[], object]) -> None:
        """Do something and redraw. A fault ends the app in good order, for launch.py to report."""
        if self._leaving:
            return
        try:
            if act() is not False:
                self._draw()
        except Exception as error:
            self.crash = error
            self.leave()

    def _contents(self) -> dict[str, Content]:
        view = self.view
        prompt = self.view.prompt
        if prompt and prompt.page_title:
            contents = {"page": Content(prompt.page_title, prompt.page)}
        else:
            contents = view.panes()
        banner = view.banner()
        if banner:
            contents["banner"] = Content("", lambda width, _: [[Span(fit(f" {banner}", width), "banner")]])
        contents["controller"] = Content(view.controller_heading(), view.controller_rows)
        return contents | {"footer": Content("", view.footer_rows)}

    def _draw(self) -> None:
        contents, boxed = self._contents(), is_wide(self.size)
        self._places = places_of(self.view, contents, self.size)
        self.canvas.show(
            {
                id: draw_pane(id, contents[id].draw, contents[id].heading, place, boxed, self.theme)
                for id, place in self._places.items()
            }
        )

    def _show(self, view: View) -> None:
        self.view = view
        view.opened()

    # Views other than the one for play are imported when they are wanted, to keep the launch quick.

    def play(self, session: Session, then: Callable[[PlayView], object] | None = None) -> None:
        self._show(PlayView(self, session, then))

    def show_start(self) -> None:
        from affray.tui.screen.start import StartView

        self._show(StartView(self))

    def show_replay(self, position: int | None = None) -> None:
        from affray.tui.screen.replay import ReplayView

        assert isinstance(self.view, PlayView)
        session = self.view.session
        replay = ReplayView(
            self, session.path, session.heading, GMPlayback(session.history), behind=self.view
        )
        if position is not None:
            replay.go_to_step(position)
        elif session.state.between_fights:
            replay.go_to_the_last_evening()
        elif session.state.campaign:
            replay.go_to_step(replay.playback.prepared_at)
        self._show(replay)

    def go_back(self) -> None:
        assert self.view.behind
        self._show(self.view.behind)

    def unknown_actions(self, ids: Iterable[str]) -> list[str]:
        from affray.tui.screen.keymap import unknown_actions

        return unknown_actions(ids)

    def shown_panes(self) -> list[str]:
        return list(self._places)

    def leave(self) -> None:
        self._leaving = True
        self.exit()

    def leave_soon(self) -> None:
        """Safe in a signal handler: the key in hand is finished, and saved, first."""
        if self._events is None:
            raise SystemExit(1)
        self._events.call_soon_threadsafe(self.leave)

    def switch_theme(self) -> None:
        if not self.no_color:
            self.theme = self.memory.theme = next(theme.name for theme in THEMES if theme.name != self.theme)
            self.memory.save()

    def every(self, seconds: float, tick: Callable[[], bool]) -> Stoppable:
        return self.set_interval(seconds, lambda: self._act(tick))

    def in_background(self, work: Callable[[], None]) -> None:
        def run() -> None:
            work()
            self.redraw_soon()

        self.call_after_refresh(Thread(target=run, daemon=True).start)

    def redraw_soon(self) -> None:
        if self.is_running:
            self.post_message(self.Redraw())
