"""A combatant's fields in the Basic game, and the numbers that follow from them."""

import re
from functools import partial

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.traits import TRAIT_FIELDS, traits_of
from affray.rules.dice.notation import DiceSum, HitDice, parse_dice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.games import attack_table
from affray.rules.games.attack_table import ASCENDING_FROM, BEST_CLASS, WORST_CLASS
from affray.rules.games.attack_table.dnd import ABILITY_FIELDS, HEAD_HP, MORALE, MOVE, Figures, ability_bonus
from affray.rules.games.basic.classes import MONSTER_SAVES, CharacterClass, Classes
from affray.rules.model.combatant import Sheet
from affray.rules.model.events import Term, total
from affray.rules.model.fields import Field, plain_text
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword, listed
from affray.rules.things.thing import Place

NORMAL_MAN = "normal man"
_USUAL_DAMAGE = "d6"
_PLACES = {"first": -1, "in order": 0, "last": 1}
_NUMBER = Field("number", "number")
_DESCENDING = Field("ac", "number", low=BEST_CLASS, high=WORST_CLASS)
_SAVES = Field("saves", "numbers", low=1, high=30)


def asterisks_of(sheet: Sheet) -> int:
    """Each marks a special ability."""
    return str(sheet.get("hd", "")).count("*")


def _read_hit_dice(raw: object) -> str:
    text = plain_text(raw if raw != 0.5 else "1/2")
    return str(parse_hit_dice(text)) + "*" * text.count("*")


def _read_descending(raw: object) -> int:
    if (value := _NUMBER.read_bare(raw)) > WORST_CLASS:
        raise AffrayError(
            f"{value} is past {WORST_CLASS}, the worst descending class. If it ascends, give it as aac."
        )
    return int(_DESCENDING.read_bare(value))


def _read_saves(classes: Classes, raw: object) -> tuple[int, ...]:
    numbers: tuple[int, ...] = _SAVES.read_bare(raw)
    if len(numbers) not in (1, len(classes.saves)):
        each = f", or one each for {listed(save.name for save in classes.saves)}" if classes.saves[1:] else ""
        raise AffrayError(f"there are {len(numbers)} numbers. Give one{each}.")
    return numbers


def _read_saves_as(profession: Field, raw: object) -> str:
    text = plain_text(raw)
    if keyword(text) in ("0", "nh", "nm", "normalman", "normalhuman"):
        return NORMAL_MAN
    if (found := re.fullmatch(r"([^0-9]*?) ?([1-9][0-9]?)", text)) is None:
        raise AffrayError(
            f'{in_quotes(raw)} is no level. Write hit dice, "{profession.choices[0]} 3" or "{NORMAL_MAN}".'
        )
    return f"{profession.read_bare(found[1])} {found[2]}" if found[1] else found[2]


def fields_for(classes: Classes) -> tuple[Field, ...]:
    synonyms = {word: one.name for one in classes.by_name.values() for word in one.also}
    profession, level, hd, ac, *worn = attack_table.rank_fields(
        tuple(classes.by_name), synonyms, lowest_level=0
    )
    return (
        replace(profession, label="class"),
        level,
        replace(hd, help="a creature's hit dice, such as 2, 2+3 or 3*", reader=_read_hit_dice),
        replace(ac, help="descending: 9 is no armour", reader=_read_descending),
        Field(
            "aac",
            "number",
            "ascending: 10 is no armour",
            low=ASCENDING_FROM - WORST_CLASS,
            high=ASCENDING_FROM - BEST_CLASS,
            aliases=("ascending ac",),
            label="ascending AC",
        ),
        *worn,
        Field("weapon", "name", "it gives their damage, and may be slow", table="weapons"),
        Field("missile", "name", "what they shoot or throw", table="missiles"),
        *attack_table.BONUS_FIELDS,
        Field("thac0", "number", "as printed, in place of the table's", low=-20, high=30, label="THAC0"),
        Field("saves", "own", "as printed, in place of the table's", reader=partial(_read_saves, classes)),
        Field(
            "saves_as",
            "own",
            "if not by their own hit dice: other hit dice, or a class and level",
            reader=partial(_read_saves_as, profession),
        ),
        Field(
            "worth",
            "number",
            "the experience for beating them, as printed",
            low=0,
            high=limits.EXPERIENCE,
            aliases=("xp value",),
        ),
        MORALE,
        Field("acts", "choice", "first or last in every round", "in order", choices=tuple(_PLACES)),
        *ABILITY_FIELDS,
        MOVE,
        HEAD_HP,
        *attack_table.LIGHT_FIELDS,
        *attack_table.LAIR_FIELDS,
        *TRAIT_FIELDS,
    )


class Profile(Figures, frozen=True):
    character_class: CharacterClass | None
    thac0: int
    saves: tuple[int, ...]  # one for each kind
    place: int  # -1 for those who act first, and 1 for those who act last


