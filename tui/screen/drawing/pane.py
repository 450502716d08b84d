"""One pane: its rows in a frame, as the terminal will show them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from affray.rules.text import printable
from affray.tui.screen.drawing.rows import Row, Span, clipped, row_width
from affray.tui.screen.drawing.themes import style_of

Draw = Callable[[int, int], list[Row]]
_Line = tuple[Span, ...]
_WALL = Span("│", "rule")
_UNFRAMED = ("banner", "footer")
_WITHOUT_A_MARGIN = ("banner", "roster")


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


class Pane(NamedTuple):
    """A pane as it has been drawn."""

    place: Region
    lines: list[_Line]
    strips: list[Strip]

    @property
    def text(self) -> str:
        return "\n".join(strip.text for strip in self.strips)

    def token_at(self, x: int, y: int) -> str:
        """Return what a click on that cell of the terminal does, or "" for nothing."""
        x, y = x - self.place.x, y - self.place.y
        for span in self.lines[y] if y < len(self.lines) else ():
            x -= cell_len(span.text)
            if x < 0:
                return span.click
        return ""


def draw_pane(id: str, draw: Draw, heading: str, place: Region, boxed: bool, theme: str) -> Pane:
    """Draw a pane's rows for the size of its place."""
    _, _, width, height = place
    framed = id not in _UNFRAMED
    boxed = boxed and framed
    margin = 0 if id in _WITHOUT_A_MARGIN else 1
    inner_width = width - 2 * (boxed + margin)
    inner_height = height - framed - boxed
    if inner_width < 1 or inner_height < 1:
        return Pane(place, [], [_strip((), width, False, theme)] * height)
    rows = draw(inner_width, inner_height)[:inner_height]
    lead = (*([_WALL] if boxed else []), Span(" " * margin))
    lines = [(*lead, *row) for row in rows] + [lead] * (inner_height - len(rows))
    strips = [_strip(line, width - boxed, boxed, theme) for line in lines]
    if framed:
        lines.insert(0, _top(heading, width, boxed))
        strips.insert(0, _strip(lines[0], width, False, theme))
    if boxed:
        strips.append(_strip((Span(f"╰{'─' * (width - 2)}╯", "rule"),), width, False, theme))
    return Pane(place, lines, strips)
