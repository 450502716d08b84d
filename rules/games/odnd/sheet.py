"""An original D&D combatant's fields, and the numbers that follow from them."""

import re
from collections import Counter

from msgspec import Struct

from affray.rules.combat.traits import TRAIT_FIELDS, traits_of
from affray.rules.dice.notation import DiceSum, HitDice, parse_dice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.games import attack_table
from affray.rules.games.attack_table import Rank
from affray.rules.model.combatant import Sheet
from affray.rules.model.events import Term
from affray.rules.model.fields import Field, plain_text
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.tables import Table
from affray.rules.text import plural, shown

PROFESSIONS = ("fighter", "cleric", "magic user", "thief")
RACES = ("human", "dwarf", "elf", "hobbit")
USUAL_MORALE = 8
_SYNONYMS = {"fighting man": "fighter", "warrior": "fighter", "priest": "cleric", "mu": "magic user"}
_SCORE, _FLAG = Field("score", "number", low=2, high=12), Field("flag", "flag")
_PROFESSION = Field("profession", "choice", choices=PROFESSIONS, synonyms=_SYNONYMS)


def _read_morale(raw: object) -> int | bool:
    wordy = isinstance(raw, bool) or (isinstance(raw, str) and raw.strip().isalpha())
    try:
        return (_FLAG.read(raw) and USUAL_MORALE) if wordy else int(_SCORE.read(raw))
    except AffrayError:
        raise AffrayError(
            f"{shown(raw)} is no morale. Give a score of 2 to 12, or false for never."
        ) from None


def _read_saves_as(raw: object) -> str:
    if (found := re.fullmatch(r"(.+?) ?([1-9][0-9]?)", plain_text(raw))) is None:
        raise AffrayError(f'{shown(raw)} is no profession and level. Write it like "magic user 11".')
    return f"{_PROFESSION.read(found[1])} {found[2]}"


FIELDS = (
    *attack_table.rank_fields(PROFESSIONS, _SYNONYMS),
    *attack_table.BONUS_FIELDS,
    Field(
        "race",
        "choice",
        "dwarves and hobbits save better against magic",
        "human",
        choices=RACES,
        synonyms={"halfling": "hobbit", "man": "human"},
    ),
    Field(
        "morale",
        "own",
        "2 to 12, or no for those who never check",
        USUAL_MORALE,
        aliases=("ml",),
        reader=_read_morale,
    ),
    Field(
        "saves_as",
        "own",
        "if not as a fighter of their hit dice, such as magic user 11",
        reader=_read_saves_as,
    ),
    Field("move", "name", "a label", aliases=("movement", "mv")),
    *attack_table.LIGHT_FIELDS,
    *TRAIT_FIELDS,
)


class Profile(Struct, frozen=True):
    rank: Rank
    level: int  # 0 for a creature
    profession: str
    race: str
    hit_dice: HitDice
    armour_class: int  # with magic armour counted in
    magic_armour: int
    hit_bonus: Term
    damage: DiceSum
    damage_bonus: Term
    blows: int
    morale: int  # 0 for those who never check
    saves_as: tuple[str, int]
    saves_stand_in: bool


def advancement(rules: Rulebook, profession: str) -> Table:
    """Each level's experience and hit dice."""
    return rules.tables[f"{profession.replace(' ', '_')}_levels"]


def _character_hit_dice(rules: Rulebook, profession: str, level: int) -> HitDice:
    table = advancement(rules, profession)
    dice = parse_hit_dice(table.at(level)[1])
    return HitDice(dice.whole, dice.plus + max(0, level - table.top))


@per_sheet
def profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    attack_table.check_rank(sheet)
    values = rules.game.with_defaults(sheet)
    level, profession = values["level"] or 0, values["profession"] or ""
    if level:
        hit_dice = _character_hit_dice(rules, profession, level)
        (levels,) = rules.tables["levels_per_step"].named("cleric" if profession == "thief" else profession)
        row = rules.tables["character_attack"].index((level - 1) // levels + 1)
        rank = Rank("character_attack", row, stand_in=profession == "thief")
    else:
        hit_dice = parse_hit_dice(sheet["hd"])
        rank = attack_table.creature_rank(rules, hit_dice)
    saves_as, _, save_level = (
        values["saves_as"] or f"{profession or 'fighter'} {level or hit_dice.whole}"
    ).rpartition(" ")
    return Profile(
        rank=rank,
        level=level,
        profession=profession,
        race=values["race"],
        hit_dice=hit_dice,
        armour_class=sheet.get("ac", attack_table.worn_class(rules, values)) - values["armour_bonus"],
        magic_armour=values["armour_bonus"],
        hit_bonus=Term(values["hit_bonus"], "hit bonus"),
        damage=parse_dice(attack_table.own_damage(sheet) or "d6"),
        damage_bonus=Term(values["damage_bonus"], "damage bonus"),
        blows=attack_table.blows_a_round(sheet),
        morale=int(values["morale"]),
        saves_as=("magic user" if saves_as == "thief" else saves_as, max(1, int(save_level))),
        saves_stand_in=saves_as == "thief" or not (level or values["saves_as"]),
    )


def spells_a_day(rules: Rulebook, own: Profile) -> tuple[int, ...]:
    table = rules.tables.get(f"{own.profession.replace(' ', '_')}_spells")
    return table.at(own.level) if table else ()


def spell_warnings(rules: Rulebook, sheet: Sheet) -> list[str]:
    own = profile_of(rules, sheet)
    if not own.level:
        return []
    allowed, held, found = spells_a_day(rules, own), Counter[int](), []
    for name, count in traits_of(rules, sheet).powers.items():
        power = rules.power(name)
        if power.kind == "spell" and (level := power.level_for(own.profession)):
            held[level] += count or 0
        elif power.kind == "spell" and power.levels:
            found.append(f"{name} is not a {own.profession}'s spell.")
    for level, count in sorted(held.items()):
        if count > (most := allowed[level - 1] if level <= len(allowed) else 0):
            limit = f"a {own.profession} of level {own.level} has {most or 'none'} a day"
            found.append(f"they hold {plural(count, 'spell')} of level {level}, and {limit}.")
    return found
