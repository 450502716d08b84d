"""What Petal Throne, D&D and the Basic game share: a d20 against a table of rank and armour class."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.readiness import blows_allowed, defenceless, unable
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import blows_text, is_routine, read_damage, routine_of, traits_of
from affray.rules.dice.notation import D20, HitDice, parse_hit_dice
from affray.rules.errors import AffrayError
from affray.rules.game import Column, Game, GameProfile
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import EventKind, Sum, Term, could_differ, declared_in, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import plural
from affray.rules.things.arms import SUITS, Arm
from affray.rules.things.thing import Place

WORST_CLASS = 9
BEST_CLASS = -10
ASCENDING_FROM = 19  # a descending class and its ascending one add up to this
OPTIONS = (
    Field("helpless_hit", "flag", "a melee blow always hits the helpless or unconscious", True),
    Field(
        "light",
        "choice",
        "for creatures that fight better or worse by it",
        "dim",
        choices=("dim", "day", "night"),
    ),
)
LIGHT_FIELDS = (
    Field("by_day", "number", "added to attack rolls when the light is day", 0),
    Field("by_night", "number", "added to attack rolls when it is night", 0),
)
LAIR_FIELDS = (
    Field("appearing", "name", "how many the book says appear, as a reminder"),
    Field("carries", "name", "the treasure of a wandering group, such as type B 30%"),
    Field("hoard", "name", "the treasure in their lair, such as type C"),
)
DISPLACES = {
    "level": ("hd",),
    "hd": ("level", "profession"),
    "ac": ("armour", "shield", "metal"),
    "armour": ("ac",),
    "routine": ("attacks", "damage"),
    "damage": ("routine",),
    "attacks": ("routine",),
}
HIT = EventKind(
    "hit", "{who} hits {target}: {sum[0]}, needing {need[1]}.", "{who} hits {target}.", tone="hit"
)
MISS = EventKind("miss", "{who} misses {target}: {sum[0]}, needing {need[1]}.", "{who} misses {target}.")
SHOT_HIT = EventKind(
    "shot_hit",
    "{who} shoots {target} ({w[0]}): {sum[0]}, needing {need[1]}.",
    "{who} shoots {target}.",
    tone="hit",
)
SHOT_MISS = EventKind(
    "shot_miss",
    "{who} shoots wide of {target} ({w[0]}): {sum[0]}, needing {need[1]}.",
    "{who} shoots wide of {target}.",
)
NATURAL = EventKind("natural_roll", "A natural {n[0]} always {w[0]}.", joins=".")
KINDS = declared_in(globals())


LEVEL = Field("level", "number", "a character's", low=1, high=100, aliases=("lvl", "lv"))


def rank_fields(
    professions: tuple[str, ...], synonyms: dict[str, str], lowest_level: int = 1
) -> tuple[Field, ...]:
    mail = {"chain mail": "chain", "plate mail": "plate", "no": "none"}
    return (
        Field("profession", "choice", "a character's", None, 0, 0, professions, synonyms, ("class",)),
        replace(LEVEL, low=lowest_level),
        Field("hd", "hit dice", "a creature's hit dice, such as 2 or 2+3", aliases=("hit dice",)),
        Field("ac", "number", "armour class, or give armour", None, BEST_CLASS, 9, aliases=("armour class",)),
        Field("armour", "choice", "instead of an armour class", choices=SUITS, synonyms=mail),
        Field("shield", "flag", "carries a shield", False),
    )


BONUS_FIELDS = (
    Field("armour_bonus", "number", "magic armour", 0),
    Field("hit_bonus", "number", "added to attack rolls", 0, aliases=("to hit",)),
    Field("damage_bonus", "number", "added to damage", 0),
    Field("attacks", "number", "a round", 1, 1, 100, aliases=("att", "atk", "#at", "no of attacks")),
    Field("damage", "own", "dice that replace the usual damage", aliases=("dmg",), reader=read_damage),
)


class Rank(Struct, frozen=True):
    """The row of an attack table that a combatant reads."""

    table: str
    row: int
    rivals: tuple[int, ...] = ()  # where its row is a stand-in, how many rows away the book's might be


def check_rank(sheet: Sheet) -> None:
    if "level" in sheet and "hd" in sheet:
        raise AffrayError("hd: give level for a character or hd for a creature, not both.")
    if sheet.get("level") and "profession" not in sheet:
        raise AffrayError("profession: a character with a level needs one. For a creature, give hd instead.")
    if "level" not in sheet and ("profession" in sheet or "hd" not in sheet):
        raise AffrayError("level: give level and profession for a character, or only hd for a creature.")


def column_of(rules: Rulebook, hit_dice: HitDice) -> int:
    return int(rules.tables["hit_dice_columns"].at(hit_dice.whole)[hit_dice.plus > 0])


def creature_rank(rules: Rulebook, hit_dice: HitDice) -> Rank:
    table = rules.tables["creature_attack"]
    row = table.index(column_of(rules, hit_dice))
    if hit_dice.whole < 2 or not rules.tables["hit_dice_columns"].stand_in:
        return Rank("creature_attack", row)
    without_its_plus = table.index(column_of(rules, HitDice(hit_dice.whole)))
    return Rank("creature_attack", row, (without_its_plus - row,) if without_its_plus != row else ())


def worn_class(rules: Rulebook, values: dict[str, Any]) -> int:
    return int(rules.tables["armour"].named(values["armour"] or "none")[values["shield"]])


def given_class(sheet: Sheet) -> int | None:
    """The descending class, if the sheet gives it as a number either way."""
    return ASCENDING_FROM - sheet["aac"] if "aac" in sheet else sheet.get("ac")


def class_with_gear(rules: Rulebook, sheet: Sheet, worn: Callable[[Rulebook, dict[str, Any]], int]) -> int:
    """By the armour and the shield that they have in use. Any plus is counted apart."""
    values, equipment = rules.game.with_defaults(sheet), traits_of(rules, sheet).equipment
    armour, shield = equipment.at("armour"), equipment.at("shield")
    suit = armour.suit if armour else "none"
    by_gear = worn(rules, values | {"armour": suit, "shield": bool(shield)})
    given = given_class(sheet)
    if given is None:
        return by_gear
    # A class that is given as a number counts the arms on the sheet, and perhaps a shield too.
    if any(arm and not arm.on_the_sheet for arm in (armour, shield)) and by_gear < WORST_CLASS:
        return min(given, by_gear)
    return given


def class_against(target: Combatant, usual: int, shot: bool) -> int:
    """Their `usual` armour class, or any better one that an effect gives them."""
    for effect in target.effects:
        if effect.ac:
            usual = min(usual, effect.ac[-1] if shot else effect.ac[0])
    return usual


def row_in_use(rules: Rulebook, sheet: Sheet, place: Place, table: str) -> str | None:
    """The name under which a table of weapons has what is in that hand, or None for the game's usual one."""
    arm, rows = traits_of(rules, sheet).equipment.at(place), rules.tables[table]
    if arm is None:
        return "unarmed" if sheet.get(place) == "unarmed" else None
    endings = ["".join(arm.words[start:]) for start in range(len(arm.words))]
    if arm.on_the_sheet:  # whose name must be known, but for a word such as silver
        return rows.label(arm.name) or (rows.label("".join(arm.words[1:])) if arm.types else None) or arm.name
    return next(filter(None, map(rows.label, [arm.name, arm.sort, *endings])), None)


