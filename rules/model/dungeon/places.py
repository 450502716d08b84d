"""The rooms of a key, and what was read in them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct, convert
from msgspec.structs import force_setattr, replace

from affray.rules.model.combatant import Effect
from affray.rules.model.powers import Power

ContentKind = Literal["monsters", "treasure", "thing"]
Meaning = Literal["monster", "treasure", "gear"]
MEANINGS: dict[ContentKind, Meaning] = {"monsters": "monster", "treasure": "treasure", "thing": "gear"}
RoomsAre = Literal["headings", "paragraphs"]
BETWEEN_ROWS = "|"  # in a command, since a stat line has commas and semicolons of its own


def rows_in(text: str) -> list[str]:
    """The rows of monsters or things that a command gives. The word `none` is no row."""
    rows = (row.strip() for row in text.split(BETWEEN_ROWS))
    return [row for row in rows if row.lower() not in ("", "none")]


class Group(Struct, frozen=True, omit_defaults=True):
    """Monsters of one kind."""

    name: str
    count: str = "1"  # a number or dice
    entry: Mapping[str, Any] = {}  # their fields, as `add` takes them, without the count
    hit_points: tuple[int, ...] = ()  # one for each, where they differ

    def __post_init__(self) -> None:
        if "effects" in self.entry:  # which are plain values when the group comes from a file
            effects = convert(self.entry["effects"], tuple[Effect, ...])
            force_setattr(self, "entry", {**self.entry, "effects": effects})

    def entries(self) -> tuple[Mapping[str, Any], ...]:
        """The entries for `add`. Any monsters beyond the listed hit points roll their own."""
        entry = {**self.entry, "name": self.name}
        if not self.count.isdigit():
            return ({**entry, "count": self.count},)
        listed = [{**entry, "hp": hp} for hp in self.hit_points[: int(self.count)]]
        others = int(self.count) - len(listed)
        if others:
            return (*listed, {**entry, "count": others})
        return tuple(listed)


class Mark(Struct, frozen=True, order=True):
    """A stretch of a room's text that was understood."""

    start: int
    end: int
    meaning: Meaning


class Exact(Struct, frozen=True, omit_defaults=True):
    """Part of a room's contents, from a sentence or a field that can be read in only one way."""

    kind: ContentKind
    line: str  # as the GM would type it: "4 Orc", "200 gp" or "2 Potion of Healing"
    start: int = 0  # in the room's text
    end: int = 0
    group: Group | None = None  # the monsters, with their figures


class Proposal(Struct, frozen=True, omit_defaults=True):
    """A guess from a room's prose, for the GM to accept, strike out or retype."""

    kind: ContentKind
    line: str  # as the GM would type it
    text: str = ""  # the words that it came from
    ticked: bool = True  # whether it counts until the GM says otherwise
    reason: str = ""  # why it may be wrong, if anything says so
    start: int = 0  # in the room's text
    end: int = 0
    group: Group | None = None  # None for monsters too, if nothing gives their figures. Those start unticked


class Unread(Struct, frozen=True, omit_defaults=True):
    """A figure or a creature that went unused."""

    text: str
    reason: str
    start: int = 0  # in the room's text
    end: int = 0


class Room(Struct, frozen=True, omit_defaults=True):
    """One numbered room of a dungeon key."""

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
    powers: tuple[Power, ...] = ()  # that its monsters need, ticked or not
    # The monsters, treasure and gear above are what is exact, together with the proposals that start ticked.
    exact: tuple[Exact, ...] = ()
    proposals: tuple[Proposal, ...] = ()  # in the order of the text
    fingerprint: int = 0  # of its text, once a campaign has read it

    @property
    def guesses(self) -> tuple[str, ...]:
        """The pieces of text from which something was proposed."""
        return tuple(proposal.text for proposal in self.proposals)

    @property
    def sure(self) -> bool:
        """Whether nothing was guessed, and no figure or known creature went unused."""
        return not self.proposals and not self.unread

    def accepting(self, proposals: Iterable[Proposal]) -> "Room":
        """The room, holding what is exact and these proposals, whether or not they started ticked."""
        held: list[Exact | Proposal] = [*self.exact, *proposals]
        held.sort(key=lambda one: one.start)
        return replace(
            self,
            monsters=tuple(one.group for one in held if one.group),
            treasure=", ".join(one.line for one in held if one.kind == "treasure"),
            gear=tuple(one.line for one in held if one.kind == "thing"),
        )
