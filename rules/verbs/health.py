"""The GM's own damage, healing and effects, on one combatant or several."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from affray.rules.combat.action import FORCE, SUBJECTS, Action, NamedRoll, Slot
from affray.rules.combat.casting.reach import tell_unaffected
from affray.rules.combat.entries import named_effect
from affray.rules.combat.holdings import gear_of
from affray.rules.combat.readiness import living
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import immunities, keywords
from affray.rules.dice.notation import parse_multiplied
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import LIGHTS, Combatant, Effect
from affray.rules.model.command import Command
from affray.rules.model.durations import parse_duration
from affray.rules.model.effects import CONTROLLED, EFFECT_FIELDS, effect_from
from affray.rules.model.events import total
from affray.rules.model.fields import Field, read_multiplied
from affray.rules.text import in_quotes, keyword, listed
from affray.rules.verbs.using import is_burning, put_out

HALF = Field("half", "combatants", "those who saved, and take half")
_BY = Field("by", "combatants", "who did it, and is credited", label="done by")
_TYPE = Field("type", "name", "of the damage, such as fire")
_AMOUNT = Slot(
    "value", "AMOUNT", Field("amount", "dice", "a number or dice, such as 7 or 2d6+1", reader=read_multiplied)
)
_LABEL = Field("effect", "name", "any word, such as blessed, or blessed for 3 turns")
_ENDS_IN_A_TIME = re.compile(
    r"(?P<label>.+?)[ ,(]+(?:for )?(?P<time>(?:d?[0-9][0-9d+-]* ?|an? |one )[a-z-]+)\)?", re.I
)


def _amount(scene: Scene, command: Command) -> int:
    """Rolled once, however many it falls on."""
    amount = parse_multiplied(command.text)
    dice = amount.dice
    if not dice.pool and dice.plus < 0:
        raise AffrayError(f"{command.verb} takes an amount of 0 or more, not {dice.plus}.")
    terms = scene.throw_multiplied(command.verb, amount)
    if dice.pool:
        scene.emit(kinds.ROLL, sums=(terms,))
    return max(0, total(terms))


def _doer(scene: Scene, command: Command) -> int:
    if len(named := command.args.get("by", (0,))) > 1:
        raise AffrayError("by: name one, not several.")
    return int(named[0])


def _is_immune(scene: Scene, command: Command, who: int, name: str) -> bool:
    immune = not command.args.get("force") and keyword(name) in immunities(scene.rules, scene.roster[who])
    if immune:
        tell_unaffected(scene, {who: f"being immune to {name}"})
    return immune


def _damage(scene: Scene, command: Command) -> None:
    halved = set(command.args.get("half", ()))
    if strangers := halved.difference(command.who):
        raise AffrayError(
            f"half: {listed(scene.roster[who].name for who in strangers)} takes no damage here."
        )
    victims, amount = living(scene, command), _amount(scene, command)
    types = [command.args["type"]] if "type" in command.args else []
    for who in victims:
        if types and _is_immune(scene, command, who, types[0]):
            continue
        taken = amount // 2 if who in halved else amount
        scene.emit(kinds.HALF_DAMAGE if who in halved else kinds.DAMAGED, 0, who, (taken, amount))
        scene.harm(who, taken, _doer(scene, command), types=keywords(types))


def _heal(scene: Scene, command: Command) -> None:
    patients, amount = living(scene, command), _amount(scene, command)
    for who in patients:
        scene.heal(who, amount)


def _captors(scene: Scene, victim: Combatant) -> str:
    """With nobody named, the side of whoever has the turn, or else the first other side."""
    others = (*filter(None, [scene.roster.get(scene.turn)]), *scene.active())
    return next((one.side for one in others if one.side != victim.true_side), "")


def label_and_values(command: Command) -> tuple[str, Mapping[str, Any]]:
    """`blessed for 3 turns` says how long it lasts. As a mere label it would never run out."""
    if not (found := _ENDS_IN_A_TIME.fullmatch(command.text)):
        return command.text, command.args
    try:
        lasts = parse_duration(found["time"])
    except AffrayError:  # as in "marked 2 times"
        return command.text, command.args
    if command.args.keys() & {"for", "rounds"}:
        raise AffrayError(f"{in_quotes(command.text)} says how long it lasts already. Say that just once.")
    return found["label"], {**command.args, "for": lasts}


def _forget_the_old_flame(scene: Scene, who: int, effect: Effect) -> None:
    """The GM's word on how long a light has left is final. Of any other effect, the longer stands."""
    if effect.is_a(*LIGHTS) and effect.rounds and not effect.secret:
        held = scene.roster[who].effects
        scene.set_effects(who, tuple(one for one in held if one.secret or not one.is_a(keyword(effect.name))))


def _effect(scene: Scene, command: Command) -> None:
    bearers = living(scene, command)
    effect = scene.timed(named_effect(scene.game, effect_from(*label_and_values(command))))
    effect = replace(effect, source=_doer(scene, command))
    for who in bearers:
        if not _is_immune(scene, command, who, effect.name):
            side = _captors(scene, scene.roster[who]) if effect.is_a(CONTROLLED) else ""
            _forget_the_old_flame(scene, who, effect)
            scene.place(who, replace(effect, side=side))


def _clear(scene: Scene, command: Command) -> None:
    held = [(who, effect.name) for who in command.who for effect in scene.roster[who].effects]
    found = [(who, name) for who, name in dict.fromkeys(held) if keyword(name) == keyword(command.text)]
    if not found:
        names = listed(dict.fromkeys(name for _, name in held)) or "none"
        raise AffrayError(f"There is no effect {in_quotes(command.text)} to clear. Their effects: {names}.")
    for who, name in found:
        things = (scene.rules.find_thing(thing.name) for thing in gear_of(scene.rules, scene.roster[who]))
        lit = (one for one in things if one and one.burns and one.effect and one.effect.is_a(keyword(name)))
        if (lantern := next(lit, None)) and is_burning(scene.roster[who], lantern):
            put_out(scene, who, lantern)
        scene.lift(who, name)


ACTIONS = (
    Action(
        "damage",
        "Damage",
        "d",
        _damage,
        (SUBJECTS, _AMOUNT),
        (HALF, _TYPE, _BY, FORCE),
        (NamedRoll("damage"),),
        when="always",
        does="does damage, halved for those in half=, and credited to by=",
    ),
    Action(
        "heal",
        "Heal",
        "h",
        _heal,
        (SUBJECTS, _AMOUNT),
        rolls=(NamedRoll("heal"),),
        when="always",
        does="heals",
    ),
    Action(
        "effect",
        "Effect",
        "e",
        _effect,
        (SUBJECTS, Slot("effect", "LABEL", _LABEL)),
        (*EFFECT_FIELDS, _BY, FORCE),
        (NamedRoll("lasts"),),
        when="always",
        does="adds an effect",
    ),
    Action(
        "clear",
        "Clear an effect",
        "E",
        _clear,
        (SUBJECTS, Slot("held effect", "LABEL", Field("effect", "name", "one that they have"))),
        when="always",
        does="ends an effect",
    ),
)
