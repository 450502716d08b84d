"""The mechanism that Petal Throne and D&D share: a d20 against a table of rank and armour class."""

from typing import Any

from msgspec import Struct

from affray.rules.combat.attacks import unable
from affray.rules.combat.fight import Fight
from affray.rules.dice.notation import D20, HitDice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import EventKind, Sum, Term, declared_in, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook

WORST_CLASS = 9
DISPLACES = {
    "level": ("hd",),
    "hd": ("level", "profession"),
    "ac": ("armour", "shield", "metal"),
    "armour": ("ac",),
}
HIT = EventKind(
    "hit", "{who} hits {target}: {terms[0]} against {terms[1]}.", "{who} hits {target}.", tone="hit"
)
MISS = EventKind("miss", "{who} misses {target}: {terms[0]} against {terms[1]}.", "{who} misses {target}.")
SHOT_HIT = EventKind(
    "shot_hit",
    "{who} shoots {target} ({w[0]}): {terms[0]} against {terms[1]}.",
    "{who} shoots {target}.",
    tone="hit",
)
SHOT_MISS = EventKind(
    "shot_miss",
    "{who} shoots wide of {target} ({w[0]}): {terms[0]} against {terms[1]}.",
    "{who} shoots wide of {target}.",
)
KINDS = declared_in(globals())


def rank_fields(professions: tuple[str, ...], synonyms: dict[str, str], best_class: int) -> tuple[Field, ...]:
    armours = ("none", "leather", "chain", "plate")
    mail = {"chain mail": "chain", "plate mail": "plate", "no": "none"}
    return (
        Field("profession", "choice", "a character's", None, 0, 0, professions, synonyms, ("class",)),
        Field("level", "number", "a character's", low=1, high=100, aliases=("lvl", "lv")),
        Field("hd", "hit dice", "a creature's hit dice, such as 2 or 2+3", aliases=("hit dice",)),
        Field("ac", "number", "armour class, or give armour", None, best_class, 9, aliases=("armour class",)),
        Field("armour", "choice", "instead of ac", choices=armours, synonyms=mail),
        Field("shield", "flag", "carries a shield", False),
    )


BONUS_FIELDS = (
    Field("armour_bonus", "number", "magic armour", 0),
    Field("hit_bonus", "number", "added to attack rolls", 0, aliases=("to hit",)),
    Field("damage_bonus", "number", "added to damage", 0),
    Field("attacks", "number", "a round", 1, 1, 100, aliases=("att", "atk", "#at", "no of attacks")),
    Field("damage", "dice", "dice that replace the usual damage", aliases=("dmg",)),
)


class Rank(Struct, frozen=True):
    """The row of an attack table that a combatant reads."""

    table: str
    row: int
    stand_in: bool = False


def check_rank(sheet: Sheet) -> None:
    if "level" in sheet and "hd" in sheet:
        raise AffrayError("hd: give level for a character or hd for a creature, not both.")
    if "level" in sheet and "profession" not in sheet:
        raise AffrayError("profession: a character with a level needs one. For a creature, give hd instead.")
    if "level" not in sheet and ("profession" in sheet or "hd" not in sheet):
        raise AffrayError("level: give level and profession for a character, or only hd for a creature.")


def column_of(rules: Rulebook, hit_dice: HitDice) -> int:
    return int(rules.tables["hit_dice_columns"].at(hit_dice.whole)[hit_dice.plus > 0])


def creature_rank(rules: Rulebook, hit_dice: HitDice) -> Rank:
    row = rules.tables["creature_attack"].index(column_of(rules, hit_dice))
    return Rank("creature_attack", row, rules.tables["hit_dice_columns"].stand_in)


def worn_class(rules: Rulebook, values: dict[str, Any]) -> int:
    return int(rules.tables["armour"].named(values["armour"] or "none")[values["shield"]])


def sheet_warnings(sheet: Sheet, worn: int) -> list[str]:
    found = []
    if "ac" in sheet and "armour" in sheet and sheet["ac"] != worn:
        found.append(f"ac is {sheet['ac']}, but that armour is class {worn}. ac is used.")
    if "hd" in sheet and (dice := parse_hit_dice(sheet["hd"])).looks_like_range:
        found.append(f"hd {dice} looks like a range, but is read as {dice.hit_points()} hit points.")
    return found


def number_needed(rules: Rulebook, rank: Rank, armour_class: int, better: int = 0) -> int:
    """The table's number, read `better` rows on. A class beyond the table goes on by ones."""
    rows = rules.tables[rank.table].cells
    row = rows[min(max(rank.row + better, 0), len(rows) - 1)]
    index = min(max(WORST_CLASS - armour_class, 0), len(row) - 1)
    return int(max(1, row[index] + WORST_CLASS - armour_class - index))


def numbers_by_class(rules: Rulebook, rank: Rank) -> str:
    row = rules.tables[rank.table].cells[rank.row]
    return f"{' '.join(map(str, row))} against AC {WORST_CLASS} to {WORST_CLASS + 1 - len(row)}"


def rank_label(sheet: Sheet) -> str:
    return f"{sheet['profession'][0].upper()}{sheet['level']}" if "level" in sheet else f"{sheet['hd']}"


def blows_made(combatant: Combatant) -> int:
    return combatant.tally.get("blows", 0)


def out_of_blows(combatant: Combatant, blows: int) -> str | None:
    return unable(combatant) or ("has no attack left this round" if blows_made(combatant) >= blows else None)


def roll_to_hit(
    fight: Fight,
    attacker: Combatant,
    target: Combatant,
    bonuses: Sum,
    needed: Sum,
    *,
    shot_range: str = "",
    stand_in: bool = False,
    twenty_hits: bool = False,
) -> int:
    """Roll and report. Returns the face for a hit and 0 for a miss."""
    face_needed = total(needed) - total(bonuses)
    face_needed = min(face_needed, 20) if twenty_hits else face_needed
    cuts = (face_needed, 20) if twenty_hits else (face_needed,)
    need = f"needs {max(1, face_needed)} or more against {target.name}"
    face = fight.roll("hit", D20, attacker.id, need, cuts)
    hit = face >= face_needed
    if fight.narrated:
        kind = (SHOT_HIT if hit else SHOT_MISS) if shot_range else HIT if hit else MISS
        sums = ((Term(face, "d20"), *bonuses), needed)
        fight.emit(kind, attacker.id, target.id, (), sums, (shot_range,) if shot_range else (), stand_in)
    return face if hit else 0


def report_damage(fight: Fight, terms: Sum, least: int) -> int:
    """The damage that a sum comes to, raised to the least that a hit does."""
    damage = total(terms)
    if damage >= least:
        fight.emit(kinds.DAMAGE, sums=(terms,))
        return damage
    fight.emit(kinds.DAMAGE_RAISED, numbers=(least,), sums=(terms,))
    return least
