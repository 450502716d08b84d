"""The commands for a key and its rooms: opening it, entering one, and correcting what it holds."""

from msgspec.structs import replace

from affray.rules.combat.action import NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.delve import meetings, rooms, turns
from affray.rules.delve.lengths import rolled_length
from affray.rules.delve.memory import renumbered
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import KeyMemory
from affray.rules.model.command import Command, Key
from affray.rules.model.dungeon.checks import rules_text
from affray.rules.model.dungeon.meetings import Meeting
from affray.rules.model.dungeon.places import Room, rows_in
from affray.rules.model.fields import Field
from affray.rules.party.hooks import campaign_of
from affray.rules.party.treasure import parse_treasure
from affray.rules.things.thing import split_things, things_in
from affray.rules.verbs.delve import CHECK_ROLLS, DEPTH, TIME_TAKEN, between_fights, go_to_level

_ROOM_STATE = Field("state", "choice", choices=("cleared", "looted", "untouched"))
_MONSTERS = Field("monsters", "text", "each row as add takes it, with | between rows")
_TREASURE = Field("treasure", "text", "such as 200 gp, 3 gems at 50")
_THINGS = Field("things", "text", "such as a rope, 2 Potion of Healing", aliases=("gear",))
_LEVEL = replace(DEPTH, help="the room's dungeon level", low=1)
_OUTLINE = Field("outline", "choice", "which are the rooms", choices=("headings", "paragraphs"))


def _take_the_memory(scene: Scene, key: Key) -> None:
    """Give the present adventure's memory to its new file."""
    campaign = campaign_of(scene)
    known = dict(campaign.known_rooms)
    for number in known.keys() & key.titles.keys():
        known[number] = replace(known[number], title=key.titles[number])
    others = {path: theirs for path, theirs in campaign.memories.items() if path != campaign.adventure}
    scene.campaign = replace(campaign, memories={**others, key.path: known})


def _adventure(scene: Scene, command: Command) -> None:
    """Each adventure keeps the memory of its own rooms."""
    key, before = command.key, campaign_of(scene)
    assert key  # the session has found it
    if key.is_same and before.known_rooms:
        _take_the_memory(scene, key)
    elif not key.is_same and key.path != before.adventure:
        meetings.let_go(scene)
        scene.campaign = replace(campaign_of(scene), room="", bound_for="")
    campaign = replace(campaign_of(scene), adventure=key.path)
    if key.fingerprint:
        known_as = before.adventure if key.is_same else key.path
        outline = command.args.get("outline") or before.outline_of(known_as)
        earlier = before.keys.get(known_as)
        given = earlier.checks_given if earlier and earlier.checks == key.checks else None
        memory = KeyMemory(key.fingerprint, outline, key.checks, given)
        campaign = replace(campaign, keys={**campaign.keys, key.path: memory})
    scene.campaign = renumbered(campaign, command.moves)
    scene.emit(kinds.ADVENTURE, words=(key.path.rpartition("/")[2],))
    if key.summary:
        scene.emit(kinds.OUTLINE, words=(key.summary,))
    if key.checks and campaign.keys[key.path].checks_given is None:
        scene.emit(kinds.CHECKS_GUESSED, words=(rules_text(key.checks),))


def _walk_to(scene: Scene, room: Room, time: str) -> bool:
    """Spend the time on the way to a room, and return whether the party gets there."""
    if not campaign_of(scene).depth:
        go_to_level(scene, campaign_of(scene).corrected(room).depth or 1)
    if turns.spend(scene, rolled_length(scene, time), "working"):
        return True
    scene.campaign = replace(campaign_of(scene), bound_for=room.number)
    scene.emit(kinds.STOPPED, words=(f"room {room.number}",))
    return False


def _go(scene: Scene, command: Command) -> None:
    assert command.room  # the session has looked it up
    meetings.let_go(scene)
    time = command.args.get(TIME_TAKEN.name, "0")
    if time != "0" and not _walk_to(scene, command.room, time):
        return
    meetings.remember(scene, command.room.number, entered=True)
    rooms.note_as_read(scene, command.room)
    room = campaign_of(scene).corrected(command.room)
    campaign = scene.campaign = replace(campaign_of(scene), room=room.number, bound_for="")
    depth = room.depth or campaign.depth or 1  # a room is in the dungeon, even if the key names no level
    if depth != campaign.depth:
        go_to_level(scene, depth)
    scene.emit(kinds.ENTERS, words=(", ".join(filter(None, (f"room {room.number}", room.title))),))
    rooms.tell_guesses(scene, room)
    memory = campaign.known_rooms[room.number]
    if memory.survivors:
        meetings.set_meeting(scene, Meeting(memory.survivors, room=room.number))
    elif room.monsters and memory.ending != "cleared":
        rooms.meet_the_keyed(scene, room, "count" in command.typed)


