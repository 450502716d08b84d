"""A key cut into its title, its rooms, its tables and whatever stands outside them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes, plural
from affray.saves.readers.keys.columns import WANDERING, WrittenTable
from affray.saves.readers.keys.grids import written_out
from affray.saves.readers.keys.lines import BARE, LISTED, Line, RoomStart, level_begun_by, lines_of, start_of
from affray.saves.readers.keys.numbering import (
    Numbering,
    numbered_paragraphs,
    run_length,
    run_on_past_headings,
    usual_kind,
)
from affray.saves.readers.keys.pasted import as_written
from affray.saves.readers.keys.tables import Grid, TableFinder
from affray.saves.readers.keys.words import SMALL, titled
from affray.saves.readers.stat_lines.markup import plain

_APPENDIX = re.compile(
    r"(?i)appendi[xc].*|bestiary.*|(?:new |the )?(?:monster|creature|npc|stat)s?"
    r"(?: (?:stats|statistics|blocks|lines|list|roster))?|statistics|conclusion|aftermath|epilogue|credits"
)
_PREFACE = re.compile(
    r"(?i)(?:[0-9]+\W+)?(?:\w+ )?(?:introduction|background|overview|hooks?|history|notes|contents|"
    r"rules|goals"
    r"|objectives|factions|timeline|conclusion|appendix.*)"
)
_PART_OF_A_ROOM = re.compile(r"(?i)(?:treasure|loot|traps?|tactics|exits?|doors?|features?|development)\b")
_TITLE_END = re.compile(r"[.:!](?=\s|$)|\s-+\s|—|$")
_SHARED_NUMBERS = re.compile(r" *[0-9]{1,4}(?: ?(?:,|&|and|/) ?[0-9]{1,4})+[.):] ")
_LETTERED = re.compile(r"[A-Z][.)] +[^a-z]{3,}")
_LONGEST_TITLE = 6  # words, where it shares its line with the room's text


RoomsAre = Literal["headings", "paragraphs"]


class OutlineChoice(NamedTuple):
    """One of two likely ways to cut a key into rooms."""

    rooms_are: RoomsAre
    rooms: int  # how many that gives
    is_used: bool

    def __str__(self) -> str:
        return plural(self.rooms, "heading" if self.rooms_are == "headings" else "numbered paragraph")


class Keyed(NamedTuple):
    """A room, before its text is read."""

    place: int
    number: str
    title: str
    text: str  # all that follows its number
    title_end: int = 0  # in the text
    unseen: tuple[tuple[int, int], ...] = ()  # the tables in the text
    depth: int = 0


class Outline(NamedTuple):
    title: str
    rooms: list[Keyed]
    tables: list[WrittenTable]
    grids: list[str]  # the text of each table that is not rolled on
    outside: list[tuple[str, bool]]  # each stretch in no room, and whether it stands among the rooms
    warnings: list[str]
    choices: tuple[OutlineChoice, ...] = ()  # none, or two


def _title_end(text: str, words_begin: int) -> int:
    """Markup that opens straight before the room's first word stays with it."""
    return len(re.sub(r"\s[*_\[`]*$", "", text[:words_begin]))


def _title_of(line: Line, column: int, has_more: bool) -> tuple[str, int]:
    """With where it ends, in what follows the number."""
    rest = line.plain[column:]
    if line.heading:
        return titled(rest.strip(" .:")), len(line.text) - column
    end = _TITLE_END.search(rest)
    assert end
    length, bold = end.start(), re.match(r"(\s*(?:\*\*)?[^*]+)\*\*", line.text[column:])
    if bold and bold.end(1) < length and re.match(r" *[A-Z0-9]", rest[bold.end() :]):
        length = bold.end(1)
    words, after = rest[:length].split(), rest[length:].lstrip(" .:!—-")
    is_wrapped = not end[0] and has_more and bool(words) and words[-1] in SMALL
    if not 0 < len(words) <= _LONGEST_TITLE or is_wrapped or re.search(r"[0-9(]", rest[:length]):
        return "", 0
    if not (after or has_more) and words[0].lower() in SMALL - {"the"}:
        return "", 0
    return titled(rest[:length]), _title_end(line.text[column:], len(rest) - len(after))


