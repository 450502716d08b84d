"""A table to roll on, wherever it was written."""

from msgspec import Struct

from affray.rules.model.dungeon.places import Group, Unread

THIS_TABLE = "this table"  # where "roll again" leads
NO_LEVEL = (0,)  # the depths of a table of wanderers that no check in a dungeon uses


class Link(Struct, frozen=True, omit_defaults=True):
    """Where a row leads."""

    # A table's name; or `Note#anchor`, with no note if it is the same one. `|Column` may follow either.
    to: str
    words: str = ""  # of the row's text, if the result takes their place


class TableRow(Struct, frozen=True, omit_defaults=True):
    low: int
    high: int
    text: str
    monsters: tuple[Group, ...] = ()
    links: tuple[Link, ...] = ()
    unread: tuple[Unread, ...] = ()
    treasure: str = ""  # as `parse_treasure` reads it
    things: tuple[str, ...] = ()  # whose number or charges may be dice


class RollTable(Struct, frozen=True, omit_defaults=True):
    name: str
    dice: str
    rows: tuple[TableRow, ...]
    wandering: bool = False
    depths: tuple[int, ...] = ()  # the dungeon levels that it is for. Empty for all of them
    stand_in: bool = False
    of_things: bool = False  # every row is a thing, or leads to one
    problem: str = ""  # why it can't be rolled
    adds: str = ""  # a word in its dice, such as "level", whose figure only the GM knows
    columns: "tuple[RollTable, ...]" = ()  # each a table in itself. If one must be picked, it has no rows
    are_results: bool = False  # its columns are alternatives for the same roll, so none is the usual one
    column: str = ""  # its heading, if it is one of those
    note: str = ""  # the one that it is written in, unless that is the key
    anchors: tuple[str, ...] = ()  # by which a link may name it: its heading, or a block's ^name

    @property
    def title(self) -> str:
        return f"{self.name} ({self.column})" if self.column else self.name

    def every_row(self) -> list[TableRow]:
        """Its own rows, and those of its columns."""
        return [row for table in (self, *self.columns) for row in table.rows]
