"""The commands that belong to the time between fights."""

from affray.rules import limits
from affray.rules.campaign.beginning import begin_fight
from affray.rules.campaign.outcome import FightOutcome
from affray.rules.campaign.rest import rest
from affray.rules.campaign.settling import Terms, room_to_loot, settle
from affray.rules.combat.action import FORCE, Action, NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.delve import meetings, pursuit, rooms, turns
from affray.rules.delve.lengths import read_length, rolled_length
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.durations import DAY
from affray.rules.model.events import Sum, total
from affray.rules.model.fields import Field
from affray.rules.model.names import Finder
from affray.rules.model.state import State
from affray.rules.party.experience import (
    next_level_at,
    shared_awards,
    xp_of,
)
from affray.rules.party.hooks import campaign_of, campaign_rules
from affray.rules.party.spoils import FIND_ROLLS, give_experience, take_and_award
from affray.rules.text import in_quotes, keyword
from affray.rules.verbs.delve import CHECK_ROLLS

COINS = Field("treasure", "text", "such as 400, 22gp 60sp, 3 gems at 50 or 2d6x100 gp")
DEFEATED = "defeated"  # the key for foes who count as beaten although they live
AWARD = Field("award", "number", "type a figure to overrule the game's", None, 0, limits.EXPERIENCE)
POINTS_LEFT = Field("hp", "number", "type a figure to overrule the fight's", None, 0, limits.HIT_POINTS)
_TIME_OF_REST = Field(
    "days", "own", "how many days, or such as 1 turn", reader=lambda raw: read_length(raw, "day")
)
_NEW_MAXIMUM = Field(
    "hp", "number", "the new maximum, in place of a roll", low=1, high=limits.HIT_POINTS, aliases=("sp",)
)


def _rest(scene: Scene, command: Command) -> None:
    """Rest for whole days, which heal, or for less, which is a rest from exploring and has its checks."""
    length = rolled_length(scene, command.text)
    days, odd_seconds = divmod(length.seconds, DAY)
    if days and odd_seconds:
        raise AffrayError("Rest for whole days, or for less than one.")
    if days > limits.DAYS:
        raise AffrayError(f"That is over the limit of {limits.DAYS:,} days.")
    if days:
        meetings.let_go(scene)
        rest(scene, days)
    else:
        turns.spend(scene, length, "resting")


def _advance(scene: Scene, command: Command) -> None:
    (who,) = command.who
    member, rolled = scene.roster[who], list[Sum]()
    if member.status == "dead":
        raise AffrayError(f"{member.name} is dead.")
    if (needed := next_level_at(scene.rules, member)) is not None and xp_of(member) < needed:
        scene.forbid(
            command, f"{member.name} has {xp_of(member):,} experience, and the next level takes {needed:,}"
        )
    game = campaign_rules(scene.rules)
    if game.top_level and (game.level(member.sheet) or 0) >= game.top_level:
        scene.forbid(command, f"{game.title} has no {game.level_field} past {game.top_level}")

    def roll(dice: DiceSum) -> int:
        if "hp" in command.args:
            return 0
        rolled.append(scene.throw_sum("hit_dice", dice, who, "for the new level"))
        return total(rolled[-1])

    sheet, by_rule = game.new_level(scene.rules, member, roll)
    max_hp = min(limits.HIT_POINTS, command.args.get("hp", by_rule))
    if max_hp < member.max_hp:
        scene.forbid(
            command, f"a new maximum of {max_hp} is lower than {member.name}'s present {member.max_hp}"
        )
    hp = max(1, member.hp + max_hp - member.max_hp) if member.hp else 0
    scene.change(who, sheet=sheet, hp=hp, max_hp=max_hp)
    scene.emit(kinds.NEW_LEVEL, 0, who, (scene.game.level(sheet) or 0, member.max_hp, max_hp))
    if rolled:
        scene.emit(kinds.LEVEL_ROLL, sums=tuple(rolled))
    for warning in scene.game.warnings(scene.rules, sheet):
        scene.emit(kinds.WARNING, who, words=(warning,))


def _loot(scene: Scene, command: Command) -> None:
    room = None
    if command.room and not command.text:
        room = campaign_of(scene).corrected(command.room)
    if not (command.text or room):
        raise AffrayError(f"Say what was found, {COINS.help}.")
    if room and room.number != campaign_of(scene).room:  # after a correction
        raise AffrayError(f"The party is not in room {room.number}.")
    if room and campaign_of(scene).is_looted(room.number):
        raise AffrayError(f"Room {room.number} has been looted already.")
    if room and not (room.treasure or room.gear):
        raise AffrayError(f"The key gives no treasure for room {room.number}.")
    if room:
        meetings.remember(scene, room.number, looted=True)
        rooms.accept_guesses(scene, room.number)
        take_and_award(scene, [room.treasure], room.gear)
    else:
        take_and_award(scene, [command.text.strip('"')], ())


