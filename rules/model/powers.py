"""A power: one flat table that a GM can write. docs/powers.md has the keys."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, get_args

from msgspec import Struct, structs
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.dice.notation import DiceSum, HitDice, parse_dice, parse_hit_dice, span
from affray.rules.dice.often import Often, parse_often
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import STATUSES, Effect, Status
from affray.rules.model.durations import Duration, parse_duration
from affray.rules.model.effects import CONDITIONS, effect_table, read_effect
from affray.rules.model.fields import Field, Origin, items_of, plain_text, read_all
from affray.rules.text import in_quotes, keyword

PowerKind = Literal["spell", "item", "ability"]
Bands = tuple[tuple[HitDice, str], ...]
"""Each band's top hit dice, lowest first, and its figure."""

FAULTY = " (faulty)"  # after the name of a magic thing
_DICE_OF_DICE = re.compile(r"\((.+)\) ?(d[0-9]+)")
_FROM_LEVEL = re.compile(r"(.+) from level ([0-9]{1,3})")
_COUNTED = re.compile(r"([0-9d%+-]*[0-9%]) (.+)")


class Amount(Struct, frozen=True):
    """Of damage or healing."""

    dice: DiceSum = DiceSum()
    per_level: bool = False
    how_many: DiceSum | None = None  # of the dice, itself rolled
    own_hp: bool = False  # as much as the user has left
    higher: tuple[tuple[int, DiceSum], ...] = ()  # the dice from each of these levels up

    def at_level(self, level: int) -> DiceSum:
        """Return the dice for a caster of that level."""
        if self.per_level:
            return self.dice.times(max(1, level))
        for lowest, dice in reversed(self.higher):
            if level >= lowest:
                return dice
        return self.dice

    def __str__(self) -> str:
        if self.own_hp:
            return "own hp"
        if self.how_many:
            return f"({self.how_many}){self.dice}"
        if self.per_level:
            return f"{self.dice} per level"
        return ", ".join([str(self.dice), *(f"{dice} from level {level}" for level, dice in self.higher)])


