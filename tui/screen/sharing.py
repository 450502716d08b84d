"""The players' page, from inside the app."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from affray.rules.history.display import PlayersDisplay, display_of
from affray.rules.log.player_view import RollCall
from affray.saves.journal.saved import Saved
from affray.saves.sessions.roll_call import Caller
from affray.saves.sessions.session import Session
from affray.saves.settings import Memory

if TYPE_CHECKING:
    from affray.saves.sessions.following import Files
    from affray.tui.web.server import Page


class Sharing:
    """Keeps the players' page up to date. `later` runs a function once the GM's screen is drawn."""

    def __init__(
        self, memory: Memory, later: Callable[[Callable[[], None]], object], redraw: Callable[[], None]
    ) -> None:
        self.page: Page | None = None
        self._memory = memory
        self._later = later
        self._redraw = redraw
        self._session: Session | None = None
        self._call: RollCall | None = None
        self._caller = Caller()
        self._files: Files | None = None
        self._sending = False

    def show(self, session: Session) -> None:
        """Send the session's present state to the page."""
        first = self._session is None
        self._session = session
        if first:
            self._caller.post(None, self._saved())  # a crash may have left one
        self._send_soon()

    def call_for(self, call: RollCall | None) -> None:
        """Tell the players which die the GM is waiting for, if any."""
        if call != self._call:
            self._call = call
            self._caller.post(call, self._saved())
            self._send_soon()

    def _saved(self) -> Saved:
        assert self._session
        return Saved(self._session.path, self._session.heading, self._session.history)

    def _display(self) -> PlayersDisplay:
        assert self._files
        self._files.begin_again()
        shown = self._files.on_show(self._saved(), self._memory)
        return replace(display_of(shown.heading.title, shown.history), roll=self._call)

    def _send_soon(self) -> None:
        if self.page and not self._sending:
            self._sending = True
            self._later(self._send)

    def _send(self) -> None:
        self._sending = False
        if self.page:
            self.page.show(self._display())

    def start(self, host: str, port: int | None) -> "Page":
        """Start serving the page, in place of any that is being served."""
        from affray.saves.sessions.following import Files
        from affray.tui.web.server import Page

        self.stop()
        self._files = Files()
        self.page = Page(self._display(), host, port, self._redraw)
        return self.page

    def stop(self) -> None:
        if self.page:
            self.page.stop()
        self.page = self._files = None
