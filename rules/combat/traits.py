"""The fields that every game's sheet shares: powers held, the routine, tags, immunities and the rest."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from affray.rules import limits
from affray.rules.combat.power_points import power_left
from affray.rules.dice.notation import DIE, DiceSum, HitDice, check_modifier, parse_dice
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.durations import Duration, parse_duration
from affray.rules.model.effects import read_factor
from affray.rules.model.fields import Field, items_of, plain_text
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.text import as_typed, in_quotes, keyword, late_pattern, listed
from affray.rules.things.equipment import Equipment, equipment_of
from affray.rules.things.thing import Thing, parse_thing, read_gear, recognised, with_more

EVERYTHING = "everything"  # an immunity
OTHER_HARM = "other harm"  # an immunity to the damage of any power that is not of `harmed_only_by`
_STATUE_IMMUNITIES = ("drain", "poison", "disease")
_DICE = rf"(?:{DIE}|[0-9]+)(?: ?(?:[-+–]+|to) ?(?:{DIE}|[0-9]+))*"
_BLOW = late_pattern(rf"(?:([0-9]{{1,4}}) ?[x×]? (?![-+–]|to ))?(.*?) ?(?:(?<![\w-])({_DICE}))?", re.I)
_RIDER_MARK = late_pattern(r"\+ ?(?!d[0-9%])(?=[^\W\d])", re.I)
_COUNT_FIRST = late_pattern(r"([0-9]{1,9}) ?[x×]? (.+)")
_COUNT_LAST = late_pattern(r"(.+) (?:[x×] ?([0-9]{1,9})|\(([0-9]{1,9})\))")


class Blow(NamedTuple):
    """One of a routine. With no dice, it does the usual damage."""

    name: str
    dice: DiceSum | None
    riders: tuple[str, ...]

    def __str__(self) -> str:
        return " + ".join(
            [" ".join(filter(None, [self.name, as_typed(self.dice and str(self.dice))])), *self.riders]
        ).strip()


@lru_cache(maxsize=512)
def parse_blows(text: str) -> tuple[Blow, ...]:
    """`2 claws 1d3 + Paralysis` is two blows."""
    head, *riders = (part.strip() for part in _RIDER_MARK.split(re.sub(r"\(([0-9d].*)\)$", r"\1", text)))
    found = _BLOW.fullmatch(head)
    if found is None or re.search("[0-9+]", found[2]) or not (found[2] or found[3]):
        raise AffrayError(f'{in_quotes(text)} is not a blow. Write it like "2 claws 1d3 + Paralysis".')
    if len(riders) > limits.RIDERS:
        raise AffrayError(f"{in_quotes(text)} is over the limit of {limits.RIDERS} riders on a blow.")
    if (count := int(found[1] or 1)) < 1:
        raise AffrayError(f"{in_quotes(text)} is no blow at all. Leave it out.")
    return (Blow(found[2], parse_dice(found[3]) if found[3] else None, tuple(riders)),) * count


def _routine(items: Iterable[str]) -> tuple[Blow, ...]:
    blows = tuple(blow for item in items for blow in parse_blows(item))
    if len(blows) > limits.LIST_LENGTH:
        raise AffrayError(f"{len(blows):,} blows is over the limit of {limits.LIST_LENGTH}.")
    return blows


def _read_routine(raw: object) -> tuple[str, ...]:
    items = tuple(plain_text(item, 3 * limits.NAME_LENGTH) for item in items_of(raw))
    _routine(items)
    return items


def is_routine(damage: str) -> bool:
    return "/" in damage or bool(_RIDER_MARK.search(damage))


def read_damage(raw: object) -> str:
    """Dice, or a routine in short: `1d3/1d3/1d6`, `1d6 + Poison`."""
    if not is_routine(text := plain_text(raw, limits.TEXT_LENGTH)):
        return str(check_modifier(parse_dice(text)))
    blows = _routine(plain_text(part, 3 * limits.NAME_LENGTH) for part in text.split("/"))
    if any(blow.dice is None for blow in blows):
        raise AffrayError(f"{in_quotes(text)} is not dice. Write something like 2d6+1 or 1d3/1d3/1d6.")
    return "/".join(map(str, blows))


def parse_holding(text: str) -> tuple[str, int | None]:
    """A power's name, and the number given with it."""
    if found := _COUNT_FIRST.fullmatch(text):
        name, count = found[2], int(found[1])
    elif found := _COUNT_LAST.fullmatch(text):
        name, count = found[1], int(found[2] or found[3])
    else:
        return text, None
    if count > limits.USES:
        raise AffrayError(f"{in_quotes(text)} is over the limit of {limits.USES:,} uses.")
    return name, count


