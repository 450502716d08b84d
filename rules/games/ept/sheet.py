"""A Petal Throne combatant's fields, and the numbers that follow from them."""

from typing import Any

from msgspec import Struct

from affray.rules.combat.traits import TRAIT_FIELDS, routine_of, traits_of
from affray.rules.dice.notation import DiceSum, HitDice, parse_dice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.games import attack_table
from affray.rules.games.attack_table import Rank
from affray.rules.model.combatant import Sheet
from affray.rules.model.events import Sum, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook, per_sheet

PROFESSIONS = ("warrior", "priest", "magic user")
TALENTS = ("strength", "intelligence", "constitution", "dexterity")
_SYNONYMS = {"fighter": "warrior", "priestess": "priest", "mu": "magic user"}

FIELDS = (
    *attack_table.rank_fields(PROFESSIONS, _SYNONYMS),
    Field("metal", "flag", "the armour is metal, not Chlén-hide", False),
    *(Field(name, "number", "1 to 100", 50, 1, 100, aliases=(name[:3],)) for name in TALENTS),
    Field("weapon", "name", "in melee", "broadsword", table="weapons"),
    Field("off_hand", "name", "a dagger, beside a sword", choices=("dagger",)),
    Field("missile", "name", "what they shoot or throw", "bow", table="weapons"),
    *attack_table.BONUS_FIELDS,
    Field("morale", "flag", "no for those who never check", True),
    Field("move", "name", "a label", aliases=("movement", "mv")),
    Field("psychic", "number", "Psychic Ability, 1 to 100", 50, 1, 100, aliases=("psychic ability", "psy")),
    *attack_table.LIGHT_FIELDS,
    *attack_table.LAIR_FIELDS,
    *TRAIT_FIELDS,
)


class Weapon(Struct, frozen=True):
    name: str
    dice: DiceSum
    strength: int = 0
    two_handed: bool = False
    edged: bool = False
    pairs: str = "no"  # its place in a pair of weapons: "main", "off" or "no"
    scales: bool = True  # the damage table sets how many dice it rolls


class Profile(Struct, frozen=True):
    rank: Rank
    level: int  # 0 for a creature
    profession: str
    checks_morale: bool
    hit_dice: HitDice
    column: int
    damage_row: int
    armour_class: int
    armour_bonus: Sum
    melee_plus: Sum
    melee_damage_plus: Sum
    missile_plus: Sum
    missile_damage_plus: Sum
    hit_terms: Sum
    talent_damage: Term
    damage_bonus: Term
    weapon: Weapon
    off_hand: Weapon | None
    missile: Weapon
    blows: int
    psychic: int
    intelligence: int
    constitution: int
    strays: int  # the percentage chance that they strike the wrong victim
    melee_bar: str | None  # why the rules forbid them their melee weapon
    missile_bar: str | None
    feat_total: int  # Strength + Dexterity + Intelligence


def _character_hit_dice(rules: Rulebook, profession: str, level: int) -> HitDice:
    table = rules.tables["hit_dice"]
    tens, rest = divmod(level - 1, table.top)
    top, last = (
        parse_hit_dice(table.at(row)[PROFESSIONS.index(profession)]) for row in (table.top, rest + 1)
    )
    return HitDice(top.whole * tens + last.whole, top.plus * tens + last.plus)


def _weapon(rules: Rulebook, values: dict[str, Any], field: str) -> Weapon:
    name, table = values[field], rules.tables["weapons"]
    if values["damage"]:
        pairs = table.named(name)[-1] if table.label(name) else "no"
        return Weapon(name, parse_dice(values["damage"]), pairs=pairs, scales=False)
    try:
        dice, *rest = table.named(name)
    except AffrayError as error:
        raise AffrayError(f"{field}: {error} Or give its damage.") from None
    return Weapon(table.label(name) or name, parse_dice(dice), *rest)


def _weapon_bar(values: dict[str, Any], weapon: Weapon, off_hand: Weapon | None = None) -> str | None:
    if values["strength"] < weapon.strength:
        return f"is too weak for the {weapon.name} (Strength {values['strength']}, needs {weapon.strength})"
    if values["shield"] and (weapon.two_handed or off_hand):
        return f"can't use a shield with {'two weapons' if off_hand else 'the ' + weapon.name}"
    if off_hand and (weapon.pairs, off_hand.pairs) != ("main", "off"):
        return f"can't pair the {weapon.name} with the {off_hand.name}: two weapons are a sword and a dagger"
    return None


