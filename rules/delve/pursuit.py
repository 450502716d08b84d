"""Pursuit: what a fight leaves behind it, and whether its survivors catch a party that flees."""

import re

from msgspec.structs import replace

from affray.rules.campaign.beginning import survivors_now
from affray.rules.campaign.outcome import FightOutcome
from affray.rules.combat.scene import Scene
from affray.rules.delve.meetings import let_go, remember
from affray.rules.dice.notation import DiceSum
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.meetings import Band, Meeting
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.party.load import slowest

_RESTS_AFTER_FLIGHT = 2


def _printed_move(rules: Rulebook, one: Combatant) -> int | None:
    """The first figure of their move, in feet a turn, or None if they have none."""
    printed = re.match("[0-9]{1,4}", one.sheet.get("move", ""))
    return int(printed[0]) * rules.game.feet_a_move if printed else None


def _paces(scene: Scene) -> tuple[int, int] | None:
    """The feet a turn of the party and of its fastest pursuer, if every pursuer's move is known."""
    campaign = campaign_of(scene)
    bands = campaign.meeting.monsters if campaign.meeting else ()
    chasing = [one for band in bands for one in survivors_now(band, campaign.clock, scene.rules)]
    moves = [_printed_move(scene.rules, one) for one in chasing if not one.helpless()]
    pace, setting_it = slowest(scene.state())
    if not (moves and setting_it) or None in moves:
        return None
    return pace, max(move or 0 for move in moves)


def roll_pursuit(scene: Scene, obstacle: str) -> None:
    """Roll whether pursuers follow past an obstacle, unless they are too slow. If not, the meeting ends."""
    rules = scene.rules
    table = rules.tables["pursuit"]
    sides, follows_on = table.named(obstacle)
    paces, lead = _paces(scene), 100 + rules.options["outrun_by"]
    (option,) = (one for one in rules.game.options if one.name == "outrun_by")
    lead_stands_in = rules.option_origin(option) == "stand-in"
    if paces and paces[0] and 100 * paces[0] >= lead * paces[1]:
        scene.emit(kinds.OUTRUN, numbers=paces, stand_in=lead_stands_in)
        let_go(scene, "avoided")
        return
    terms = scene.gm_throws("roll", DiceSum((sides,)), f"up to {follows_on} follows")
    follows = total(terms) <= follows_on
    words = (table.label(obstacle) or obstacle, "keep coming" if follows else "give up")
    scene.emit(kinds.PURSUIT, numbers=(follows_on,), sums=(terms,), words=words, stand_in=table.stand_in)
    if not follows:
        let_go(scene, "avoided")
    elif paces and paces[1] and 100 * paces[1] >= lead * paces[0]:
        scene.emit(kinds.OVERTAKEN, numbers=paces, stand_in=lead_stands_in)


def after_the_fight(scene: Scene, outcome: FightOutcome) -> None:
    """Note a fight's survivors in their room. Those that the party fled from may pursue it."""
    if outcome.result == "not fought":
        return
    campaign = campaign_of(scene)
    room = outcome.fight.room
    survivors = outcome.survivors()
    if campaign.depth and scene.rules.options["rest_every"]:
        if outcome.result == "fled":
            owed = _RESTS_AFTER_FLIGHT
        else:
            owed = campaign.rests_owed
        campaign = replace(campaign, turns_active=campaign.turns_active + outcome.turns, rests_owed=owed)
    if outcome.fight.of_the_meeting:
        campaign = replace(campaign, meeting=None)
    scene.campaign = campaign
    if room:
        if outcome.result == "broken off":
            ending = "broken off"
        else:
            ending = "fled from"
        remember(scene, room, ending=ending if survivors else "cleared", survivors=survivors)
    able = []
    for band in survivors:
        count = sum(not one.helpless() for one in survivors_now(band, campaign.clock, scene.rules))
        if count:
            able.append(Band(band.name, count))
    if outcome.result == "fled" and able and not campaign.meeting:
        scene.campaign = replace(campaign_of(scene), meeting=Meeting(survivors, room=room, pursuing=True))
        scene.emit(kinds.PURSUED, words=(str(Meeting(tuple(able))),))