def read_holdings(raw: object) -> tuple[str, ...]:
    held = (parse_holding(plain_text(item, limits.NAME_LENGTH + 10)) for item in items_of(raw))
    return tuple(name if count is None else f"{count} {name}" for name, count in held)


def _read_share(raw: object) -> float:
    word = keyword(str(raw))
    if word in ("0", "00", "none", "half", "full"):
        return {"half": 0.5, "full": 1.0}.get(word, 0.0)
    return read_factor(raw, "0.5 for half a share, or 0 for none")


def _read_purse(raw: object) -> tuple[str, ...]:
    """Each coin and valuable as treasure is written. Only the game can tell whether it knows them."""
    sums = raw if isinstance(raw, list | tuple) else [raw]
    return tuple(plain_text(one, limits.TREASURE_LENGTH) for one in items_of(sums, limits.PILES))


TRAIT_FIELDS = (
    Field(
        "powers",
        "own",
        "spells, items and abilities, such as 2 Sleep, Fire Ball",
        aliases=("spells",),
        reader=read_holdings,
    ),
    Field(
        "routine", "own", "the round's blows, such as 2 claws 1d3 + Paralysis, bite 1d4", reader=_read_routine
    ),
    Field("tags", "words", "any words, such as undead"),
    Field("immune", "words", "to these types of damage, effects and powers", aliases=("immunities",)),
    Field("harmed_only_by", "words", "the types of weapon that can hurt them, such as silver"),
    Field("half_from", "words", "the types of weapon or harm that do them half damage, such as magic"),
    Field("always_saves", "words", "the types of harm against which they need not roll"),
    Field("surprises", "number", "the highest roll of a d6 on which they surprise, if not 2", low=0, high=6),
    Field("weapon_type", "words", "of their blows and shots, such as silver or magic"),
    Field("regenerate", "number", "points regained at each round's end", 0, 0, aliases=("regeneration",)),
    Field("regenerate_after", "number", "the rounds that pass before a wound begins to mend", 0, 0),
    Field("regenerate_except", "words", "types of damage that never come back, and stop them rising"),
    Field(
        "rises",
        "own",
        "felled, they get up after this long, such as 2 rounds",
        reader=lambda raw: str(parse_duration(raw)),
    ),
    Field(
        "rises_with",
        "number",
        "points that they get up with; the default is half",
        low=1,
        high=limits.HIT_POINTS,
    ),
    Field("escapes", "flag", "a wound that would fell them leaves them 1 point, and they flee", False),
    Field("xp", "number", "experience so far", 0, 0, limits.EXPERIENCE, aliases=("experience",)),
    Field("rear", "flag", "in the rear rank", False),
    Field(
        "gear",
        "own",
        "what they carry, such as 6 Torch, Sword +1, rope",
        aliases=("equipment", "items"),
        reader=read_gear,
    ),
    Field(
        "equipped",
        "own",
        "the things that they have in hand or wear, if not the usual choice",
        reader=read_gear,
    ),
    Field("purse", "own", "their own money, such as 23 gp 5 sp", aliases=("money",), reader=_read_purse),
    Field("savings", "own", "their own money that is stashed, and weighs nothing", reader=_read_purse),
    Field("wage", "name", "a hireling's pay for a day, such as 1 or 5 sp", aliases=("wages",)),
    Field("unpaid", "number", "the days for which their wage is owed", 0, 0, limits.EXPERIENCE),
    Field(
        "pack", "number", "the coins' weight that a pack animal bears at its full pace", 0, 0, limits.THINGS
    ),
    Field("player", "name", "who plays them"),
    Field("share", "own", "their part of the experience, such as 0.5 for a hireling", reader=_read_share),
    Field("absent", "flag", "away from the table: out of a campaign's fights and awards", False),
)
USES = Field("uses", "own", "uses left, such as 0 Sleep, 7 Wand of Cold", reader=read_holdings)


