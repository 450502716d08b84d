"""The commands of the dungeon: time, depth, wanderers, meetings, tables and rooms."""

import re
from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.action import MOD, Action, NamedRoll, Need, Slot
from affray.rules.combat.scene import Scene
from affray.rules.combat.surprise import SURPRISE_ROLL
from affray.rules.combat.upkeep import ROUND_ROLLS
from affray.rules.delve import meetings, rooms, turns
from affray.rules.delve.lengths import read_length, rolled_length
from affray.rules.delve.memory import renumbered
from affray.rules.delve.terrain import terrain_called
from affray.rules.delve.travel import meet_outdoors
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import KeyMemory
from affray.rules.model.command import Command, Key
from affray.rules.model.dungeon.checks import rules_text
from affray.rules.model.dungeon.meetings import FOES, Ending, Meeting
from affray.rules.model.dungeon.places import Room, rows_in
from affray.rules.model.fields import Field
from affray.rules.party.hooks import campaign_of
from affray.rules.party.treasure import parse_treasure
from affray.rules.rolling.of_the_game import read_groups
from affray.rules.text import in_quotes
from affray.rules.things.thing import split_things, things_in

_TIME = Field("time", "own", "turns, or such as 2 hours or until dawn", reader=read_length)
TIME_TAKEN = Field(
    "time",
    "own",
    "the turns that it takes, or 0 for none",
    reader=lambda raw: "0" if re.fullmatch("0+[ a-z]*|none", str(raw).strip()) else read_length(raw),
    label="turns",
)
DEPTH = Field(
    "depth", "number", "the dungeon level, or 0 for no wandering monsters", low=0, high=limits.DEPTH
)
_DISTANCE = Field("distance", "number", "in feet", low=0, high=100_000)
_SURPRISED = Field("surprised", "choice", "who is surprised", choices=("nobody", "party", "foes", "roll"))
_REACTION = Field("reaction", "name", "how they take to the party")
MEETING_CHOICES = (_DISTANCE, _SURPRISED, _REACTION)
_ENDING = Field("how", "choice", choices=("talked past", "avoided"), synonyms={"talked": "talked past"})
_ROOM_STATE = Field("state", "choice", choices=("cleared", "looted", "untouched"))
_MONSTERS = Field("monsters", "text", "each row as add takes it, with | between rows")
_TREASURE = Field("treasure", "text", "such as 200 gp, 3 gems at 50")
_THINGS = Field("things", "text", "such as a rope, 2 Potion of Healing", aliases=("gear",))
_LEVEL = replace(DEPTH, help="the room's dungeon level", low=1)
_OUTLINE = Field("outline", "choice", "which are the rooms", choices=("headings", "paragraphs"))
MEETING_ROLLS = (NamedRoll("count", each=True), NamedRoll("distance"), SURPRISE_ROLL, NamedRoll("reaction"))
WANDER_ROLLS = (NamedRoll("table"), NamedRoll("row"), NamedRoll("next", each=True), *MEETING_ROLLS)
CHECK_ROLLS = (NamedRoll("check", each=True), *ROUND_ROLLS, *WANDER_ROLLS)
"""The rolls of any command that passes turns."""


def _wait(scene: Scene, command: Command) -> None:
    turns.spend(scene, rolled_length(scene, command.text or "1"), "waiting")


def _go_down(scene: Scene, depth: int) -> None:
    scene.campaign = replace(campaign_of(scene), depth=depth, days_to_go=0, miles=0, lost=False)
    scene.emit(kinds.DEPTH, words=(f"on level {depth}" if depth else "out of the dungeon",))


def _depth(scene: Scene, command: Command) -> None:
    _go_down(scene, int(command.text))


def _wander(scene: Scene, command: Command) -> None:
    outdoors = campaign_of(scene).outdoors
    if outdoors:
        if not meet_outdoors(scene, terrain_called(scene.rules, outdoors)):
            raise AffrayError(
                f"There is no table called {outdoors}. Write one in the adventure or your library."
            )
    elif not meetings.wander(scene):
        raise AffrayError(
            f"There is no table of wanderers for level {max(1, campaign_of(scene).depth)}. "
            "Write one in the adventure, your library or your house rules."
        )


def _react(scene: Scene, command: Command) -> None:
    reaction = meetings.roll_reaction(scene, "roll", command.args.get("mod", 0), *command.who)
    if scene.campaign and scene.between_fights and (meeting := scene.campaign.meeting):
        scene.campaign = replace(scene.campaign, meeting=replace(meeting, reaction=reaction))