def _correct_room(scene: Scene, command: Command, read: Room) -> None:
    """Put the command's monsters, treasure, things and depth in place of those that were read."""
    args, changes = command.args, dict[str, object]()
    if _MONSTERS.name in args:
        changes["monsters"] = tuple(group for _, group in command.figures)
    if _TREASURE.name in args:
        treasure = ", ".join(row for row in rows_in(args[_TREASURE.name]) if row != "0")
        if treasure:
            parse_treasure(scene.rules, treasure)
        changes["treasure"] = treasure
    if _THINGS.name in args:
        gear = tuple(text for row in rows_in(args[_THINGS.name]) for text in split_things(row))
        things_in(scene.rules, gear)
        changes["gear"] = gear
    if _LEVEL.name in args:
        changes["depth"] = args[_LEVEL.name]
    rooms.note_as_read(scene, read)
    rooms.record_answer(scene, read.number, **changes)
    room = campaign_of(scene).corrected(read)
    if _LEVEL.name in args:
        scene.emit(kinds.ROOM_LEVEL, words=(room.number, str(room.depth)))
        if campaign_of(scene).room == room.number and campaign_of(scene).depth != room.depth:
            go_to_level(scene, room.depth)
    if list(changes) != ["depth"]:
        scene.emit(kinds.ROOM_HOLDS, words=(room.number, rooms.contents_text(room)))
    if _MONSTERS.name in args:
        rooms.replace_monsters(scene, room, "count" in command.typed)


def _confirm(scene: Scene, command: Command) -> None:
    assert command.room  # the session has looked it up
    _correct_room(scene, command, command.room)
    rooms.accept_guesses(scene, command.room.number)


def _mark_room(scene: Scene, state: str) -> None:
    campaign = campaign_of(scene)
    if state == "looted":
        meetings.remember(scene, campaign.room, looted=True)
    else:
        if campaign.meeting and campaign.meeting.room == campaign.room:
            scene.campaign = replace(campaign, meeting=None)
        if state == "cleared":
            meetings.remember(scene, campaign.room, ending="cleared", survivors=())
        else:
            meetings.remember(scene, campaign.room, ending="", survivors=(), looted=False)
    scene.emit(kinds.ROOM_MARKED, words=(campaign.room, state))


def _room(scene: Scene, command: Command) -> None:
    number = campaign_of(scene).room
    if not number:
        raise AffrayError("The party is in no room yet.")
    if not (command.text or command.args):
        raise AffrayError("Say cleared, looted or untouched, or give treasure=, things= or depth=.")
    if command.args:
        assert command.room  # the session has looked it up
        if command.room.number != number:  # after a correction
            raise AffrayError(f"The party is not in room {command.room.number}.")
        _correct_room(scene, command, command.room)
    if command.text:
        _mark_room(scene, command.text)


ACTIONS = (
    between_fights(
        "adventure",
        "Open an adventure",
        _adventure,
        Slot("value", "KEY", Field("key", "text")),
        choices=(Field("same", "flag", "whether it is the present adventure, in another file"), _OUTLINE),
        needs=("key",),
        does="opens a dungeon key. With same, it takes the last key's memory",
    ),
    between_fights(
        "go",
        "Go to a room",
        _go,
        Slot("value", "ROOM", Field("room", "name")),
        choices=(TIME_TAKEN,),
        rolls=CHECK_ROLLS,
        needs=("named room", "tables"),
        does="enters a room. time=1 spends a turn on the way",
    ),
    between_fights(
        "room",
        "Mark or correct the room",
        _room,
        Slot("value", "STATE", _ROOM_STATE, optional=True),
        choices=(_TREASURE, _THINGS, _LEVEL),
        needs=("room to correct",),
        does="marks the room as cleared, looted or untouched, or corrects it",
    ),
    between_fights(
        "confirm",
        "Confirm what a room holds",
        _confirm,
        Slot("value", "ROOM", Field("room", "name"), optional=True),
        choices=(_MONSTERS, _TREASURE, _THINGS),
        rolls=(NamedRoll("count", each=True),),
        needs=("room to confirm",),
        does="confirms a room. Each list replaces what was read, and may be none",
    ),
)