class Traits(Struct, frozen=True):
    """Words are held as keywords, but for those that the log names."""

    powers: dict[str, int | None]  # the full number of uses by each power's own name; None is unlimited
    routine: tuple[Blow, ...]
    tags: frozenset[str]
    immune: frozenset[str]
    harmed_only_by: tuple[str, ...]
    half_from: frozenset[str]
    weapon_type: frozenset[str]
    regenerate: int
    regenerate_except: frozenset[str]
    rises: Duration | None
    rises_with: int
    rear: bool
    hit_dice: HitDice  # or a character's level
    gear: tuple[Thing, ...]
    equipment: Equipment

    def weapon_types(self, shot: bool) -> frozenset[str]:
        """With those of the weapon in hand."""
        types = self.weapon_type
        for arm in self.equipment.striking(shot):
            types |= keywords((*arm.types, "magic") if arm.magic else arm.types)
        return types


def keywords(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(keyword, words))


def routine_of(sheet: Sheet) -> tuple[Blow, ...]:
    damage = sheet.get("damage", "")
    return _routine(sheet.get("routine") or (damage.split("/") if is_routine(damage) else ()))


def grouped_blows(routine: Iterable[Blow]) -> list[str]:
    """As a routine is written: `2 claws d3 + Paralysis`."""
    runs = ((blow, len(list(same))) for blow, same in groupby(routine))
    return [
        str(blow) if count == 1 else f"{count} {blow._replace(name=blow.name or 'blows')}"
        for blow, count in runs
    ]


def blows_text(routine: Iterable[Blow]) -> str:
    return ", ".join(grouped_blows(routine))


def powers_named(sheet: Sheet) -> list[str]:
    """Those held, and the riders."""
    held = (parse_holding(text)[0] for text in sheet.get("powers", ()))
    return [*held, *(rider for blow in routine_of(sheet) for rider in blow.riders)]


def things_named(gear: Iterable[str]) -> list[str]:
    """Each as it is written and as its singular, for the rules to look up."""
    names = (parse_thing(text).name for text in gear)
    return [spelling for name in names for spelling in dict.fromkeys((name, singular(name)))]


def names_to_stock(sheet: Sheet) -> list[str]:
    return [*powers_named(sheet), *things_named(sheet.get("gear", ()))]


def powers_of(rules: Rulebook, sheet: Sheet) -> list[Power]:
    """Those held, the riders, and what their gear does."""
    things = map(rules.find_thing, things_named(sheet.get("gear", ())))
    return list(dict.fromkeys((*map(rules.power, powers_named(sheet)), *filter(None, things))))


def is_absent(combatant: Combatant) -> bool:
    return bool(combatant.sheet.get("absent"))


def is_alive_and_present(combatant: Combatant) -> bool:
    return combatant.status != "dead" and not is_absent(combatant)


def _power(rules: Rulebook, name: str, field: str) -> Power:
    try:
        return rules.power(name)
    except AffrayError as error:
        raise AffrayError(error.at(field)) from None


