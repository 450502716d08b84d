"""What effects and regeneration do as time passes."""

from operator import attrgetter

from msgspec.structs import replace

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.casting.drain import drain
from affray.rules.combat.readiness import OWED, blow_rate
from affray.rules.combat.scene import WOUNDED, Scene, lasting_damage
from affray.rules.combat.traits import immunity_among, keywords
from affray.rules.dice.notation import D100, parse_dice
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.effects import in_force
from affray.rules.model.events import total

_BLOWS = attrgetter("blows")
ROUND_ROLLS = (NamedRoll("each_round", each=True), NamedRoll("escape", 100, each=True))


def count_turn(scene: Scene, who: int, rounds: int = 1) -> None:
    """The bearer's turn has gone by. Between fights it may be several `rounds`, up to an effect's end."""
    bearer = scene.roster[who]
    over = [effect for effect in bearer.effects if effect.rounds == rounds and not effect.mid_turn]
    for effect in over:
        if effect.then:
            scene.emit(kinds.RUNS_OUT, 0, who, words=(effect.name,))
            scene.befall(who, effect.then, effect.source, effect.type)
    held = scene.roster[who].effects
    left = []
    for effect in held:
        if effect in over:
            continue
        if effect.mid_turn or not effect.rounds:
            left.append(replace(effect, mid_turn=False))
        else:
            left.append(replace(effect, rounds=effect.rounds - rounds))
    scene.set_effects(who, tuple(left))
    if over:
        scene.tell_of_ends(who, [effect for effect in over if effect in held])


def harms_each_round(scene: Scene, bearer: Combatant, effect: Effect) -> bool:
    return bool(effect.each_round) and not immunity_among(scene.rules, bearer, [effect.type])


def drains_each_round(scene: Scene, bearer: Combatant, effect: Effect) -> bool:
    return bool(effect.drain and bearer.hp) and not immunity_among(scene.rules, bearer, ["drain"])


def _linger(scene: Scene, who: int, effect: Effect) -> None:
    if harms_each_round(scene, scene.roster[who], effect):
        types = keywords([effect.type] if effect.type else [])
        terms = scene.throw_sum("each_round", parse_dice(effect.each_round), each=True, at=who)
        scene.emit(kinds.LINGERS, 0, who, sums=(terms,), words=(effect.name,))
        scene.harm(who, max(0, total(terms)), effect.source, types=types)
    if effect.escape and scene.roster[who].status == "active":
        need = f"{effect.escape} or less breaks free"
        roll = scene.roll("escape", D100, who, need, (effect.escape + 1,), each=True)
        kind = kinds.ESCAPES if roll <= effect.escape else kinds.STAYS_CAUGHT
        scene.emit(kind, who, 0, (roll, effect.escape), words=(effect.name,))
        if roll <= effect.escape:
            scene.end_effects(who, lambda held: held.name == effect.name and held.escape)
            return
    if drains_each_round(scene, scene.roster[who], effect):
        drain(scene, who, effect.drain, effect.source)


def regenerate(scene: Scene, one: Combatant, rounds: int = 1) -> None:
    if one.status != "active" or one.hp == one.max_hp:
        return
    gain = min(one.sheet.get("regenerate", 0) * rounds, one.max_hp - lasting_damage(one) - one.hp)
    if gain > 0:
        scene.emit(kinds.REGENERATES, 0, one.id, (gain, one.hp + gain, one.max_hp))
        scene.set_hp(one.id, one.hp + gain)


def _has_begun_to_mend(scene: Scene, one: Combatant) -> bool:
    """Count another round of their wounds, and return whether they have waited long enough."""
    delay = one.sheet.get("regenerate_after", 0)
    if not delay:
        return True
    waited = min(delay, one.counters.get(WOUNDED, 0) + 1) if one.hp < one.max_hp else 0
    scene.count_for_fight(one.id, WOUNDED, waited)
    return bool(waited >= delay)


def _carry_blows_over(scene: Scene, one: Combatant) -> None:
    """Under haste or slow, note how far their blows have run ahead of their rate."""
    rate = blow_rate(one, scene.game.usual_blows(scene.rules, one))
    ahead = one.counters.get(OWED, 0) + 100 * one.tally.get(scene.game.blows_tally, 0) - rate
    scene.count_for_fight(one.id, OWED, min(99, max(0, ahead)) if rate % 100 else 0)


def end_of_round(scene: Scene) -> None:
    for one in list(scene.roster.values()):
        if OWED in one.counters or (one.effects and any(map(_BLOWS, one.effects))):
            _carry_blows_over(scene, one)
        if one.effects:
            for effect in in_force(one.effects):
                lingers = effect.each_round or effect.escape or effect.drain
                if lingers and scene.roster[one.id].has(effect.name):
                    _linger(scene, one.id, effect)
        if "regenerate" in one.sheet and _has_begun_to_mend(scene, scene.roster[one.id]):
            regenerate(scene, scene.roster[one.id])
