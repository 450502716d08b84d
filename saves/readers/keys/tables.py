"""Where a key's tables are, and their rows: Markdown tables, and numbered lists under a caption."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from affray.rules.dice.notation import DIE
from affray.saves.readers.keys.lines import Line, depths_in, level_begun_by, start_of
from affray.saves.readers.keys.rolls import RANGE, RowRoll, covers_to, dice_in, roll_of
from affray.saves.readers.keys.words import PLACES, titled
from affray.saves.readers.lists.cells import markdown_tables
from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.prose.labels import meaning_of

WANDERING = re.compile(
    r"\bwander(?:ers|ing(?: (?:monster|encounter|creature|table|check)s?\b| ?(?:$|[(:,-])))"
    r"|\brandom (?:encounter|monster)s?\b|\bencounters? (?:table|\((?:roll )?[0-9]?d)|\bd[0-9]+ encounters\b",
    re.I,
)
_CAPTION = re.compile(r"\brumou?rs\b|\btable\b ?(?:$|[(:])|^table\b|^random\b", re.I)
_ROW = re.compile(rf" *+\(?(?P<roll>{RANGE})(?:[.):]++(?![0-9])|(?= |$))(?: *+[—=|-](?= ))? *+", re.I)
_DELIMITER = re.compile(r"[ >]*+\|? *+:?-++:? *+(?>(?:\| *+:?-++:? *+)*)\|?")
_ROLL_COLUMN = re.compile(rf"(?i)roll\b.*|die|dice\b.*|{DIE}(?!\w).*")
_ROOM_COLUMN = re.compile(rf"(?i)(?:{PLACES}|key)s?(?: ?(?:#|no\.?|number))?")
_NUMBER_COLUMN = re.compile(r"(?i)#|no\.?|number|")
_COUNT_COLUMN = re.compile(r"(?i)#|no\.?|na|qty|count|how many|(?:number|no\.?|#)(?: ?(?:app|enc)\w*\.?)?")
_CREATURE_COLUMN = re.compile(r"(?i)(?:monster|creature|foe|npc)s?|enemy|enemies")
_PROSE_LINES = 14  # between a caption and its table


class WrittenTable(NamedTuple):
    first: int  # the line of its caption, if it has its own
    end: int
    name: str
    dice: str  # if the caption or the header gives them
    rows: list[tuple[RowRoll | None, str]]
    prose: str = ""  # between the caption and the rows
    depths: tuple[int, ...] = ()
    is_a_list: bool = False


class Grid(NamedTuple):
    """A Markdown table that is not rolled on."""

    first: int
    end: int
    rooms: list[tuple[int, str, str, str]]  # each one's line, number, title and text, if it lists rooms


def _name(caption: str) -> str:
    """Less its dice."""
    bare = re.sub(rf"(?i)\((?:[^()]*\W)?{DIE}[^()]*\)|(?:\b(?:roll|dice:) )?\b{DIE}", "", caption)
    return titled(bare.strip(" :,.-—="))


def _row_text(header: Sequence[str], cells: Sequence[str]) -> str:
    """As a GM would write it in a list: how many, what, and then its figures."""
    count, words, figures = "", list[str](), list[str]()
    for heading, cell in zip(header, cells, strict=False):
        if not cell.strip(" -—–"):
            continue
        if _COUNT_COLUMN.fullmatch(heading):
            count = cell + " "
        elif words and meaning_of(heading):
            figures.append(f"{heading} {cell}")
        else:
            words.append(cell)
    first = count + "".join(words[:1]) + (f" ({', '.join(figures)})" if figures else "")
    return "; ".join([first, *words[1:]])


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
    if len(header) < 2 or not (_COUNT_COLUMN.fullmatch(header[0]) and _CREATURE_COLUMN.fullmatch(header[1])):
        return False
    return all(re.fullmatch(r"(?i)(?!an? |none)[^\W\d]\D*", plain("".join(row[1:2]))) for row in rows)


class TableFinder:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._free_from = 0  # the end of the last table

    def _caption_above(self, place: int) -> int | None:
        """A title of the table's own, which a room's or a level's is not."""
        for above in range(place - 1, max(self._free_from, place - _PROSE_LINES) - 1, -1):
            line = self._lines[above]
            if WANDERING.search(line.words) and (line.is_title or line.words.endswith(":")):
                return above
            if start_of(above, line) or level_begun_by(line) is not None:
                return None
            if line.is_title and _name(line.words) and (line.heading or not line.words.endswith(":")):
                return above
        return None

    def _prose(self, first: int, end: int) -> str:
        return " ".join(line.words for line in self._lines[first:end])

    def _markdown(self, first: int) -> Iterator[WrittenTable | Grid]:
        end = first + 2
        while end < len(self._lines) and "|" in self._lines[end].text:
            end += 1
        found = markdown_tables("\n".join(line.text.strip() for line in self._lines[first:end]))
        numbered = [(first + number - 1, cells) for number, cells in (found[0] if found else ())]
        body = [(place, cells) for place, cells in numbered if place > first]
        if not body:
            yield Grid(first, end, [])
            return
        written = numbered[0][1] if numbered[0][0] == first else [""] * len(body[0][1])
        header = [" ".join(plain(cell).split()) for cell in written]
        above = self._caption_above(first)
        caption = self._lines[above].words if above is not None else ""
        is_rolled = _ROLL_COLUMN.fullmatch(header[0]) or _is_caption(caption)
        has_rolls = 2 * sum(roll_of(cells[0]) is not None for _, cells in body) > len(body)
        if _ROOM_COLUMN.fullmatch(header[0]) or (not is_rolled and _NUMBER_COLUMN.fullmatch(header[0])):
            rooms = [_room_row(place, header, cells) for place, cells in body]
            are_numbered = all(re.search("[0-9]", room[1]) for room in rooms)
            are_rooms = are_numbered and not _counts_creatures(header, [cells for _, cells in body])
            yield Grid(first, end, rooms if are_rooms else [])
        elif is_rolled:
            begins = first if above is None else above
            table = WrittenTable(begins, end, _name(caption), dice_in(header[0]) or dice_in(caption), [])
            table = table._replace(prose=self._prose(begins, first), depths=depths_in(caption))
            rows = [cells for _, cells in body]
            if not has_rolls:
                header, rows = ["", *header], [[str(number), *cells] for number, cells in enumerate(rows, 1)]
            yield from _by_columns(table, header, rows)
        else:
            yield Grid(first, end, [])

    def _row_at(self, place: int) -> tuple[RowRoll, str] | None:
        line = self._lines[place]
        if line.heading or not (found := _ROW.match(line.plain)) or not (roll := roll_of(found["roll"])):
            return None
        column = (
            len(line.text[: found.end()].rstrip("*_[`")) if found.end() < len(line.plain) else found.end()
        )
        return roll, line.text[column:].strip()

    def _rows_from(self, first: int, highest: int | None) -> tuple[list[tuple[RowRoll | None, str]], int]:
        """They end where the numbers stop rising, or with the die's last face."""
        rows: list[tuple[RowRoll, str]] = []
        end = first
        for place in range(first, len(self._lines)):
            line, row = self._lines[place], self._row_at(place)
            if line.is_blank:
                continue
            if line.heading or (rows and level_begun_by(line) is not None):
                break
            if rows and not rows[-1][1]:
                rows[-1] = (rows[-1][0], line.text.strip())
            elif (row and not rows) or (
                row and _goes_on(rows[-1][0], row[0], highest, line.after_gap or self._is_room(place, first))
            ):
                rows.append(row)
            elif (
                line.after_gap
                or _is_caption_line(line)
                or ((start := start_of(place, line)) and start.strength)
            ):
                break
            else:
                rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line.text.strip()}")
            end = place + 1
        return list(rows), end

    def _is_room(self, place: int, first: int) -> bool:
        """Whether it is set out otherwise than the first row, or is the next of the rooms above."""
        start, head = start_of(place, self._lines[place]), start_of(first, self._lines[first])
        if not start or not head or start.style != head.style or start.indent < head.indent - 1:
            return True
        above = (start_of(one, self._lines[one]) for one in range(first - 1, max(-1, first - 30), -1))
        room = next((one for one in above if one and one.style == start.style), None)
        return room is not None and room.order[1] + 1 == start.order[1]

    def _bullets_from(self, first: int) -> tuple[list[tuple[RowRoll | None, str]], int]:
        end = first
        while end < len(self._lines) and self._lines[end].is_bullet:
            end += 1
        texts = (line.text.strip()[1:].strip() for line in self._lines[first:end])
        return [(RowRoll(number, number), text) for number, text in enumerate(texts, 1)], end

    def _is_above_rolls(self, end: int) -> bool:
        """Whether a table with rolls follows these bullets, which then only introduce it."""
        for place in range(end, min(len(self._lines), end + _PROSE_LINES)):
            line, row = self._lines[place], self._row_at(place)
            if self._opens_a_grid(place):
                return bool(_ROLL_COLUMN.fullmatch(line.words.strip("| ").partition("|")[0].strip()))
            if row:
                return row[0].low != row[0].high or start_of(place, line) is None
            if line.is_title and not line.words.endswith(":"):
                return False
        return False

    def _list_under(self, place: int) -> WrittenTable | None:
        line = self._lines[place]
        caption, is_room = line.words, start_of(place, line) is not None
        dice = dice_in(line.text[-60:] if is_room else line.text)
        reach = _PROSE_LINES if line.is_title and _is_caption(_name(caption)) else 2
        for first in range(place + 1, min(len(self._lines), place + reach + 1)):
            below, row = self._lines[first], self._row_at(first)
            if below.heading or self._opens_a_grid(first) or level_begun_by(below) is not None:
                return None
            prose = self._prose(place, first)
            if row and (row[0].low or 0) <= covers_to(dice or dice_in(prose) or "2d6")[0]:
                if re.match(r"(?i)in [0-9]", row[1]):  # "1 in 6" says when to roll
                    continue
                rows, end = self._rows_from(first, covers_to(dice)[1] if dice else None)
                if len(rows) < 2 and below.is_bullet:
                    rows, end = self._bullets_from(first)
            elif below.is_bullet and (dice or WANDERING.search(caption)):
                rows, end = self._bullets_from(first)
                if self._is_above_rolls(end):
                    continue
                if dice and len(rows) != covers_to(dice)[1] and not WANDERING.search(caption):
                    return None
            elif (start := start_of(first, below)) and start.strength:
                return None
            else:
                continue
            if len(rows) < 2:
                return None
            name = _name(caption) if line.is_title and not is_room else ""
            if not name and (wandering := WANDERING.search(caption)):
                name = "Wandering monsters" if wandering else ""
            begins = first if is_room or not name else place
            return WrittenTable(
                begins, end, name, dice, rows, prose, depths_in(caption) if name else (), True
            )
        return None

    def _opens_a_grid(self, place: int) -> bool:
        below = self._lines[place + 1].text if place + 1 < len(self._lines) else ""
        return "|" in below and "|" in self._lines[place].text and bool(_DELIMITER.fullmatch(below))

    def found(self) -> Iterator[WrittenTable | Grid]:
        for place, line in enumerate(self._lines):
            if place < self._free_from or line.is_blank:
                continue
            if self._opens_a_grid(place):
                parts = list(self._markdown(place))
            elif _is_caption_line(line) and (table := self._list_under(place)):
                parts = [table]
            else:
                continue
            yield from parts
            self._free_from = parts[-1].end


