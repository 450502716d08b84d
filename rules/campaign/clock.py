"""Time passing between fights. Effects run down by the same code as in a fight."""

from math import ceil

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.power_points import POWER_RECOVERY, full_power, power_left, with_power_left
from affray.rules.combat.scene import SUMMONED, Scene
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
from affray.rules.party.keep import pass_days
from affray.rules.party.load import on_their_feet


def _rolling_each_round(scene: Scene) -> str:
    """An effect that must be played round by round, if there is one."""
    for one in scene.roster.values():
        for effect in in_force(one.effects):
            harms = harms_each_round(scene, one, effect) or drains_each_round(scene, one, effect)
            if (one.hp and harms) or (effect.escape and one.status == "active"):
                return f"{one.name}'s {effect.name}"
    return ""


def rounds_until_danger(scene: Scene) -> int:
    """How soon an effect may fell a member, at the earliest. It is 0 if none will."""
    if _rolling_each_round(scene):
        return scene.rules.rounds_per_turn
    effects = (effect for one in on_their_feet(scene.roster.values()) for effect in one.effects)
    return min((effect.rounds for effect in effects if effect.then and effect.rounds), default=0)


def _date_the_losses(scene: Scene, first_event: int, rounds_passed: int) -> None:
    """Give each death or departure its day, since one step may cover many days."""
    clock = campaign_of(scene).clock + rounds_passed * TURN // scene.rules.rounds_per_turn
    for index, event in enumerate(scene.events[first_event:], first_event):
        if event.is_a(kinds.DEAD, kinds.REMOVED):
            scene.events[index] = replace(event, numbers=(clock // DAY + 1,))


def pass_rounds(scene: Scene, rounds: int) -> None:
    """Run effects down. It leaps from one effect's end to the next, so a year is as quick as a turn."""
    absent = {who: one for who, one in scene.roster.items() if is_absent(one)}
    for who, one in absent.items():  # their effects wait for them
        scene.roster[who] = changed(one, effects=())
    passed = 0
    while passed < rounds:
        first_event = len(scene.events)
        rolling = _rolling_each_round(scene)
        if rolling:
            scene.rounds_rolled += 1
            if scene.rounds_rolled > limits.ROLLED_ROUNDS:
                raise AffrayError(
                    f"{rolling} acts every round, and that is over the limit of {limits.ROLLED_ROUNDS:,} "
                    "rounds at once. End it first, or pass less time."
                )
            leap = 1
            end_of_round(scene)
        else:
            ends = (effect.rounds for one in scene.roster.values() for effect in one.effects if effect.rounds)
            leap = min([rounds - passed, *ends])
            for one in list(scene.roster.values()):
                regenerate(scene, one, leap)
        for who in [who for who, one in scene.roster.items() if one.effects]:
            count_turn(scene, who, leap)
        passed += leap
        _send_off_the_summoned(scene)
        _date_the_losses(scene, first_event, passed)
    scene.roster |= {who: one for who, one in absent.items() if who in scene.roster}
    _send_off_the_summoned(scene)


def _send_off_the_summoned(scene: Scene) -> None:
    gone = {
        who: one for who, one in scene.roster.items() if SUMMONED in one.counters and one.status != "active"
    }
    if gone:
        for who in gone:
            scene.emit(kinds.REMOVED, 0, who)
            del scene.roster[who]
        scene.removed = {**scene.removed, **gone}
        scene.order = tuple(who for who in scene.order if who not in gone)


def restore_daily_uses(scene: Scene) -> bool:
    """Give the living back their daily uses, but no item's charges. Return whether any had been spent."""
    restored = False
    for one in [one for one in scene.roster.values() if one.status != "dead"]:
        charges = {name: left for name, left in one.uses.items() if scene.rules.power(name).kind == "item"}
        if charges != one.uses:
            scene.change(one.id, uses=charges)
            restored = True
    return restored


def _regain_power(scene: Scene, nights: int) -> None:
    rules = scene.rules
    for one in [one for one in scene.roster.values() if one.status != "dead"]:
        full, had = full_power(rules, one), power_left(rules, one)
        if had == full:
            continue
        a_night = ceil(full * rules.options[POWER_RECOVERY.name] / 100)
        now = min(full, had + nights * a_night)
        if now > had:
            scene.change(one.id, counters=with_power_left(rules, one, now))
            stand_in = rules.option_origin(POWER_RECOVERY) == "stand-in"
            scene.emit(kinds.POWER_RETURNS, one.id, numbers=(now, full), stand_in=stand_in)


def pass_nights(scene: Scene, nights: int) -> None:
    """What each dawn brings: daily uses and Power Points are back, a ration is eaten and wages are due."""
    if nights:
        if restore_daily_uses(scene):
            scene.emit(kinds.NIGHT)
        _regain_power(scene, nights)
        pass_days(scene, nights)


def run_the_clock(scene: Scene, seconds: int) -> None:
    """Move the clock on, and run everyone's effects down by as much."""
    campaign, pace = campaign_of(scene), scene.rules.rounds_per_turn
    pass_rounds(scene, (campaign.clock + seconds) * pace // TURN - campaign.clock * pace // TURN)
    scene.campaign = replace(campaign, clock=campaign.clock + seconds)


def pass_seconds(scene: Scene, seconds: int) -> None:
    """Run the clock, and pass any nights that fall in that time."""
    day = campaign_of(scene).day
    run_the_clock(scene, seconds)
    pass_nights(scene, campaign_of(scene).day - day)


def at_pace(one: Combatant, was: int, now: int) -> Combatant:
    """The combatant with the same time left on each effect, when a turn has `now` rounds, not `was`."""
    effects = (replace(effect, rounds=-(-effect.rounds * now // was)) for effect in one.effects)
    return one if was == now else changed(one, effects=tuple(effects))


def keep_time_left(scene: Scene, was: int, now: int) -> None:
    """Recount everyone's effects, when a turn has `now` rounds instead of `was`."""
    scene.roster = {who: at_pace(one, was, now) for who, one in scene.roster.items()}
