"""Rolling on a table, and on each that it leads to."""

from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.scene import Scene
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.dungeon.roll_tables import THIS_TABLE, RollTable, TableRow
from affray.rules.model.events import Term, total
from affray.rules.rolling.checking import check_table, too_deep
from affray.rules.rolling.finding import Tables
from affray.rules.rolling.links import ignores_itself
from affray.rules.rolling.throwing import throw
from affray.rules.text import in_quotes


class Result(NamedTuple):
    """A row that came up, with its blanks filled."""

    table: RollTable
    row: TableRow
    fills_a_blank: bool = False


def tables_of(scene: Scene) -> Tables:
    """The game's tables, and the campaign's copy of the GM's."""
    return Tables(scene.rules, scene.campaign.tables if scene.campaign else ())


def row_for(table: RollTable, rolled: int) -> TableRow:
    """The row for a total. One that a modifier takes past either end gives the row at that end."""
    reached = [row for row in table.rows if row.low <= rolled]
    if reached:
        return max(reached, key=lambda row: row.low)
    return min(table.rows, key=lambda row: row.low)


class Roller:
    """Makes one command's rolls on tables. Those that a row leads to are called `onward_name`."""

    def __init__(self, scene: Scene, onward_name: str = "next") -> None:
        self.tables = tables_of(scene)
        self._scene = scene
        self._onward_name = onward_name
        self._checked: list[RollTable] = []
        self._rolls = 0

    def roll(self, table: RollTable, name: str, mod: int | None = None, each: bool = False) -> list[Result]:
        """Each row that comes up on the way down. Raises AffrayError, before any roll, for a bad table."""
        if table not in self._checked:
            check_table(self.tables, table)
            self._checked.append(table)
        if table.adds and mod is None:
            raise AffrayError(
                f"The dice of the table {in_quotes(table.title)} add {table.adds}. "
                "Roll on it by name, and give that figure as mod=."
            )
        return self._roll([table], name, each, mod or 0)

    def _row(self, table: RollTable, name: str, each: bool, mod: int) -> TableRow:
        self._rolls += 1
        if self._rolls > limits.TABLE_ROLLS:
            raise AffrayError(
                f"That is over the limit of {limits.TABLE_ROLLS:,} rolls on tables in one step."
            )
        dice = parse_table_dice(table.dice)
        terms = (*throw(self._scene, name, dice, f"on {table.title}", each), Term(mod, "mod"))
        row = row_for(table, total(terms))
        text = row.text
        for link in row.links:
            if link.words:
                text = text.replace(link.words, "…", 1)
        words = (table.title, text or "nothing")
        self._scene.emit(kinds.TABLE_ROLL, sums=(terms,), words=words, stand_in=table.stand_in)
        return row

    def _takes_every_face(self, table: RollTable) -> bool:
        """Whether what is typed is the faces of this one roll, and not a total for each of several."""
        dice = parse_table_dice(table.dice)
        count = len(dice.dice.pool) or dice.fate
        typed = self._scene.typed.get(self._onward_name, ())
        return len(typed) == count > 1 and not any(row.links for row in table.rows)

    def _roll(
        self,
        path: list[RollTable],
        name: str,
        each: bool,
        mod: int = 0,
        is_last: bool = True,
        is_ignoring: bool = False,
    ) -> list[Result]:
        """Roll on the last table of the path, and on those that its row leads to.

        With `is_last`, no other roll follows these. With `is_ignoring`, a "roll again" is passed over.
        """
        if len(path) > 2 * limits.TABLE_DEPTH:  # which only "roll again" can reach
            raise AffrayError(too_deep(path[0]))
        table = path[-1]
        row = self._row(table, name, each, mod)
        while is_ignoring and any(link.to == THIS_TABLE for link in row.links):
            row = self._row(table, name, each, mod)
        filled = row
        below: list[Result] = []
        for number, link in enumerate(row.links, 1):
            other = self.tables.led_to(table, link)
            is_very_last = is_last and number == len(row.links) and name != self._onward_name
            one_each = not (is_very_last and self._takes_every_face(other))
            ignores = link.to == THIS_TABLE and ignores_itself(row.text)
            results = self._roll([*path, other], self._onward_name, one_each, 0, is_very_last, ignores)
            if link.words:
                filled = _with_blank_filled(filled, link.words, _words_for_a_blank(results))
                results = [
                    Result(one.table, replace(one.row, things=(), treasure=""), True) for one in results
                ]
            below += results
        if filled.text != row.text and not table.of_things:
            self._scene.emit(kinds.TABLE_FILLED, words=(filled.text,))
        return [Result(table, filled), *below]


def _words_for_a_blank(results: list[Result]) -> str:
    """The text of the rows at the end of the way down, whose own blanks are filled already."""
    rows = (one.row for one in results if not one.fills_a_blank)
    return ", ".join(row.text for row in rows if all(link.words for link in row.links))


def _with_blank_filled(row: TableRow, blank: str, words: str) -> TableRow:
    things = list(row.things)
    for index, thing in enumerate(things):
        if blank in thing:
            things[index] = thing.replace(blank, words, 1).strip()
            break
    return replace(row, text=row.text.replace(blank, words, 1).strip(), things=tuple(things))