class _Cutter:
    def __init__(
        self, lines: Sequence[Line], parts: Sequence[WrittenTable | Grid], rooms_are: RoomsAre | None = None
    ) -> None:
        self._lines, self._parts = lines, parts
        self._part_at = {place: part for part in parts for place in range(part.first, part.end)}
        self._warnings: list[str] = []
        free = [
            (place, line)
            for place, line in enumerate(lines)
            if line.plain and place not in self._part_at and not line.is_fenced
        ]
        self._starts = {place: start for place, line in free if (start := start_of(place, line))}
        if rooms_are:
            are_headings = rooms_are == "headings"
            self._starts = {at: one for at, one in self._starts.items() if bool(one.style[0]) == are_headings}
        self._titles = {place: line.words.strip(" :=-") for place, line in free if line.is_title}
        self._repeated = Counter(title.lower() for title in self._titles.values())
        self._levels = {
            place: depth
            for place, line in free
            if place not in self._starts and (depth := level_begun_by(line)) is not None
        }
        self._level_places = list(self._levels)
        # "B. GNOLL DEN" begins a part of the dungeon, if "A." stands above the first room.
        lettered = [place for place, title in self._titles.items() if _LETTERED.fullmatch(title)]
        self._lairs = set(lettered) if lettered and lettered[0] < min(self._starts, default=0) else set()
        for place, line in free:
            if _SHARED_NUMBERS.match(line.plain) and (line.after_gap or lines[place - 1].text.endswith(".")):
                self._warn(place, "has several numbers, and is not read as a room. Give each its own line.")

    def _warn(self, place: int, problem: str) -> None:
        self._warnings.append(f"{in_quotes(self._lines[place].words)} {problem}")

    def _level_above(self, place: int) -> int | None:
        index = bisect_right(self._level_places, place)
        return self._level_places[index - 1] if index else None

    def _depth_at(self, place: int) -> int:
        above = self._level_above(place)
        if above is None:  # what stands before Level 2 is level 1, whatever it is called
            return max(0, next(iter(self._levels.values()), 0) - 1)
        return self._levels[above]

    def _without_prefaces(self, starts: list[RoomStart]) -> list[RoomStart]:
        """Less numbered chapters, and the list under a title such as Hooks, if the rooms begin elsewhere."""
        starts = [one for one in starts if not (one.style[0] and _PREFACE.fullmatch(self._titles[one.place]))]
        if sum(one.order[1] == 1 and one.strength > BARE for one in starts) < 2:
            return starts
        places, dropped = [one.place for one in starts], set[int]()
        titles = [place for place in self._titles if place not in self._starts]
        for place, following in zip(titles, [*titles[1:], len(self._lines)], strict=False):
            index, title = bisect_right(places, place), self._titles[place]
            if index < len(starts) and places[index] < following and starts[index].strength == LISTED:
                is_aside = _PREFACE.fullmatch(title) or _APPENDIX.fullmatch(title)
                if is_aside and starts[index].number == "1":
                    dropped.update(places[index : index + run_length(starts, index)])
        return [one for one in starts if one.place not in dropped]

    def _room_starts(self) -> list[RoomStart]:
        starts, rooms = self._without_prefaces(list(self._starts.values())), list[RoomStart]()
        if not starts:
            return []
        surest = usual_kind(starts)[0]
        if surest == BARE and any(isinstance(part, Grid) and part.rooms for part in self._parts):
            return []
        for level, group in groupby(starts, lambda one: self._level_above(one.place)):
            own = list(group)
            strength = usual_kind(own)[0]
            if strength < surest and (strength == BARE or (level is None and strength == LISTED)):
                continue
            found, passed = Numbering(self._lines, own).sorted_out()
            rooms += found
            for one in passed:
                self._warn(
                    one.place, f"is not read as room {one.number}. If it is one, set it out as the rest."
                )
        if surest == BARE and any(one.number.isdigit() for one in rooms):
            self._warnings.append(
                "The rooms' numbers look like counts. Check them, or put a full stop after each."
            )
        return rooms

    def _ends_room(self, place: int, room: RoomStart, is_last: bool) -> bool:
        line = self._lines[place]
        if place in self._levels or place in self._lairs:
            return True
        part = self._part_at.get(place)
        if isinstance(part, Grid) and part.rooms:
            return True
        if line.heading and room.style[0]:
            return line.heading <= room.style[0]
        if isinstance(part, WrittenTable) and part.first == place:
            return bool(line.heading or (WANDERING.search(part.name) and not room.style[0]))
        title = self._titles.get(place, "")
        if not title or self._repeated[title.lower()] > 1 or _PART_OF_A_ROOM.match(title):
            return False
        is_appendix = _APPENDIX.fullmatch(title) or _PREFACE.fullmatch(title) or WANDERING.search(title)
        return bool(line.heading or (is_last and line.after_gap and is_appendix and not room.style[0]))

    def _text_of(self, grid: Grid) -> str:
        return "\n".join(line.text.strip() for line in self._lines[grid.first : grid.end])

    def _with_depths(self, rooms: list[Keyed]) -> list[Keyed]:
        """Where room 4-1 stands under Level 4, room 4-6 is on that level wherever it stands."""
        rooms = [room._replace(depth=self._depth_at(room.place)) for room in rooms]
        prefixes = [re.fullmatch(r"([0-9]{1,2})[-.][0-9]+\w?", room.number) for room in rooms]
        agreeing = [
            int(prefix[1]) == room.depth
            for room, prefix in zip(rooms, prefixes, strict=True)
            if prefix and self._level_above(room.place) is not None
        ]
        if not any(agreeing):
            return rooms
        return [
            room._replace(depth=int(prefix[1])) if prefix else room
            for room, prefix in zip(rooms, prefixes, strict=True)
        ]

    def _keyed(self, room: RoomStart, end: int) -> Keyed:
        first, below = self._lines[room.place], self._lines[room.place + 1 : end]
        if len(first.text) + sum(len(line.text) + 1 for line in below) > limits.ROOM_LENGTH:
            raise AffrayError(f"room {room.number} is over the limit of {limits.ROOM_LENGTH:,} characters.")
        text, unseen = first.text[room.column :], []
        for place, line in enumerate(below, room.place + 1):
            part = self._part_at.get(place)
            if isinstance(part, Grid):
                if place == part.first:
                    text += "\n" + written_out(self._text_of(part))
                continue
            if part:
                unseen.append((len(text) + 1, len(text) + 1 + len(line.text)))
            text += "\n" + line.text
        title, title_end = _title_of(first, room.column, any(line.text for line in below))
        return Keyed(room.place, room.number, title, text, title_end, tuple(unseen))

    def _numbered_apart(self, rooms: list[Keyed]) -> Iterator[Keyed]:
        """Where the numbers begin again, the level goes in front. Rooms above keep their numbers."""
        runs: list[list[Keyed]] = []
        for room in rooms:
            begins = (
                not runs or room.depth != runs[-1][-1].depth or (room.number == "1" and len(runs[-1]) > 1)
            )
            runs += [[]] if begins else []
            runs[-1].append(room)
        used: set[str] = set()
        for index, run in enumerate(runs, 1):
            clashes = any(room.number.lower() in used for room in run)
            is_a_level = index > 1 and run[0].depth not in (0, runs[index - 2][0].depth)
            prefix = f"{run[0].depth if is_a_level else index}-" if clashes else ""
            if clashes and not is_a_level:
                self._warn(run[0].place, f"begins the numbers again, so it is room {prefix}{run[0].number}.")
            for room in run:
                number, copies = prefix + room.number, 1
                while number.lower() in used:
                    copies += len(used) if copies > 20 else 1  # a long run of twins needn't try each
                    number = f"{prefix}{room.number}.{copies}"
                if copies > 1:
                    self._warn(room.place, f"has the number of an earlier room, so it is room {number}.")
                used.add(number.lower())
                yield room._replace(number=number)

    def _placed_tables(self, rooms: list[Keyed], owners: dict[int, int]) -> Iterator[WrittenTable]:
        tables = [part for part in self._parts if isinstance(part, WrittenTable)]
        numbers = {room.place: room.number for room in rooms}
        wandering = sum(bool(WANDERING.search(table.name)) for table in tables)
        for table in tables:
            level = self._level_above(table.first)
            if level is not None and not table.depths and self._levels[level]:
                is_under = 0 < self._lines[level].heading < (self._lines[table.first].heading or 7)
                closes_the_key = wandering < 2 and bool(rooms) and table.first > rooms[-1].place
                if is_under or not closes_the_key:
                    table = table._replace(depths=(self._levels[level],))
            room = numbers.get(owners.get(table.first, -1))
            yield table._replace(name=table.name or (f"Room {room}" if room else "Table"))

    def _title(self, first_room: int) -> str:
        above = [
            place
            for place, title in self._titles.items()
            if place < first_room and not (place in self._levels and len(title.split()) < 3)
        ]
        opening = next((place for place, line in enumerate(self._lines) if not line.is_blank), 0)
        chief = [place for place in above if self._lines[place].heading == 1 or place == opening]
        place = min(chief, key=lambda one: not self._lines[one].heading, default=None)
        return "" if place is None else titled(self._titles[place])[: limits.NAME_LENGTH]

    def _is_a_section(self, place: int) -> bool:
        """Its title names no monster."""
        return place in self._levels or bool(_APPENDIX.fullmatch(self._titles.get(place, "")))

    def _outside(self, owners: dict[int, int]) -> Iterator[tuple[str, bool]]:
        def is_outside(place: int) -> bool:
            return place not in owners and place not in self._part_at

        for outside, group in groupby(range(len(self._lines)), is_outside):
            if outside:
                places = list(group)
                is_amid = (
                    places[0] - 1 in owners and places[-1] + 1 in owners and places[0] not in self._levels
                )
                kept = (self._lines[place].text for place in places if not self._is_a_section(place))
                yield "\n".join(kept), is_amid

    def likely_rooms(self) -> RoomsAre | None:
        """Which are likelier to be the rooms, if both the headings and the paragraphs could be."""
        starts = list(self._starts.values())
        paragraphs = numbered_paragraphs(starts)
        if not paragraphs:
            return None
        return "paragraphs" if run_on_past_headings(paragraphs, starts) else "headings"

    def outline(self) -> Outline:
        starts = self._room_starts()
        grids = [part for part in self._parts if isinstance(part, Grid)]
        numbers = {start.number for start in starts}
        rooms = [
            Keyed(place, number, titled(plain(title)), text)
            for grid in grids
            for place, number, title, text in grid.rooms
            if number not in numbers  # or else the table only sums up the key
        ]
        if len(starts) + len(rooms) > limits.ROOMS:
            raise AffrayError(f"{len(starts) + len(rooms):,} rooms is over the limit of {limits.ROOMS:,}.")
        owners: dict[int, int] = {}  # the room that each line is in
        for start, limit in zip(starts, [*(one.place for one in starts[1:]), len(self._lines)], strict=False):
            is_last = limit == len(self._lines) or self._level_above(limit) != self._level_above(start.place)
            ends = (one for one in range(start.place + 1, limit) if self._ends_room(one, start, is_last))
            end = next(ends, limit)
            owners |= dict.fromkeys(range(start.place, end), start.place)
            rooms.append(self._keyed(start, end))
        rooms = list(self._numbered_apart(self._with_depths(sorted(rooms))))
        tables = list(self._placed_tables(rooms, owners))
        if not any(WANDERING.search(table.name) for table in tables):
            for place, line in enumerate(self._lines):
                if place not in self._part_at and WANDERING.match(line.plain.lstrip()):
                    self._warn(place, "has no table under it that could be read. Give each row its own line.")
        return Outline(
            self._title(rooms[0].place if rooms else len(self._lines)),
            rooms,
            tables,
            [self._text_of(one) for one in grids if not one.rooms and one.first not in owners],
            list(self._outside(owners)),
            self._warnings,
        )


