"""The commands of the dungeon: time, depth, wanderers and meetings."""

import re
from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.action import MOD, Action, NamedRoll, Need, Slot
from affray.rules.combat.scene import Scene
from affray.rules.combat.surprise import SURPRISE_ROLL
from affray.rules.combat.upkeep import ROUND_ROLLS
from affray.rules.delve import meetings, pursuit, rooms, turns
from affray.rules.delve.lengths import read_length, rolled_length
from affray.rules.delve.terrain import terrain_called
from affray.rules.delve.travel import meet_outdoors
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.dungeon.meetings import FOES, Ending, Meeting
from affray.rules.model.fields import Field
from affray.rules.party.hooks import campaign_of
from affray.rules.rolling.of_the_game import read_groups
from affray.rules.text import in_quotes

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
MEETING_ROLLS = (NamedRoll("count", each=True), NamedRoll("distance"), SURPRISE_ROLL, NamedRoll("reaction"))
WANDER_ROLLS = (NamedRoll("table"), NamedRoll("row"), NamedRoll("next", each=True), *MEETING_ROLLS)
CHECK_ROLLS = (NamedRoll("check", each=True), *ROUND_ROLLS, *WANDER_ROLLS)
"""The rolls of any command that passes turns."""


def _wait(scene: Scene, command: Command) -> None:
    turns.spend(scene, rolled_length(scene, command.text or "1"), "waiting")


def go_to_level(scene: Scene, depth: int) -> None:
    """Put the party on that dungeon level, or at 0 outside. It ends any journey."""
    scene.campaign = replace(campaign_of(scene), depth=depth, days_to_go=0, miles=0, lost=False)
    scene.emit(kinds.DEPTH, words=(f"on level {depth}" if depth else "out of the dungeon",))


def _depth(scene: Scene, command: Command) -> None:
    go_to_level(scene, int(command.text))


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
    pursuit.roll_pursuit(scene, command.text or next(iter(obstacles)))


def between_fights(
    verb: str,
    title: str,
    run: Callable[[Scene, Command], None],
    *slots: Slot,
    does: str,
    choices: tuple[Field, ...] = (),
    rolls: tuple[NamedRoll, ...] = (),
    needs: tuple[Need, ...] = (),
) -> Action:
    """Declare an action that has no key of its own, and is taken only between fights."""
    return Action(verb, title, "", run, slots, choices, rolls, when="between fights", needs=needs, does=does)


ACTIONS = (
    between_fights(
        "wait",
        "Pass time",
        _wait,
        Slot("value", "TIME", _TIME, optional=True),
        rolls=(NamedRoll("time"), *CHECK_ROLLS),
        needs=("tables in a dungeon",),
        does="passes a turn, or a time such as 2 hours or until dawn",
    ),
    between_fights(
        "depth",
        "Dungeon level",
        _depth,
        Slot("value", "N", DEPTH),
        needs=("tables",),
        does="sets the dungeon level",
    ),
    between_fights(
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
    between_fights(
        "meeting",
        "Change the meeting",
        _meeting,
        Slot("value", "MONSTERS", Field("monsters", "text", "such as 4 orcs and an ogre"), optional=True),
        choices=(*MEETING_CHOICES, Field("here", "flag", "they live in the present room")),
        rolls=(NamedRoll("count", each=True), SURPRISE_ROLL),
        needs=("typed monsters",),
        does="makes or changes the meeting. MONSTERS is anything that add takes",
    ),
    between_fights(
        "leave",
        "Let the meeting go",
        _leave,
        Slot("value", "HOW", _ENDING, optional=True),
        does="lets the meeting go, as talked past or avoided",
    ),
    between_fights(
        "pursuit",
        "Pursuit roll",
        _pursuit,
        Slot("value", "OBSTACLE", Field("obstacle", "name"), optional=True),
        rolls=(NamedRoll("roll"),),
        does="rolls whether pursuers follow",
    ),
)
