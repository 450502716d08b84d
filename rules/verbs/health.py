"""The GM's own damage, healing and effects, on one combatant or several."""

from affray.rules.combat.action import SUBJECTS, Action, NamedRoll, Slot
from affray.rules.combat.attacks import living
from affray.rules.combat.entries import named_effect
from affray.rules.combat.fight import Fight
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Effect
from affray.rules.model.command import Command
from affray.rules.model.events import total
from affray.rules.model.fields import EFFECT_FIELDS, Field
from affray.rules.text import fold, listed, shown

HALF = Field("half", "combatants", "those who saved, and take half")
_AMOUNT = Slot("value", "AMOUNT", Field("amount", "dice", "a number or dice, such as 7 or 2d6+1"))
_LABEL = Field("effect", "name", "any label")


def _amount(fight: Fight, command: Command) -> int:
    """Rolled once, however many it falls on."""
    dice = parse_dice(command.text)
    if not dice.pool and dice.plus < 0:
        raise AffrayError(f"{command.verb} takes an amount of 0 or more, not {dice.plus}.")
    terms = fight.throw_sum(command.verb, dice)
    if dice.pool:
        fight.emit(kinds.ROLL, sums=(terms,))
    return max(0, total(terms))


def _damage(fight: Fight, command: Command) -> None:
    halved = set(command.args.get("half", ()))
    if strangers := halved.difference(command.who):
        raise AffrayError(
            f"half: {listed(fight.roster[who].name for who in strangers)} takes no damage here."
        )
    victims, amount = living(fight, command), _amount(fight, command)
    for who in victims:
        taken = amount // 2 if who in halved else amount
        fight.emit(kinds.HALF_DAMAGE if who in halved else kinds.DAMAGED, 0, who, (taken, amount))
        fight.harm(who, taken)


def _heal(fight: Fight, command: Command) -> None:
    patients, amount = living(fight, command), _amount(fight, command)
    for who in patients:
        patient = fight.roster[who]
        hp = min(patient.max_hp, patient.hp + amount)
        fight.emit(kinds.HEALED, 0, who, (hp - patient.hp, hp, patient.max_hp))
        if amount:
            fight.set_hp(who, hp)


def _effect(fight: Fight, command: Command) -> None:
    for who in living(fight, command):
        fight.place(who, named_effect(fight.game, Effect(command.text, **command.args)))


def _clear(fight: Fight, command: Command) -> None:
    held = [(who, effect.name) for who in command.who for effect in fight.roster[who].effects]
    found = [(who, name) for who, name in dict.fromkeys(held) if fold(name) == fold(command.text)]
    if not found:
        names = listed(dict.fromkeys(name for _, name in held)) or "none"
        raise AffrayError(f"There is no effect {shown(command.text)} to clear. Their effects: {names}.")
    for who, name in found:
        fight.lift(who, name)


ACTIONS = (
    Action("damage", "Damage", "d", _damage, (SUBJECTS, _AMOUNT), (HALF,), (NamedRoll("damage"),)),
    Action("heal", "Heal", "h", _heal, (SUBJECTS, _AMOUNT), rolls=(NamedRoll("heal"),)),
    Action("effect", "Effect", "e", _effect, (SUBJECTS, Slot("effect", "LABEL", _LABEL)), EFFECT_FIELDS),
    Action("clear", "Clear an effect", "E", _clear, (SUBJECTS, Slot("held effect", "LABEL", _LABEL))),
)