class Power(Struct, frozen=True, omit_defaults=True, dict=True):
    name: str
    kind: PowerKind = "ability"
    about: str = ""
    cost: int = 0  # in Power Points
    max_hd: HitDice | None = None
    alone_hd: HitDice | None = None
    monster_hd: HitDice | None = None  # as max_hd, but it takes characters and humans of any level
    by_hit_dice: bool = False
    only: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()
    targets: str | Bands = ""
    catches: str = ""  # a number or dice: how many a forecast names, as it has no map
    often: Often | None = None  # in which of their rounds its owner uses it
    chance: int = 0
    aimed: bool = False
    melee: bool = False
    hit_mod: int = 0
    free: bool = False
    save: str | Bands = ""
    save_mod: int = 0
    alone_mod: int = 0
    saved: str = "none"
    one_save: bool = False  # whoever makes the save is proof against it for the rest of the fight
    damage: Amount | None = None
    heal: Amount | None = None
    type: str = ""
    effect: Effect | None = None
    foe_effect: Effect | None = None  # takes the effect's place on the user's enemies
    lasts: Duration | None = None
    lasts_for: tuple[str, ...] = ()  # where that goes by the caster, as in "magic user: 6+level turns"
    status: Status | Literal[""] = ""
    raised: Effect | None = None  # on those whom it brings back from the dead
    revives: tuple[str, ...] = ()  # those who have only just died of these types of harm
    ends: tuple[str, ...] = ()
    cancels: tuple[str, ...] = ()
    drain: int = 0
    halfway: bool = False  # the drained keep the experience for half of the level lost
    summons: str = ""
    levels: tuple[str, ...] = ()
    note: str = ""
    origin: Origin = "house"
    ruling: str = ""
    # The rest are for gear.
    charges: str = ""  # a number or dice. 1 is used up, 0 never is, and none is the game's usual number
    for_holder: bool = False
    burns: str = ""  # the fuel of a light that can be put out
    counts_as: str = ""
    spell: str = ""  # that a scroll holds
    price: str = ""
    weight: int = 0  # in coins

    @property
    def does_something(self) -> bool:
        """Whether using it has any result."""
        results = (self.damage, self.heal, self.effect, self.status, self.ends, self.cancels, self.drain)
        return any((*results, self.revives, self.summons, self.note, self.spell))

    @cached_property
    def is_a_spell(self) -> bool:
        """Whether it is a spell, cast from memory or read from a scroll."""
        return self.kind == "spell" or bool(self.spell)

    @cached_property
    def can_raise(self) -> bool:
        """Whether it may be used on the dead."""
        return self.status == "active" or bool(self.revives)

    def duration_for(self, profession: str, level: int) -> Duration | None:
        """Return how long it lasts for a caster of that profession and level."""
        for entry in self.lasts_for:
            whose, _, length = entry.partition(":")
            if keyword(whose) == keyword(profession):
                return parse_duration(length.replace("level", str(max(1, level))))
        return self.lasts

    @property
    def only_describes(self) -> bool:
        """Whether it only gives an ordinary thing its price or its weight."""
        return bool(self.price or self.weight) and not (self.does_something or self.counts_as)

    @cached_property
    def stand_in(self) -> bool:
        return bool(self.ruling) or self.origin == "stand-in"

    @cached_property
    def secret(self) -> bool:
        return bool((self.effect and self.effect.secret) or (self.foe_effect and self.foe_effect.secret))

    @cached_property
    def hostile(self) -> bool:
        """Whether it is more likely meant for foes."""
        if self.damage or self.drain or self.status not in ("", "active") or self.save or self.aimed:
            return True
        effect = self.effect or Effect("")
        baneful = effect.is_a(*CONDITIONS) or effect.each_round or effect.drain or effect.then
        worse = min(effect.attack, effect.defense, effect.damage, effect.saves) < 0 or 0 < effect.blows < 1
        return bool(baneful or worse)

    def level_for(self, profession: str) -> int:
        """Its place on that list of spells, or 0."""
        places = (entry.rpartition(" ") for entry in self.levels)
        return next(
            (int(place) for name, _, place in places if keyword(name) in (keyword(profession), "")), 0
        )


def _read_amount(raw: object) -> Amount:
    text = plain_text(raw, 3 * limits.NAME_LENGTH).lower()
    if keyword(text) in ("ownhp", "ownhitpoints", "ownsp"):
        return Amount(own_hp=True)
    first, *rest = text.split(", ")
    steps = list(filter(None, map(_FROM_LEVEL.fullmatch, rest)))
    if rest and len(steps) == len(rest):
        higher = {int(step[2]): parse_dice(step[1]) for step in steps}
        return Amount(parse_dice(first), higher=tuple(sorted(higher.items())))
    if re.search(r"\+ ?(?!d[0-9%])[^\W\d]", text):
        raise AffrayError(
            "a power can't carry a rider, so that none can set itself off. Put it in a routine."
        )
    try:
        if found := _DICE_OF_DICE.fullmatch(text):
            amount = Amount(parse_dice(found[2]), how_many=parse_dice(found[1]))
        else:
            dice = re.sub(r" ?(per |a |/ ?)(caster )?level$", "", text)
            amount = Amount(parse_dice(dice), per_level=dice != text)
    except AffrayError as error:
        raise AffrayError(f'{error} "d6 per level" and "own hp" work too.') from None
    if amount.how_many:
        amount.dice.times(span(amount.how_many.pool)[1] + amount.how_many.plus)  # refuses too many dice
    return amount


