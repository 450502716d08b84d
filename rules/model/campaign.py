"""What a campaign has besides its party: the clock, the treasure, the dungeon and the present fight."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.model.dungeon.checks import CheckRule
from affray.rules.model.dungeon.meetings import Answer, Meeting, RoomMemory
from affray.rules.model.dungeon.places import Room, RoomsAre
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.durations import DAWN, DAY, HOUR, MINUTE
from affray.rules.model.money import Money, worth_of


class PresentFight(Struct, frozen=True, omit_defaults=True):
    """A fight that has begun, and is not settled yet."""

    title: str
    began: int  # the number of the step that began it, or 0 if the campaign began in it
    members: tuple[int, ...]  # the whole party in marching order, with those who take no part
    hit_dice: tuple[int, ...]  # of each as they went in, so that the settlement notices a drained level
    light: int = 0  # the rounds of it that they had then
    of_the_meeting: bool = False
    room: str = ""  # that its monsters live in


class KeyMemory(Struct, frozen=True, omit_defaults=True):
    """A key as it was last opened."""

    fingerprint: int  # of its title and all its rooms, by which it is known if it is only moved
    outline: RoomsAre | None = None  # that the GM picked
    checks: tuple[CheckRule, ...] = ()  # as they were last read from it
    checks_given: tuple[CheckRule, ...] | None = None  # by the GM, which stand while that reading does


class FirstSight(Struct, frozen=True, omit_defaults=True):
    """What matters of a monster when it is met, before it is on the roster."""

    surprises: int | None = None  # as the field of that name
    notes: str = ""

    @classmethod
    def of(cls, entry: Mapping[str, object]) -> "FirstSight":
        """Take it from an entry, which may be unread. A value of the wrong sort is passed over."""
        surprises, notes = entry.get("surprises"), entry.get("notes")
        return cls(surprises if isinstance(surprises, int) else None, notes if isinstance(notes, str) else "")


class Campaign(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    side: str
    clock: int = 0  # seconds since it began
    carried: Money = ()  # the party's treasure, less what is stashed
    stashed: Money = ()
    days_rested: int = 0  # since the last fight
    fights: int = 0  # settled
    present: PresentFight | None = None
    found: tuple[str, ...] = ()  # gear that nobody has taken yet
    depth: int = 0  # the dungeon level
    turns_active: int = 0  # in the dungeon, since the last turn of rest
    rests_owed: int = 0  # turns, after a flight
    meeting: Meeting | None = None
    adventure: str = ""  # its key, by its path from the campaign's folder
    room: str = ""  # the number of the present one
    memories: Mapping[str, Mapping[str, RoomMemory]] = {}  # by key, and then by room
    tables: tuple[RollTable, ...] = ()  # a copy of the GM's own, so that a step can be run again without them
    # A copy too, by folded name, for the GM's monsters that differ in this from the bestiary's.
    first_sights: Mapping[str, FirstSight] = {}
    keys: Mapping[str, KeyMemory] = {}
    ranks: tuple[tuple[int, ...], ...] = ()  # the marching order, once the GM has given one
    bound_for: str = ""  # the room that the party was stopped on its way to
    terrain: str = ""  # that it last travelled through
    days_to_go: int = 0  # of a journey that was cut short
    miles: float = 0  # travelled since the party was last underground, or rested at a journey's end
    lost: bool = False  # on the last day that it travelled. The players never learn this

    @property
    def day(self) -> int:
        return self.clock // DAY + 1

    @property
    def time(self) -> str:
        """The time of day, such as 14:30."""
        seconds = (self.clock + DAWN) % DAY
        return f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"

    @property
    def outdoors(self) -> str:
        """The terrain that the party is in, if it has travelled and has not gone underground since."""
        return "" if self.depth else self.terrain

    @property
    def key_memory(self) -> KeyMemory:
        """What is remembered of the present key."""
        return self.keys.get(self.adventure, KeyMemory(0))

    @property
    def check_rules(self) -> tuple[CheckRule, ...]:
        """The present adventure's own rules for wandering monsters."""
        memory = self.key_memory
        return memory.checks if memory.checks_given is None else memory.checks_given

    @property
    def treasure(self) -> Fraction:
        """In the main coin."""
        return worth_of((*self.carried, *self.stashed))

    @property
    def known_rooms(self) -> Mapping[str, RoomMemory]:
        """The rooms of the present adventure that the party has entered, or that the GM has prepared."""
        return self.memories.get(self.adventure, {})

    @property
    def rooms(self) -> Mapping[str, RoomMemory]:
        """The rooms of the present adventure that the party has entered."""
        return {number: memory for number, memory in self.known_rooms.items() if memory.entered}

    def entered_room(self, number: str) -> RoomMemory | None:
        """What is remembered of that room, if the party has entered it."""
        memory = self.known_rooms.get(number)
        return memory if memory and memory.entered else None

    def outline_of(self, key: str) -> RoomsAre | None:
        """The outline that the GM has picked for the key at that path, if any."""
        return self.keys[key].outline if key in self.keys else None

    def answer_for(self, number: str) -> Answer | None:
        """What the GM last said of that room, even if its text has changed since."""
        memory = self.known_rooms.get(number)
        return memory.answer if memory else None

    def is_settled(self, room: Room) -> bool:
        """Whether the room is sure, or the GM has confirmed it as its text now stands."""
        answer = self.answer_for(room.number)
        return room.sure or bool(answer and answer.is_confirmed and answer.fingerprint == room.fingerprint)

    def corrected(self, room: Room) -> Room:
        """The room, holding whatever the GM has put in place of the key's reading."""
        answer = self.answer_for(room.number)
        if answer is None:
            return room
        given: dict[str, object] = {"depth": answer.depth}
        if answer.fingerprint == room.fingerprint:
            given |= {"monsters": answer.monsters, "treasure": answer.treasure, "gear": answer.gear}
        return replace(room, **{name: value for name, value in given.items() if value is not None})

    def is_looted(self, room: str) -> bool:
        return room in self.known_rooms and self.known_rooms[room].looted

    def clock_text(self) -> str:
        seconds = f":{self.clock % MINUTE:02}" if self.clock % MINUTE else ""
        return f"Day {self.day:,}, {self.time}{seconds}"
