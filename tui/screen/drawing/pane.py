"""The one widget: it shows rows in a frame, and repaints only those that changed.

It draws the frame itself because Textual's borders cost more than the rest of a key put together.
"""

from collections.abc import Callable
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from affray.rules.text import printable
from affray.tui.screen.drawing.rows import Row, Span, clipped, row_width
from affray.tui.screen.drawing.themes import style_of

Draw = Callable[[int, int], list[Row]]
_Line = tuple[Span, ...]
_WALL = Span("│", "rule")


def _top(heading: str, width: int, boxed: bool) -> _Line:
    left, right = ("╭─", "╮") if boxed else ("─", "")
    if heading:
        title = clipped([Span(f" {heading} ", "heading")], width - 4)
    else:
        title = []
    fill = "─" * (width - len(left + right) - row_width(title))
    return Span(left, "rule"), *title, Span(fill + right, "rule")


@lru_cache(maxsize=512)
def _strip(line: _Line, width: int, boxed: bool, theme: str) -> Strip:
    """Cut or pad a row to the width, and add the right wall if it is boxed."""
    row = clipped(list(line), width)
    row += [Span(" " * (width - row_width(row))), *([_WALL] if boxed else [])]
    return Strip([Segment(printable(span.text), style_of(span.style, theme)) for span in row])


def _regions(rows: list[int], width: int) -> list[Region]:
    """Make one region of each run of rows, as Textual does a lot of work for each region."""
    regions: list[Region] = []
    for y in rows:
        if regions and regions[-1].bottom == y:
            top = regions.pop().y
        else:
            top = y
        regions.append(Region(0, top, width, y + 1 - top))
    return regions


class Pane(Widget):
    """A widget that shows the rows that a function draws for its size."""

    ALLOW_SELECT = False

    class Pressed(Message):
        """A click on something that does something, or a turn of the wheel."""

        def __init__(self, token: str) -> None:
            super().__init__()
            self.token = token

    class Resized(Message):
        """The pane has a new size, and has drawn itself for it."""

    def __init__(self, id: str, framed: bool = True, margin: int = 1) -> None:
        super().__init__(id=id)
        self._framed = framed
        self._margin = margin
        self._lines: list[_Line] = []
        self._strips: list[Strip] = []
        self._showing: tuple[Draw, str, bool] = (lambda width, height: [], "", False)
        self._drawn_size = Size()

    @property
    def text(self) -> str:
        return "\n".join(strip.text for strip in self._strips)

    def update(self, draw: Draw, heading: str, boxed: bool) -> None:
        """Draw the rows again, and repaint those that changed."""
        before = self._strips
        self._showing = (draw, heading, boxed)
        self._redraw()
        changed = [y for y, strip in enumerate(self._strips) if y >= len(before) or before[y] is not strip]
        if changed:
            self.refresh(*_regions(changed, self._drawn_size.width))

    def _redraw(self) -> None:
        draw, heading, boxed = self._showing
        width, height = self._drawn_size = self.size
        boxed = boxed and self._framed
        theme = self.app.theme
        inner_width = width - 2 * (boxed + self._margin)
        inner_height = height - self._framed - boxed
        if inner_width < 1 or inner_height < 1:
            self._lines = []
            self._strips = []
            return
        rows = draw(inner_width, inner_height)[:inner_height]
        lead = (*([_WALL] if boxed else []), Span(" " * self._margin))
        lines = [(*lead, *row) for row in rows] + [lead] * (inner_height - len(rows))
        strips = [_strip(line, width - boxed, boxed, theme) for line in lines]
        if self._framed:
            lines.insert(0, _top(heading, width, boxed))
            strips.insert(0, _strip(lines[0], width, False, theme))
        if boxed:
            strips.append(_strip((Span(f"╰{'─' * (width - 2)}╯", "rule"),), width, False, theme))
        self._lines = lines
        self._strips = strips

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_size != self.size:  # or a new layout would show an empty frame first
            self._redraw()
        strips = self._strips
        width = self._drawn_size.width
        theme = self.app.theme
        blank = _strip((), width, False, theme)
        fitting = (strips[y] if y < len(strips) else blank for y in crop.line_range)
        return [strip.crop_extend(crop.x, crop.right, style_of("", theme)) for strip in fitting]

    def on_resize(self) -> None:
        if self._drawn_size != self.size:
            self._redraw()
        self.post_message(self.Resized())

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for span in self._lines[event.y] if event.y < len(self._lines) else ():
            x -= cell_len(span.text)
            if x < 0:
                self.post_message(self.Pressed(span.click))
                return

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Pressed(f"wheel {self.id} up"))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Pressed(f"wheel {self.id} down"))
