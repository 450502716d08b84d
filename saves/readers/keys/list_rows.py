"""Where a list that may be a table ends, and its rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from affray.rules.english import singular
from affray.saves.readers.keys.captions import is_caption_line
from affray.saves.readers.keys.columns import (
    WrittenRow,
    heading_of,
)
from affray.saves.readers.keys.lines import Line, level_begun_by, start_of
from affray.saves.readers.keys.rolls import (
    RANGE,
    RowRoll,
    rolls_of,
)

_ROW = re.compile(rf" *+\(?(?P<roll>{RANGE})(?:[.):]++(?![0-9])|(?= |$))(?: *+[—=|-](?= ))? *+", re.I)
_ITEM_ONE = re.compile(r"[ >]*+1[.)] ")  # Markdown lets every item of a list have this number
_NUMBERED = re.compile(r"[ >]*+[0-9]{1,3}[.)] ")
_COUNTED = re.compile(r"([0-9]{1,3}) ([^\W\d].*)")
_BARE_ROW = 60  # characters. A longer line is prose


def _indent(line: Line) -> int:
    text = line.text.expandtabs(4)
    return len(text) - len(text.lstrip(" >"))


def _open_with_counts(rows: Sequence[WrittenRow]) -> bool:
    """Whether their numbers say how many, as in `1 ogre` and `3 orcs`, and so are no rolls."""
    counted = [found for _, text in rows if (found := _COUNTED.fullmatch(text))]
    if not counted or len(counted) < sum(bool(_ROW.match(heading_of(text))) for _, text in rows):
        return False
    for found in counted:
        is_several = any(singular(word) != word for word in re.findall(r"\w+", found[2])[:3])
        if is_several != (found[1] != "1"):
            return False
    numbers = [int(found[1]) for found in counted]
    run_on = len(counted) == len(rows) and all(after == before + 1 for before, after in pairwise(numbers))
    return not run_on or all(found[2][0].islower() for found in counted)


def _goes_on(last: RowRoll, roll: RowRoll, highest: int | None, may_be_a_room: bool) -> bool:
    """Whether a line with this roll is the next row after `last`. `highest` is that of the named dice."""
    if last.high is None or roll.low is None or roll.low <= (last.low or 0):
        return roll.low is not None and roll.low == last.low != roll.high and not may_be_a_room
    if highest is None:
        return roll.low <= last.high + 1 or not may_be_a_room
    return roll.low <= highest or (roll.low == last.high + 1 and not may_be_a_room)


class ListRows:
    """Reads lists from a file's lines. Each reading gives the rows, and the place of the line after them."""

    def __init__(self, lines: Sequence[Line], is_a_note: bool) -> None:
        self._lines = lines
        self._is_a_note = is_a_note  # which has no rooms

    def row_at(self, place: int) -> WrittenRow | None:
        """Read the line as a row, if it opens with a roll."""
        line = self._lines[place]
        found = None if line.heading else _ROW.match(line.plain)
        if not found or not rolls_of(found["roll"]):
            return None
        column = (
            len(line.text[: found.end()].rstrip("*_[`")) if found.end() < len(line.plain) else found.end()
        )
        return rolls_of(found["roll"]), line.text[column:].strip()

    def _rows_from(self, first: int, highest: int | None) -> tuple[list[WrittenRow], int]:
        """Read numbered rows, which end where the numbers stop rising or with the die's last face."""
        rows: list[WrittenRow] = []
        end = first

        def is_next(row: WrittenRow, place: int) -> bool:
            (last_rolls, _), (rolls, _) = rows[-1], row
            may_be_a_room = self._lines[place].after_gap or self._is_room(place, first)
            return _goes_on(last_rolls[0], rolls[0], highest, may_be_a_room)

        for place in range(first, len(self._lines)):
            line, row = self._lines[place], self.row_at(place)
            if line.is_blank:
                continue
            if line.heading or (rows and level_begun_by(line) is not None):
                break
            if rows and not rows[-1][1]:
                rows[-1] = (rows[-1][0], line.text.strip())
            elif rows and self._is_a_note and line.is_nested and not self._lines[first].is_nested:
                rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line.text.strip()}")
            elif row and self._is_a_note and _NUMBERED.match(line.text) and not line.after_gap:
                rows.append(row)  # whatever its number, so that one that is repeated is an overlap
            elif row and (not rows or is_next(row, place)):
                rows.append(row)
            elif (
                line.after_gap
                or is_caption_line(line)
                or ((start := start_of(place, line)) and start.strength)
            ):
                break
            else:
                rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line.text.strip()}")
            end = place + 1
        return rows, end

    def _is_room(self, place: int, first: int) -> bool:
        """Whether it is set out otherwise than the first row, or is the next of the rooms above."""
        if self._is_a_note:
            return False
        start, head = start_of(place, self._lines[place]), start_of(first, self._lines[first])
        row, first_row = self.row_at(place), self.row_at(first)
        if (
            row
            and first_row
            and not (start and head)
            and (len(row[0] + first_row[0]) > 2 or (first_row[0][0].low or 0) < 0)
        ):
            return False  # no room has scattered or negative numbers
        if not start or not head or start.style != head.style or start.indent < head.indent - 1:
            return True
        above = (start_of(one, self._lines[one]) for one in range(first - 1, max(-1, first - 30), -1))
        room = next((one for one in above if one and one.style == start.style), None)
        return room is not None and room.order[1] + 1 == start.order[1]

    def items_from(self, first: int) -> tuple[list[WrittenRow], int]:
        """Bullets, or items that are each numbered 1. A list inside an item is part of its row."""
        rows: list[WrittenRow] = []
        end, head = first, self._lines[first]
        for place in range(first, len(self._lines)):
            line = self._lines[place]
            is_an_item = line.is_bullet if head.is_bullet else _ITEM_ONE.match(line.text)
            text = re.sub(r"^[ >]*\S+", "", line.text.strip()).strip()
            if (is_an_item or line.is_bullet) and _indent(line) > _indent(head) + 1:
                rows[-1] = ((), f"{rows[-1][1]}{' ' if rows[-1][1].endswith(':') else '; '}{text}")
            elif is_an_item and _indent(line) >= _indent(head) - 1:
                rows.append(((), text))
            elif line.is_blank:
                continue
            elif line.text[:1] in " \t" and not (line.after_gap or is_an_item):
                rows[-1] = ((), f"{rows[-1][1]} {line.text.strip()}")
            else:
                break
            end = place + 1
        return rows, end

    def list_from(self, first: int, highest: int | None) -> tuple[list[WrittenRow], int]:
        """The rows of a list that opens with a number, which may or may not be a roll."""
        head = self._lines[first]
        items, after = self.items_from(first) if head.is_bullet or _ITEM_ONE.match(head.text) else ([], first)
        if head.is_bullet and _open_with_counts(items):
            return items, after
        goes_on = after < len(self._lines) and _NUMBERED.match(self._lines[after].text)
        if not head.is_bullet and len(items) > 1 and not goes_on:
            return items, after
        rows, end = self._rows_from(first, highest)
        return (items, after) if len(rows) < 2 and head.is_bullet else (rows, end)

    def bare_lines_from(self, first: int) -> tuple[list[WrittenRow], int]:
        """Short lines with no marks, up to the next gap."""
        end = first
        while end < len(self._lines) and not (self._lines[end].is_blank or self._lines[end].heading):
            line = self._lines[end]
            if line.is_bullet or "|" in line.text or self.row_at(end) or len(line.words) > _BARE_ROW:
                return [], first
            end += 1
        return [((), line.text.strip()) for line in self._lines[first:end]], end
