"""Keeping each room's memory with that room when the key's numbers change."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from affray.rules.model.campaign import Campaign
from affray.rules.model.dungeon.meetings import Move, RoomMemory
from affray.rules.model.dungeon.places import Room
from affray.rules.text import fold
from affray.rules.things.thing import parse_thing

_Likeness = Callable[[Room | RoomMemory], object]
# The surest way to tell a room comes first. A room with no title has only its text.
_LIKENESSES: tuple[_Likeness, ...] = (
    lambda one: (fold(one.title), one.fingerprint),
    lambda one: fold(one.title),
    lambda one: one.fingerprint,
)


def _set_aside(number: str, taken: Iterable[str]) -> str:
    """A number for the memory of a room that the key no longer has. The room may come back."""
    used = set(taken)
    while number in used:
        number = f"old {number}"
    return number


def _matches(
    memories: Mapping[str, RoomMemory], free: dict[str, Room], likeness: _Likeness
) -> dict[str, str]:
    """The new number of each memory that is like the room at its number, or like just one other."""
    found = {}
    for number, memory in memories.items():
        if number in free and likeness(memory) and likeness(memory) == likeness(free[number]):
            found[number] = free.pop(number).number
    if len(found) == len(memories):
        return found
    alike = defaultdict(list)
    for room in free.values():
        alike[likeness(room)].append(room.number)
    for number, memory in memories.items():
        if number not in found and likeness(memory) and len(alike[likeness(memory)]) == 1:
            found[number] = free.pop(alike.pop(likeness(memory))[0]).number
    return found


def are_of_the_same_rooms(before: Mapping[str, RoomMemory], now: Mapping[str, RoomMemory]) -> bool:
    """Whether each number's memory is of the room that it was before, whatever has happened there since."""
    if before is now:
        return True
    if len(before) != len(now):
        return False
    for number, memory in now.items():
        was = before.get(number)
        if was is not memory and not (
            was and (was.title, was.fingerprint) == (memory.title, memory.fingerprint)
        ):
            return False
    return True


def moves_for(campaign: Campaign, rooms: Sequence[Room], by_number: bool = False) -> tuple[Move, ...]:
    """How the memories must move to fit the key's rooms as they are now.

    A room with another title and another text is another room, unless `by_number` is set.
    """
    free = {room.number: room for room in rooms}
    memories, numbers = campaign.known_rooms, set(free)
    waiting = {number: memory for number, memory in memories.items() if memory.fingerprint}
    places: dict[str, str] = {}
    for likeness in _LIKENESSES:
        if waiting:
            places |= _matches(waiting, free, likeness)
            waiting = {number: memory for number, memory in waiting.items() if number not in places}
    for number, memory in waiting.items():
        is_another = number in free and memory.title and free[number].title and not by_number
        if is_another or (number in numbers and number not in free):
            places[number] = _set_aside(number, (*numbers, *memories, *places.values()))
    moves = []
    for old, new in places.items():
        if old != new:
            moves.append(Move(old, new, memories[old].fingerprint))
    return tuple(moves)


def renumbered(campaign: Campaign, moves: Sequence[Move]) -> Campaign:
    """The campaign, with these rooms under their new numbers wherever it names them."""
    memories = campaign.known_rooms
    # After a correction, a room may have moved already.
    places = {
        move.old: move.new
        for move in moves
        if move.old in memories and memories[move.old].fingerprint == move.fingerprint
    }
    if not places:
        return campaign
    for number in set(places.values()) & memories.keys() - places.keys():
        places[number] = _set_aside(number, (*memories, *places.values()))
    rooms = {places.get(number, number): memory for number, memory in memories.items()}
    meeting, present = campaign.meeting, campaign.present
    if meeting:
        meeting = replace(meeting, room=places.get(meeting.room, meeting.room))
    if present:
        present = replace(present, room=places.get(present.room, present.room))
    found = []
    for text in campaign.found:
        thing = parse_thing(text)
        found.append(str(thing._replace(room=places[thing.room])) if thing.room in places else text)
    return replace(
        campaign,
        found=tuple(found),
        memories={**campaign.memories, campaign.adventure: rooms},
        room=places.get(campaign.room, campaign.room),
        meeting=meeting,
        present=present,
    )
