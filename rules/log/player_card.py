"""What a player knows of their own character."""

from collections import Counter

from msgspec import Struct

from affray.rules.combat.traits import traits_of, uses_left
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, Sheet, changed
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.party.experience import next_level_at, xp_of
from affray.rules.text import fold
from affray.rules.things.plain_names import plain_name_for
from affray.rules.things.thing import Thing, parse_thing, thing_text, without_its_plus
from affray.rules.verbs.gear import carried_by, is_burning


class Spell(Struct, frozen=True):
    name: str
    left: int | None  # None if it has no limit


class Card(Struct, frozen=True):
    rank: str
    armour: str
    spells: tuple[Spell, ...]  # and abilities
    gear: tuple[str, ...]
    xp: int | None  # None for a creature
    next_level_at: int | None


@per_sheet
def _sheet_as_known(rules: Rulebook, sheet: Sheet) -> Sheet:
    """Until it is identified, Plate +2 is plate."""
    gear = traits_of(rules, sheet).gear
    if not any(thing.known_as for thing in gear):
        return sheet
    known = (without_its_plus(rules, thing) if thing.known_as else thing for thing in gear)
    return {**sheet, "gear": tuple(map(str, known))}


def _plain_name_that_fits(rules: Rulebook, thing: Thing) -> str:
    """An ordinary sword is "a sword" too, or the one with a plus would stand out."""
    plain_name = plain_name_for(rules, thing)
    return plain_name if thing.left is None and parse_thing(plain_name).key == thing.key else ""


def _gear(rules: Rulebook, one: Combatant) -> tuple[str, ...]:
    """Sorted, because the order on the sheet would tell which of two like potions was last touched."""
    texts, unidentified = [], Counter[str]()
    for thing in carried_by(rules, one):
        power = rules.find_thing(thing.name)
        if thing.known_as:
            unidentified[thing.known_as] += thing.number
        elif plain_name := _plain_name_that_fits(rules, thing):
            unidentified[plain_name] += thing.number
        elif power and thing.left == 0 and is_burning(one, power):
            texts.append(f"{thing.name} (lit)")
        elif not (power and power.secret):
            texts.append(thing_text(rules, thing))
    texts += [name if count == 1 else f"{name} ×{count:,}" for name, count in unidentified.items()]
    return tuple(sorted(texts, key=fold))


def _spells(rules: Rulebook, one: Combatant) -> tuple[Spell, ...]:
    held = ((rules.power(name), left) for name, left in uses_left(rules, one).items())
    return tuple(Spell(power.name, left) for power, left in held if power.kind != "item" and not power.secret)


def card_of(rules: Rulebook, one: Combatant) -> Card:
    game = game_of(rules)
    armour = game.armour_text(rules, changed(one, sheet=_sheet_as_known(rules, one.sheet)))
    if game.is_creature(one.sheet):  # an ally's powers are the GM's to tell
        return Card("", armour, (), _gear(rules, one), None, None)
    level = game.level(one.sheet)
    rank = "" if level is None else f"{one.sheet.get('profession', game.level_field)} {level}"
    return Card(rank, armour, _spells(rules, one), _gear(rules, one), xp_of(one), next_level_at(rules, one))