def why_not_wield(rules: Rulebook, sheet: Sheet, weapon: str) -> str | None:
    if not rules.tables["weapons"].label(weapon):
        return None
    values = rules.game.with_defaults(sheet) | {"weapon": weapon, "damage": "", "shield": False}
    return _weapon_bar(values, _weapon(rules, values, "weapon"))


def worn_class(rules: Rulebook, values: dict[str, Any]) -> int:
    hide = attack_table.worn_class(rules, values)
    if not values["metal"] or (values["armour"] in (None, "none") and not values["shield"]):
        return hide
    metal = rules.tables["armour"].named(values["armour"] or "none")[2] if values["shield"] else hide
    return int(max(1, min(metal, hide - rules.options["metal_improves_ac"])))


def talent_terms(rules: Rulebook, values: dict[str, Any], bonus: str) -> Sum:
    """Each talent's `hit` or `damage` bonus."""
    table = rules.tables["talents"]
    return tuple(
        Term(table.at(values[name])[2 * index + (bonus == "damage")], name.title())
        for index, name in enumerate(TALENTS)
    )


@per_sheet
def profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    attack_table.check_rank(sheet)
    values = rules.game.with_defaults(sheet)
    values["damage"] = attack_table.own_damage(sheet)
    arms, usual = traits_of(rules, sheet).equipment, rules.game.with_defaults({})
    for place in ("weapon", "missile"):
        values[place] = attack_table.row_in_use(rules, sheet, place, "weapons") or usual[place]
    values["shield"] = bool(arms.at("shield"))
    if "hd" in sheet:
        hit_dice = parse_hit_dice(sheet["hd"])
        rank, damage_row = attack_table.creature_rank(rules, hit_dice), hit_dice.whole
    else:
        hit_dice = _character_hit_dice(rules, sheet["profession"], sheet["level"])
        rank = Rank("character_attack", rules.tables["character_attack"].index(sheet["level"]))
        damage_row = sheet["level"] - rules.tables["damage_levels"].named(sheet["profession"])[0]
    weapon, missile = _weapon(rules, values, "weapon"), _weapon(rules, values, "missile")
    off_hand = _weapon(rules, values, "off_hand") if "off_hand" in sheet and not routine_of(sheet) else None
    talents = {kind: sum(t.value for t in talent_terms(rules, values, kind)) for kind in ("hit", "damage")}
    return Profile(
        rank=rank,
        level=values["level"] or 0,
        profession=values["profession"] or "",
        checks_morale=values["morale"],
        hit_dice=hit_dice,
        column=attack_table.column_of(rules, hit_dice),
        damage_row=damage_row,
        armour_class=attack_table.class_with_gear(rules, sheet, worn_class),
        armour_bonus=(Term(values["armour_bonus"], "magic armour"), *arms.defence_terms()),
        melee_plus=arms.attack_terms(shot=False),
        melee_damage_plus=arms.damage_terms(shot=False),
        missile_damage_plus=arms.damage_terms(shot=True),
        missile_plus=arms.attack_terms(shot=True),
        hit_terms=(Term(talents["hit"], "talents"), Term(values["hit_bonus"], "hit bonus")),
        talent_damage=Term(talents["damage"], "talents"),
        damage_bonus=Term(values["damage_bonus"], "damage bonus"),
        weapon=weapon,
        off_hand=off_hand,
        missile=missile,
        blows=2 if off_hand else attack_table.blows_a_round(sheet),
        psychic=values["psychic"],
        intelligence=values["intelligence"],
        constitution=values["constitution"],
        strays=rules.tables["straying"].at(values["dexterity"])[0],
        melee_bar=_weapon_bar(values, weapon, off_hand),
        missile_bar=_weapon_bar(values, missile),
        feat_total=values["strength"] + values["dexterity"] + values["intelligence"],
    )


def warnings_about(rules: Rulebook, sheet: Sheet) -> list[str]:
    own, values = profile_of(rules, sheet), rules.game.with_defaults(sheet)
    found = attack_table.sheet_warnings(sheet, worn_class(rules, values))
    found += [f"{bar}." for bar in (own.melee_bar, own.missile_bar) if bar]
    carried = [
        getattr(own, field)
        for field in ("weapon", "off_hand", "missile")
        if field in sheet and getattr(own, field)
    ]
    if values["profession"] == "priest":
        found += [f"a Priest may not use an edged weapon ({one.name})." for one in carried if one.edged]
    if values["profession"] == "magic user" and (
        any(one.name != "dagger" for one in carried)
        or values["shield"]
        or values["armour"] in ("chain", "plate")
    ):
        found.append("a Magic User may have no more than a dagger and leather.")
    return found