def sheet_warnings(sheet: Sheet, worn: int) -> list[str]:
    found = []
    if "armour" in sheet and (given := given_class(sheet)) not in (None, worn):
        found.append(f"armour class {given} is used, although that armour is class {worn}.")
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
    if "hd" in sheet:
        return str(sheet["hd"])
    other = f"/{sheet['other_level']}" if "other_level" in sheet else ""
    return f"{sheet.get('profession', 'level')[0].upper()}{sheet['level']}{other}"


def blows_made(combatant: Combatant) -> int:
    return combatant.tally.get("blows", 0)


def out_of_blows(combatant: Combatant, blows: int) -> str | None:
    if reason := unable(combatant):
        return reason
    if combatant.tally.get("blows", 0) >= (blows_allowed(combatant, blows) if combatant.effects else blows):
        return "has no attack left this round"
    return "is surprised" if combatant.tally.get("surprised") else None


def own_damage(sheet: Sheet) -> str:
    """The dice in the sheet's `damage`, unless that is a routine in short."""
    damage: str = sheet.get("damage", "")
    return "" if is_routine(damage) else damage


def blows_a_round(sheet: Sheet) -> int:
    return max(len(routine_of(sheet)), int(sheet.get("attacks", 1)))


class TableGame(Game[GameProfile]):
    """What the games of this family have in common."""

    columns = (Column("AC", 3), Column("Rank", 4), Column("Att", 3, of_the_round=True))
    character_form: tuple[str, ...] = (
        "profession",
        "level",
        "hp",
        "armour",
        "shield",
        "hit_bonus",
        "powers",
        "gear",
    )
    monster_form = ("hd", "ac", "hp", "attacks", "damage", "morale", "powers")
    treasure_is_experience = True
    rear_verbs = ("shoot",)

    def level(self, sheet: Sheet) -> int | None:
        return sheet.get("level")

    def hit_dice(self, sheet: Sheet) -> HitDice:
        return parse_hit_dice(sheet["hd"]) if "hd" in sheet else HitDice(sheet["level"] or 1)

    def is_creature(self, sheet: Sheet) -> bool:
        return "hd" in sheet

    def drained(self, sheet: Sheet) -> Sheet:
        dice = self.hit_dice(sheet)
        return (
            {**sheet, "hd": str(HitDice(dice.whole - 1, dice.plus))}
            if "hd" in sheet
            else {**sheet, "level": dice.whole - 1}
        )

    def promoted(self, combatant: Combatant) -> Sheet:
        if (level := self.level(combatant.sheet)) is None:
            raise AffrayError(f"{combatant.name} has hit dice, not a level. Edit those instead.")
        return {**combatant.sheet, "level": LEVEL.read(level + 1)}

    def attack_spent(self, rules: Rulebook, combatant: Combatant) -> str | None:
        return out_of_blows(combatant, self.usual_blows(rules, combatant))

    def blows_left(self, rules: Rulebook, combatant: Combatant) -> int:
        return max(0, blows_allowed(combatant, self.usual_blows(rules, combatant)) - blows_made(combatant))

    def armour_text(self, rules: Rulebook, combatant: Combatant) -> str:
        return f"{self.columns[0].heading} {self.cells(rules, combatant)[0]}"

    def tags(self, rules: Rulebook, combatant: Combatant) -> list[str]:
        return super().tags(rules, combatant) + (["surprised"] if combatant.tally.get("surprised") else [])

    def what_is_not_counted(self, rules: Rulebook, sheet: Sheet, arm: Arm) -> str:
        given = given_class(sheet)
        if (
            given is None
            or arm.place not in ("armour", "shield")
            or class_with_gear(rules, sheet, worn_class) < given
        ):
            return ""
        return f"{self.class_text(given)} was typed, so it is taken to count the {arm.place} already."

    def class_text(self, descending: int) -> str:
        return f"AC {descending}"

    def stat_line(self, sheet: Sheet) -> list[str]:
        given = given_class(sheet)
        worn = [sheet.get("armour", "none"), "shield" if sheet.get("shield", False) else ""]
        armour = (
            self.class_text(given)
            if given is not None
            else " and ".join(filter(None, worn))
            .replace("none and ", "")
            .replace("none", self.class_text(WORST_CLASS))
        )
        rank = (
            f"HD {sheet['hd']}"
            if "hd" in sheet
            else f"{sheet.get('profession', 'level')} {sheet.get('level', '')}"
        )
        blows = blows_text(routine_of(sheet)) or " and ".join(
            sheet[hand] for hand in ("weapon", "off_hand") if hand in sheet
        )
        usual = plural(sheet.get("attacks", 1), "attack") + (
            f" for {own_damage(sheet)}" if own_damage(sheet) else ""
        )
        morale = sheet.get("morale", True)
        return [
            *([rank, armour] if "level" in sheet else [armour, rank]),
            *([blows] if blows else []),
            *(
                [usual]
                if not blows or (sheet.keys() & {"attacks", "damage"} and not routine_of(sheet))
                else []
            ),
            *([sheet["missile"]] if "missile" in sheet else []),
            *([f"move {sheet['move']}"] if "move" in sheet else []),
            *([] if morale is True else [f"morale {morale}" if morale else "never checks morale"]),
        ]