def _read_bands(raw: object, figure: Callable[[object], object]) -> str | Bands:
    if isinstance(raw, str) and "=" in raw:
        raw = dict(part.partition("=")[::2] for part in items_of(raw))
    if not isinstance(raw, dict):
        return str(figure(raw))
    if not 1 <= len(raw) <= limits.LIST_LENGTH:
        raise AffrayError(f'expected 1 to {limits.LIST_LENGTH} bands, such as {{ "1+1" = "2d8" }}.')
    return tuple(sorted((parse_hit_dice(top), str(figure(value))) for top, value in raw.items()))


def band_of(bands: Bands, hit_dice: HitDice) -> int | None:
    for index, (top, _) in enumerate(bands):
        if hit_dice <= top:
            return index
    return None


def _read_saved(raw: object) -> str:
    text = plain_text(raw).lower()
    if text in ("none", "half"):
        return text
    try:
        dice = parse_dice(text.removeprefix("half or "))
        return f"half or {dice}" if text.startswith("half or ") else str(dice)
    except AffrayError:
        raise AffrayError(f'{in_quotes(text)} is unknown. Write "none", "half" or dice.') from None


def summoned_by(power: Power) -> tuple[DiceSum, str]:
    """How many, and of what."""
    found = _COUNTED.fullmatch(power.summons)
    return (parse_dice(found[1]), found[2]) if found else (DiceSum(plus=1), power.summons)


def _read_levels(raw: object) -> tuple[str, ...]:
    entries = tuple(plain_text(item) for item in items_of([raw] if isinstance(raw, int) else raw))
    if odd := [entry for entry in entries if not re.fullmatch(r"(.+ )?[1-9][0-9]?", entry)]:
        raise AffrayError(f'{in_quotes(odd[0])} is no spell level. Write it like "cleric 2".')
    return entries


def _read_lasts_for(raw: object) -> tuple[str, ...]:
    entries = tuple(plain_text(item).lower() for item in items_of(raw))
    for entry in entries:
        if ":" not in entry:
            raise AffrayError(
                f'{in_quotes(entry)} names no profession. Write it like "cleric: 6+level turns".'
            )
        parse_duration(entry.partition(":")[2].replace("level", "1"))
    return entries


def _read_hit_dice(raw: object) -> HitDice:
    return parse_hit_dice(_HIT_DICE.read_bare(raw))


_HOW_MANY = Field("number", "number or dice", low=1, high=limits.COMBATANTS)
_HIT_DICE = Field("hit dice", "hit dice")
_CHARGES = Field("charges", "number or dice", low=0, high=limits.USES)
_FIXED_SAVE = Field("number", "number", low=1, high=100)
POWER_NAME = Field("name", "name", "what it is called")
COST = Field("cost", "number", "the Power Points that casting it spends", low=1, high=limits.POWER_POINTS)


