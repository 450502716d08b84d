"""An original D&D combatant's fields, and the numbers that follow from them."""

import re

from affray.rules import limits
from affray.rules.combat.traits import TRAIT_FIELDS, traits_of
from affray.rules.dice.notation import HitDice, parse_dice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.games import attack_table
from affray.rules.games.attack_table import Rank
from affray.rules.games.attack_table.dnd import ABILITY_FIELDS, HEAD_HP, MORALE, MOVE, Figures, ability_bonus
from affray.rules.model.combatant import Sheet
from affray.rules.model.events import Term, total
from affray.rules.model.fields import Field, plain_text
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.tables import Table
from affray.rules.text import in_quotes

PROFESSIONS = ("fighter", "cleric", "magic user", "thief")
RACES = ("human", "dwarf", "elf", "hobbit")
PRIME_ABILITIES = {
    "fighter": "strength",
    "magic user": "intelligence",
    "cleric": "wisdom",
    "thief": "dexterity",
}
OTHER_PROFESSION = {"fighter": "magic user", "magic user": "fighter"}  # an elf's
_SYNONYMS = {"fighting man": "fighter", "warrior": "fighter", "priest": "cleric", "mu": "magic user"}
_PROFESSION = Field("profession", "choice", choices=PROFESSIONS, synonyms=_SYNONYMS)


def _read_saves_as(raw: object) -> str:
    if (found := re.fullmatch(r"(.+?) ?([1-9][0-9]?)", plain_text(raw))) is None:
        raise AffrayError(f'{in_quotes(raw)} is no profession and level. Write it like "magic user 11".')
    return f"{_PROFESSION.read(found[1])} {found[2]}"


FIELDS = (
    *attack_table.rank_fields(PROFESSIONS, _SYNONYMS, lowest_level=0),
    *attack_table.BONUS_FIELDS,
    Field(
        "race",
        "choice",
        "dwarves and hobbits save better against magic",
        "human",
        choices=RACES,
        synonyms={"halfling": "hobbit", "man": "human"},
    ),
    MORALE,
    Field(
        "saves_as",
        "own",
        "if not as a fighter of their hit dice, such as magic user 11",
        reader=_read_saves_as,
    ),
    *ABILITY_FIELDS,
    Field("other_level", "number", "an elf's level in their other profession", low=1, high=100),
    Field(
        "other_xp",
        "number",
        "their experience in it",
        low=0,
        high=limits.EXPERIENCE,
        label="other experience",
    ),
    MOVE,
    HEAD_HP,
    *attack_table.LIGHT_FIELDS,
    *attack_table.LAIR_FIELDS,
    *TRAIT_FIELDS,
)


class Profile(Figures, frozen=True):
    rank: Rank
    caster: tuple[str, int]  # the profession and level that their spells go by
    race: str
    saves_as: tuple[str, int]
    saves_stand_in: bool


def advancement(rules: Rulebook, profession: str) -> Table:
    """Each level's experience and hit dice."""
    return rules.tables[f"{profession.replace(' ', '_')}_levels"]


def _character_hit_dice(rules: Rulebook, profession: str, level: int) -> HitDice:
    table = advancement(rules, profession)
    dice = parse_hit_dice(table.at(level)[1])
    return HitDice(dice.whole, dice.plus + max(0, level - table.top))


def levels_of(sheet: Sheet) -> dict[str, int]:
    """By profession. An elf is of level 1 at least in both of theirs."""
    if not sheet.get("level"):
        return {}
    levels = {sheet["profession"]: sheet["level"]}
    if sheet["profession"] in OTHER_PROFESSION and (sheet.get("race") == "elf" or "other_level" in sheet):
        levels[OTHER_PROFESSION[sheet["profession"]]] = sheet.get("other_level", 1)
    return levels


def _attack_row(rules: Rulebook, profession: str, level: int) -> int:
    (levels,) = rules.tables["levels_per_step"].named("cleric" if profession == "thief" else profession)
    return rules.tables["character_attack"].index((level - 1) // levels + 1)


@per_sheet
def profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    attack_table.check_rank(sheet)
    values, levels = rules.game.with_defaults(sheet), levels_of(sheet)
    level, profession = values["level"] or 0, values["profession"] or ""
    if "other_level" in sheet and len(levels) < 2:
        raise AffrayError("other_level: only a fighter or a magic user can be the other as well.")
    if level:
        hit_dice = _character_hit_dice(rules, profession, level)
        row = max(_attack_row(rules, *one) for one in levels.items())
        rank = Rank("character_attack", row, (-1, 1) if profession == "thief" else ())
    elif "level" in sheet:
        hit_dice, rank = HitDice(1), Rank("character_attack", 0)
    else:
        hit_dice = parse_hit_dice(sheet["hd"])
        rank = attack_table.creature_rank(rules, hit_dice)
    highest = max(levels.items(), key=lambda one: one[1], default=("fighter", hit_dice.whole))
    saves_as, _, save_level = (values["saves_as"] or f"{highest[0]} {highest[1]}").rpartition(" ")
    arms = traits_of(rules, sheet).equipment
    magic_armour = (Term(values["armour_bonus"], "magic"), *arms.defence_terms(shield_adds=False))
    damage = parse_dice(attack_table.own_damage(sheet) or "d6")
    return Profile(
        rank=rank,
        level=level,
        caster=("magic user", levels["magic user"]) if len(levels) > 1 else (profession, level),
        profession=profession,
        race=values["race"],
        hit_dice=hit_dice,
        armour_class=attack_table.class_with_gear(rules, sheet, attack_table.worn_class)
        - total(magic_armour),
        armour_terms=magic_armour,
        melee_plus=arms.attack_terms(shot=False),
        melee_damage_plus=arms.damage_terms(shot=False),
        missile_damage_plus=arms.damage_terms(shot=True),
        missile_plus=arms.attack_terms(shot=True),
        missile_aim=(Term(ability_bonus(rules, sheet, "dexterity", "missiles"), "Dexterity"),),
        hit_bonus=Term(values["hit_bonus"], "hit bonus"),
        damage=damage,
        missile_damage=damage,
        damage_bonus=Term(values["damage_bonus"], "damage bonus"),
        blows=attack_table.blows_a_round(sheet),
        morale=int(values["morale"]),
        turns_undead=profession == "cleric",
        backstabs=False,
        saves_as=("magic user" if saves_as == "thief" else saves_as, max(1, int(save_level))),
        saves_stand_in=saves_as == "thief" or not (level or values["saves_as"]),
    )


def spells_a_day(rules: Rulebook, own: Profile) -> tuple[int, ...]:
    profession, level = own.caster
    table = rules.tables.get(f"{profession.replace(' ', '_')}_spells")
    return table.at(level) if table and level else ()


def level_warnings(rules: Rulebook, sheet: Sheet) -> list[str]:
    race, found = sheet.get("race", "human"), []
    caps = dict(zip(("fighter", "magic user"), rules.tables["level_caps"].named(race), strict=True))
    for profession, level in levels_of(sheet).items():
        if 0 < caps.get(profession, 0) < level:
            found.append(f"the highest level for any {race} {profession} is {caps[profession]}.")
    return found
