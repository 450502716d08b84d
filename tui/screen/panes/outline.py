"""A key's wandering tables and its rooms, shown until the party enters one."""

from itertools import groupby
from typing import TYPE_CHECKING

from affray.rules.rolling.checking import span_text
from affray.rules.rolling.finding import usual_column
from affray.rules.text import printable
from affray.saves.sessions.outlines import table_heading, wandering_tables
from affray.tui.screen.drawing.rows import Row, Span, wrapped

if TYPE_CHECKING:
    from affray.saves.readers.keys.adventure import Adventure

_GAP = " · "


def outline_rows(adventure: "Adventure", width: int, most_rooms: int | None = None) -> list[Row]:
    """Draw the rooms of each level, and then each wandering table."""
    lines = []
    for depth, rooms in groupby(adventure.rooms[:most_rooms], lambda room: room.depth):
        headings = (f"{room.number}. {room.title}" if room.title else room.number for room in rooms)
        lines.append((f"Level {depth}" if depth else "Rooms", _GAP.join(headings)))
    for table in wandering_tables(adventure):
        results = [f"{span_text(row.low, row.high)}: {row.text}" for row in usual_column(table).rows]
        lines.append((table_heading(table), _GAP.join(results)))
    rows = []
    for label, text in lines:
        rows += wrapped([Span(f"{printable(label)}  ", "heading"), Span(printable(text))], width, 2)
    return rows