def power_fields(saves: Field | None) -> tuple[Field, ...]:
    def read_save(raw: object) -> object:
        if not (isinstance(raw, str) and any(letter.isalpha() for letter in raw)):
            return _FIXED_SAVE.read_bare(raw)
        return "none" if keyword(raw) == "none" else (saves or _FIXED_SAVE).read_bare(raw)

    return (
        POWER_NAME,
        Field(
            "kind",
            "choice",
            "a spell is daily, an item has charges",
            "ability",
            choices=get_args(PowerKind),
            synonyms={"eye": "item"},
        ),
        COST,
        Field("damage", "own", "dice, d6 per level, or own hp", reader=_read_amount),
        Field("heal", "own", "dice, or d6 per level", reader=_read_amount),
        Field("type", "name", "any word, such as fire"),
        Field(
            "targets",
            "own",
            "the most that it takes: a number or dice",
            reader=lambda raw: _read_bands(raw, _HOW_MANY.read_bare),
        ),
        Field(
            "save",
            "own",
            "a saving throw, or a number to reach on d20",
            choices=saves.choices if saves else (),
            reader=lambda raw: _read_bands(raw, read_save),
        ),
        Field(
            "saved",
            "own",
            "the damage after a made save",
            "none",
            choices=("none", "half"),
            reader=_read_saved,
        ),
        Field(
            "effect",
            "own",
            "a label, such as asleep, or blessed; attack +1",
            choices=CONDITIONS,
            reader=read_effect,
        ),
        Field("lasts", "own", "such as 2d4 rounds or 3 turns", reader=parse_duration),
        Field("note", "text", "shown when it is used, for you to rule on", aliases=("notes",)),
        Field("status", "choice", "what becomes of them; active raises the dead", choices=STATUSES),
        Field("foe_effect", "own", "the effect on enemies, if it is another", reader=read_effect),
        Field("ends", "words", "the effects that it cures"),
        Field("cancels", "words", "the effects that it ends in place of doing anything else"),
        Field("drain", "number", "levels or hit dice lost", low=1, high=100),
        Field("halfway", "flag", "the drained keep the experience for half of the level", False),
        Field("raised", "own", "the effect on those whom it raises", reader=read_effect),
        Field("revives", "words", "those who have only just died of this, such as poison"),
        Field("lasts_for", "own", "by the caster, such as cleric: 6+level turns", reader=_read_lasts_for),
        Field("one_save", "flag", "one save against it lasts the fight", False),
        Field(
            "max_hd",
            "own",
            "the most hit dice or levels that it affects",
            reader=_read_hit_dice,
            label="most hit dice",
        ),
        Field(
            "alone_hd",
            "own",
            "the most hit dice of a lone target, if that is more",
            reader=_read_hit_dice,
        ),
        Field("monster_hd", "own", "the most hit dice of a monster, though any human", reader=_read_hit_dice),
        Field("by_hit_dice", "flag", "its targets are counted in hit dice, the weakest first", False),
        Field("only", "words", "it affects only those with one of these tags"),
        Field("spares", "words", "it spares those with any of these tags"),
        Field("chance", "number", "the % chance that it happens at all", low=1, high=100),
        Field(
            "often",
            "own",
            "its owner uses it, such as 25% or 7+ on 2d6",
            reader=lambda raw: parse_often(plain_text(raw)),
            label="how often",
        ),
        Field(
            "catches",
            "own",
            "how many it catches in a forecast: a number or dice",
            reader=lambda raw: str(_HOW_MANY.read_bare(raw)),
        ),
        Field("aimed", "flag", "it needs a roll to hit", False),
        Field("melee", "flag", "it is aimed as a blow, with nothing for range", False),
        Field("hit_mod", "number", "added to its roll to hit", 0),
        Field("free", "flag", "once a round, it leaves the attacks unspent", False),
        Field("save_mod", "number", "added to each save", 0),
        Field("alone_mod", "number", "added to the save of a lone target", 0),
        Field("summons", "name", "how many of what, such as d3 Skeleton"),
        Field(
            "levels",
            "own",
            "its place on spell lists, such as cleric 2",
            aliases=("level",),
            reader=_read_levels,
        ),
        Field(
            "charges",
            "own",
            "of a thing: 1 is used up, and 0 never is",
            reader=lambda raw: str(_CHARGES.read_bare(raw)),
        ),
        Field("for_holder", "flag", "it is meant for whoever holds it", False),
        Field("burns", "name", "the fuel of a light that can be put out, such as Oil"),
        Field("counts_as", "name", "the magic arms that it works as, such as Sword +2"),
        Field("price", "name", "of a thing, such as 5 or 3 sp"),
        Field("weight", "number", "of a thing, in coins", low=0, high=limits.THINGS),
        Field("spell", "name", "the spell on a scroll, for those who are immune to it"),
        Field("about", "text", "a line for the list of powers"),
        Field("origin", "choice", "where its figures come from", "house", choices=get_args(Origin)),
        Field("ruling", "text", "the part of it that is a stand-in"),
    )


