"""The players' page, from inside the app."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from affray.saves.following import Scene
    from affray.tui.web.server import Page


class Sharing:
    """`later` runs its argument once the GM's own screen is drawn."""

    def __init__(self, later: Callable[[Callable[[], None]], object], redraw: Callable[[], None]) -> None:
        self.page: Page | None = None
        self._later = later
        self._redraw = redraw
        self._scene: Callable[[], Scene] | None = None

    def show(self, scene: Callable[[], "Scene"]) -> None:
        self._scene = scene
        if self.page:
            self._later(self._send)

    def _send(self) -> None:
        if self.page and self._scene:
            self.page.show(self._scene())

    def start(self, host: str, port: int | None) -> "Page":
        from affray.tui.web.server import Page

        assert self._scene
        self.stop()
        self.page = Page(self._scene(), host, port, self._redraw)
        return self.page

    def stop(self) -> None:
        if self.page:
            self.page.stop()
        self.page = None