def _is_caption(words: str) -> bool:
    return bool(WANDERING.search(words) or _CAPTION.search(words) or dice_in(words))


def _is_caption_line(line: Line) -> bool:
    if line.text.rstrip("*_").endswith(":") and (dice_in(line.text[-60:]) or WANDERING.search(line.words)):
        return True
    if not line.is_title or start_of(0, line):
        return False
    words = line.words
    names_its_dice = re.search(rf"(?i)\((?:roll )?{DIE}\)$|^d[0-9%]+\b|\broll {DIE}|dice:", words)
    return bool(names_its_dice or WANDERING.search(words) or _CAPTION.search(words))


def _goes_on(last: RowRoll, roll: RowRoll, highest: int | None, may_be_a_room: bool) -> bool:
    if last.high is None or roll.low is None or roll.low <= (last.low or 0):
        return roll.low is not None and roll.low == last.low != roll.high and not may_be_a_room
    if highest is None:
        return roll.low <= last.high + 1 or not may_be_a_room
    return roll.low <= highest or (roll.low == last.high + 1 and not may_be_a_room)


def _by_columns(table: WrittenTable, header: list[str], body: list[list[str]]) -> Iterator[WrittenTable]:
    """One table, though it be folded into halves side by side; or else one for each level's column."""
    if len(header) > 2 and all(depths_in(heading) for heading in header[1:]):
        for column, heading in enumerate(header[1:], 1):
            rows = [(roll_of(cells[0]), cells[column]) for cells in body if column < len(cells)]
            yield table._replace(name=f"{table.name} {heading}".strip(), rows=rows, depths=depths_in(heading))
        return
    edges = [column for column, heading in enumerate(header) if not column or header[0] == heading != ""]
    rows = [
        (roll_of(cells[left]), _row_text(header[left + 1 : right], cells[left + 1 : right]))
        for left, right in zip(edges, [*edges[1:], len(header)], strict=True)
        for cells in body
        if any(cells[left:right])
    ]
    own_name = _name("".join(header[1:2]))
    is_better = WANDERING.search(own_name) and not WANDERING.search(table.name)
    yield table._replace(name=own_name if is_better or not table.name else table.name, rows=rows)
