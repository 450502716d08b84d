"""What a player knows of their own character."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.holdings import sorted_by_use
from affray.rules.combat.power_points import power_text
from affray.rules.combat.traits import traits_of, uses_left
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, Sheet, changed
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.party.experience import next_level_at, xp_of
from affray.rules.party.load import Load, load_text
from affray.rules.party.purses import (
    funds_of,
    money_text,
)
from affray.rules.text import fold
from affray.rules.things.arms import as_if_ordinary
from affray.rules.things.plain_names import texts_for_players
from affray.rules.things.supplies import supplies_in
from affray.rules.things.thing import Thing
from affray.rules.verbs.gear import carried_by
from affray.rules.verbs.using import is_burning


class Spell(Struct, frozen=True):
    name: str
    left: int | None  # None if it has no limit
    cost: int = 0  # in Power Points


class Card(Struct, frozen=True):
    rank: str
    armour: str
    spells: tuple[Spell, ...]  # and abilities
    gear: tuple[str, ...]
    xp: int | None  # None for a creature
    next_level_at: int | None
    in_hand: tuple[str, ...]
    worn: tuple[str, ...]
    supplies: tuple[str, ...]  # which are among the gear too
    purse: str
    load: str
    power_points: str = ""


@per_sheet
def _sheet_as_known(rules: Rulebook, sheet: Sheet) -> Sheet:
    """Until it is identified, Plate +2 is plate."""
    gear = traits_of(rules, sheet).gear
    ordinary = {thing.name: as_if_ordinary(rules, thing).name for thing in gear if thing.known_as}
    if not ordinary:
        return sheet
    known = {"gear": tuple(str(thing._replace(name=ordinary.get(thing.name, thing.name))) for thing in gear)}
    if "equipped" in sheet:
        known["equipped"] = tuple(ordinary.get(name, name) for name in sheet["equipped"])
    return {**sheet, **known}


def _gear(rules: Rulebook, one: Combatant, things: Iterable[Thing]) -> tuple[str, ...]:
    lit, others = [], []
    for thing in things:
        power = rules.find_thing(thing.name)
        if power and thing.left == 0 and not thing.known_as and is_burning(one, power):
            lit.append(f"{thing.name} (lit)")
        else:
            others.append(thing)
    texts = lit + texts_for_players(rules, others)
    return tuple(sorted(texts, key=fold))


def _spells(rules: Rulebook, one: Combatant) -> tuple[Spell, ...]:
    held = ((rules.power(name), left) for name, left in uses_left(rules, one).items())
    return tuple(
        Spell(power.name, left, power.cost)
        for power, left in held
        if power.kind != "item" and not power.secret
    )


def card_of(rules: Rulebook, one: Combatant, load: Load) -> Card:
    game, as_known = game_of(rules), changed(one, sheet=_sheet_as_known(rules, one.sheet))
    in_hand, worn, _ = sorted_by_use(rules, as_known)
    funds, carried = funds_of(rules, one.sheet), carried_by(rules, one)
    purse = [money_text(rules, funds.carried)] if funds.carried else []
    if funds.stashed:
        purse.append(f"stashed: {money_text(rules, funds.stashed)}")
    card = Card(
        rank="",
        armour=game.armour_text(rules, as_known),
        spells=(),
        gear=_gear(rules, one, carried),
        xp=None,
        next_level_at=None,
        in_hand=_gear(rules, one, in_hand),
        worn=_gear(rules, one, worn),
        supplies=_gear(rules, one, supplies_in(rules, (thing for thing in carried if not thing.known_as))),
        purse="; ".join(purse),
        load=load_text(load) if load.weight else "",
    )
    if game.is_creature(one.sheet):  # an ally's powers are the GM's to tell
        return card
    level = game.level(one.sheet)
    rank = "" if level is None else f"{one.sheet.get('profession', game.level_field)} {level}"
    return replace(
        card,
        rank=rank,
        spells=_spells(rules, one),
        xp=xp_of(one),
        next_level_at=next_level_at(rules, one),
        power_points=power_text(rules, one),
    )