def _meeting(scene: Scene, command: Command) -> None:
    campaign, args = campaign_of(scene), command.args
    if command.text:
        groups = [group for _, group in command.figures] or read_groups(command.text)
        bands, before = meetings.counted(scene, groups), campaign.meeting
        if not bands:
            raise AffrayError(f"{in_quotes(command.text)} names no monster.")
        bands = tuple(meetings.with_its_survivors(band, before.monsters if before else ()) for band in bands)
        meeting = replace(before, monsters=bands, as_keyed=False) if before else Meeting(bands)
    else:
        meeting = meetings.present_meeting(scene)
    if args.get("here"):
        meeting = replace(meeting, room=campaign.room)
    if (side := args.get("surprised")) == "roll":
        meeting = replace(meeting, surprised=meetings.surprised_sides(scene, meeting.monsters))
    elif side:
        sides = {"nobody": (), "party": (campaign.side,), "foes": (FOES,)}
        meeting = replace(meeting, surprised=sides[side])
    changes = {name: args[name] for name in (_DISTANCE.name, _REACTION.name) if name in args}
    meetings.set_meeting(scene, replace(meeting, **changes))
    if command.text:
        rooms.keep_in_their_room(scene, meeting)


def _leave(scene: Scene, command: Command) -> None:
    meetings.present_meeting(scene)
    meetings.let_go(scene, cast(Ending, command.text))


def _pursuit(scene: Scene, command: Command) -> None:
    if not (obstacles := scene.rules.tables["pursuit"].rows):
        raise AffrayError("The table of pursuit has no rows. Give it one in your house rules.")
    meetings.roll_pursuit(scene, command.text or next(iter(obstacles)))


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
        outline = command.args.get("outline") or before.outline_of(
            before.adventure if key.is_same else key.path
        )
        earlier = before.keys.get(before.adventure if key.is_same else key.path)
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
        _go_down(scene, campaign_of(scene).corrected(room).depth or 1)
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
        _go_down(scene, depth)
    scene.emit(kinds.ENTERS, words=(", ".join(filter(None, (f"room {room.number}", room.title))),))
    rooms.tell_guesses(scene, room)
    memory = campaign.rooms[room.number]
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
            _go_down(scene, room.depth)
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


def _between_fights(
    verb: str,
    title: str,
    run: Callable[[Scene, Command], None],
    *slots: Slot,
    does: str,
    choices: tuple[Field, ...] = (),
    rolls: tuple[NamedRoll, ...] = (),
    needs: tuple[Need, ...] = (),
) -> Action:
    return Action(verb, title, "", run, slots, choices, rolls, when="between fights", needs=needs, does=does)


ACTIONS = (
    _between_fights(
        "wait",
        "Pass time",
        _wait,
        Slot("value", "TIME", _TIME, optional=True),
        rolls=(NamedRoll("time"), *CHECK_ROLLS),
        needs=("tables in a dungeon",),
        does="passes a turn, or a time such as 2 hours or until dawn",
    ),
    _between_fights(
        "depth",
        "Dungeon level",
        _depth,
        Slot("value", "N", DEPTH),
        needs=("tables",),
        does="sets the dungeon level",
    ),
    _between_fights(
        "wander",
        "Wandering monsters",
        _wander,
        rolls=WANDER_ROLLS,
        needs=("tables for wanderers",),
        does="rolls for a meeting",
    ),
    Action(
        "react",
        "Reaction roll",
        "",
        _react,
        (Slot("subjects", "WHO", optional=True),),
        (MOD,),
        (NamedRoll("roll"),),
        when="always",
        does="rolls the monsters' reaction",
    ),
    _between_fights(
        "meeting",
        "Change the meeting",
        _meeting,
        Slot("value", "MONSTERS", Field("monsters", "text", "such as 4 orcs and an ogre"), optional=True),
        choices=(*MEETING_CHOICES, Field("here", "flag", "they live in the present room")),
        rolls=(NamedRoll("count", each=True), SURPRISE_ROLL),
        needs=("typed monsters",),
        does="makes or changes the meeting. MONSTERS is anything that add takes",
    ),
    _between_fights(
        "leave",
        "Let the meeting go",
        _leave,
        Slot("value", "HOW", _ENDING, optional=True),
        does="lets the meeting go, as talked past or avoided",
    ),
    _between_fights(
        "pursuit",
        "Pursuit roll",
        _pursuit,
        Slot("value", "OBSTACLE", Field("obstacle", "name"), optional=True),
        rolls=(NamedRoll("roll"),),
        does="rolls whether pursuers follow",
    ),
    _between_fights(
        "adventure",
        "Open an adventure",
        _adventure,
        Slot("value", "KEY", Field("key", "text")),
        choices=(Field("same", "flag", "whether it is the present adventure, in another file"), _OUTLINE),
        needs=("key",),
        does="opens a dungeon key. With same, it takes the last key's memory",
    ),
    _between_fights(
        "go",
        "Go to a room",
        _go,
        Slot("value", "ROOM", Field("room", "name")),
        choices=(TIME_TAKEN,),
        rolls=CHECK_ROLLS,
        needs=("named room", "tables"),
        does="enters a room. time=1 spends a turn on the way",
    ),
    _between_fights(
        "room",
        "Mark or correct the room",
        _room,
        Slot("value", "STATE", _ROOM_STATE, optional=True),
        choices=(_TREASURE, _THINGS, _LEVEL),
        needs=("room to correct",),
        does="marks the room as cleared, looted or untouched, or corrects it",
    ),
    _between_fights(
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
