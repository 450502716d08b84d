"""Where a key's or a note's tables are: Markdown tables, and lists that are rolled on."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from affray.rules import limits
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.text import fold
from affray.saves.readers.keys.captions import is_caption, is_caption_line
from affray.saves.readers.keys.columns import (
    COUNT_COLUMN,
    WANDERING,
    WrittenTable,
    cells_of,
    has_rolls,
    heading_of,
    is_for_rolls,
    name_in,
    tables_in,
)
from affray.saves.readers.keys.lines import Line, depths_in, level_begun_by, start_of
from affray.saves.readers.keys.list_rows import ListRows
from affray.saves.readers.keys.rolls import (
    NamedDice,
    dice_in,
    dice_of_caption,
    lowest_and_highest,
)
from affray.saves.readers.keys.words import PLACES

_DELIMITER = re.compile(r"[ >]*+\|? *+:?-++:? *+(?>(?:\| *+:?-++:? *+)*)\|?")
_ROOM_COLUMN = re.compile(rf"(?i)(?:{PLACES}|key)s?(?: ?(?:#|no\.?|number))?")
_NUMBER_COLUMN = re.compile(r"(?i)#|no\.?|number|")
_CREATURE_COLUMN = re.compile(r"(?i)(?:monster|creature|foe|npc)s?|enemy|enemies")
_BLOCK_NAME = re.compile(r"(?:^| )(\^[\w-]{1,100})$")
_DESCRIBES = re.compile(r"(?i)\b(?:AC|HD|hp)\b|^[0-9]{1,3}%|^\[[ x]\]|^\*\*[^*]{1,40}(?::\*\*|\*\*:)")
_NO_TABLE = re.compile(
    r"(?i)\b(?:appendi|bestiary|contents|credits|background|introduction|overview|notes|features|see also)"
)
_PROSE_LINES = 14  # between a caption and its table
_BELOW_ANY_HEADING = 7


class Grid(NamedTuple):
    """A Markdown table that is not rolled on."""

    first: int
    end: int
    rooms: list[tuple[int, str, str, str]]  # each one's line, number, title and text, if it lists rooms


def names_for(tables: Sequence[WrittenTable]) -> list[str]:
    """A name for each that no other has."""
    names: dict[str, str] = {}
    for table in tables:
        name = table.name[: limits.NAME_LENGTH].replace("#", "").replace("|", "")
        if fold(name) in names and table.depths:
            name = f"{name}, level {table.depths[0]}"
        while fold(name) in names:
            name = f"{name} {len(names) + 1}"
        names[fold(name)] = name
    return list(names.values())


def _room_row(place: int, header: Sequence[str], cells: Sequence[str]) -> tuple[int, str, str, str]:
    number, _, title = cells[0].partition(" ")
    parts = []
    for heading, cell in zip(header[1:], cells[1:], strict=False):
        if heading.lower() in ("name", "title", "room") and len(header) > 2 and not title:
            title = cell
        elif cell.strip(" -—–"):
            parts.append(f"{heading}: {cell}" if len(header) > 2 else cell)
    return place, number.strip(".):"), title, "\n\n".join(parts)


def _counts_creatures(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first column says how many there are, as in `| 4 | orcs |`, and so numbers no rooms."""
    if "AC" in header:
        return True
    if len(header) < 2 or not (COUNT_COLUMN.fullmatch(header[0]) and _CREATURE_COLUMN.fullmatch(header[1])):
        return False
    return all(re.fullmatch(r"(?i)(?!an? |none)[^\W\d]\D*", heading_of(row[1])) for row in rows)


