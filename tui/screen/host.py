"""What a view may ask of the app."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, Protocol

from affray.saves.sessions.opening import Farewell
from affray.saves.sessions.session import Session
from affray.saves.settings import Memory, Settings
from affray.tui.screen.sharing import Sharing


class Stoppable(Protocol):
    def stop(self) -> None: ...


class Host(Protocol):
    """The app, as a view sees it."""

    settings: Settings
    memory: Memory
    sharing: Sharing
    farewells: list[Farewell]  # printed once the screen has closed

    def play(self, session: Session, then: Callable[[Any], object] | None = None) -> None:
        """Put a fight or a campaign on screen, and `then` give its view to that.

        Closing the view before is the caller's business.
        """

    def show_start(self) -> None: ...

    def show_replay(self, position: int | None = None) -> None:
        """Replay the fight or the campaign on screen. The present view waits behind the replay."""

    def go_back(self) -> None:
        """Return to the view that waits behind this one."""

    def unknown_actions(self, ids: Iterable[str]) -> list[str]:
        """Return a problem for each id that no screen of any game has."""

    def shown_panes(self) -> Collection[str]:
        """Return the ids of the panes that the terminal has room for."""

    def leave(self) -> None: ...

    def switch_theme(self) -> None: ...

    def every(self, seconds: float, tick: Callable[[], bool]) -> Stoppable:
        """Call `tick` until stopped, and redraw whenever it returns True."""

    def in_background(self, work: Callable[[], None]) -> None:
        """Run `work` on another thread once the screen is drawn, and redraw when it ends."""

    def redraw_soon(self) -> None:
        """Safe from any thread."""
