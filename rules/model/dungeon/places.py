"""What the GM has prepared: rooms, and tables to roll on."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from affray.rules.model.powers import Power


class Group(Struct, frozen=True, omit_defaults=True):
    """Monsters of one kind."""

    name: str
    count: str = "1"  # a number or dice
    entry: Mapping[str, Any] = {}  # their fields, as `add` takes them, without the count
    hit_points: tuple[int, ...] = ()  # one for each, where they differ

    def entries(self) -> tuple[Mapping[str, Any], ...]:
        """For `add`. If the count has been changed, those beyond the listed hit points roll their own."""
        entry = {**self.entry, "name": self.name}
        if not self.count.isdigit():
            return ({**entry, "count": self.count},)
        listed = [{**entry, "hp": hp} for hp in self.hit_points[: int(self.count)]]
        others = int(self.count) - len(listed)
        return (*listed, {**entry, "count": others}) if others else tuple(listed)


class Mark(Struct, frozen=True, order=True):
    """A stretch of a room's text that was understood."""

    start: int
    end: int
    meaning: Literal["monster", "treasure", "gear"]


class Unread(Struct, frozen=True):
    """Words that may mean more than Affray made of them."""

    text: str
    reason: str


class TableRow(Struct, frozen=True, omit_defaults=True):
    low: int
    high: int
    text: str
    monsters: tuple[Group, ...] = ()
    table: str = ""  # the name of another table, to be rolled next
    unread: tuple[Unread, ...] = ()


class RollTable(Struct, frozen=True, omit_defaults=True):
    name: str
    dice: str
    rows: tuple[TableRow, ...]
    wandering: bool = False
    depths: tuple[int, ...] = ()  # the dungeon levels that it is for. Empty for all of them
    stand_in: bool = False


class Room(Struct, frozen=True, omit_defaults=True):
    number: str
    title: str = ""
    text: str = ""
    monsters: tuple[Group, ...] = ()
    treasure: str = ""  # as `parse_treasure` reads it
    gear: tuple[str, ...] = ()
    depth: int = 0  # its dungeon level, if the key says
    marks: tuple[Mark, ...] = ()  # in order, and none overlaps another
    unread: tuple[Unread, ...] = ()
    remarks: tuple[str, ...] = ()  # on how its stat lines were read
    powers: tuple[Power, ...] = ()  # that its monsters need
