"""Petal Throne's melee and missile attacks."""

from collections.abc import Iterator

from affray.rules.combat.action import MOD, RANGE, NamedRoll
from affray.rules.combat.attacks import (
    RIDER_ROLLS,
    against_this_foe,
    extra_damage,
    harmless,
    next_blow,
    strike_action,
    wound_with_weapon,
)
from affray.rules.combat.readiness import attack_modifiers, effect_terms
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import D6, D20, Pool
from affray.rules.games import attack_table
from affray.rules.games.attack_table import blows_made, out_of_blows
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import Profile, Weapon, profile_of
from affray.rules.games.ept.straying import STRAY_ROLL
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold

INSTANT_DEATH = 19
_ROLLS = (NamedRoll("hit", 20), NamedRoll("kill", 20), NamedRoll("damage"), STRAY_ROLL)
_THEN = Field("then", "combatants", "who takes the spill-over, in order", label="spills over to")
_NO_SPILL = Field("nospill", "flag", "no damage spills over", label="no spill-over")
_TWO_WEAPONS = Term(1, "two weapons")


def _melee_barred(rules: Rulebook, combatant: Combatant) -> str | None:
    own = profile_of(rules, combatant.sheet)
    return out_of_blows(combatant, own.blows) or own.melee_bar


def _shot_barred(rules: Rulebook, combatant: Combatant) -> str | None:
    own = profile_of(rules, combatant.sheet)
    return out_of_blows(combatant, 1 if own.off_hand else own.blows) or own.missile_bar


def damage_pool(rules: Rulebook, own: Profile, weapon: Weapon, column: int) -> Pool:
    if not weapon.scales:
        return weapon.dice.pool
    table = rules.tables["damage_dice"]
    count = table.at(own.damage_row)[column]
    if own.damage_row > table.top:
        # The table gains a die every two rows, so go on from whichever of its last two is in step.
        last = table.top - (own.damage_row - table.top) % 2
        count = table.at(last)[column] + (own.damage_row - last) // 2
    die = weapon.dice.pool if count == 1 or rules.options["extra_dice"] == "weapon" else D6
    return die * int(count)


def _wound(
    scene: Scene,
    attacker: Combatant,
    target: Combatant,
    weapon: Weapon,
    bonus: Sum,
    face: int,
    shot: bool = False,
) -> int:
    """Deal a hit's damage, and return what is left over."""
    if harmless(scene, attacker, target, shot):
        return 0
    rules = scene.rules
    own = profile_of(rules, attacker.sheet)
    times, slain = 1, False
    if face == 20:
        kill = scene.roll("kill", D20, attacker.id, f"{INSTANT_DEATH} or 20 kills outright", (INSTANT_DEATH,))
        times, slain = 2, kill >= INSTANT_DEATH
        scene.emit(kinds.INSTANT_DEATH if slain else kinds.NATURAL_20, numbers=(kill,))
    pool = damage_pool(rules, own, weapon, profile_of(rules, target.sheet).column)
    terms = (
        *([scene.throw("damage", pool, attacker.id, times=times)] if pool else []),
        Term(weapon.dice.plus * (times if rules.options["double_weapon_plus"] else 1), weapon.name),
        *bonus,
        own.damage_bonus,
        *effect_terms(attacker, "damage"),
        *extra_damage(scene, attacker),
    )
    damage = attack_table.report_damage(scene, terms, rules.options["minimum_damage"])
    return wound_with_weapon(scene, attacker, target.id, damage, slain, shot)


def _equivalents(scene: Scene, attacker: Combatant, target: Combatant) -> Iterator[int]:
    most = profile_of(scene.rules, target.sheet).hit_dice
    for one in scene.roster.values():
        alike = one.side == target.side and fold(one.kind) == fold(target.kind)
        if (
            alike
            and not one.hidden
            and one.id != attacker.id
            and profile_of(scene.rules, one.sheet).hit_dice <= most
        ):
            yield one.id


