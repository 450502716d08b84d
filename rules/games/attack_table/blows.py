"""Melee and missile attacks in the games that descend from D&D."""

from affray.rules.combat.action import MOD, RANGE, Action, NamedRoll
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
from affray.rules.combat.traits import traits_of
from affray.rules.games import attack_table
from affray.rules.games.attack_table import blows_made
from affray.rules.games.attack_table.dnd import dnd_game, figures_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

BACKSTAB = Field("backstab", "flag", "a thief strikes unseen from behind")
_ROLLS = (NamedRoll("hit", 20), NamedRoll("damage"), NamedRoll("extra"))


def barred(rules: Rulebook, combatant: Combatant) -> str | None:
    return attack_table.out_of_blows(combatant, dnd_game(rules).usual_blows(rules, combatant))


def _worth_of_the_shield(rules: Rulebook, one: Combatant) -> int:
    """How many classes better their shield makes them."""
    equipment = traits_of(rules, one.sheet).equipment
    shield, armour = equipment.at("shield"), equipment.at("armour")
    if shield is None:
        return 0
    without, with_it = rules.tables["armour"].named(armour.suit if armour else "none")[:2]
    return int(without - with_it) + shield.plus


def _hits(
    scene: Scene,
    attacker: Combatant,
    target: Combatant,
    modifiers: Sum,
    shot_range: str,
    aimed: bool = False,
    from_behind: bool = False,
) -> bool:
    rules = scene.rules
    own = figures_of(rules, attacker)
    armour_class = figures_of(rules, target).armour_class
    if from_behind:
        armour_class += _worth_of_the_shield(rules, target)
    armour_class = attack_table.class_against(target, armour_class, bool(shot_range))
    of_rank, check = dnd_game(rules).to_hit(rules, attacker, target, armour_class)
    bonuses = (*of_rank, own.hit_bonus, *modifiers)
    if shot_range:
        bonuses += (Term(rules.tables["range"].named(shot_range)[0], "range"), *own.missile_aim)
    return bool(
        attack_table.roll_to_hit(
            scene,
            attacker,
            target,
            bonuses,
            check.needed + effect_terms(target, "defense"),
            shot_range=shot_range,
            aimed=aimed,
            shifts=check.shifts,
            twenty_hits=rules.options["naturals"],
            one_misses=rules.options["naturals"],
        )
    )


def aim(scene: Scene, attacker: Combatant, target: Combatant, modifiers: Sum, melee: bool) -> bool:
    return _hits(scene, attacker, target, modifiers, "" if melee else RANGE.default, aimed=True)


def _blow(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> bool:
    rules, shot = scene.rules, command.verb == "shoot"
    own = figures_of(rules, attacker)
    if shot:
        plus, damage_plus = own.missile_plus, own.missile_damage_plus
    else:
        plus, damage_plus = own.melee_plus, own.melee_damage_plus
    bane, bane_damage = against_this_foe(rules, attacker, target, shot)
    modifiers, times = plus + bane + attack_modifiers(attacker, command), 1
    from_behind = bool(command.args.get(BACKSTAB.name))
    if from_behind:
        if not own.backstabs:
            scene.forbid(command, f"{attacker.name} is of no class that can backstab")
        modifiers += (Term(rules.options["backstab_bonus"], "backstab"),)
        times = rules.options["backstab_times"]
    scene.count_for_round(attacker.id, blows=blows_made(attacker) + 1)
    shot_range = command.args.get("range", RANGE.default) if shot else ""
    if not _hits(scene, attacker, target, modifiers, shot_range, from_behind=from_behind):
        return False
    if not harmless(scene, attacker, target, shot):
        blow = None if shot else next_blow(scene.game, rules, attacker)
        dice = own.missile_damage if shot else (blow and blow.dice) or own.damage
        terms = (*scene.throw_sum("damage", dice, attacker.id), own.damage_bonus, *damage_plus, *bane_damage)
        if attacker.effects:
            terms += effect_terms(attacker, "damage") + extra_damage(scene, attacker)
        if times > 1:
            terms += (Term(max(0, total(terms)) * (times - 1), "backstab"),)
        least = rules.options["least_damage"] if dice.pool or dice.plus else 0  # a mere touch does none
        damage = attack_table.report_damage(scene, terms, least)
        wound_with_weapon(scene, attacker, target.id, damage, shot=shot)
    return not shot


def blow_actions(*melee_choices: Field) -> tuple[Action, ...]:
    return (
        strike_action("attack", "Attack", "a", _blow, barred, (MOD, *melee_choices), _ROLLS + RIDER_ROLLS),
        strike_action("shoot", "Shoot", "s", _blow, barred, (RANGE, MOD), _ROLLS, melee=False),
    )
