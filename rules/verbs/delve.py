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
from affray.rules.text import fold, in_quotes, names_meant, plural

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


def _copy_tables(scene: Scene, command: Command) -> None:
    if command.tables is not None:
        scene.campaign = replace(campaign_of(scene), tables=command.tables)


def _wait(scene: Scene, command: Command) -> None:
    _copy_tables(scene, command)
    meetings.let_go(scene)
    length = parse_duration(command.text or "1", "turn")
    terms = scene.throw_sum("time", length.dice)
    if length.dice.pool:
        scene.emit(kinds.ROLL, sums=(terms,))
    count, light = max(1, total(terms)), turns.light_left(scene.roster.values())
    seconds, first = seconds_in(count, length.unit, scene.rules.rounds_per_turn), len(scene.events)
    waited = turns.wait(scene, seconds)
    # How long it took is known only now, but is told first.
    on_the_way, scene.events[first:] = scene.events[first:], []
    told = str(Duration(DiceSum(plus=count), length.unit)).replace("round", scene.game.duration_word)
    if waited.seconds < seconds:
        told = time_text(waited.seconds) if waited.seconds % TURN else plural(waited.seconds // TURN, "turn")
    scene.emit(
        kinds.WAITED, numbers=(campaign_of(scene).day,), words=(told, campaign_of(scene).clock_text().lower())
    )
    if waited.checks:
        lowest, sides = turns.lowest_face_that_comes_up(scene.rules), scene.rules.options["check_die"]
        faces = ", ".join(map(str, waited.checks))
        scene.emit(kinds.CHECKS, words=(f"{lowest}-{sides}" if lowest < sides else str(sides), faces))
    if waited.rested:
        scene.emit(kinds.REST_DUE)
    scene.events += on_the_way
    turns.tell_of_the_light(scene, light)
    turns.follow_up(scene, waited)


def _go_down(scene: Scene, depth: int) -> None:
    scene.campaign = replace(campaign_of(scene), depth=depth)
    scene.emit(kinds.DEPTH, words=(f"on level {depth}" if depth else "out of the dungeon",))


def _depth(scene: Scene, command: Command) -> None:
    _copy_tables(scene, command)  # for any later turns that a correction brings into the dungeon
    _go_down(scene, int(command.text))


def _wander(scene: Scene, command: Command) -> None:
    _copy_tables(scene, command)
    if not meetings.wander(scene):
        raise AffrayError(
            f"There is no table of wanderers for level {max(1, campaign_of(scene).depth)}. "
            "Write one in the adventure, your library or your house rules."
        )


def _table(scene: Scene, command: Command) -> None:
    _copy_tables(scene, command)
    table = table_called(scene.rules, campaign_of(scene).tables, command.text)
    row = roll_on(scene, table, "roll")
    # A rumour may tell of monsters too, but it doesn't begin with their number.
    if (table.wandering or _A_NUMBER.match(row.text)) and (groups := monsters_of(table, row)):
        meetings.meet_wanderers(scene, groups)


def _react(scene: Scene, command: Command) -> None:
    reaction = meetings.roll_reaction(scene, "roll", command.args.get("mod", 0))
    if scene.campaign and scene.between_fights and (meeting := scene.campaign.meeting):
        scene.campaign = replace(scene.campaign, meeting=replace(meeting, reaction=reaction))


def _with_its_survivors(band: Band, earlier: tuple[Band, ...]) -> Band:
    same = next((one for one in earlier if fold(one.name) in names_meant(band.name)), band)
    return replace(band, survivors=same.survivors[: band.count], left_at=same.left_at)


def _meeting(scene: Scene, command: Command) -> None:
    campaign, args = campaign_of(scene), command.args
    if command.text:
        bands, before = meetings.counted(scene, read_groups(command.text)), campaign.meeting
        if not bands:
            raise AffrayError(f"{in_quotes(command.text)} names no monster.")
        bands = tuple(_with_its_survivors(band, before.monsters if before else ()) for band in bands)
        meeting = replace(before, monsters=bands, as_keyed=False) if before else Meeting(bands)
    else:
        meeting = meetings.present_meeting(scene)
    if args.get("here"):
        meeting = replace(meeting, room=campaign.room)
    if (side := args.get("surprised")) == "roll":
        meeting = replace(meeting, surprised=meetings.surprised_sides(scene))
    elif side:
        sides = {"nobody": (), "party": (campaign.side,), "foes": (FOES,)}
        meeting = replace(meeting, surprised=sides[side])
    changes = {name: args[name] for name in (_DISTANCE.name, _REACTION.name) if name in args}
    meetings.set_meeting(scene, replace(meeting, **changes))


def _leave(scene: Scene, command: Command) -> None:
    meetings.present_meeting(scene)
    meetings.let_go(scene, cast(Ending, command.text))


def _pursuit(scene: Scene, command: Command) -> None:
    if not (obstacles := scene.rules.tables["pursuit"].rows):
        raise AffrayError("The table of pursuit has no rows. Give it one in your house rules.")
    meetings.roll_pursuit(scene, command.text or next(iter(obstacles)))


def _adventure(scene: Scene, command: Command) -> None:
    """Each adventure keeps the memory of its own rooms."""
    key, campaign = command.key, campaign_of(scene)
    assert key  # the session has found it
    if key.is_same and campaign.rooms:
        others = {path: rooms for path, rooms in campaign.memories.items() if path != campaign.adventure}
        campaign = replace(campaign, memories={**others, key.path: campaign.rooms})
    elif not key.is_same and key.path != campaign.adventure:
        meetings.let_go(scene)
        campaign = replace(campaign_of(scene), room="")
    scene.campaign = replace(campaign, adventure=key.path)
    scene.emit(kinds.ADVENTURE, words=(key.path.rpartition("/")[2],))


def _go(scene: Scene, command: Command) -> None:
    room = command.room
    assert room  # the session has looked it up
    meetings.let_go(scene)
    meetings.remember(scene, room.number)
    campaign = scene.campaign = replace(campaign_of(scene), room=room.number)
    depth = room.depth or campaign.depth or 1  # a room is in the dungeon, even if the key names no level
    if depth != campaign.depth:
        _copy_tables(scene, command)
        _go_down(scene, depth)
    scene.emit(kinds.ENTERS, words=(", ".join(filter(None, (f"room {room.number}", room.title))),))
    memory = campaign.rooms[room.number]
    if memory.survivors:
        meetings.set_meeting(scene, Meeting(memory.survivors, room=room.number))
    elif room.monsters and memory.ending != "cleared":
        as_keyed = all(group.count.isdigit() for group in room.monsters) and "count" not in command.typed
        bands = meetings.counted(scene, room.monsters)
        meetings.set_meeting(scene, Meeting(bands, room=room.number, as_keyed=as_keyed))


def _mark_room(scene: Scene, command: Command) -> None:
    campaign = campaign_of(scene)
    if not campaign.room:
        raise AffrayError("The party is in no room yet.")
    if command.text == "looted":
        meetings.remember(scene, campaign.room, looted=True)
    else:
        if campaign.meeting and campaign.meeting.room == campaign.room:
            scene.campaign = replace(campaign, meeting=None)
        if command.text == "cleared":
            meetings.remember(scene, campaign.room, ending="cleared", survivors=())
        else:
            meetings.remember(scene, campaign.room, ending="", survivors=(), looted=False)
    scene.emit(kinds.ROOM_MARKED, words=(campaign.room, command.text))


def _between_fights(
    verb: str,
    title: str,
    run: Callable[[Scene, Command], None],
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
