"""Time passing between fights. Effects run down by the same code as in a fight."""

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.fight import SUMMONED, Fight
from affray.rules.combat.traits import is_absent
from affray.rules.combat.upkeep import (
    count_turn,
    drains_each_round,
    end_of_round,
    harms_each_round,
    regenerate,
)
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.durations import DAY, TURN
from affray.rules.model.effects import in_force
from affray.rules.party.hooks import campaign_of


def _rolling_each_round(fight: Fight) -> str:
    """An effect that must be played round by round, if there is one."""
    for one in fight.roster.values():
        for effect in in_force(one.effects):
            harms = harms_each_round(fight, one, effect) or drains_each_round(fight, one, effect)
            if (one.hp and harms) or (effect.escape and one.status == "active"):
                return f"{one.name}'s {effect.name}"
    return ""


def _date_the_losses(fight: Fight, first_event: int, rounds_passed: int) -> None:
    """Give each death or departure its day, since one step may cover many days."""
    clock = campaign_of(fight).clock + rounds_passed * TURN // fight.rules.rounds_per_turn
    for index, event in enumerate(fight.events[first_event:], first_event):
        if event.is_a(kinds.DEAD, kinds.REMOVED):
            fight.events[index] = replace(event, numbers=(clock // DAY + 1,))


def pass_rounds(fight: Fight, rounds: int) -> None:
    """It leaps from one effect's end to the next, so a year takes no longer than a turn."""
    absent = {who: one for who, one in fight.roster.items() if is_absent(one)}
    for who, one in absent.items():  # their effects wait for them
        fight.roster[who] = changed(one, effects=())
    passed = 0
    while passed < rounds:
        first_event = len(fight.events)
        if rolling := _rolling_each_round(fight):
            fight.rounds_rolled += 1
            if fight.rounds_rolled > limits.ROLLED_ROUNDS:
                raise AffrayError(
                    f"{rolling} acts every round, and that is over the limit of {limits.ROLLED_ROUNDS:,} "
                    "rounds at once. End it first, or pass less time."
                )
            leap = 1
            end_of_round(fight)
        else:
            ends = (effect.rounds for one in fight.roster.values() for effect in one.effects if effect.rounds)
            leap = min([rounds - passed, *ends])
            for one in list(fight.roster.values()):
                regenerate(fight, one, leap)
        for who in [who for who, one in fight.roster.items() if one.effects]:
            count_turn(fight, who, leap)
        passed += leap
        _send_off_the_summoned(fight)
        _date_the_losses(fight, first_event, passed)
    fight.roster |= {who: one for who, one in absent.items() if who in fight.roster}
    _send_off_the_summoned(fight)


def _send_off_the_summoned(fight: Fight) -> None:
    gone = {
        who: one for who, one in fight.roster.items() if SUMMONED in one.counters and one.status != "active"
    }
    if gone:
        for who in gone:
            fight.emit(kinds.REMOVED, 0, who)
            del fight.roster[who]
        fight.removed = {**fight.removed, **gone}
        fight.order = tuple(who for who in fight.order if who not in gone)


def pass_seconds(fight: Fight, seconds: int) -> None:
    campaign, pace = campaign_of(fight), fight.rules.rounds_per_turn
    pass_rounds(fight, (campaign.clock + seconds) * pace // TURN - campaign.clock * pace // TURN)
    fight.campaign = replace(campaign, clock=campaign.clock + seconds)


def at_pace(one: Combatant, was: int, now: int) -> Combatant:
    """With the same time left on their effects, when a turn has `now` rounds instead of `was`."""
    effects = (replace(effect, rounds=-(-effect.rounds * now // was)) for effect in one.effects)
    return one if was == now else changed(one, effects=tuple(effects))


def keep_time_left(fight: Fight, was: int, now: int) -> None:
    fight.roster = {who: at_pace(one, was, now) for who, one in fight.roster.items()}
