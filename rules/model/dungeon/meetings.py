"""Monsters who have been met, and what a room remembers."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from affray.rules import limits
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.places import Group
from affray.rules.text import listed

FOES = "foes"  # the side of a meeting's monsters
Ending = Literal["", "cleared", "fled from", "broken off", "talked past", "avoided"]


class Band(Struct, frozen=True, omit_defaults=True):
    """So many monsters of one kind."""

    name: str
    count: int
    survivors: tuple[Combatant, ...] = ()  # those of them who have fought the party, as they were left
    left_at: int = 0  # the second on the clock when that fight began its last round
    figures: Group | None = None  # if the GM has typed or confirmed them. Otherwise they are found by name

    def __str__(self) -> str:
        if self.count == 1:
            return self.name
        return f"{self.name} ×{self.count:,}"


def fight_title(kinds: Iterable[str]) -> str:
    """Make a fight's title from the kind of each of its monsters."""
    bands = (str(Band(*one)) for one in Counter(kinds).items())
    return listed(bands, 3)[: limits.NAME_LENGTH] or "A fight"


class Meeting(Struct, frozen=True, omit_defaults=True):
    """Monsters that the party has met, and how matters stand with them."""

    monsters: tuple[Band, ...]
    distance: int = 0  # in feet, if it is known
    surprised: tuple[str, ...] = ()  # sides
    reaction: str = ""
    room: str = ""  # that they live in, unless they are wanderers
    as_keyed: bool = False  # they are just as the key has them, so the room need not remember them
    pursuing: bool = False  # the party has fled from them

    def __str__(self) -> str:
        return listed(map(str, self.monsters))


class Answer(Struct, frozen=True, omit_defaults=True):
    """What the GM has said that a room holds. Whatever is None is as the key was read."""

    fingerprint: int  # of the text that it is about
    is_confirmed: bool = False
    monsters: tuple[Group, ...] | None = None
    treasure: str | None = None
    gear: tuple[str, ...] | None = None
    depth: int | None = None  # which outlasts a change to the text


class Move(Struct, frozen=True, array_like=True):
    """A remembered room's change of number."""

    old: str
    new: str
    fingerprint: int  # that its memory has


class RoomMemory(Struct, frozen=True, omit_defaults=True):
    """What has happened in a room, and what the GM has said of it."""

    ending: Ending = ""  # of the last meeting there
    looted: bool = False
    survivors: tuple[Band, ...] = ()  # if they differ from the key's monsters
    things: tuple[str, ...] = ()  # on the foes who fell here before the party was driven out
    entered: bool = True  # not if the GM has only prepared it
    answer: Answer | None = None
    # These four are as the room was last read from the key.
    title: str = ""
    fingerprint: int = 0
    treasure: str = ""
    gear: tuple[str, ...] = ()

    @property
    def is_spent(self) -> bool:
        """Whether it has been both cleared and looted."""
        return self.ending == "cleared" and self.looted
