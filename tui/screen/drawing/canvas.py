"""The one widget. It shows the panes where they are placed, and repaints only the rows that changed.

Textual's own layout and borders would cost more than the rest of a key put together.
"""

from collections.abc import Iterable, Mapping

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from affray.tui.screen.drawing.pane import Pane
from affray.tui.screen.drawing.themes import style_of


def _in_runs(rows: Iterable[Region]) -> list[Region]:
    """Join rows that lie one under another, as Textual does a lot of work for each region."""
    regions: list[Region] = []
    for row in rows:
        if regions and (regions[-1].bottom, regions[-1].column_span) == (row.y, row.column_span):
            regions[-1] = regions[-1].union(row)
        else:
            regions.append(row)
    return regions


class Canvas(Widget):
    """A widget that fills the terminal with panes."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 1fr; height: 1fr; }"

    class Pressed(Message):
        """A click on something that does something, or a turn of the wheel."""

        def __init__(self, token: str) -> None:
            super().__init__()
            self.token = token

    class Resized(Message):
        """The terminal has a new size."""

    def __init__(self) -> None:
        super().__init__()
        self.panes: Mapping[str, Pane] = {}
        self._rows: dict[int, dict[int, Strip]] = {}  # by their row, and then by their first column

    def show(self, panes: Mapping[str, Pane]) -> None:
        """Show these panes in place of the last. Of two side by side, the left one must come first."""
        before, self._rows, self.panes = self._rows, {}, panes
        changed = []
        for pane in panes.values():
            left, top, width, _ = pane.place
            for y, strip in enumerate(pane.strips, top):
                self._rows.setdefault(y, {})[left] = strip
                if before.get(y, {}).get(left) is not strip:
                    changed.append(Region(left, y, width, 1))
        if changed:
            self.refresh(*_in_runs(changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        blank = style_of("", self.app.theme)
        rows = (Strip.join(self._rows.get(y, {}).values()) for y in crop.line_range)
        return [row.crop_extend(crop.x, crop.right, blank) for row in rows]

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def _pane_under(self, event: events.MouseEvent) -> str:
        return next((id for id, pane in self.panes.items() if pane.place.contains(event.x, event.y)), "")

    def on_click(self, event: events.Click) -> None:
        id = self._pane_under(event)
        if id:
            self.post_message(self.Pressed(self.panes[id].token_at(event.x, event.y)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.post_message(self.Pressed(f"wheel {self._pane_under(event) or 'page'} up"))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.post_message(self.Pressed(f"wheel {self._pane_under(event) or 'page'} down"))
