"""A key's outline in words, for the GM to check on opening it."""

from typing import TYPE_CHECKING

from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.text import listed, plural

if TYPE_CHECKING:
    from affray.saves.readers.keys.adventure import Adventure


def wandering_tables(adventure: "Adventure") -> list[RollTable]:
    return [table for table in adventure.tables if table.wandering]


def table_heading(table: RollTable) -> str:
    """Its name, with its dice and the levels that it is for."""
    if table.depths:
        return f"{table.name} ({table.dice}, level {listed(map(str, table.depths))})"
    return f"{table.name} ({table.dice})"


def adventure_summary(adventure: "Adventure") -> str:
    """Count a key's rooms, and name its wandering tables and any other likely outline."""
    rooms = plural(len(adventure.rooms), "room")
    if len(adventure.rooms) > 1:
        rooms += f", from {adventure.rooms[0].number} to {adventure.rooms[-1].number}"
    tables = listed(map(table_heading, wandering_tables(adventure)), 4)
    told = f"It has {rooms}, and {tables or 'no wandering table'}."
    for choice in adventure.outlines:
        if not choice.is_used:
            told += f" It could instead have {choice}, with outline={choice.rooms_are}."
    return told
