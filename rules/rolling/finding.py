"""Finding a table by its name or by a link. The GM's own takes the place of the game's."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import THIS_TABLE, Link, RollTable, TableRow
from affray.rules.model.rulebook import Rulebook
from affray.rules.rolling.names import anchored, column_of, is_note_called, name_key, table_meant
from affray.rules.rolling.of_the_game import game_table, outdoor_list, outdoor_title, spell_tables, title_of
from affray.rules.text import in_quotes, suggestion

LOW = "low "  # before the name of a table of things for characters of the first levels
_NAMED_BY_USE = ("potion", "ring", "scroll", "wand")  # so that a row may say only "Healing"
_NOTHING = re.compile(r"(?i)(?:nothing\b.*|no (?:treasure|magic)\b.*|none|empty)?\W*")
_DESCRIPTION = re.compile(r"(?<!\bvs)\. |: | [-–—] |\.$")


class Tables:
    """Every table that can be rolled on."""

    def __init__(self, rules: Rulebook, own: Sequence[RollTable]) -> None:
        self._rules = rules
        self._own = own
        rolled = (name for name, table in rules.tables.items() if table.shape.gives and table.rows)
        self._of_the_game = {name_key(name): name for name in rolled}
        self._outdoors = {name_key(outdoor_title(name)): name for name in rules.tables["outdoor_lists"].rows}
        self._found: dict[tuple[str, str, bool], RollTable] = {}

    @cached_property
    def _spells(self) -> list[RollTable]:
        return spell_tables(self._rules)

    def names(self, own_names: Sequence[str] | None = None) -> list[str]:
        """List the tables: the GM's first, and then those of the game's that they don't replace."""
        names = [table.name for table in self._own] if own_names is None else list(own_names)
        replaced = set(map(name_key, names))
        others = [*map(title_of, self._of_the_game.values()), *map(outdoor_title, self._outdoors.values())]
        others += [table.name for table in self._spells]
        return [
            *dict.fromkeys(names),
            *(name for name in others if name_key(name.lower().removeprefix(LOW)) not in replaced),
        ]

    def own(self, name: str) -> RollTable | None:
        """The GM's table of that name."""
        return next((table for table in self._own if name_key(table.name) == name_key(name)), None)

    def named(self, name: str) -> RollTable | None:
        """The table of that whole name. A table that the GM has changed serves the low levels too."""
        usual = name[len(LOW) :] if name.lower().startswith(LOW) and not self.own(name) else name
        built_in = self._of_the_game.get(name_key(usual), "")
        if built_in and (self.own(usual) or self._rules.tables[built_in].origin == "house"):
            name = usual
        own, built_in = self.own(name), self._of_the_game.get(name_key(name), "")
        if own and built_in and self._rules.tables[built_in].shape.gives == "things":
            return self.as_things(own)
        if own or built_in:
            return own or game_table(self._rules, built_in)
        if name_key(name) in self._outdoors:
            return outdoor_list(self._rules, self._outdoors[name_key(name)])
        return next((table for table in self._spells if name_key(table.name) == name_key(name)), None)

    def typed(self, name: str, column: str = "") -> RollTable:
        """The table that the GM means by a name or a part of one. Raises AffrayError if there is none."""
        name, column = table_meant(self.names(), name, column)
        table = self.named(name)
        assert table
        return column_of(table, column) if column else table

    def _in_a_note(self, source: RollTable, note: str, anchor: str) -> RollTable | None:
        if note:
            return anchored([table for table in self._own if is_note_called(table.note, note)], anchor)
        return anchored([table for table in self._own if table.note == source.note], anchor)

    def led_to(self, source: RollTable, link: Link) -> RollTable:
        """The table that a row of `source` leads to. Raises AffrayError if the link is broken."""
        if link.to == THIS_TABLE:
            return source
        of_things = source.of_things and not link.words
        if (source.note, link.to, of_things) not in self._found:
            table = self._followed(source, link.to)
            self._found[source.note, link.to, of_things] = usual_column(
                self.as_things(table) if of_things else table
            )
        return self._found[source.note, link.to, of_things]

    def _followed(self, source: RollTable, link: str) -> RollTable:
        place, _, column = link.partition("|")
        note, is_in_a_note, anchor = place.partition("#")
        table = self._in_a_note(source, note, anchor) if is_in_a_note else self.named(place)
        if table is None:
            advice = "" if is_in_a_note else suggestion(place, self.names())
            if not advice.startswith("Did"):
                advice = "Correct that row, or name the table's folder in your library."
            raise AffrayError(
                f"The table {in_quotes(source.title)} has a broken link: "
                f"there is no table {in_quotes(place.strip('#'))}. {advice}"
            )
        return column_of(table, column) if column else table

    def _thing_row(self, table: RollTable, row: TableRow) -> TableRow:
        """Make a row that is only text give the thing, or lead to the table, that it names."""
        is_onward = any(not link.words for link in row.links)
        if row.things or row.treasure or is_onward or _NOTHING.fullmatch(row.text):
            return row
        for name in (row.text, f"magic {row.text}"):
            if name_key(name) in self._of_the_game and name_key(name) != name_key(table.name):
                return replace(row, links=(Link(name),))
        name = row.text if row.links else _DESCRIPTION.split(row.text)[0][: limits.NAME_LENGTH - 12]
        sort = singular(table.name.lower().removesuffix(" table")).rpartition(" ")[2]
        if sort in _NAMED_BY_USE and sort not in name.lower() and not self._rules.find_thing(name):
            name = f"{sort.capitalize()} of {name}"
        return replace(row, monsters=(), unread=(), things=(name,))

    def as_things(self, table: RollTable) -> RollTable:
        """The GM's table as a step of a hoard, where a row that is only text names a thing."""
        if table.of_things or table.wandering:
            return table
        columns = tuple(map(self.as_things, table.columns))
        if table.rows and columns and not table.problem:  # the other columns only describe the thing
            return replace(table, rows=columns[0].rows, columns=columns, of_things=True)
        rows = tuple(self._thing_row(table, row) for row in table.rows)
        return replace(table, rows=rows, columns=columns, of_things=True)


def usual_column(table: RollTable) -> RollTable:
    """The table itself or, if it has several columns of rolls, the one that reaches the most rows."""
    if table.rows or table.are_results or not table.columns:
        return table
    return max(table.columns, key=lambda column: len(column.rows))
