"""Wizards' Realm's punches, wrestling and ranged fire, none of which uses a defence."""

from affray.rules.combat.action import MOD, RANGE, NamedRoll
from affray.rules.combat.attacks import harmless, strike_action, wound_with_weapon
from affray.rules.combat.readiness import attack_modifiers, defenceless, effect_terms
from affray.rules.combat.saving_throws import attempt, saves_against
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D20
from affray.rules.games.wizards_realm import kinds
from affray.rules.games.wizards_realm.melee import (
    UNAWARE,
    attack_spent,
    caught_unaware,
    deal_margin,
    use_attack,
    weapon_barred,
)
from affray.rules.games.wizards_realm.saving_rolls import EASIER, saving_roll
from affray.rules.games.wizards_realm.sheet import profile_of
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term, total
from affray.rules.model.fields import Field

_DODGE = Field("dodge", "flag", "the target tries an Agility saving roll")
_SIZE = Field("size", "choice", "of the target", "normal", choices=("small", "normal", "large"))


def _senseless(combatant: Combatant) -> bool:
    return combatant.has("stunned") or bool(defenceless(combatant))


def _attribute(scene: Scene, combatant: Combatant, name: str) -> Term:
    return Term(profile_of(scene.rules, combatant.sheet).attributes[name], name.title())


def _effort(scene: Scene, combatant: Combatant, attribute: str, name: str, die: bool, need: str = "") -> Sum:
    """An attribute, with a d20 for one who can make the effort."""
    if not die:
        return (_attribute(scene, combatant, attribute),)
    scene.count_for_round(combatant.id, exerted=1)
    return (Term(scene.roll(name, D20, combatant.id, need), "d20"), _attribute(scene, combatant, attribute))


def _resist(scene: Scene, target: Combatant, attribute: str, attack: Sum, die: bool) -> Sum:
    need = f"{total(attack) - _attribute(scene, target, attribute).value} or more holds them off"
    return _effort(scene, target, attribute, "defense", die and not _senseless(target), need)


def _may_dodge(scene: Scene, target: Combatant, command: Command) -> bool:
    if command.args.get("dodge") and _senseless(target):
        scene.forbid(command, f"{target.name} is in no state to dodge")
    return bool(command.args.get("dodge"))


def _dodges(scene: Scene, attacker: Combatant, target: Combatant) -> bool:
    scene.count_for_round(target.id, exerted=1)
    if made := saves_against(scene, target.id, "agility", "agility"):
        scene.emit(kinds.DODGED, attacker.id, target.id)
    return made


def _punch(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> None:
    unaware = not _senseless(target) and caught_unaware(scene, target, command)
    dodging = _may_dodge(scene, target, command) and not unaware
    if dodging and "attacked" in target.tally:
        scene.forbid(command, f"{target.name} has attacked this combat-turn, and can't dodge")
    use_attack(scene, attacker)
    if dodging:
        scene.count_for_round(target.id, yielded=1)
        if _dodges(scene, attacker, target):
            return
    attack = _effort(scene, attacker, "strength", "attack", True) + attack_modifiers(attacker, command)
    defence = _resist(scene, target, "constitution", attack, not (dodging or unaware))
    margin = total(attack) - total(defence)
    scene.emit(
        kinds.PUNCH if margin > 0 else kinds.PUNCH_MISS, attacker.id, target.id, sums=(attack, defence)
    )
    if margin > 0:
        deal_margin(scene, attacker, target, margin)


def _wrestle(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> None:
    use_attack(scene, attacker)
    attack = _effort(scene, attacker, "strength", "attack", not _senseless(attacker))
    attack += attack_modifiers(attacker, command)
    defence = _resist(scene, target, "strength", attack, True)
    margin = total(attack) - total(defence)
    kind = kinds.THROWS if margin > 0 else kinds.THROWN if margin else kinds.GRAPPLES
    scene.emit(kind, attacker.id, target.id, sums=(attack, defence))
    if margin:
        scene.place(target.id if margin > 0 else attacker.id, Effect("prone"))


def aim_power(scene: Scene, attacker: Combatant, target: Combatant, modifiers: Sum, melee: bool) -> bool:
    ranges, check = scene.rules.tables["range"], saving_roll(scene.rules, attacker, "dexterity")
    if not melee:
        modifiers = (Term(ranges.named(RANGE.default)[0], "range"), *modifiers)
    made, roll, limit = attempt(scene, attacker.id, check, "hit", modifiers, each=True)
    kind = kinds.SHOT_HIT if made else kinds.SHOT_MISS
    distance = "touch" if melee else RANGE.default
    scene.emit(kind, attacker.id, target.id, (total(roll),), (limit,), (distance,), ranges.stand_in)
    return made


def _shoot(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> None:
    dodging = _may_dodge(scene, target, command) and not caught_unaware(scene, target, command)
    use_attack(scene, attacker)
    shot_range, size = command.args.get("range", RANGE.default), command.args.get("size", _SIZE.default)
    ranges, sizes = scene.rules.tables["range"], scene.rules.tables["size"]
    conditions = (Term(ranges.named(shot_range)[0], "range"), Term(sizes.named(size)[0], "size"))
    aim, modifiers = (
        saving_roll(scene.rules, attacker, "dexterity"),
        conditions + attack_modifiers(attacker, command),
    )
    on_target, roll, limit = attempt(scene, attacker.id, aim, "aim", modifiers)
    stand_in = ranges.stand_in or (sizes.stand_in and size != _SIZE.default)
    kind = kinds.SHOT_HIT if on_target else kinds.SHOT_MISS
    scene.emit(kind, attacker.id, target.id, (total(roll),), (limit,), (shot_range,), stand_in)
    if (
        not on_target
        or (dodging and _dodges(scene, attacker, target))
        or harmless(scene, attacker, target, shot=True)
    ):
        return
    theirs = profile_of(scene.rules, target.sheet)
    terms = (
        Term(
            profile_of(scene.rules, attacker.sheet).missile_damage[RANGE.choices.index(shot_range)], "missile"
        ),
        *profile_of(scene.rules, attacker.sheet).missile_plus,
        Term(-theirs.armour.value, "armour"),
        Term(-theirs.attributes["constitution"], "Constitution"),
        *effect_terms(attacker, "damage"),
    )
    terms = (scene.throw("attack", D20, attacker.id, f"{max(1, 1 - total(terms))} or more hurts"), *terms)
    scene.emit(kinds.MARGIN if total(terms) > 0 else kinds.NO_MARGIN, sums=(terms,))
    wound_with_weapon(scene, attacker, target.id, max(0, total(terms)), shot=True)


_ATTACK, _DEFENSE, _AGILITY, _AIM, _LUCK = (
    NamedRoll(name, 20) for name in ("attack", "defense", "agility", "aim", "luck")
)
ACTIONS = (
    strike_action(
        "shoot",
        "Shoot",
        "s",
        _shoot,
        weapon_barred,
        (RANGE, _SIZE, _DODGE, UNAWARE, EASIER),
        (_AIM, _AGILITY, _ATTACK, _LUCK),
        melee=False,
    ),
    strike_action(
        "punch",
        "Punch",
        "p",
        _punch,
        attack_spent,
        (_DODGE, UNAWARE, MOD),
        (_ATTACK, _DEFENSE, _AGILITY, _LUCK),
    ),
    strike_action(
        "wrestle", "Wrestle", "w", _wrestle, attack_spent, (MOD,), (_ATTACK, _DEFENSE), has_odds=False
    ),
)
