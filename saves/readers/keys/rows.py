"""A key's tables as they are rolled on: each row's monsters, and the table that it leads to."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import RollTable, TableRow, Unread
from affray.rules.text import fold, in_quotes
from affray.saves.readers.keys import words
from affray.saves.readers.keys.contents import ContentsReader
from affray.saves.readers.keys.lines import depths_in
from affray.saves.readers.keys.monsters import NO_FIGURES
from affray.saves.readers.keys.objections import MENTION
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.rolls import closed, dice_for, faults_in
from affray.saves.readers.keys.tables import WANDERING, WrittenTable

_ROLL_ON = re.compile(
    r"(?i)\b(?:roll|reroll|see|use|consult)\b(?: \w+){0,3}? (?:on|from) (.+)|\b(?:see|use) (.+)"
)
_NO_MEETING = re.compile(
    r"(?i)^(?:no|none|nothing|reroll|roll)\b|ing\b|\b(?:sound|noise|wind|draught|draft|track|smell)s?\b"
)


def _table_named(text: str, tables: list[RollTable]) -> str:
    """The longest name of a table that these words hold, or else the named level's wanderers."""
    wanted = fold(text)
    found = []
    for table in tables:
        name = fold(table.name)
        if name != "table" and (name.removesuffix("table").removeprefix("the") or name) in wanted:
            found.append(table.name)
    depths = set(depths_in(text))
    of_the_level = [table.name for table in tables if table.wandering and depths & set(table.depths)]
    if of_the_level and all(WANDERING.search(name) for name in found):
        return of_the_level[0]
    return max(found, key=len, default="")


def _without_rows(found: list[WrittenTable]) -> list[RollTable]:
    """Each with its dice, and a name that no other has."""
    names: set[str] = set()
    tables = []
    for one in found:
        if len(one.rows) > limits.TABLE_ROWS:
            raise AffrayError(f"{one.name} is over the limit of {limits.TABLE_ROWS:,} rows.")
        name = one.name[: limits.NAME_LENGTH]
        if fold(name) in names and one.depths:
            name = f"{name}, level {one.depths[0]}"
        if fold(name) in names:
            name = f"{name} {len(names) + 1}"
        names.add(fold(name))
        dice = dice_for([roll for roll, _ in one.rows if roll], one.dice, one.prose)
        is_wandering = WANDERING.search(name) or re.match(r"(?i)(?:level \w+ )?encounters?\b", name)
        tables.append(RollTable(name, dice, (), bool(is_wandering), one.depths))
    return tables


class RowReader:
    def __init__(self, contents: ContentsReader, found: list[WrittenTable]) -> None:
        self._contents, self._found = contents, found
        self._tables = _without_rows(found)
        self.warnings: list[str] = []

    def _row(self, low: int, high: int, text: str, table: RollTable) -> TableRow:
        passage = self._contents.define(Passage(text))
        other = ""
        onward = _ROLL_ON.search(" ".join(passage.plain.split()))
        if onward:
            other = _table_named(onward[1] or onward[2], self._tables)
            named = (onward[1] or "").lower()
            if not other and "table" in named and "this table" not in named:
                passage.flag(0, len(text), "The key has no table of that name.")
        held = self._contents.read(passage)
        unread = held.unread
        if not (held.monsters or other):
            # Nobody confirms a row, so monsters that would start unticked are flagged.
            doubtful = [one for one in held.proposals if one.kind == "monsters" and one.reason != MENTION]
            unread += tuple(Unread(one.text, one.reason) for one in doubtful if table.wandering)
        is_a_name = 0 < len(passage.texts) < 5 or passage.at(0)[0].isdigit()
        holds_something = held.monsters or unread or other or held.treasure or held.gear
        if table.wandering and is_a_name and not holds_something:
            is_a_mention = any(one.reason == MENTION for one in held.proposals)
            is_a_thing = not (words.SCENERY | words.CONTAINERS).isdisjoint(passage.texts)
            if not (is_a_mention or is_a_thing or _NO_MEETING.search(passage.plain)):
                unread = (Unread(passage.quote(0, len(text)), NO_FIGURES),)
        return TableRow(
            low, high, text, held.monsters, other, tuple(Unread(one.text, one.reason) for one in unread)
        )

    def _table(self, found: WrittenTable, table: RollTable) -> RollTable:
        rows = []
        for roll, text in found.rows:
            if roll is None:
                self.warnings.append(f"{table.name}: {in_quotes(text)} has no roll that could be read.")
            else:
                rows.append(self._row(*closed(roll, table.dice), text, table))
        self.warnings += [f"{table.name}: {fault}" for fault in faults_in(rows, table.dice)]
        if table.wandering:
            self.warnings += [
                f"{table.name}: {in_quotes(one.text)} is unread. {one.reason}"
                for row in rows
                for one in row.unread
            ]
        return replace(table, rows=tuple(rows))

    def tables(self) -> Iterator[RollTable]:
        """Each of the key's tables, with its rows read."""
        for found, table in zip(self._found, self._tables, strict=True):
            yield self._table(found, table)
