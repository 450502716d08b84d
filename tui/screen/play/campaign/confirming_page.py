"""A room's text, above the list of what it may hold, for the GM to tick, retype and accept."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from string import ascii_uppercase

from msgspec.structs import replace

from affray.rules.delve.rooms import group_lines
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.meetings import Answer
from affray.rules.model.dungeon.places import BETWEEN_ROWS, MEANINGS, ContentKind, Exact, Mark, Proposal, Room
from affray.rules.text import printable
from affray.tui.screen.drawing.rows import Row, Span, clipped, fit, highlighted, window, wrapped
from affray.tui.screen.panes.room import MARK_STYLES, room_rows
from affray.tui.screen.prompts.prompt import Prompt
from affray.tui.screen.prompts.question import Question

_ROW_KEYS = "123456789" + ascii_uppercase
_ADDING_KEYS: dict[str, ContentKind] = {"m": "monsters", "$": "treasure", "t": "thing"}
_ARGUMENTS: dict[ContentKind, str] = {"monsters": "monsters", "treasure": "treasure", "thing": "things"}
_HINTS: dict[ContentKind, str] = {
    "monsters": "Such as 4 orcs, or 2 guards (AC 4, HD 1), or Hrugash: fighter 3; hp 14.",
    "treasure": "Such as 200 gp, 3 gems at 50, or 2d6x100 sp.",
    "thing": "Such as a rope, or 2 Potion of Healing.",
}
_NO_FIGURES = "Nothing gives their figures. Add them, as in (AC 7, HD 2), or type a name from the library."


@dataclass
class _Item:
    """One row of the list."""

    kind: ContentKind
    line: str
    ticked: bool
    note: str = ""
    read: Exact | Proposal | None = None  # unless the GM typed it

    @property
    def lacks_figures(self) -> bool:
        return self.kind == "monsters" and self.read is not None and self.read.group is None


def _as_read(room: Room) -> list[_Item]:
    items = [_Item(one.kind, one.line, True, read=one) for one in room.exact]
    for one in room.proposals:
        items.append(_Item(one.kind, one.line, one.ticked, one.reason, one))
    return sorted(items, key=lambda item: item.read.start if item.read else 0)


def _tick_as_answered(items: list[_Item], answer: Answer) -> Iterator[tuple[ContentKind, str]]:
    """Tick the rows that the answer has, and yield the lines that it has besides."""
    if answer.monsters is not None:
        groups = list(answer.monsters)
        for item in items:
            if item.read and item.read.group:
                item.ticked = item.read.group in groups
                if item.ticked:
                    groups.remove(item.read.group)
        yield from (("monsters", line) for line in group_lines(groups))
    treasure = None if answer.treasure is None else answer.treasure.split(", ")
    answered: dict[ContentKind, list[str] | tuple[str, ...] | None] = {
        "treasure": treasure,
        "thing": answer.gear,
    }
    for kind, lines in answered.items():
        if lines is None:
            continue
        left = Counter(filter(None, lines))
        for item in (item for item in items if item.kind == kind):
            parts = Counter(item.line.split(", ") if kind == "treasure" else [item.line])
            item.ticked = parts <= left
            if item.ticked:
                left -= parts
        yield from ((kind, line) for line in left.elements())


def _items_of(room: Room, answer: Answer | None) -> list[_Item]:
    items = _as_read(room)
    if answer is None:
        return items
    if answer.fingerprint == room.fingerprint:
        return items + [_Item(kind, line, True) for kind, line in list(_tick_as_answered(items, answer))]
    earlier = _tick_as_answered(_as_read(room), answer)
    return items + [
        _Item(kind, line, False, "You gave this before the text changed.") for kind, line in earlier
    ]


class _Retyping(Question):
    """A line to type, with the room still in view."""

    def __init__(
        self, page: Prompt, label: str, accept: Callable[[str], object], text: str, hint: str
    ) -> None:
        super().__init__(label, accept, text=text, hint=hint, page_title=page.page_title)
        self._page = page

    def page(self, width: int, height: int) -> list[Row]:
        return self._page.page(width, height)

    def refused(self, error: AffrayError) -> bool:
        return True


class ConfirmingPage(Prompt):
    """`accept` gets `confirm`'s arguments for each kind that was changed. `check` refuses a bad line."""

    def __init__(
        self,
        title: str,
        room: Room,
        answer: Answer | None,
        *,
        accept: Callable[[dict[str, str]], object],
        check: Callable[[ContentKind, str], object],
        ask_over: Callable[[Prompt], object],
        skip: Callable[[], object] | None = None,
    ) -> None:
        self.page_title = title
        self._room = room
        self._accept, self._check, self._ask_over, self._skip = accept, check, ask_over, skip
        self._items = _items_of(room, answer)
        self._at_first = self._arguments()
        self._index = 0
        self._top: int | None = None  # of the text. None follows the row's own words
        self._shown = range(0)

    def _arguments(self) -> dict[str, str]:
        return {
            name: BETWEEN_ROWS.join(item.line for item in self._items if item.ticked and item.kind == kind)
            for kind, name in _ARGUMENTS.items()
        }

    def _type(self, kind: ContentKind, item: _Item | None, hint: str = "") -> None:
        def accept(line: str) -> None:
            if not line:
                raise AffrayError("Type something first, or press esc to go back.")
            self._check(kind, line)
            if item:
                self._items[self._index] = _Item(kind, line, True)
            else:
                self._items.append(_Item(kind, line, True))
                self._index = len(self._items) - 1

        text = item.line if item else ""
        self._ask_over(_Retyping(self, kind.capitalize(), accept, text, hint or _HINTS[kind]))

    def pick(self, index: int) -> bool:
        if index < len(self._items):
            self._index, self._top = index, None
            item = self._items[index]
            if item.lacks_figures and not item.ticked:
                self._type(item.kind, item, _NO_FIGURES)
            else:
                item.ticked = not item.ticked
        return False

    def key(self, key: str) -> bool:
        if key == "enter":
            now = self._arguments()
            self._accept({name: text or "none" for name, text in now.items() if text != self._at_first[name]})
            return True
        if key == "s" and self._skip:
            self._skip()
            return True
        if key in _ADDING_KEYS:
            self._type(_ADDING_KEYS[key], None)
        elif key in ("pageup", "pagedown"):
            lines = max(1, len(self._shown) - 1)
            self._top = max(0, self._shown.start + (lines if key == "pagedown" else -lines))
        elif not self._items:
            pass
        elif key in ("up", "down"):
            self._index, self._top = (self._index + (1 if key == "down" else -1)) % len(self._items), None
        elif key == "e":
            self._type(self._items[self._index].kind, self._items[self._index])
        elif key in (" ", "x"):
            self.pick(self._index)
        elif len(key) == 1 and key in _ROW_KEYS:
            self.pick(_ROW_KEYS.index(key))
        return False

    def refused(self, error: AffrayError) -> bool:
        return True

    def _text_rows(self, width: int, height: int) -> list[Row]:
        """As much of the text as fits, with the words of the present row marked."""
        read = self._items[self._index].read if self._items else None
        marks = (Mark(read.start, read.end, MEANINGS[read.kind]),) if read else ()
        rows = room_rows(replace(self._room, marks=marks), width)
        if len(rows) <= height:
            return rows
        height = max(1, height - 1)
        top = self._top
        if top is None:
            marked = (
                n for n, row in enumerate(rows) if any(span.style in MARK_STYLES.values() for span in row)
            )
            top = next(marked, 0) - height // 2
        top = max(0, min(top, len(rows) - height))
        self._shown = range(top, top + height)
        place = f"Lines {top + 1} to {top + height} of {len(rows)}. Page up and page down show the rest."
        return [*rows[top : top + height], [Span(place, "quiet")]]

    def _item_row(self, index: int, width: int) -> Row:
        item, click = self._items[index], f"pick {index}"
        row = [
            Span("▸ " if index == self._index else "  ", "key", click),
            Span(fit(_ROW_KEYS[index : index + 1], 2), "key", click),
            Span("[x] " if item.ticked else "[ ] ", "", click),
            Span(fit(item.kind.capitalize(), 10), "quiet", click),
            Span(printable(item.line), "bold" if item.ticked else "", click),
            Span("  ?" if isinstance(item.read, Proposal) else "", "notice", click),
        ]
        if index == self._index:
            return highlighted(clipped(row, width), width)
        return clipped(row, width)

    def page(self, width: int, height: int) -> list[Row]:
        text_height = len(room_rows(self._room, width))
        shown = window(len(self._items), self._index, max(height // 2, height - text_height - 1))
        items = [self._item_row(index, width) for index in shown] or [[Span("Nothing was found.", "quiet")]]
        return [*self._text_rows(width, height - len(items) - 1), [], *items]

    def rows(self, width: int) -> list[Row]:
        ticked = sum(item.ticked for item in self._items)
        told = (
            f"{ticked} of {len(self._items)} ticked. A ? marks a guess. A row's own key ticks or unticks it."
        )
        note = self._items[self._index].note if self._items else ""
        return [*wrapped([Span(told)], width), *wrapped([Span(printable(note), "notice")], width)[:2]]

    def keys(self) -> list[tuple[str, str]]:
        keys = [("enter", "Accept"), ("e", "Retype"), ("m", "+Monsters"), ("$", "+Treasure"), ("t", "+Thing")]
        return keys + ([("s", "Skip")] if self._skip else [("space", "Tick")])