def _cut(lines: list[Line], parts: list[WrittenTable | Grid], rooms_are: RoomsAre | None) -> Outline:
    cutter = _Cutter(lines, parts)
    likely = cutter.likely_rooms()
    if likely is None:
        return cutter.outline()
    by_headings = (cutter if likely == "headings" else _Cutter(lines, parts, "headings")).outline()
    by_paragraphs = _Cutter(lines, parts, "paragraphs").outline()
    if len(by_paragraphs.rooms) <= len(by_headings.rooms):
        return by_headings
    outlines: dict[RoomsAre, Outline] = {"headings": by_headings, "paragraphs": by_paragraphs}
    used = rooms_are or likely
    choices = (OutlineChoice(name, len(one.rooms), name == used) for name, one in outlines.items())
    return outlines[used]._replace(choices=tuple(choices))


def outline_of(text: str, rooms_are: RoomsAre | None = None) -> Outline:
    """Cut a key up. `rooms_are` picks between two likely outlines, and is ignored where there is one."""
    if text.count("\n") > limits.KEY_LINES:
        raise AffrayError(f"it is over the limit of {limits.KEY_LINES:,} lines.")
    lines = lines_of(as_written(text))
    if not any(start_of(0, line) for line in lines if not line.is_fenced):  # the whole key is in a fence
        lines = [line._replace(is_fenced=False) for line in lines]
    parts = list(TableFinder(lines).found())
    outline = _cut(lines, parts, rooms_are)
    lists = [
        one
        for one in parts
        if isinstance(one, WrittenTable) and one.is_a_list and not (one.dice.dice or one.is_unnumbered)
    ]
    if outline.rooms or not lists:
        return outline
    # With no rooms, a list that only followed some words about wandering monsters may be the key itself.
    longest = max(lists, key=lambda table: len(table.rows))
    if sum(len(text.split()) for _, text in longest.rows) <= _LONGEST_TITLE * len(longest.rows):
        return outline
    other = _cut(lines, [one for one in parts if one is not longest], rooms_are)
    return other if other.rooms else outline


def outline_of_note(text: str, note: str) -> Outline:
    """Cut up a note of the library, which has tables and no rooms."""
    if text.count("\n") > limits.KEY_LINES:
        raise AffrayError(f"it is over the limit of {limits.KEY_LINES:,} lines.")
    lines = lines_of(text)
    tables, grids, outside = [], [], []
    reached = depth = 0
    for part in TableFinder(lines, note).found():
        outside += lines[reached : part.first]
        for line in lines[reached : part.first + 1]:
            depth = level_begun_by(line) or depth
        reached = part.end
        if isinstance(part, Grid):
            grids.append("\n".join(line.text.strip() for line in lines[part.first : part.end]))
        else:
            tables.append(
                part._replace(name=part.name or note, depths=part.depths or ((depth,) if depth else ()))
            )
    rest = "\n".join(line.text for line in (*outside, *lines[reached:]))
    return Outline(note, [], tables, grids, [(rest, False)], [])
