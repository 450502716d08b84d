"""A dungeon key, read into its rooms and tables."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Group, Mark, Proposal, RollTable, Room, TableRow
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold, in_quotes, suggestion
from affray.saves.content.encounter import printable_stem
from affray.saves.content.games.finding import sample_path
from affray.saves.content.library import Library
from affray.saves.disk.read import decode, read_bytes
from affray.saves.readers.keys import words
from affray.saves.readers.keys.bestiary import Bestiary
from affray.saves.readers.keys.counts import flag_limits
from affray.saves.readers.keys.finds import Gear
from affray.saves.readers.keys.monsters import Monsters
from affray.saves.readers.keys.outline import Keyed, Outline, outline_of
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.rolls import closed, dice_for, faults_in
from affray.saves.readers.keys.stat_lines import Printed, StatLines
from affray.saves.readers.keys.tables import WANDERING, WrittenTable
from affray.saves.readers.keys.treasure import Treasure

_ROLL_ON = re.compile(
    r"(?i)\b(?:roll|reroll|see|use|consult)\b(?: \w+){0,3}? (?:on|from) (.+)|\b(?:see|use) (.+)"
)
_NO_MEETING = re.compile(
    r"(?i)^(?:no|none|nothing|reroll|roll)\b|ing\b|\b(?:sound|noise|wind|draught|draft)s?\b"
)
_SAY_NOTHING = ("treasure", "each")  # when they are left over in a stat line
_NO_ROOMS = (
    'no rooms or tables were found. Begin each room on a new line with its number, as in "1. Guardroom".'
)


class Adventure(Struct, frozen=True):
    title: str
    rooms: tuple[Room, ...]
    tables: tuple[RollTable, ...]
    warnings: tuple[str, ...] = ()
    powers: tuple[Power, ...] = ()  # that the monsters of all its rooms and tables need

    def room(self, number: str) -> Room:
        if found := next((room for room in self.rooms if fold(room.number) == fold(number)), None):
            return found
        if len(titled := [room for room in self.rooms if fold(room.title) == fold(number) != ""]) == 1:
            return titled[0]
        numbers = (room.number for room in self.rooms)
        raise AffrayError(f"There is no room {in_quotes(number)}. {suggestion(number, numbers)}")


def built_in_adventure(game: GameData) -> Path:
    return sample_path(game, "adventure.md")


class _Reader:
    def __init__(self, rules: Rulebook, library: Library) -> None:
        self._bestiary = Bestiary(rules, library)
        self._stat_lines = StatLines(self._bestiary)
        self._treasure = Treasure(rules)
        self._gear = Gear(self._bestiary.rules)
        self._warnings: list[str] = []

    def _defining(self, passage: Passage) -> tuple[Passage, list[Printed]]:
        printed = self._stat_lines.printed_in(passage)
        for one in printed:
            self._bestiary.define(one.group, passage.number)
        return passage, printed

    def _contents(self, passage: Passage, printed: list[Printed]) -> Room:
        monsters = Monsters(passage, printed, self._bestiary)
        monsters.read_names()
        treasure = self._treasure.read(passage, monsters.found)
        gear = self._gear.read(passage)
        self._treasure.flag_the_rest(passage)
        for piece in (piece for one in printed for piece in one.unread):
            if not passage.is_claimed(piece.start, piece.end) and piece.words.lower() not in _SAY_NOTHING:
                passage.claim(piece.start, piece.end)
                passage.doubt(piece.start, piece.end, "It gave no figure, and is in the monster's notes.")
        monsters.flag_the_rest()
        flag_limits(passage)
        groups = tuple(group for _, group in sorted(monsters.found.items()))
        remarks = tuple(remark for one in printed for remark in one.remarks)
        lines = [Proposal("monsters", f"{one.count} {one.name}", group=one) for one in groups]
        lines += [Proposal("treasure", treasure)] if treasure else []
        lines += [Proposal("thing", one) for one in gear]
        proposals = tuple(replace(one, text=one.line) for one in lines)
        return Room("", unread=passage.unread(), remarks=remarks, proposals=proposals).accepting(proposals)

    def _powers(self, groups: tuple[Group, ...]) -> tuple[Power, ...]:
        return tuple(dict.fromkeys(power for group in groups for power in self._bestiary.powers_for(group)))

    def _room(self, keyed: Keyed, passage: Passage, printed: list[Printed]) -> Room:
        room, marks = self._contents(passage, printed), passage.joined_marks()
        # The title stays in the text only if something was read from it.
        start = 0 if marks and marks[0].start < keyed.title_end else keyed.title_end
        text = keyed.text[start:].lstrip()
        start = len(keyed.text) - len(text)
        return replace(
            room,
            number=keyed.number,
            title=keyed.title[: limits.NAME_LENGTH],
            text=text.rstrip(),
            depth=keyed.depth,
            marks=tuple(Mark(max(0, one.start - start), one.end - start, one.meaning) for one in marks),
            powers=self._powers(room.monsters),
        )

    def _row(self, low: int, high: int, text: str, table: RollTable, names: dict[str, str]) -> TableRow:
        passage = Passage(text)
        other = ""
        if found := _ROLL_ON.search(" ".join(passage.plain.split())):
            other = _table_named(found[1] or found[2], names)
            if (
                not other
                and found[1]
                and "table" in found[1].lower()
                and "this table" not in found[1].lower()
            ):
                passage.doubt(0, len(text), "The key has no table of that name.")
        room = self._contents(passage, self._stat_lines.printed_in(passage))
        unread = room.unread
        is_a_name = 0 < len(passage.texts) < 5 or passage.at(0)[0].isdigit()
        if table.wandering and is_a_name and not (room.monsters or unread or other or room.treasure):
            is_a_thing = not words.OBJECTS.isdisjoint(passage.texts)
            if not (is_a_thing or _NO_MEETING.search(passage.plain)):
                passage.doubt(
                    0, len(text), "If it is a monster, it has no figures in the key or the library."
                )
                unread = passage.unread()
        return TableRow(low, high, text, room.monsters, other, unread)

    def _table(self, found: WrittenTable, table: RollTable, names: dict[str, str]) -> RollTable:
        rows = []
        for roll, text in found.rows:
            if roll is None:
                self._warnings.append(f"{table.name}: {in_quotes(text)} has no roll that could be read.")
            else:
                rows.append(self._row(*closed(roll, table.dice), text, table, names))
        self._warnings += [f"{table.name}: {fault}" for fault in faults_in(rows, table.dice)]
        if table.wandering:
            self._warnings += [
                f"{table.name}: {in_quotes(one.text)} is unread. {one.reason}"
                for row in rows
                for one in row.unread
            ]
        return replace(table, rows=tuple(rows))

    def _tables(self, found: list[WrittenTable]) -> Iterator[RollTable]:
        names: dict[str, str] = {}
        empty = []
        for one in found:
            if len(one.rows) > limits.TABLE_ROWS:
                raise AffrayError(f"{one.name} is over the limit of {limits.TABLE_ROWS:,} rows.")
            name = one.name[: limits.NAME_LENGTH]
            if fold(name) in names and one.depths:
                name = f"{name}, level {one.depths[0]}"
            if fold(name) in names:
                name = f"{name} {len(names) + 1}"
            names[fold(name)] = name
            dice = dice_for([roll for roll, _ in one.rows if roll], one.dice, one.prose)
            is_wandering = WANDERING.search(name) or re.match(r"(?i)(?:level \w+ )?encounters?\b", name)
            empty.append(RollTable(name, dice, (), bool(is_wandering), one.depths))
        for one, table in zip(found, empty, strict=True):
            yield self._table(one, table, names)

    def _check_outside(self, passage: Passage, printed: list[Printed], is_amid: bool) -> None:
        opening = in_quotes(" ".join(passage.plain[:200].split()))
        self._warnings += [f"{in_quotes(one.text)} is in doubt. {one.reason}" for one in passage.unread()]
        if is_amid:
            room = self._contents(passage, printed)
            if room.monsters or room.treasure or room.gear:
                self._warnings.append(f"{opening} is in no room, so its monsters and treasure are left out.")

    def adventure(self, outline: Outline, title: str) -> Adventure:
        # Every stat line is read first, as a monster may be named above its figures.
        outside = [(*self._defining(Passage(text)), is_amid) for text, is_amid in outline.outside]
        for grid in outline.grids:
            for group in self._stat_lines.listed_in(grid):
                self._bestiary.define(group)
        passages = [
            self._defining(Passage(one.text, one.number, one.unseen, one.title_end)) for one in outline.rooms
        ]
        for table in outline.tables:
            for _, text in table.rows:
                self._defining(Passage(text))
        rooms = tuple(self._room(one, *read) for one, read in zip(outline.rooms, passages, strict=True))
        tables = tuple(self._tables(outline.tables))
        for stretch in outside:
            self._check_outside(*stretch)
        in_rooms = (group for room in rooms for group in room.monsters)
        in_tables = (group for table in tables for row in table.rows for group in row.monsters)
        powers = self._powers((*in_rooms, *in_tables))
        return Adventure(outline.title or title, rooms, tables, (*outline.warnings, *self._warnings), powers)


def _table_named(text: str, names: dict[str, str]) -> str:
    """The longest name of a table that these words hold."""
    wanted = fold(text)
    found = [
        name
        for key, name in names.items()
        if (key.removesuffix("table").removeprefix("the") or key) in wanted and key != "table"
    ]
    return max(found, key=len, default="")


def read_key(text: str, rules: Rulebook, library: Library, title: str = "") -> Adventure:
    outline = outline_of(text)
    if not outline.rooms and not outline.tables:
        raise AffrayError(_NO_ROOMS if text.strip() else "it is empty.")
    return _Reader(rules, library).adventure(outline, title)


def read_adventure(path: Path, rules: Rulebook, library: Library) -> Adventure:
    """It takes no lock and writes nothing."""
    data = read_bytes(path, limits.KEY_BYTES)
    try:
        decoded = decode(data)
        adventure = read_key(decoded.text, rules, library, printable_stem(path))
    except AffrayError as error:
        error.place_at(str(path))
        raise
    doubts = decoded.doubts(dict.fromkeys(group.name for room in adventure.rooms for group in room.monsters))
    warnings = (*doubts, *library.problems, *adventure.warnings)
    return replace(adventure, warnings=tuple(dict.fromkeys(warnings))[: limits.PROBLEMS])