def _award(scene: Scene, command: Command) -> None:
    points = AWARD.read(command.text)
    if command.targets:
        return give_experience(scene, {}, dict.fromkeys(command.targets, points))
    return give_experience(scene, shared_awards(scene.rules, scene.roster.values(), points))


def _fight(scene: Scene, command: Command) -> None:
    meeting = campaign_of(scene).meeting
    if meeting and not command.encounter:
        rooms.accept_guesses(scene, meeting.room)
    begin_fight(scene, command, turns.light_left(scene.roster.values()))


def _left_on_the_fallen(scene: Scene, outcome: FightOutcome) -> tuple[str, ...]:
    """A room keeps what the fallen had when the party is driven out of it, until the party wins there."""
    room = outcome.fight.room or outcome.campaign.room
    kept = outcome.campaign.rooms[room].things if room in outcome.campaign.rooms else ()
    theirs = (*outcome.on_the_beaten(), *outcome.on_the_beaten("purse"))
    if room and theirs and outcome.result in ("fled", "lost"):
        meetings.remember(scene, room, things=(*kept, *theirs))
    elif kept and outcome.result == "won":
        meetings.remember(scene, room, things=())
        return kept
    return ()


def _settle(scene: Scene, command: Command) -> None:
    defeated = next((raw for key, raw in command.args.items() if keyword(key) == DEFEATED), "")
    outcome = FightOutcome(scene.state(), defeated, command.named)
    party = Finder(State(scene.rules, {one.id: one for one in outcome.state.party()}), command.named)
    room = room_to_loot(outcome, command.room)
    treasure, typed_awards, points = room.treasure if room else "", dict[int, int](), dict[int, int]()
    for key, raw in command.args.items():
        what, _, name = key.partition(" ")
        if keyword(key) == COINS.name:
            treasure = raw
        elif keyword(what) == AWARD.name:
            typed_awards[party.one(name).id if name else 0] = AWARD.read(raw)
        elif keyword(what) == POINTS_LEFT.name and name:
            points[party.one(name).id] = POINTS_LEFT.read(raw)
        elif keyword(key) != DEFEATED:
            raise AffrayError(f"settle has no choice {in_quotes(key)}. Write: {SETTLE.usage()}")
    gear: tuple[str, ...] = ()
    # With no treasure typed in its place, the party has missed the room's hoard.
    if room and (treasure.strip("0") or not room.treasure):
        meetings.remember(scene, room.number, looted=True)
        gear = room.gear
    gear += _left_on_the_fallen(scene, outcome)
    settle(scene, outcome, Terms(treasure, gear, typed_awards, points))
    turns.tell_of_the_light(scene, outcome.fight.light)
    pursuit.after_the_fight(scene, outcome)


REST = Action(
    "rest",
    "Rest",
    "",
    _rest,
    (Slot("value", "DAYS", _TIME_OF_REST),),
    rolls=(NamedRoll("heal", each=True), *CHECK_ROLLS),
    when="between fights",
    needs=("tables in a dungeon",),
    does="passes days and heals. rest 1 turn is a rest from exploring",
)
ADVANCE = Action(
    "advance",
    "Gain a level",
    "",
    _advance,
    (Slot("subjects", "WHO"),),
    (_NEW_MAXIMUM, FORCE),
    (NamedRoll("hit_dice"),),
    when="between fights",
    does="gains a level, with hp= as the new maximum",
)
FIGHT = Action(
    "fight",
    "Begin a fight",
    "",
    _fight,
    (Slot("line", "ENCOUNTER", optional=True),),
    when="between fights",
    needs=("foes",),
    does="begins the encounter, or else fights the meeting",
)
SETTLE = Action(
    "settle",
    "Settle",
    "",
    _settle,
    rolls=FIND_ROLLS,
    open_args='treasure= defeated= award= "award WHO"= "hp WHO"=',
    when="always",  # it has its own words for when there is no fight
    needs=("fight's room", "tables for a hoard"),
    changes_loads=True,
    does="ends a campaign's fight",
)
LOOT = Action(
    "loot",
    "Treasure found",
    "",
    _loot,
    (Slot("value", "TREASURE", COINS, optional=True),),
    rolls=(NamedRoll("treasure", each=True), *FIND_ROLLS, NamedRoll("count", each=True)),
    when="between fights",
    needs=("present room", "tables for a hoard"),
    changes_loads=True,
    does="takes treasure, or else the present room's",
)
GIVE_AWARD = Action(
    "award",
    "Award experience",
    "",
    _award,
    (Slot("number", "POINTS", AWARD), Slot("target", "WHO", several=True, optional=True)),
    when="between fights",
    does="shares out experience, or gives that much to each who is named",
)
ACTIONS = (REST, ADVANCE, LOOT, GIVE_AWARD, FIGHT, SETTLE)