def hit_point_dice(rules: Rulebook, sheet: Sheet, one: CharacterClass | None) -> DiceSum:
    die = rules.options["monster_hit_die"]
    if "hd" in sheet:
        dice = parse_hit_dice(sheet["hd"])
        return DiceSum((die,) * dice.whole or (die // 2,), dice.plus)
    if not one:
        return DiceSum((die // 2,))
    rolled = min(sheet["level"], one.hit_dice)
    constitution = ability_bonus(rules, sheet, "constitution", "modifier")
    return DiceSum(
        (one.hit_die,) * rolled, rolled * constitution + (sheet["level"] - rolled) * one.points_after
    )


def _saves(rules: Rulebook, classes: Classes, sheet: Sheet) -> tuple[int, ...]:
    if printed := tuple(sheet.get("saves", ())):
        return printed * (len(classes.saves) // len(printed))
    if "saves_as" in sheet:
        name, _, number = sheet["saves_as"].replace(NORMAL_MAN, "0").rpartition(" ")
        one, level = classes.by_name.get(name), int(number)
        if one and level > rules.tables[one.table("levels")].top:
            one = None
    elif "hd" in sheet:
        dice = parse_hit_dice(sheet["hd"])
        one, level = None, dice.whole if dice >= HitDice(1) else 0
    else:
        one, level = classes.by_name[sheet["profession"]] if sheet["level"] else None, sheet["level"]
    return rules.tables[one.table("saves") if one else MONSTER_SAVES].at(level)


def _thac0(rules: Rulebook, sheet: Sheet, one: CharacterClass | None) -> int:
    if "thac0" in sheet:
        return int(sheet["thac0"])
    if one:
        return int(rules.tables[one.table("levels")].at(sheet["level"])[1])
    dice = parse_hit_dice(sheet["hd"]) if "hd" in sheet else None
    return int(rules.tables["monster_attack"].at(max(1, dice.whole + (dice.plus > 0)) if dice else 0)[0])


def _arm(rules: Rulebook, sheet: Sheet, field: Place) -> tuple[DiceSum, bool]:
    """The damage of their `weapon` or `missile`, and whether it is slow."""
    name = attack_table.row_in_use(rules, sheet, field, f"{field}s")
    try:
        dice, slow = rules.tables[f"{field}s"].named(name) if name else (_USUAL_DAMAGE, False)
    except AffrayError as error:
        raise AffrayError(error.at(field)) from None
    usual = dice if rules.options["weapon_damage"] else _USUAL_DAMAGE
    return parse_dice(attack_table.own_damage(sheet) or usual), slow and rules.options["slow_weapons"]


def work_out_profile(rules: Rulebook, classes: Classes, sheet: Sheet) -> Profile:
    attack_table.check_rank(sheet)
    if "ac" in sheet and "aac" in sheet and sheet["ac"] + sheet["aac"] != ASCENDING_FROM:
        raise AffrayError(f"aac: {sheet['aac']} is not the same class as ac {sheet['ac']}. Keep one.")
    values, traits = rules.game.with_defaults(sheet), traits_of(rules, sheet)
    one = classes.by_name[sheet["profession"]] if values["level"] else None
    dexterity = Term(ability_bonus(rules, sheet, "dexterity", "modifier"), "Dexterity")
    strength = Term(ability_bonus(rules, sheet, "strength", "modifier"), "Strength")
    armour_terms = (Term(values["armour_bonus"], "magic"), *traits.equipment.defence_terms())
    if attack_table.given_class(sheet) is None:  # a class that is given as a number counts it already
        armour_terms += (dexterity,)
    damage, slow_weapon = _arm(rules, sheet, "weapon")
    missile_damage, slow_missile = _arm(rules, sheet, "missile")
    shoots = traits.equipment.at("missile") and (traits.rear or not traits.equipment.at("weapon"))
    return Profile(
        level=values["level"] or 0,
        profession=values["profession"] or "",
        hit_dice=traits.hit_dice,
        armour_class=attack_table.class_with_gear(rules, sheet, attack_table.worn_class)
        - total(armour_terms),
        armour_terms=armour_terms,
        melee_plus=(strength, *traits.equipment.attack_terms(shot=False)),
        melee_damage_plus=(strength, *traits.equipment.damage_terms(shot=False)),
        missile_damage_plus=traits.equipment.damage_terms(shot=True),
        missile_plus=traits.equipment.attack_terms(shot=True),
        missile_aim=(dexterity, Term(one.missile_bonus, one.name)) if one else (dexterity,),
        hit_bonus=Term(values["hit_bonus"], "hit bonus"),
        damage=damage,
        missile_damage=missile_damage,
        damage_bonus=Term(values["damage_bonus"], "damage bonus"),
        blows=attack_table.blows_a_round(sheet),
        morale=int(values["morale"]),
        turns_undead=bool(one and one.turns_undead),
        backstabs=bool(one and one.backstabs),
        character_class=one,
        thac0=_thac0(rules, sheet, one),
        saves=_saves(rules, classes, sheet),
        place=_PLACES[values["acts"]] or int(slow_missile if shoots else slow_weapon),
    )
