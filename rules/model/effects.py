"""Effects as the GM writes them, and one effect placed more than once.

An effect that is placed again is a second layer with its own time. The newest layer's modifiers apply, and
when it runs out an older layer that is still running applies again.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import HELPLESS, STATUSES, Effect
from affray.rules.model.durations import Duration, parse_duration
from affray.rules.model.fields import Field, by_keyword, items_of, plain_text, read_all
from affray.rules.text import in_quotes, keyword

CONTROLLED = "controlled"
SPELLBOUND = ("feebleminded", "transformed", "silenced")  # they can cast no spells
CONDITIONS = (*HELPLESS, CONTROLLED, *SPELLBOUND)
"""The labels that work in every game, however they are spelt."""


def conditions_first(labels: Iterable[str]) -> list[str]:
    """Sort the labels of effects so that the conditions lead."""
    return sorted(labels, key=lambda label: keyword(label) not in CONDITIONS)


def read_factor(raw: object, example: str = "2 for haste, or 0.5 for slow") -> float:
    """Read a factor from 0.1 to 10, written as a decimal or a fraction."""
    with suppress(ValueError, ZeroDivisionError):
        text = str(raw).replace(",", ".").replace("½", "1/2")
        if re.fullmatch(r"[0-9./]{1,20}", text):
            factor = round(float(Fraction(text)), 2)
            if 0.1 <= factor <= 10:
                return factor
    raise AffrayError(f"{in_quotes(raw)} is not a factor from 0.1 to 10. Write {example}.")


def _read_fraction(raw: object) -> str:
    if keyword(str(raw)) in ("0", "none"):
        return "0"
    return str(Fraction(read_factor(raw, "0.5 for half, or 0 for none")).limit_denominator(10))


def _read_classes(raw: object) -> tuple[int, ...]:
    classes: tuple[int, ...] = Field("ac", "numbers", low=-10, high=9).read_bare(raw)
    if len(classes) > 2:
        raise AffrayError("give one class, or two if it is another against missiles.")
    return classes


ROUNDS = Field(
    "rounds",
    "number or dice",
    "how many rounds it lasts: a number or dice",
    low=1,
    high=limits.ROUNDS,
    aliases=("turns",),
)
LASTS = Field(
    "for", "own", "how long it lasts, such as 3 turns or 2 hours", reader=parse_duration, label="lasts"
)
_MODIFIER_FIELDS = (
    Field("attack", "number", "added to the bearer's attack rolls"),
    Field("defense", "number", "added to the number needed to hit them, or their Defense Rating"),
    Field("damage", "number", "added to the bearer's damage on a hit"),
    Field("saves", "number", "added to the bearer's saving throws"),
    Field("blows", "own", "times their blows a round: 2 for haste, 0.5 for slow", reader=read_factor),
    Field("each_round", "dice", "damage at each round's end"),
    Field("type", "name", "of that damage, such as fire"),
    Field("then", "choice", "what becomes of them when it runs out", choices=STATUSES, label="at its end"),
    Field("idle", "flag", "they can make no attacks", label="no attacks"),
    Field("secret", "flag", "kept from the players"),
    Field("immune", "words", "what it keeps off them"),
    Field("escape", "number", "the % chance to break free at each round's end", low=1, high=100),
    Field("sustained", "flag", "it ends when whoever placed it is out of the fight"),
    Field("until_attack", "flag", "it ends when they attack", label="until they attack"),
    Field("drain", "number", "levels lost at each round's end", low=1, high=100),
    Field("ends_as", "name", "what a power must name to end it, if not its label", label="cured as"),
    Field("ac", "own", "the descending class that it gives, then any against missiles", reader=_read_classes),
    Field("resists", "words", "types of harm: +2 on the save, and 1 less on each die"),
    Field("wards", "words", "the tags of those who can't touch them, until they strike one"),
    Field("extra_damage", "dice", "added to the bearer's damage on a hit"),
    Field("weapon_type", "words", "what their blows and shots count as, such as magic"),
    Field("images", "dice", "how many attacks it takes in their place"),
    Field("until_spell", "flag", "it ends when they cast a spell", label="until they cast"),
    Field("blade_kills", "flag", "any blow with a blade kills them"),
    Field("rest_heals", "own", "times their healing by rest: 0.5 for half, or 0", reader=_read_fraction),
)
EFFECT_FIELDS = (ROUNDS, *_MODIFIER_FIELDS, LASTS)
_NAME = Field("name", "name")


def effect_from(name: str, values: Mapping[str, Any]) -> Effect:
    """Make an effect from its name and the values of its fields."""
    given = {field.name: values[field.name] for field in _MODIFIER_FIELDS if field.name in values}
    if "rounds" in values and "for" in values:
        raise AffrayError("for: its rounds are given too. Say how long it lasts just once.")
    rounds = values.get("rounds", 0)
    if isinstance(rounds, str):
        return Effect(name, lasts=Duration(parse_dice(rounds), "round"), **given)
    return Effect(name, rounds, lasts=values.get("for", ""), **given)


def _setting(words: list[str]) -> tuple[str, str] | None:
    """Read words as a field's name and its value, or return None."""
    known = by_keyword(EFFECT_FIELDS)
    for count in (2, 1):
        if count < len(words):
            field = known.get(keyword(" ".join(words[:count])))
            if field:
                return field.name, " ".join(words[count:])
    return None


