"""A key's or a note's tables as they are rolled on: their dice, and what each row gives."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.places import Room, Unread
from affray.rules.model.dungeon.roll_tables import THIS_TABLE, RollTable, TableRow
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import Part, parse_treasure, price_in
from affray.rules.rolling.checking import problems_of, span_text
from affray.rules.rolling.finding import Tables
from affray.rules.rolling.names import headings_of, names_meetings
from affray.rules.text import in_quotes, listed, plural
from affray.saves.readers.keys import words
from affray.saves.readers.keys.columns import WANDERING, WrittenRow, WrittenTable
from affray.saves.readers.keys.contents import ContentsReader
from affray.saves.readers.keys.monsters import NO_FIGURES
from affray.saves.readers.keys.objections import MENTION
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.rolls import NamedDice, RowRoll, closed, dice_for, lowest_and_highest
from affray.saves.readers.keys.row_links import RowLinks
from affray.saves.readers.keys.tables import names_for

_NO_MEETING = re.compile(
    r"(?i)^(?:no|none|nothing|reroll|roll)\b|ing\b|\b(?:sound|noise|wind|draught|draft|track|smell)s?\b"
)
_NOT_FOUND = re.compile(
    r"(?i)\b(?:price|cost|fee|wage|toll|bribe|reward|ransom|sale|shop|stock|rumou?r|gossip|hook)s?\b"
)
_NO_DICE = "it names no dice, and its rolls fit none. Put its dice in its heading."


def _numbered(count: int, dice: NamedDice) -> tuple[NamedDice, Sequence[int]]:
    """The dice for rows that have no rolls of their own, and the roll for each."""
    if not dice.dice:
        return dice._replace(dice=f"d{max(1, count)}"), range(1, count + 1)
    totals = parse_table_dice(dice.dice).totals()
    if len(totals) == count:
        return dice, totals
    problem = f"it has {plural(count, 'row')} for the {len(totals):,} rolls of {dice.dice}. Number its rows."
    return dice._replace(problem=problem), range(1, count + 1)


def _with_its_rolls(
    table: RollTable, found: WrittenTable, dice: NamedDice, rows: list[WrittenRow]
) -> RollTable:
    """The table with its dice, and with rows whose text is still to be read."""
    if len(rows) > limits.TABLE_ROWS:
        problem = f"it is over the limit of {limits.TABLE_ROWS:,} rows."
        return replace(table, problem=problem)
    if found.is_unnumbered:
        dice, numbers = _numbered(len(rows), dice)
        rows = [((RowRoll(number, number),), text) for number, (_, text) in zip(numbers, rows, strict=True)]
    else:
        dice = dice._replace(
            dice=dice_for([roll for rolls, _ in rows for roll in rolls], dice.dice, found.prose)
        )
    if not dice.dice:
        return replace(table, problem=dice.problem or _NO_DICE)
    spans = [(*closed(roll, dice.dice), text) for rolls, text in rows for roll in rolls]
    top = lowest_and_highest(dice.dice)[1]
    if dice.dice in ("d10", "d100") and all(high < top for _, high, _ in spans):
        # Such a die shows its highest face as 0.
        spans += [(top, top, text) for low, _, text in spans if low == 0]
        spans = [(max(1, low), high, text) for low, high, text in spans if high]
    unread = tuple(TableRow(*span) for span in spans)
    return replace(table, dice=dice.dice, rows=unread, adds=dice.adds, problem=dice.problem)


def _unread_table(found: WrittenTable, name: str, note: str) -> RollTable:
    is_wandering = WANDERING.search(name) or re.match(r"(?i)(?:level \w+ )?encounters?\b", name)
    bare = RollTable(name, "", (), bool(is_wandering), found.depths, note=note)
    columns = tuple(
        _with_its_rolls(replace(bare, column=heading), found, dice, rows)
        for heading, dice, rows in found.columns
    )
    if columns and not found.rows:
        return replace(bare, columns=columns, anchors=found.anchors, problem=_pick_one(columns))
    return replace(
        _with_its_rolls(bare, found, found.dice, found.rows), columns=columns, anchors=found.anchors
    )


def _pick_one(columns: Sequence[RollTable]) -> str:
    return f"it has several columns. Pick one with column=: {listed(headings_of(columns), 30)}."


def _are_alternatives(columns: Sequence[RollTable]) -> bool:
    """Whether several columns each give a meeting or another table, as those for terrains do."""
    whole = [
        one for one in columns if 2 * sum(bool(row.monsters or row.links) for row in one.rows) > len(one.rows)
    ]
    return len(whole) > 1


class RowReader:
    """Reads a file's rows. Links may call it by its `own_names`. `note` is its name, or empty for a key."""

    def __init__(
        self,
        rules: Rulebook,
        contents: ContentsReader,
        found: list[WrittenTable],
        own_names: Sequence[str],
        note: str,
    ) -> None:
        self._rules, self._contents, self._found = rules, contents, found
        self._tables = [
            _unread_table(one, name, note) for one, name in zip(found, names_for(found), strict=True)
        ]
        self._of_the_game = Tables(rules, ())
        self._links = RowLinks(self._tables, own_names, self._of_the_game.names() if found else ())
        self.warnings: list[str] = []

    def _is_only_treasure(self, text: str) -> bool:
        try:
            parts = parse_treasure(self._rules, text)
        except AffrayError:
            return False
        # "3", "Level 2" and "Kobold (4d4)" are treasure only where treasure is asked for.
        has_a_coin = price_in(self._rules, text) is not None
        named = (part.what and has_a_coin if isinstance(part, Part) else not part.table for part in parts)
        return bool(parts) and (all(named) or text.lower().startswith("treasure"))

    def _finds(self, text: str, held: Room) -> tuple[str, tuple[str, ...]]:
        """Its treasure and things, if it holds nothing else. Nobody confirms a row, so no guess counts."""
        if self._is_only_treasure(text):
            return text, ()
        rest = text
        for one in held.exact:
            rest = rest[: one.start].ljust(one.end) + rest[one.end :]
        if held.monsters or not re.fullmatch(r"(?i)(?:\W|and\b|plus\b|treasure\b)*", rest):
            return "", ()
        return held.treasure, held.gear

    def _row(self, row: TableRow, table: RollTable) -> TableRow:
        text, links = self._links.read(row.text)
        if links and re.match(r"(?i)(?:re-?)?roll\b|\w{1,3} [-–—] ", text):
            return replace(row, text=text, links=links)
        if _NOT_FOUND.search(table.name) and not (table.wandering or names_meetings(table)):
            return replace(row, text=text, links=links)
        passage = self._contents.define(Passage(re.sub(r"\{[^{}]*\}", " ", text) if links else text))
        held = self._contents.read(passage)
        unread = held.unread
        if not (held.monsters or links):
            # Monsters that would start unticked are flagged.
            doubtful = [one for one in held.proposals if one.kind == "monsters" and one.reason != MENTION]
            unread += tuple(Unread(one.text, one.reason) for one in doubtful if table.wandering)
        is_a_name = 0 < len(passage.texts) < 5 or passage.at(0)[:1].isdigit()
        holds_something = held.monsters or unread or links or held.treasure or held.gear
        if table.wandering and is_a_name and not holds_something:
            is_a_mention = any(one.reason == MENTION for one in held.proposals)
            is_a_thing = not (words.SCENERY | words.CONTAINERS).isdisjoint(passage.texts)
            if not (is_a_mention or is_a_thing or _NO_MEETING.search(passage.plain)):
                unread = (Unread(passage.quote(0, len(text)), NO_FIGURES),)
        treasure, things = "", tuple[str, ...]()
        if not (table.wandering or _NOT_FOUND.search(table.title) or any(link.words for link in links)):
            treasure, things = self._finds(
                re.split(r"(?i),? (?:and |then )*roll ", text)[0] if links else text, held
            )
        unread = () if treasure or things else tuple(Unread(one.text, one.reason) for one in unread)
        return TableRow(row.low, row.high, text, held.monsters, links, unread, treasure, things)

    def _read(self, table: RollTable) -> RollTable:
        columns = tuple(map(self._read, table.columns))
        if _are_alternatives(columns):
            return replace(table, rows=(), columns=columns, problem=_pick_one(columns), are_results=True)
        return replace(table, rows=tuple(self._row(row, table) for row in table.rows), columns=columns)

    def _warnings_about(self, table: RollTable) -> Iterator[str]:
        yield from problems_of(table)
        if table.problem:
            return
        totals = parse_table_dice(table.dice).totals()
        for row in table.rows:
            if (row.low > totals[-1] or row.high < totals[0]) and not table.adds:
                yield f"{table.dice} can't roll {span_text(row.low, row.high)}."
            for link in row.links:
                if link.to != THIS_TABLE and link.to[0] != "#" and not self._of_the_game.named(link.to):
                    yield f"it leads to {in_quotes(link.to.strip('#'))}, which is no table of this file."
            for one in row.unread if table.wandering else ():
                yield f"{in_quotes(one.text)} is unread. {one.reason}"

    def tables(self) -> Iterator[RollTable]:
        """Each of the file's tables, with its rows read."""
        for found, unread in zip(self._found, self._tables, strict=True):
            table = self._read(unread)
            for rolls, text in () if found.is_unnumbered else found.rows:
                if not rolls:
                    self.warnings.append(f"{table.name}: {in_quotes(text)} has no roll that could be read.")
            for one in table.columns if table.columns and not table.rows else (table,):
                self.warnings += [f"{one.title}: {warning}" for warning in self._warnings_about(one)]
            yield table
