"""Wizards' Realm's armed attack, and the three ways to meet it.

A round's tally holds `attacked` (the attack is made), `yielded` (given up to dodge), `shocked` (lost to
wounds), `defended` (active defences) and `exerted` (it was no round of rest).
"""

from affray.rules.combat.action import ACTOR, FORCE, MOD, Action, NamedRoll
from affray.rules.combat.attacks import RIDER_ROLLS, harmless, next_blow, strike_action, wound_with_weapon
from affray.rules.combat.readiness import (
    attack_modifiers,
    blows_allowed,
    check_actor,
    defenceless,
    effect_terms,
    spend_attacks,
    unable,
)
from affray.rules.combat.saving_throws import saves_against
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import D20, DiceSum
from affray.rules.errors import AffrayError
from affray.rules.games.wizards_realm import kinds
from affray.rules.games.wizards_realm.sheet import profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

DEFENCES = 2
UNAWARE = Field("unaware", "flag", "the target must make a Luck roll or be helpless")
_CHOICES = (
    MOD,
    Field("defense_mod", "number", "added to the Defense Rating", 0),
    Field("guard", "choice", "what the target defends with", "best", choices=("best", "weapon", "shield")),
    UNAWARE,
    Field("passive", "flag", "the target saves its defence for another blow"),
    Field("active", "flag", "the target defends, even a second time"),
)


def usual_blows(rules: Rulebook, combatant: Combatant) -> int:
    return len(traits_of(rules, combatant.sheet).routine) or 1


def _allowed(rules: Rulebook, combatant: Combatant) -> int:
    plain = not combatant.effects and "routine" not in combatant.sheet
    return 1 if plain else blows_allowed(combatant, usual_blows(rules, combatant))


def use_attack(scene: Scene, attacker: Combatant) -> None:
    made = min(attacker.tally.get("attacked", 0) + 1, max(1, _allowed(scene.rules, attacker)))
    scene.count_for_round(attacker.id, attacked=made, exerted=1)


def attack_spent(rules: Rulebook, combatant: Combatant) -> str | None:
    tally = combatant.tally
    if reason := unable(combatant):
        return reason
    if tally.get("attacked", 0) >= _allowed(rules, combatant):
        return "has no attack left this combat-turn"
    if "yielded" in tally:
        return "gave up this combat-turn's attack to dodge"
    return "lost this combat-turn's attack to wounds" if "shocked" in tally else None


def weapon_barred(rules: Rulebook, combatant: Combatant) -> str | None:
    return attack_spent(rules, combatant) or ("is disarmed" if combatant.has("disarmed") else None)


def deal_margin(
    scene: Scene, attacker: Combatant, target: Combatant, margin: int, dice: DiceSum | None = None
) -> None:
    """A routine's own `dice` take the margin's place."""
    if harmless(scene, attacker, target):
        return
    if dice or attacker.effects or scene.narrated:
        terms = (
            *(scene.throw_sum("damage", dice, attacker.id) if dice else [Term(margin)]),
            *effect_terms(attacker, "damage"),
        )
        margin = max(0, total(terms))
        scene.emit(kinds.MARGIN, sums=(terms,))
    wound_with_weapon(scene, attacker, target.id, margin)


def caught_unaware(scene: Scene, target: Combatant, command: Command) -> bool:
    return bool(command.args.get("unaware")) and not saves_against(scene, target.id, "luck", "luck")


def _manner_of_defence(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> str:
    args, defended = command.args, target.tally.get("defended", 0)
    if args.get("passive") and args.get("active"):
        raise AffrayError("A defence is active or passive, not both.")
    if defenceless(target) or caught_unaware(scene, target, command):
        return "helpless"
    if target.has("stunned") or defended >= DEFENCES:
        if not args.get("active"):
            return "passive"
        scene.forbid(command, f"{target.name} has no active defence left")
    if args.get("passive"):
        return "passive"
    if not defended or args.get("active"):
        return "active"
    question = f"Defend a second time, against {attacker.name}, at the cost of fatigue?"
    usual = profile_of(scene.rules, target.sheet).double_defense
    return "active" if scene.choose("second", target, question, usual) else "passive"


def _defence(
    scene: Scene, attacker: Combatant, target: Combatant, manner: str, command: Command, beat: int = 0
) -> Sum:
    own = profile_of(scene.rules, target.sheet)
    extra = effect_terms(target, "defense")
    if manner == "helpless":
        return own.helpless + extra
    if "defense_mod" in command.args:
        extra += (Term(command.args["defense_mod"], "mod"),)
    if manner == "passive":
        return own.passive + extra
    guard = "shield" if target.has("disarmed") else command.args.get("guard")
    terms = (
        own.active_unarmed
        if guard == "shield"
        else own.active_with_weapon
        if guard == "weapon"
        else own.active
    ) + extra
    scene.count_for_round(target.id, defended=target.tally.get("defended", 0) + 1, exerted=1)
    need = f"{max(1, beat - total(terms))} or more stops {attacker.name}" if target.real_dice and beat else ""
    return (Term(scene.roll("defense", D20, target.id, need), "d20"), *terms)


def _attack(scene: Scene, attacker: Combatant, target: Combatant, command: Command) -> bool:
    use_attack(scene, attacker)
    manner = _manner_of_defence(scene, attacker, target, command)
    terms = profile_of(scene.rules, attacker.sheet).attack + attack_modifiers(attacker, command)
    if attacker.real_dice and not (target.real_dice and manner == "active"):
        # The defence comes first here, so that the player can be told the number to beat.
        defence = _defence(scene, attacker, target, manner, command)
        need = f"needs {max(1, total(defence) - total(terms) + 1)} or more against {target.name}"
        face = scene.roll("attack", D20, attacker.id, need)
        rating = face + total(terms)
    else:
        face = scene.roll("attack", D20, attacker.id)
        rating = face + total(terms)
        defence = _defence(scene, attacker, target, manner, command, rating)
    margin = rating - total(defence)
    if scene.narrated:
        sums = ((Term(face, "d20"), *terms), defence)
        words = ("" if manner == "active" else f" ({manner})",)
        scene.emit(
            kinds.HIT if margin > 0 else kinds.MISS,
            attacker.id,
            target.id,
            (),
            sums,
            words,
            manner == "passive",
        )
    if margin > 0:
        blow = next_blow(scene.game, scene.rules, attacker)
        deal_margin(scene, attacker, target, margin, blow.dice if blow else None)
    return margin > 0


def _pickup_barred(rules: Rulebook, combatant: Combatant) -> str | None:
    return attack_spent(rules, combatant) or (None if combatant.has("disarmed") else "has dropped nothing")


def _pickup(scene: Scene, command: Command) -> None:
    (who,) = command.who
    if not scene.roster[who].has("disarmed"):
        raise AffrayError(f"{scene.roster[who].name} has dropped nothing.")
    check_actor(scene, command, _pickup_barred, who)
    spend_attacks(scene, who)
    scene.emit(kinds.PICKUP, who)
    scene.lift(who, "disarmed")


_ROLLS = (
    NamedRoll("attack", 20),
    NamedRoll("defense", 20),
    NamedRoll("luck", 20),
    NamedRoll("damage"),
    *RIDER_ROLLS,
)
ATTACK = strike_action("attack", "Attack", "a", _attack, weapon_barred, _CHOICES, _ROLLS)
PICKUP = Action(
    "pickup",
    "Pick up",
    "P",
    _pickup,
    (ACTOR,),
    (FORCE,),
    barred=_pickup_barred,
    starts_fight=True,
    when="always",
)
