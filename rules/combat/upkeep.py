"""What effects and regeneration do as time passes."""

from msgspec.structs import replace

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.casting.drain import drain
from affray.rules.combat.fight import Fight, lasting_damage
from affray.rules.combat.readiness import OWED, blow_rate
from affray.rules.combat.traits import immunity_among, keywords, traits_of
from affray.rules.dice.notation import D100, parse_dice
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.effects import in_force
from affray.rules.model.events import total

ROUND_ROLLS = (NamedRoll("each_round", each=True), NamedRoll("escape", 100, each=True))


def count_turn(fight: Fight, who: int, rounds: int = 1) -> None:
    """The bearer's turn has gone by. Between fights it may be several `rounds`, up to an effect's end."""
    bearer = fight.roster[who]
    over = [effect for effect in bearer.effects if effect.rounds == rounds and not effect.mid_turn]
    for effect in over:
        if effect.then:
            fight.emit(kinds.RUNS_OUT, 0, who, words=(effect.name,))
            fight.befall(who, effect.then, effect.source)
    held = fight.roster[who].effects
    left = tuple(
        replace(effect, mid_turn=False)
        if effect.mid_turn or not effect.rounds
        else replace(effect, rounds=effect.rounds - rounds)
        for effect in held
        if effect not in over
    )
    fight.set_effects(who, left)
    if over:
        fight.tell_of_ends(who, [effect for effect in over if effect in held])


def harms_each_round(fight: Fight, bearer: Combatant, effect: Effect) -> bool:
    return bool(effect.each_round) and not immunity_among(fight.rules, bearer, [effect.type])


def drains_each_round(fight: Fight, bearer: Combatant, effect: Effect) -> bool:
    return bool(effect.drain and bearer.hp) and not immunity_among(fight.rules, bearer, ["drain"])


def _linger(fight: Fight, who: int, effect: Effect) -> None:
    if harms_each_round(fight, fight.roster[who], effect):
        types = keywords([effect.type] if effect.type else [])
        terms = fight.throw_sum("each_round", parse_dice(effect.each_round), each=True, at=who)
        fight.emit(kinds.LINGERS, 0, who, sums=(terms,), words=(effect.name,))
        fight.harm(who, max(0, total(terms)), effect.source, types=types)
    if effect.escape and fight.roster[who].status == "active":
        need = f"{effect.escape} or less breaks free"
        roll = fight.roll("escape", D100, who, need, (effect.escape + 1,), each=True)
        kind = kinds.ESCAPES if roll <= effect.escape else kinds.STAYS_CAUGHT
        fight.emit(kind, who, 0, (roll, effect.escape), words=(effect.name,))
        if roll <= effect.escape:
            fight.end_effects(who, lambda held: held.name == effect.name and held.escape)
            return
    if drains_each_round(fight, fight.roster[who], effect):
        drain(fight, who, effect.drain, effect.source)


def regenerate(fight: Fight, one: Combatant, rounds: int = 1) -> None:
    if one.status != "active" or one.hp == one.max_hp:
        return
    gain = min(
        traits_of(fight.rules, one.sheet).regenerate * rounds, one.max_hp - lasting_damage(one) - one.hp
    )
    if gain > 0:
        fight.emit(kinds.REGENERATES, 0, one.id, (gain, one.hp + gain, one.max_hp))
        fight.set_hp(one.id, one.hp + gain)


def end_of_round(fight: Fight) -> None:
    for one in list(fight.roster.values()):
        if one.effects or OWED in one.counters:
            who = one.id
            rate = blow_rate(one, fight.game.usual_blows(fight.rules, one))
            ahead = one.counters.get(OWED, 0) + 100 * one.tally.get(fight.game.blows_tally, 0) - rate
            fight.count_for_fight(who, OWED, min(99, max(0, ahead)) if rate % 100 else 0)
            for effect in in_force(one.effects):
                if (effect.each_round or effect.escape or effect.drain) and fight.roster[who].has(
                    effect.name
                ):
                    _linger(fight, who, effect)
        if "regenerate" in one.sheet:
            regenerate(fight, fight.roster[one.id])
