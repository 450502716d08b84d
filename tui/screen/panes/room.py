"""The present room's text, with the parts that were understood marked."""

import re

from affray.rules.model.dungeon.meetings import RoomMemory
from affray.rules.model.dungeon.places import Room
from affray.rules.text import printable
from affray.tui.screen.drawing.rows import Row, Span, wrapped

MARK_STYLES = {"monster": "foes underline", "treasure": "heading underline", "gear": "good underline"}
# A key's lines are broken to fit its editor, and not this pane. A list keeps its lines.
_SOFT_BREAK = re.compile(r"(?<!\n)\n(?![ \t]*(?:[-*+|>\n]|[0-9]+[.)] ))")
# A span stops where another opens, so that marks which never close take no long search.
_EMPHASIS = re.compile(
    r"(?s)(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])((?:(?!\n\n|\W\1\w|\s\1[^\s*_]).)+?)(?<=\S)\1(?!\w)"
)
# Bold that began in the room's title has no pair. The stars of HD 3** are part of the figure.
_LONE_BOLD = re.compile(r"(?<![0-9*])\*\*|__")
_GAP = "\0"


def _emphasis_blanked(text: str) -> str:
    """Blank out Markdown's emphasis, keeping the length so that the room's marks still fit."""
    for _ in range(2):  # one may lie within another
        text = _EMPHASIS.sub(lambda found: found[2].center(len(found[0]), _GAP), text)
    return _LONE_BOLD.sub(_GAP * 2, text)


def in_one_line(room: Room) -> str:
    """Return the room's text as one line, without its marks of emphasis."""
    return " ".join(_emphasis_blanked(room.text).replace(_GAP, "").split())


def room_state(memory: RoomMemory | None) -> str:
    """Say what has happened in a room, such as `entered` or `looted`."""
    if memory is None:
        return ""
    return ", ".join(filter(None, (memory.ending, "looted" if memory.looted else ""))) or "entered"


def room_heading(room: Room, memory: RoomMemory | None) -> str:
    return " · ".join(filter(None, (f"{room.number}. {room.title}".strip(), room_state(memory))))


def room_rows(room: Room, width: int) -> list[Row]:
    """Draw the room's text with what was understood marked, and then what was not read."""
    text = _SOFT_BREAK.sub(" ", _emphasis_blanked(room.text))
    spans = []
    reached = 0
    for mark in room.marks:
        spans += [
            Span(text[reached : mark.start]),
            Span(text[mark.start : mark.end], MARK_STYLES[mark.meaning]),
        ]
        reached = mark.end
    spans.append(Span(text[reached:]))
    tidy = (re.sub(r"\n+", "\n", re.sub(r"[ \t]+", " ", span.text.replace(_GAP, ""))) for span in spans)
    rows = wrapped(
        [span._replace(text=_printable_lines(text)) for span, text in zip(spans, tidy, strict=True)], width
    )
    for one in room.unread:
        rows += wrapped(
            [Span(f'Not read: "{printable(" ".join(one.text.split()))}". {one.reason}', "notice")], width, 2
        )
    return rows


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def as_much_as_fits(rows: list[Row], height: int, key: str) -> list[Row]:
    """Cut rows to the height, ending with the key that shows the rest."""
    if len(rows) <= height:
        return rows
    return [*rows[: height - 1], [Span(key, "key"), Span(" reads on", "quiet")]]
