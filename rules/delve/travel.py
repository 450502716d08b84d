"""Days on the road: miles, a check for a meeting and one for getting lost. There is no map."""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import pass_nights, run_the_clock
from affray.rules.combat.scene import Scene
from affray.rules.delve.check_rules import Checking
from affray.rules.delve.meetings import let_go, meet_wanderers
from affray.rules.delve.tables import roll_for_monsters
from affray.rules.delve.terrain import Terrain, own_table_for, terrains_of
from affray.rules.delve.turns import told_before, who_stands
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.chances import Chance
from affray.rules.model.command import Command
from affray.rules.model.durations import DAY
from affray.rules.model.events import total
from affray.rules.model.state import State
from affray.rules.party.hooks import campaign_of
from affray.rules.party.load import excess_load, slowest
from affray.rules.rolling.of_the_game import outdoor_list
from affray.rules.text import listed, plural


def miles_a_day(state: State, terrain: Terrain) -> Fraction:
    """How far the party goes in a day there, with what it carries. If overloaded, it has the slowest pace."""
    pace, setting_it = slowest(state)
    if not (terrain.slowed and setting_it):
        return terrain.miles
    paces = [feet for (feet,) in state.rules.tables["load"].cells if feet] or [1]
    return terrain.miles * Fraction(pace or paces[-1], paces[0])


def miles_text(miles: Fraction | float) -> str:
    figure = f"{float(miles):,.1f}".removesuffix(".0")
    return f"{figure} {'mile' if figure == '1' else 'miles'}"


def meet_outdoors(scene: Scene, terrain: Terrain) -> bool:
    """Roll on the GM's table for the terrain, or else on the game's. Return whether there was either."""
    table = own_table_for(terrain, campaign_of(scene).tables, terrains_of(scene.rules))
    games_list = scene.rules.tables["outdoor_lists"].label(terrain.name)
    if not table and games_list:
        table = outdoor_list(scene.rules, games_list)
    if not table:
        return False
    groups = roll_for_monsters(scene, table)
    if groups:
        meet_wanderers(scene, groups)
    return True


class _Day(NamedTuple):
    """One day's dice. A roll that had no chance is 0."""

    number: int
    check: int
    lost: int

    def is_astray(self, terrain: Terrain) -> bool:
        return 0 < self.lost <= terrain.lost.faces


def _check_for(terrain: Terrain) -> Checking:
    return Checking(1, terrain.meeting.faces, terrain.meeting.sides)


def _roll_for(scene: Scene, name: str, chance: Chance, need: str) -> int:
    if not chance.faces:
        return 0
    return total(scene.gm_throws(name, DiceSum((chance.sides,)), need, each=True))


def _walk(scene: Scene, days: int, terrain: Terrain) -> list[_Day]:
    """Pass the days, stopping after one that brings a meeting or on which a member falls."""
    walked, lowest = list[_Day](), _check_for(terrain).lowest
    standing = who_stands(scene)
    for _ in range(days):
        lost = _roll_for(scene, "lost", terrain.lost, f"up to {terrain.lost.faces} is lost")
        check = _roll_for(scene, "check", terrain.meeting, f"{lowest} or more brings a meeting")
        walked.append(_Day(campaign_of(scene).day, check, lost))
        run_the_clock(scene, DAY)
        if check >= lowest or standing - who_stands(scene):
            break
    return walked


def _tell_of_the_journey(scene: Scene, walked: list[_Day], terrain: Terrain, pace: Fraction) -> None:
    """Log the days, the miles and the dice. The players are told the same whether or not they were lost."""
    campaign = campaign_of(scene)
    words = (plural(len(walked), "day"), terrain.name, miles_text(pace * len(walked)))
    scene.emit(kinds.TRAVELLED, numbers=(campaign.day,), words=words, stand_in=terrain.stand_in)
    if terrain.meeting.faces:
        faces = ", ".join(str(day.check) for day in walked)
        words_of_checks = (_check_for(terrain).rolls_text, faces)
        scene.emit(kinds.DAILY_CHECKS, words=words_of_checks, stand_in=terrain.meeting.stand_in)
    if terrain.lost.faces:
        rolls = f"1-{terrain.lost.faces}" if terrain.lost.faces > 1 else "1"
        faces = ", ".join(str(day.lost) for day in walked)
        scene.emit(kinds.WAY_CHECKS, words=(rolls, faces), stand_in=terrain.lost.stand_in)
    astray = [str(day.number) for day in walked if day.is_astray(terrain)]
    if astray:
        when = f"{'days' if len(astray) > 1 else 'day'} {listed(astray)}"
        scene.emit(kinds.ASTRAY, words=(when, miles_text(pace * len(astray))))


def travel(scene: Scene, command: Command, days: int, terrain: Terrain) -> None:
    """Leave the dungeon, and walk for so many days. Being lost stops nothing, or the players would know."""
    if days > limits.JOURNEY:
        raise AffrayError(f"That is over the limit of {limits.JOURNEY:,} days in one journey.")
    pace = miles_a_day(scene.state(), terrain)
    excess = excess_load(scene.state())
    if days and excess:
        scene.forbid(
            command, f"The load is {excess:,} coins too heavy to travel with. Stash or drop that much"
        )
    let_go(scene)
    before = campaign_of(scene)
    scene.campaign = replace(
        before, depth=0, room="", bound_for="", terrain=terrain.name, turns_active=0, rests_owed=0
    )
    if before.depth:
        scene.emit(kinds.DEPTH, words=("out of the dungeon",))
    if not days:
        scene.emit(kinds.OUTDOORS, words=(terrain.name,))
        return
    first_event = len(scene.events)
    walked = _walk(scene, days, terrain)
    with told_before(scene, first_event):  # how far they went is known only now
        _tell_of_the_journey(scene, walked, terrain, pace)
    pass_nights(scene, len(walked))
    last, left = walked[-1], days - len(walked)
    miles = round(before.miles + float(pace * len(walked)), 2)
    scene.campaign = replace(campaign_of(scene), miles=miles, days_to_go=left, lost=last.is_astray(terrain))
    if left:
        scene.emit(kinds.DAYS_TO_GO, words=(plural(left, "day"),))
    if last.check >= _check_for(terrain).lowest and not meet_outdoors(scene, terrain):
        scene.emit(kinds.NO_OUTDOOR_TABLE, words=(terrain.name.capitalize(),))
