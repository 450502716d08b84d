"""Days of rest."""

from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import pass_seconds
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import span
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.durations import DAY, seconds_in
from affray.rules.model.events import total
from affray.rules.model.state import State
from affray.rules.party.hooks import campaign_of, campaign_rules
from affray.rules.text import plural


def _heal(scene: Scene, one: Combatant, times: int) -> None:
    """Give the daily healing so many times. No dice are rolled if the lowest would heal every wound."""
    dice, wounds = campaign_rules(scene.rules).daily_healing(scene.rules), one.max_hp - one.hp
    healed = times * (span(dice.pool)[0] + dice.plus)
    if dice.pool and healed < wounds:
        healed, at_once = 0, max(1, limits.DICE // len(dice.pool))
        while times and healed < wounds:
            days = min(times, at_once)
            terms = scene.throw_sum("heal", dice.times(days), one.id, "for their rest", each=True)
            scene.emit(kinds.REST_ROLL, one.id, sums=(terms,))
            healed, times = healed + total(terms), times - days
    scene.heal(one.id, max(0, healed))


def _days_that_count(scene: Scene, one: Combatant, rested: int, days: int) -> int:
    """How many of the days go towards their healing, when an effect slows it for some or all of them."""
    lost = 0
    for effect in one.effects:
        if effect.rest_heals:
            days_left = ceil(seconds_in(effect.rounds, "round", scene.rules.rounds_per_turn) / DAY)
            slowed = min(days, days_left or days)  # an effect with no end slows them all
            rate = Fraction(effect.rest_heals)
            # Parts of a day add up with those of the days already `rested`.
            counting = int((rested + slowed) * rate) - int(rested * rate)
            lost = max(lost, slowed - counting)
    return days - lost


def rest(scene: Scene, days: int) -> None:
    """Pass the days, and then heal. Odd days add up until the next fight."""
    before, pace = campaign_of(scene), campaign_rules(scene.rules).days_a_point
    scene.emit(kinds.RESTED, numbers=(before.day + days,), words=(plural(days, "day"),))
    counted = {
        who: _days_that_count(scene, one, before.days_rested, days) for who, one in scene.roster.items()
    }
    pass_seconds(scene, days * DAY)
    for one in [one for one in scene.roster.values() if one.status != "dead"]:
        points = (before.days_rested + counted[one.id]) // pace - before.days_rested // pace
        if points and one.hp < one.max_hp:
            _heal(scene, one, points)
    miles = before.miles if before.days_to_go else 0  # a halt on the way doesn't end the journey
    scene.campaign = replace(
        campaign_of(scene), days_rested=before.days_rested + days, turns_active=0, rests_owed=0, miles=miles
    )


def days_to_heal(party: State) -> int:
    """How many days of rest would heal every living member, at one point for each healing."""
    pace = campaign_rules(party.rules).days_a_point
    rested = party.campaign.days_rested if party.campaign else 0
    worst = max((one.max_hp - one.hp for one in party.combatants.values() if one.status != "dead"), default=0)
    return max(1, worst * pace - rested % pace)