def _spill(scene: Scene, attacker: Combatant, target: Combatant, command: Command, excess: int) -> None:
    if not excess or target.status != "active" or command.args.get("nospill"):
        return
    for who in command.args.get("then") or _equivalents(scene, attacker, target):
        if scene.roster[who].status == "active":
            scene.emit(kinds.SPILL, attacker.id, who, (excess,))
            if harmless(scene, attacker, scene.roster[who], command.verb == "shoot"):
                return
            excess = wound_with_weapon(scene, attacker, who, excess)
            if not excess:
                return


def _needed(rules: Rulebook, own: Profile, target: Combatant, better: int = 0, shot: bool = False) -> Sum:
    theirs = profile_of(rules, target.sheet)
    armour_class = attack_table.class_against(target, theirs.armour_class, shot)
    number = attack_table.number_needed(rules, own.rank, armour_class, better)
    return (Term(number, "table"), *theirs.armour_bonus, *effect_terms(target, "defense"))


def aim(scene: Scene, attacker: Combatant, target: Combatant, modifiers: Sum, melee: bool) -> bool:
    own, table = profile_of(scene.rules, attacker.sheet), scene.rules.tables["range"]
    needed = _needed(scene.rules, own, target, 0 if melee else table.named(RANGE.default)[0], shot=not melee)
    return bool(
        attack_table.roll_to_hit(
            scene, attacker, target, own.hit_terms + modifiers, needed, aimed=True, twenty_hits=True
        )
    )


def _melee(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> bool:
    own = profile_of(scene.rules, attacker.sheet)
    made = blows_made(attacker)
    scene.count_for_round(attacker.id, blows=made + 1)
    weapon = own.off_hand if own.off_hand and made % 2 else own.weapon
    if (blow := next_blow(scene.game, scene.rules, attacker)) and blow.dice:
        weapon = Weapon(blow.name, blow.dice, scales=False)
    needed = _needed(scene.rules, own, target) + ((_TWO_WEAPONS,) if own.off_hand else ())
    bane, bane_damage = against_this_foe(scene.rules, attacker, target, shot=False)
    bonuses = own.hit_terms + own.melee_plus + bane + attack_modifiers(attacker, command)
    if face := attack_table.roll_to_hit(scene, attacker, target, bonuses, needed, twenty_hits=True):
        plus = (own.talent_damage, *own.melee_damage_plus, *bane_damage)
        excess = _wound(scene, attacker, target, weapon, plus, face)
        _spill(scene, attacker, target, command, excess)
    return bool(face)


def _shot(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> None:
    own = profile_of(scene.rules, attacker.sheet)
    scene.count_for_round(attacker.id, blows=blows_made(attacker) + (2 if own.off_hand else 1))
    shot_range, table = command.args.get("range", RANGE.default), scene.rules.tables["range"]
    (better,) = table.named(shot_range)
    needed, with_no_range = (_needed(scene.rules, own, target, rows, shot=True) for rows in (better, 0))
    bane, bane_damage = against_this_foe(scene.rules, attacker, target, shot=True)
    if face := attack_table.roll_to_hit(
        scene,
        attacker,
        target,
        own.hit_terms + own.missile_plus + bane + attack_modifiers(attacker, command),
        needed,
        shot_range=shot_range,
        shifts=(total(with_no_range) - total(needed),) if table.stand_in else (),
        twenty_hits=True,
    ):
        plus = own.missile_damage_plus + bane_damage
        excess = _wound(scene, attacker, target, own.missile, plus, face, shot=True)
        if scene.rules.options["missile_spill"] or "then" in command.args:
            _spill(scene, attacker, target, command, excess)


ACTIONS = (
    strike_action(
        "attack", "Attack", "a", _melee, _melee_barred, (MOD, _NO_SPILL, _THEN), _ROLLS + RIDER_ROLLS
    ),
    strike_action(
        "shoot", "Shoot", "s", _shot, _shot_barred, (RANGE, MOD, _NO_SPILL, _THEN), _ROLLS, melee=False
    ),
)
