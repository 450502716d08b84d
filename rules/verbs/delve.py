"""The commands of the dungeon: time, depth, wanderers, meetings, tables and rooms."""

import re
from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.action import MOD, Action, NamedRoll, Need, Slot
from affray.rules.combat.fight import Fight
from affray.rules.combat.surprise import SURPRISE_ROLL
from affray.rules.combat.upkeep import ROUND_ROLLS
from affray.rules.delve import meetings, turns
from affray.rules.delve.tables import monsters_of, read_groups, roll_on, table_called
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.dungeon.meetings import FOES, Band, Ending, Meeting
from affray.rules.model.durations import TURN, Duration, parse_duration, seconds_in, time_text
from affray.rules.model.events import total
from affray.rules.model.fields import Field
from affray.rules.party.hooks import campaign_of
from affray.rules.text import fold, names_meant, plural, shown

_A_NUMBER = re.compile(r"[\W_]*d?[0-9]", re.I)
_TIME = Field(
    "time",
    "own",
    "turns, or such as 2 hours or 5 rounds",
    reader=lambda raw: str(parse_duration(raw, "turn")),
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
_MEETING_ROLLS = (NamedRoll("count", each=True), NamedRoll("distance"), SURPRISE_ROLL, NamedRoll("reaction"))
_WANDER_ROLLS = (NamedRoll("table"), NamedRoll("row"), NamedRoll("next"), *_MEETING_ROLLS)


def _copy_tables(fight: Fight, command: Command) -> None:
    if command.tables is not None:
        fight.campaign = replace(campaign_of(fight), tables=command.tables)


def _wait(fight: Fight, command: Command) -> None:
    _copy_tables(fight, command)
    meetings.let_go(fight)
    length = parse_duration(command.text or "1", "turn")
    terms = fight.throw_sum("time", length.dice)
    if length.dice.pool:
        fight.emit(kinds.ROLL, sums=(terms,))
    count, light = max(1, total(terms)), turns.light_left(fight.roster.values())
    seconds, first = seconds_in(count, length.unit, fight.rules.rounds_per_turn), len(fight.events)
    waited = turns.wait(fight, seconds)
    # How long it took is known only now, but is told first.
    on_the_way, fight.events[first:] = fight.events[first:], []
    told = str(Duration(DiceSum(plus=count), length.unit)).replace("round", fight.game.duration_word)
    if waited.seconds < seconds:
        told = time_text(waited.seconds) if waited.seconds % TURN else plural(waited.seconds // TURN, "turn")
    fight.emit(
        kinds.WAITED, numbers=(campaign_of(fight).day,), words=(told, campaign_of(fight).clock_text().lower())
    )
    if waited.checks:
        lowest, sides = turns.lowest_face_that_comes_up(fight.rules), fight.rules.options["check_die"]
        faces = ", ".join(map(str, waited.checks))
        fight.emit(kinds.CHECKS, words=(f"{lowest}-{sides}" if lowest < sides else str(sides), faces))
    if waited.rested:
        fight.emit(kinds.REST_DUE)
    fight.events += on_the_way
    turns.tell_of_the_light(fight, light)
    turns.follow_up(fight, waited)


def _go_down(fight: Fight, depth: int) -> None:
    fight.campaign = replace(campaign_of(fight), depth=depth)
    fight.emit(kinds.DEPTH, words=(f"on level {depth}" if depth else "out of the dungeon",))


def _depth(fight: Fight, command: Command) -> None:
    _copy_tables(fight, command)  # for any later turns that a correction brings into the dungeon
    _go_down(fight, int(command.text))


def _wander(fight: Fight, command: Command) -> None:
    _copy_tables(fight, command)
    if not meetings.wander(fight):
        raise AffrayError(
            f"There is no table of wanderers for level {max(1, campaign_of(fight).depth)}. "
            "Write one in the adventure, your library or your house rules."
        )


def _table(fight: Fight, command: Command) -> None:
    _copy_tables(fight, command)
    table = table_called(fight.rules, campaign_of(fight).tables, command.text)
    row = roll_on(fight, table, "roll")
    # A rumour may tell of monsters too, but it doesn't begin with their number.
    if (table.wandering or _A_NUMBER.match(row.text)) and (groups := monsters_of(table, row)):
        meetings.meet_wanderers(fight, groups)


def _react(fight: Fight, command: Command) -> None:
    reaction = meetings.roll_reaction(fight, "roll", command.args.get("mod", 0))
    if fight.campaign and fight.between_fights and (meeting := fight.campaign.meeting):
        fight.campaign = replace(fight.campaign, meeting=replace(meeting, reaction=reaction))


def _with_its_survivors(band: Band, earlier: tuple[Band, ...]) -> Band:
    same = next((one for one in earlier if fold(one.name) in names_meant(band.name)), band)
    return replace(band, survivors=same.survivors[: band.count], left_at=same.left_at)


def _meeting(fight: Fight, command: Command) -> None:
    campaign, args = campaign_of(fight), command.args
    if command.text:
        bands, before = meetings.counted(fight, read_groups(command.text)), campaign.meeting
        if not bands:
            raise AffrayError(f"{shown(command.text)} names no monster.")
        bands = tuple(_with_its_survivors(band, before.monsters if before else ()) for band in bands)
        meeting = replace(before, monsters=bands, as_keyed=False) if before else Meeting(bands)
    else:
        meeting = meetings.present_meeting(fight)
    if args.get("here"):
        meeting = replace(meeting, room=campaign.room)
    if (side := args.get("surprised")) == "roll":
        meeting = replace(meeting, surprised=meetings.surprised_sides(fight))
    elif side:
        sides = {"nobody": (), "party": (campaign.side,), "foes": (FOES,)}
        meeting = replace(meeting, surprised=sides[side])
    changes = {name: args[name] for name in (_DISTANCE.name, _REACTION.name) if name in args}
    meetings.set_meeting(fight, replace(meeting, **changes))


def _leave(fight: Fight, command: Command) -> None:
    meetings.present_meeting(fight)
    meetings.let_go(fight, cast(Ending, command.text))


def _pursuit(fight: Fight, command: Command) -> None:
    if not (obstacles := fight.rules.tables["pursuit"].rows):
        raise AffrayError("The table of pursuit has no rows. Give it one in your house rules.")
    meetings.roll_pursuit(fight, command.text or next(iter(obstacles)))


def _adventure(fight: Fight, command: Command) -> None:
    """Each adventure keeps the memory of its own rooms."""
    key, campaign = command.key, campaign_of(fight)
    assert key  # the session has found it
    if key.is_same and campaign.rooms:
        others = {path: rooms for path, rooms in campaign.memories.items() if path != campaign.adventure}
        campaign = replace(campaign, memories={**others, key.path: campaign.rooms})
    elif not key.is_same and key.path != campaign.adventure:
        meetings.let_go(fight)
        campaign = replace(campaign_of(fight), room="")
    fight.campaign = replace(campaign, adventure=key.path)
    fight.emit(kinds.ADVENTURE, words=(key.path.rpartition("/")[2],))


def _go(fight: Fight, command: Command) -> None:
    room = command.room
    assert room  # the session has looked it up
    meetings.let_go(fight)
    meetings.remember(fight, room.number)
    campaign = fight.campaign = replace(campaign_of(fight), room=room.number)
    depth = room.depth or campaign.depth or 1  # a room is in the dungeon, even if the key names no level
    if depth != campaign.depth:
        _copy_tables(fight, command)
        _go_down(fight, depth)
    fight.emit(kinds.ENTERS, words=(", ".join(filter(None, (f"room {room.number}", room.title))),))
    memory = campaign.rooms[room.number]
    if memory.survivors:
        meetings.set_meeting(fight, Meeting(memory.survivors, room=room.number))
    elif room.monsters and memory.ending != "cleared":
        as_keyed = all(group.count.isdigit() for group in room.monsters) and "count" not in command.typed
        bands = meetings.counted(fight, room.monsters)
        meetings.set_meeting(fight, Meeting(bands, room=room.number, as_keyed=as_keyed))


def _mark_room(fight: Fight, command: Command) -> None:
    campaign = campaign_of(fight)
    if not campaign.room:
        raise AffrayError("The party is in no room yet.")
    if command.text == "looted":
        meetings.remember(fight, campaign.room, looted=True)
    else:
        if campaign.meeting and campaign.meeting.room == campaign.room:
            fight.campaign = replace(campaign, meeting=None)
        if command.text == "cleared":
            meetings.remember(fight, campaign.room, ending="cleared", survivors=())
        else:
            meetings.remember(fight, campaign.room, ending="", survivors=(), looted=False)
    fight.emit(kinds.ROOM_MARKED, words=(campaign.room, command.text))


def _between_fights(
    verb: str,
    title: str,
    run: Callable[[Fight, Command], None],
    *slots: Slot,
    choices: tuple[Field, ...] = (),
    rolls: tuple[NamedRoll, ...] = (),
    needs: tuple[Need, ...] = (),
) -> Action:
    return Action(verb, title, "", run, slots, choices, rolls, when="between fights", needs=needs)


ACTIONS = (
    _between_fights(
        "wait",
        "Pass time",
        _wait,
        Slot("value", "TIME", _TIME, optional=True),
        rolls=(NamedRoll("check", each=True), NamedRoll("time"), *ROUND_ROLLS, *_WANDER_ROLLS),
        needs=("tables in a dungeon",),
    ),
    _between_fights("depth", "Dungeon level", _depth, Slot("value", "N", DEPTH), needs=("tables",)),
    _between_fights("wander", "Wandering monsters", _wander, rolls=_WANDER_ROLLS, needs=("tables",)),
    _between_fights(
        "table",
        "Roll on a table",
        _table,
        Slot("value", "NAME", Field("table", "text")),
        rolls=(NamedRoll("roll"), NamedRoll("next"), *_MEETING_ROLLS),
        needs=("tables",),
    ),
    Action("react", "Reaction roll", "", _react, (), (MOD,), (NamedRoll("roll"),), when="always"),
    _between_fights(
        "meeting",
        "Change the meeting",
        _meeting,
        Slot("value", "MONSTERS", Field("monsters", "text", "such as 4 orcs and an ogre"), optional=True),
        choices=(*MEETING_CHOICES, Field("here", "flag", "they live in the present room")),
        rolls=(NamedRoll("count", each=True), SURPRISE_ROLL),
    ),
    _between_fights("leave", "Let the meeting go", _leave, Slot("value", "HOW", _ENDING, optional=True)),
    _between_fights(
        "pursuit",
        "Pursuit roll",
        _pursuit,
        Slot("value", "OBSTACLE", Field("obstacle", "name"), optional=True),
        rolls=(NamedRoll("roll"),),
    ),
    _between_fights(
        "adventure",
        "Open an adventure",
        _adventure,
        Slot("value", "KEY", Field("key", "text")),
        choices=(Field("same", "flag", "whether it is the present adventure, in another file"),),
        needs=("key",),
    ),
    _between_fights(
        "go",
        "Go to a room",
        _go,
        Slot("value", "ROOM", Field("room", "name")),
        rolls=(NamedRoll("count", each=True),),
        needs=("named room", "tables"),
    ),
    _between_fights("room", "Mark the room", _mark_room, Slot("value", "STATE", _ROOM_STATE)),
)