class TableFinder:
    """Finds a file's tables. In a `note`, which has no rooms, more lists count, and may take its name."""

    def __init__(self, lines: Sequence[Line], note: str = "") -> None:
        self._lines = lines
        self._note = note
        self._lists = ListRows(lines, bool(note))
        self._free_from = 0  # the end of the last table
        self._listed_to = 0  # the end of the last list that might have been one
        self._room_level = 0  # of the heading of the room that the line in hand is in, if any

    def _caption_above(self, place: int) -> int | None:
        """The place of the table's own title, if it has one. A room's or a level's is not its own."""
        for above in range(place - 1, max(self._free_from, place - _PROSE_LINES) - 1, -1):
            line = self._lines[above]
            if WANDERING.search(line.words) and (line.is_title or line.words.endswith(":")):
                return above
            if self._note and line.heading:
                return above
            if start_of(above, line) or level_begun_by(line) is not None:
                return None
            if line.is_title and name_in(line.words) and (line.heading or not line.words.endswith(":")):
                return above
        return None

    def _block_name(self, end: int) -> tuple[str, int]:
        """The `^name` at the end of a table or just under it, by which Obsidian links to it, and its line."""
        for place in range(end - 1, min(len(self._lines), end + 2)):
            text = self._lines[place].text.strip()
            found = _BLOCK_NAME.search(text)
            if found and (place < end or found[1] == text):
                return found[1], place
            if place >= end and text:
                break
        return "", end - 1

    def _prose(self, first: int, end: int) -> str:
        return " ".join(line.words for line in self._lines[first:end])

    def _markdown(self, first: int) -> Iterator[WrittenTable | Grid]:
        """Read the Markdown table that opens here: as tables to roll on, or else as a grid."""
        end = first + 2
        while end < len(self._lines) and "|" in self._lines[end].text:
            end += 1
        header, body = list(map(heading_of, cells_of(self._lines[first].text))), []
        for place in range(first + 2, end):
            text = _BLOCK_NAME.sub("", self._lines[place].text)
            if text.strip(" >|-:"):
                body.append((place, (cells_of(text) + [""] * len(header))[: len(header)]))
        rows = [cells for _, cells in body]
        above = self._caption_above(first)
        caption = self._lines[above].words if above is not None else ""
        columns = zip(header, zip(*rows, strict=True), strict=False)
        is_rolled = is_for_rolls(header[0]) or is_caption(caption) or bool(self._block_name(end)[0])
        is_rolled = is_rolled or any(is_for_rolls(heading) and has_rolls(cells) for heading, cells in columns)
        is_rolled = is_rolled or (len(header) == 1 and (not self._room_level or is_caption(header[0])))
        is_numbered = bool(_NUMBER_COLUMN.fullmatch(header[0]))
        if self._note and is_numbered and "AC" not in header and has_rolls([cells[0] for cells in rows]):
            is_rolled = True
        if not self._note and (_ROOM_COLUMN.fullmatch(header[0]) or (is_numbered and not is_rolled)):
            rooms = [_room_row(place, header, cells) for place, cells in body]
            are_numbered = all(re.search("[0-9]", room[1]) for room in rooms)
            are_rooms = are_numbered and not _counts_creatures(header, rows)
            yield Grid(first, end, rooms if are_rooms else [])
        elif is_rolled and rows:
            begins = first if above is None else above
            name = name_in(caption) or (self._note if not self._free_from else "")
            table = WrittenTable(begins, end, name, dice_of_caption(caption), [])
            yield from tables_in(
                table._replace(prose=self._prose(begins, first), depths=depths_in(caption)), header, rows
            )
        else:
            yield Grid(first, end, [])

    def _bare_list(self, place: int) -> WrittenTable | None:
        """Bare lines are a table if they are a whole note, or are as many as their caption's dice need."""
        line = self._lines[place]
        if not is_caption_line(line):
            rows, end = self._lists.bare_lines_from(0) if place == 0 else ([], 0)
            if len(rows) < 3 or any(re.search("[.,:]$|: ", text) for _, text in rows):
                return None
            if not all(one.is_blank for one in self._lines[end:]):
                return None
            return WrittenTable(0, end, self._note, NamedDice(), rows, is_a_list=True, is_unnumbered=True)
        named = dice_of_caption(line.text)
        has_a_gap = place + 1 < len(self._lines) and self._lines[place + 1].is_blank
        rows, end = self._lists.bare_lines_from(place + 1 + has_a_gap)
        if not named.dice or len(rows) < 2 or len(rows) != len(parse_table_dice(named.dice).totals()):
            return None
        name = name_in(line.words) or self._note
        return WrittenTable(
            place, end, name, named, rows, "", depths_in(line.words), is_a_list=True, is_unnumbered=True
        )

    def _is_above_rolls(self, end: int) -> bool:
        """Whether a table with rolls follows these bullets, which then only introduce it."""
        for place in range(end, min(len(self._lines), end + _PROSE_LINES)):
            line, row = self._lines[place], self._lists.row_at(place)
            if self._opens_a_grid(place):
                return is_for_rolls(heading_of(cells_of(line.text)[0]))
            if row:
                return row[0][0].low != row[0][0].high or start_of(place, line) is None
            if line.is_title and not line.words.endswith(":"):
                return False
        return False

    def _list_under(self, place: int) -> WrittenTable | None:
        """The table that is written as a list under the caption on this line, if there is one."""
        line = self._lines[place]
        caption, is_room = line.words, start_of(place, line) is not None and not self._note
        named = dice_of_caption(line.text[-60:] if is_room else line.text)
        dice = named.dice
        reach = _PROSE_LINES if line.is_title and is_caption(name_in(caption)) else 2
        for first in range(place + 1, min(len(self._lines), place + reach + 1)):
            below, row = self._lines[first], self._lists.row_at(first)
            if below.heading or self._opens_a_grid(first) or level_begun_by(below) is not None:
                return None
            prose = self._prose(place, first)
            if row and (row[0][0].low or 0) <= lowest_and_highest(dice or dice_in(prose) or "2d6")[0]:
                if re.match(r"(?i)in [0-9]", row[1]):  # "1 in 6" says when to roll
                    continue
                rows, end = self._lists.list_from(first, lowest_and_highest(dice)[1] if dice else None)
            elif below.is_bullet and (dice or is_caption(caption)):
                rows, end = self._lists.items_from(first)
                if self._is_above_rolls(end):
                    continue
                is_named = (line.is_title and name_in(caption)) or line.heading or WANDERING.search(caption)
                if dice and len(rows) != lowest_and_highest(dice)[1] and not is_named:
                    return None
            elif (start := start_of(first, below)) and start.strength:
                return None
            else:
                continue
            if len(rows) < 2:
                return None
            name = name_in(caption) if line.is_title and not is_room else ""
            if not name and WANDERING.search(caption):
                name = "Wandering monsters"
            begins = first if is_room or not name else place
            depths = depths_in(caption) if name else ()
            return WrittenTable(
                begins, end, name, named, rows, prose, depths, is_a_list=True, is_unnumbered=not rows[0][0]
            )
        return None

    def _opens_a_grid(self, place: int) -> bool:
        below = self._lines[place + 1].text if place + 1 < len(self._lines) else ""
        return "|" in below and "|" in self._lines[place].text and bool(_DELIMITER.fullmatch(below))

    def _plain_list(self, place: int) -> WrittenTable | None:
        """A list with no caption is a table if it has a block's name, or is all that is under a heading."""
        line = self._lines[place]
        above = next(
            (one for one in range(place - 1, self._free_from - 1, -1) if not self._lines[one].is_blank), None
        )
        if self._lists.row_at(place) and (self._note or line.is_bullet):
            rows, end = self._lists.list_from(place, None)
        else:
            rows, end = [], place
        if len(rows) < 2 and line.is_bullet:
            rows, end = self._lists.items_from(place)
        self._listed_to = end
        heading = self._lines[above] if above is not None and self._lines[above].heading else None
        if heading and not self._note:
            is_its_own = heading.heading > 1 and not self._room_level and level_begun_by(heading) is None
            heading = heading if is_its_own else None
        opens_the_note = bool(self._note) and above is None and not self._free_from
        is_headed = (heading and not _NO_TABLE.search(heading.words)) or opens_the_note
        is_plain = is_headed and not any(_DESCRIBES.search(text) for _, text in rows)
        if len(rows) < 2 or not (is_plain or self._block_name(end)[0]):
            return None
        name = name_in(heading.words) if heading else self._note if not self._free_from else ""
        begins = above if heading and above is not None else place
        return WrittenTable(
            begins, end, name, NamedDice(), rows, is_a_list=True, is_unnumbered=not rows[0][0]
        )

    def _anchored(self, table: WrittenTable, heading: str) -> WrittenTable:
        """With the names by which a link may call it."""
        block, last = self._block_name(table.end)
        rows = table.rows
        if block and rows:
            rows = [*rows[:-1], (rows[-1][0], rows[-1][1].removesuffix(block).rstrip())]
        name = table.name or block[1:].replace("-", " ").capitalize()
        if self._note and not name:  # its caption is only such as "Roll a d6:"
            name = name_in(heading) or self._note
        anchors = tuple(filter(None, (block, heading)))
        return table._replace(name=name, rows=rows, end=max(table.end, last + 1), anchors=anchors)

    def _follow_rooms(self, place: int, line: Line) -> None:
        start = None if self._note else start_of(place, line)
        if start and start.strength and (line.heading or not self._room_level):
            self._room_level = line.heading or _BELOW_ANY_HEADING
        elif 0 < line.heading <= self._room_level:
            self._room_level = 0

    def found(self) -> Iterator[WrittenTable | Grid]:
        """Each table and grid, in the order of the file."""
        heading = ""
        for place, line in enumerate(self._lines):
            if place < self._free_from or line.is_blank:
                continue
            heading = line.words if line.heading else heading
            table = None
            if self._opens_a_grid(place):
                parts = list(self._markdown(place))
            else:
                table = self._list_under(place) if is_caption_line(line) else None
                if not table and place >= self._listed_to and (line.is_bullet or self._note):
                    table = self._plain_list(place)
                if not table and self._note:
                    table = self._bare_list(place)
                parts = [table] if table else []
            parts = [self._anchored(one, heading) if isinstance(one, WrittenTable) else one for one in parts]
            if parts:
                yield from parts
                self._free_from = parts[-1].end
            self._follow_rooms(place, line)