@per_sheet
def traits_of(rules: Rulebook, sheet: Sheet) -> Traits:
    powers: dict[str, int | None] = {}
    for name, count in map(parse_holding, sheet.get("powers", ())):
        power = _power(rules, name, "powers")
        unlimited = count is None and (power.kind == "ability" or power.cost > 0)
        powers[power.name] = (
            None if unlimited else (powers.get(power.name) or 0) + (1 if count is None else count)
        )
    gear = with_more((), (recognised(rules, parse_thing(text)) for text in sheet.get("gear", ())))
    routine = routine_of(sheet)
    for rider in {rider for blow in routine for rider in blow.riders}:
        if _power(rules, rider, "routine" if "routine" in sheet else "damage").summons:
            raise AffrayError(f"routine: {rider} summons, so it can't be a rider. Put it among their powers.")
    return Traits(
        powers,
        routine,
        keywords((*sheet.get("tags", ()), *rules.game.natural_tags(sheet))),
        keywords(sheet.get("immune", ())),
        sheet.get("harmed_only_by", ()),
        keywords(sheet.get("half_from", ())),
        keywords(sheet.get("weapon_type", ())),
        sheet.get("regenerate", 0),
        keywords(sheet.get("regenerate_except", ())),
        parse_duration(sheet["rises"]) if "rises" in sheet else None,
        sheet.get("rises_with", 0),
        sheet.get("rear", False),
        rules.game.hit_dice(sheet),
        gear,
        equipment_of(rules, sheet, gear),
    )


def check_sheet(rules: Rulebook, sheet: Sheet) -> None:
    rules.game.profile(rules, sheet)
    traits_of(rules, sheet)
    rules.game.check_purse(rules, sheet)


def uses_left(rules: Rulebook, combatant: Combatant) -> dict[str, int | None]:
    full = traits_of(rules, combatant.sheet).powers
    left = dict(full)
    for name, count in combatant.uses.items():
        if full.get(name) is not None:
            left[name] = count
    return left


def spells_left(rules: Rulebook, combatant: Combatant) -> int:
    """The most spells that they could still cast. Power Points go to the cheapest first."""
    held = ((rules.power(name), left) for name, left in uses_left(rules, combatant).items())
    spells = sorted((pair for pair in held if pair[0].kind == "spell"), key=lambda pair: pair[0].cost)
    count, points = 0, power_left(rules, combatant)
    for spell, left in spells:
        casts = left or 0
        if spell.cost:
            casts = points // spell.cost if left is None else min(left, points // spell.cost)
        count, points = count + casts, points - casts * spell.cost
    return count


def after_a_use(rules: Rulebook, combatant: Combatant, power: str) -> Mapping[str, int]:
    """Their `uses` once they have spent one of this power's, if it has a number and any are left."""
    full = traits_of(rules, combatant.sheet).powers.get(power)
    if full is None or not (left := combatant.uses.get(power, full)):
        return combatant.uses
    uses = {**combatant.uses, power: left - 1}
    if left - 1 == full:
        del uses[power]
    return uses


def uses_from(
    rules: Rulebook, sheet: Sheet, given: Iterable[str], before: Mapping[str, int] = {}
) -> dict[str, int]:
    """A combatant's `uses`, with these laid over those `before`."""
    full, uses = traits_of(rules, sheet).powers, dict(before)
    for typed, count in map(parse_holding, given):
        name = next((name for name in full if keyword(name) == keyword(typed)), "")
        if not name or count is None or full[name] is None:
            limited = listed(name for name in full if full[name] is not None) or "none"
            raise AffrayError(
                f"uses: write the number left before a power that has a number. They have: {limited}."
            )
        uses[name] = count
    return {name: count for name, count in uses.items() if full.get(name) not in (None, count)}


def immunities(rules: Rulebook, combatant: Combatant) -> frozenset[str]:
    immune = traits_of(rules, combatant.sheet).immune
    for effect in combatant.effects:
        immune = immune.union(keywords(effect.immune), _STATUE_IMMUNITIES if effect.is_a("petrified") else ())
    return immune


def immunity_among(rules: Rulebook, combatant: Combatant, names: Iterable[str]) -> str:
    """The first of these that they are immune to, if any."""
    immune = immunities(rules, combatant)
    return next((name for name in (EVERYTHING, *names) if name and keyword(name) in immune), "")
