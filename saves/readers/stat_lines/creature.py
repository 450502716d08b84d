"""One creature as it is being read: its text, the figures so far, and which words gave them."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from affray.rules.combat.traits import Blow
from affray.rules.model.command import Entry
from affray.rules.model.fields import items_of
from affray.saves.readers.stat_lines.pieces import Piece, Stretch


class Creature(Struct, frozen=True):
    """What became of one stat line or row. Its spans are places in the whole text, or else in its row."""

    number: int  # of the stat line or row
    name: str
    source: Piece  # as it was written
    understood: tuple[Stretch, ...]
    unread: tuple[Piece, ...]  # every other letter and digit of the source
    entries: tuple[Entry, ...]  # one for each creature, if their hit points differ
    printed: Mapping[str, Any] = {}  # its own saves, experience and THAC0
    remarks: tuple[str, ...] = ()
    known_as: str = ""  # the library entry that its name suggests
    built_on: str = ""


class Draft:
    """A creature that is still being read."""

    def __init__(self, number: int, name: str, source: Piece, plain: Piece) -> None:
        self.number = number
        self.name = name
        self.source = source
        self.plain = plain  # the source without its markup
        self.raw: dict[str, Any] = {}  # fields, still to be checked by the game
        self.points: list[int] = []
        self.blows: list[Blow] = []
        self.shot = ""  # the damage of a missile that it has besides
        self.lacks_damage: list[str] = []  # the blows that were given no dice
        self.printed: dict[str, Any] = {}
        self.understood: list[Stretch] = []
        self.remarks: list[str] = []

    def mark(self, meaning: str, pieces: Iterable[Piece]) -> None:
        """Note that these pieces of the text were understood, and as what."""
        self.understood += [Stretch(piece.start, piece.end, meaning) for piece in pieces if piece]

    def remark(self, text: str) -> None:
        """Add a remark for the GM, once."""
        if text and text not in self.remarks:
            self.remarks.append(text)

    def give(self, name: str, value: object) -> None:
        """Set a field. A list is added to the field's list."""
        if isinstance(value, list | tuple):
            value = (*items_of(self.raw.get(name, ())), *value)
        self.raw[name] = value
