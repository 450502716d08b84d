"""What a view may ask of the app."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from affray.saves.settings import Memory, Settings

if TYPE_CHECKING:
    from affray.tui.screen.views.view import View


class Stoppable(Protocol):
    def stop(self) -> None: ...


class Host(Protocol):
    settings: Settings
    memory: Memory
    farewells: list[str]  # printed once the screen has closed

    def show(self, view: "View") -> None:
        """Put a view on screen. Closing the one before is the caller's business."""

    def leave(self) -> None: ...

    def switch_theme(self) -> None: ...

    def every(self, seconds: float, tick: Callable[[], bool]) -> Stoppable:
        """Call `tick` until stopped, and redraw whenever it returns True."""

    def when_idle(self, chore: Callable[[], None]) -> None:
        """Call `chore` at the next pause between keys, unless another chore takes its place first."""

    def in_background(self, work: Callable[[], None]) -> None:
        """Run `work` on another thread once the screen is drawn, and redraw when it ends."""

    def redraw_soon(self) -> None:
        """Safe from any thread."""
