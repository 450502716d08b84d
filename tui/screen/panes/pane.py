"""The one widget: it shows rows, and repaints only those that changed."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from affray.rules.text import printable
from affray.tui.screen.rows import Row, clipped
from affray.tui.screen.themes import style_of

Draw = Callable[[int, int], list[Row]]
_SPARE_REPAINTS = 6  # past this many changed rows, one repaint of them all is cheaper


class Pane(Widget):
    ALLOW_SELECT = False

    class Pressed(Message):
        """A click on something that does something, or a turn of the wheel."""

        def __init__(self, token: str) -> None:
            super().__init__()
            self.token = token

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.rows: list[Row] = []
        self.heading = ""
        self._draw: Draw = lambda width, height: []

    def update(self, draw: Draw, heading: str = "") -> None:
        self._draw = draw
        if heading != self.heading:
            self.heading, self.border_title = heading, Content(printable(heading))
        width, height = self.size
        if not (width and height):
            return
        before, self.rows = self.rows, [clipped(row, width) for row in draw(width, height)[:height]]
        changed = [y for y in range(height) if before[y : y + 1] != self.rows[y : y + 1]]
        if len(changed) > _SPARE_REPAINTS:
            self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))
        elif changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        base, theme = self.rich_style, self.app.theme
        row = self.rows[y] if y < len(self.rows) else []
        segments = [Segment(printable(span.text), base + style_of(span.style, theme)) for span in row]
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def on_resize(self) -> None:
        self.post_message(self.Pressed("resized"))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self.rows):
            return
        x = offset.x
        for span in self.rows[offset.y]:
            if (x := x - cell_len(span.text)) < 0:
                self.post_message(self.Pressed(span.click))
                return

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Pressed(f"wheel {self.id} up"))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Pressed(f"wheel {self.id} down"))