def roll_to_hit(
    scene: Scene,
    attacker: Combatant,
    target: Combatant,
    bonuses: Sum,
    needed: Sum,
    *,
    shot_range: str = "",
    aimed: bool = False,
    shifts: tuple[int, ...] = (),
    twenty_hits: bool = False,
    one_misses: bool = False,
) -> int:
    """Roll and report. Returns the face for a hit and 0 for a miss. `shifts` are as a Check's."""
    helpless = not (shot_range or aimed) and scene.rules.options["helpless_hit"] and defenceless(target)
    if (light := scene.rules.options["light"]) != "dim":
        bonuses += (Term(attacker.sheet.get(f"by_{light}", 0), light),)
    face_needed = 1 if helpless else total(needed) - total(bonuses)
    face_needed = min(face_needed, 20) if twenty_hits else face_needed
    if one_misses and not helpless:
        face_needed = max(face_needed, 2)
    cuts = (face_needed, 20) if twenty_hits else (face_needed,)
    need = f"needs {max(1, face_needed)} or more against {target.name}"
    face = scene.roll("hit", D20, attacker.id, need, cuts, each=aimed)
    hit = face >= face_needed
    if helpless:
        scene.emit(kinds.HELPLESS_HIT, attacker.id, target.id, (face,), words=(helpless,))
    elif scene.narrated:
        missed, struck = (
            (kinds.AIM_WIDE, kinds.AIM_TRUE)
            if aimed
            else (SHOT_MISS, SHOT_HIT)
            if shot_range
            else (MISS, HIT)
        )
        sums = ((Term(face, "d20"), *bonuses), needed)
        words = (shot_range,) if shot_range else ()
        stand_in = could_differ(face - face_needed, shifts) and not (twenty_hits and face == 20)
        scene.emit(struck if hit else missed, attacker.id, target.id, (), sums, words, stand_in)
        if one_misses and hit != (total(sums[0]) >= total(needed)):
            scene.emit(NATURAL, numbers=(face,), words=("hits" if hit else "misses",))
    return face if hit else 0


def report_damage(scene: Scene, terms: Sum, least: int) -> int:
    """The damage that a sum comes to, raised to the least that a hit does."""
    damage = total(terms)
    if damage >= least:
        scene.emit(kinds.DAMAGE, sums=(terms,))
        return damage
    scene.emit(kinds.DAMAGE_RAISED, numbers=(least,), sums=(terms,))
    return least