def read_power(saves: Field | None, raw: Mapping[str, object]) -> Power:
    """Raises with all of its problems."""
    values = read_all(power_fields(saves), raw)
    if "name" not in values:
        raise AffrayError('name: it is missing. Add one, such as name = "Sleep".')
    if "cost" in values:
        values.setdefault("kind", "spell")
    power, problems = (
        Power(**{key: value for key, value in values.items() if (key, value) != ("save", "none")}),
        [],
    )
    if re.match(r"[0-9]+ ", power.name):
        problems.append("name: a number before it would be read as its uses. Put it at the end.")
    if power.cost and power.kind == "item":
        problems.append("cost: a thing has charges, and spends no Power Points. For money, write price.")
    if power.saved != "none" and not power.save:
        problems.append("saved: there is no save to make. Add save, or leave saved out.")
    if power.saved.startswith("half") and not power.damage:
        problems.append("saved: there is no damage to halve. Add damage, or give dice.")
    if (power.melee or power.hit_mod) and not power.aimed:
        problems.append("aimed: melee and hit_mod are for a power that needs a roll to hit. Add aimed.")
    if power.alone_hd and not power.max_hd:
        problems.append("alone_hd: it is an exception to max_hd. Give that too.")
    if power.foe_effect and not power.effect:
        problems.append("foe_effect: it stands in for an effect. Give that too, or call this one effect.")
    if power.lasts and not (power.effect or power.summons):
        problems.append('lasts: there is no effect to last. Add one, such as effect = "asleep".')
    if power.lasts_for and not power.lasts:
        problems.append("lasts_for: it is an exception to lasts. Give that too.")
    if power.raised and not power.can_raise:
        problems.append('raised: it raises nobody. Add status = "active", or leave raised out.')
    if power.burns and not power.lasts:
        problems.append('burns: say how long a filling lasts, as in lasts = "24 turns".')
    if problems:
        raise AffrayError(problems)
    summoned_by(power)
    return power


def gear_table(raw: Mapping[str, object]) -> dict[str, object]:
    """A [[gear]] table as the power that it is: an item, used up at once unless it says otherwise."""
    given = {keyword(key) for key in raw}
    usual = {"kind": "item", "charges": 0 if given & {"burns", "countsas"} else 1}
    return {**raw, **{key: value for key, value in usual.items() if key not in given}}


def spell_on_scroll(name: str) -> str:
    """Empty unless the name is a scroll's."""
    found = re.fullmatch(r"(?i)(?:spell )?scroll(?: of|:) (.+)|(.+) scroll", name)
    return found[1] or found[2] if found else ""


def scroll_of(spell: Power, level: int) -> Power:
    """Its dice are those of a caster of that level, or with none the reader's."""

    def fixed(amount: Amount | None) -> Amount | None:
        if amount and level and (amount.per_level or amount.higher):
            return Amount(amount.at_level(level))
        return amount

    scroll = replace(
        spell, name=f"Scroll of {spell.name}", kind="item", charges="1", spell=spell.name, levels=(), cost=0
    )
    return replace(scroll, damage=fixed(spell.damage), heal=fixed(spell.heal))


def faulty(item: Power) -> Power:
    """The item, with a reminder each time that it is used."""
    note = f"It is faulty, so rule on what it really does. {item.note}".strip()
    return replace(item, name=item.name + FAULTY, note=note)


def power_table(power: Power) -> dict[str, Any]:
    """As `read_power` takes it."""
    table: dict[str, Any] = {}
    for field in structs.fields(Power):
        value = getattr(power, field.name)
        if value == field.default:
            continue
        if isinstance(value, Effect):
            value = given if len(given := effect_table(value)) > 1 else value.name
        elif isinstance(value, Amount | Duration | HitDice | Often):
            value = str(value)
        elif field.name in ("targets", "save") and isinstance(value, tuple):
            value = {str(top): figure for top, figure in value}
        table[field.name] = value
    if power.cost:  # with no kind, it would be read as a spell
        table["kind"] = power.kind
    return table