def read_effect(raw: object) -> Effect:
    """Read a label, a table, or a label with settings: `blessed attack=1` or `blessed; attack 1`."""
    if isinstance(raw, str) and "=" in raw:
        label, *settings = re.split(r"\s+(\w+)\s*=\s*", plain_text(raw, limits.TEXT_LENGTH))
        raw = {"name": label, **dict(zip(settings[::2], settings[1::2], strict=True))}
    elif isinstance(raw, str) and ";" in raw:
        label, *settings = plain_text(raw, limits.TEXT_LENGTH).split(";")
        pairs = [_setting(text.split()) for text in settings]
        if all(pairs):
            raw = {"name": label, **dict(filter(None, pairs))}
    values = read_all((_NAME, *EFFECT_FIELDS), raw if isinstance(raw, dict) else {"name": raw})
    if "name" not in values:
        raise AffrayError("an effect needs a name.")
    return effect_from(values["name"], values)


def read_effects(raw: object) -> tuple[Effect, ...]:
    return tuple(map(read_effect, items_of(raw, limits.EFFECTS)))


def effect_table(effect: Effect) -> dict[str, Any]:
    """Turn an effect into a table that `read_effect` takes."""
    given = {"name": effect.name, "rounds": effect.rounds, "for": str(effect.lasts)}
    given |= {field.name: getattr(effect, field.name) for field in _MODIFIER_FIELDS}
    return {name: value for name, value in given.items() if value}


def _length(effect: Effect) -> tuple[bool, int]:
    return not effect.rounds, effect.rounds + effect.mid_turn


def _merged(earlier: Effect, later: Effect) -> Effect:
    return replace(max(later, earlier, key=_length), **(earlier.modifiers() | later.modifiers()))


def in_force(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Merge the effects of each name into one, with the present modifiers and the longest duration."""
    if len(effects) < 2:
        return effects
    named: dict[str, Effect] = {}
    for effect in effects:
        if effect.name in named:
            named[effect.name] = _merged(named[effect.name], effect)
        else:
            named[effect.name] = effect
    return tuple(named.values())


def in_the_open(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Return the effects that are not secret."""
    return tuple(effect for effect in effects if not effect.secret)


def with_placed(effects: tuple[Effect, ...], new: Effect) -> tuple[Effect, ...]:
    """Add an effect. The open ones come out just as they would if there were no secret ones."""
    if not effects:
        return (new,)
    namesakes = [held for held in effects if held.is_a(keyword(new.name))]
    if new.secret:
        spelling = next((held.name for held in namesakes), new.name)
        return _layered(effects, replace(new, name=spelling))
    secrets = [held for held in namesakes if held.secret]
    spelling = next((held.name for held in namesakes if not held.secret), new.name)
    others = tuple(held for held in effects if held not in secrets)
    return (*(replace(held, name=spelling) for held in secrets), *_layered(others, new))


def _layered(effects: tuple[Effect, ...], new: Effect) -> tuple[Effect, ...]:
    namesakes = [index for index, held in enumerate(effects) if keyword(held.name) == keyword(new.name)]
    # Layers that different things end are never merged, so that ending one leaves the other. Nor is a secret
    # layer merged with an open one.
    sort = (new.ends_as, new.secret)
    places = [index for index in namesakes if (effects[index].ends_as, effects[index].secret) == sort]
    if not places:
        return (*effects, new)
    layers = [effects[index] for index in places]
    new = replace(new, name=layers[0].name)
    top = layers[-1]
    if new.then and new.then == top.then and _length(top) <= _length(new):
        return effects  # a second dose doesn't put off the first
    if _length(top) == _length(new):
        new = _merged(layers.pop(), new)
    elif _length(top) > _length(new) and not new.then and new.modifiers().items() <= top.modifiers().items():
        return effects
    outlived = (
        one
        for one in layers
        if _length(one) > _length(new) or one.modifiers().keys() - new.modifiers().keys()
    )
    others = [held for index, held in enumerate(effects) if index not in places]
    place = places[0] if places == namesakes else len(others)
    return (*others[:place], *outlived, new, *others[place:])
