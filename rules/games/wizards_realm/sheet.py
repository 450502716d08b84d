"""A Wizards' Realm combatant's fields, and the ratings that follow from them."""

from typing import Any

from msgspec import Struct

from affray.rules.combat.power_points import FULL_POWER
from affray.rules.combat.traits import TRAIT_FIELDS, traits_of
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Sheet
from affray.rules.model.events import Sum, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.tables import Row
from affray.rules.text import in_quotes, suggestion
from affray.rules.things.arms import Arm
from affray.rules.things.equipment import SHEET_PLACES

ATTRIBUTES = (
    "strength",
    "dexterity",
    "agility",
    "constitution",
    "luck",
    "intelligence",
    "charisma",
    "appearance",
)
POINTS_A_DEGREE = 3  # Survival Points

FIELDS = (
    Field(
        "profession",
        "name",
        "a wizard or a spellcaster has Power Points",
        choices=("wizard", "spellcaster", "knight", "anti-paladin"),
        aliases=("class",),
        table="professions",
    ),
    Field("race", "name", "a label and a tag: the attributes carry its modifiers", table="races"),
    *(Field(name, "number", "an attribute", 11, 0, aliases=(name[:3],)) for name in ATTRIBUTES),
    Field("degree", "number", "a label: the ratings carry its gains", low=0),
    FULL_POWER,
    Field(
        "armour", "number or name", "the Armor Rating", 0, 0, aliases=("armour rating", "ar"), table="armour"
    ),
    Field(
        "helm",
        "choice",
        "adds to the defence",
        "none",
        choices=("none", "small", "full"),
        aliases=("helmet",),
    ),
    Field("weapon", "name", "a label, or one of your house weapons", table="weapons"),
    Field("damage_rating", "number", "the weapon's", 0),
    Field("weapon_defense", "number", "the weapon's", 0),
    Field("weapon_skill", "number", "adds to attack and defence", 0),
    Field("shield", "name", "a label, or one of your house shields", table="shields"),
    Field("shield_defense", "number", "the shield's", 0),
    Field("shield_skill", "number", "adds to the shield's defence", 0),
    Field("missile", "name", "a label, or one of your house weapons", table="weapons"),
    Field("missile_damage", "numbers", "at short, medium and long range", (0, 0, 0), length=3),
    Field("double_defense", "flag", "defends a second time in a turn, at the cost of fatigue", True),
    *TRAIT_FIELDS,
)
_GEAR = {
    "weapon": ("weapons", ("damage_rating", "weapon_defense")),
    "shield": ("shields", ("shield_defense",)),
    "missile": ("weapons", ("missile_damage",)),
}


class Profile(Struct, frozen=True):
    attributes: dict[str, int]  # with the burden taken off Agility
    burden: int
    attack_number: int
    defense_number: int
    armour: Term
    attack: Sum
    passive: Sum
    active: Sum
    active_unarmed: Sum
    active_with_weapon: Sum
    helpless: Sum
    missile_damage: tuple[int, ...]
    missile_plus: Sum
    double_defense: bool


def _house_row(rules: Rulebook, sheet: Sheet, field: str) -> Row | None:
    table = rules.tables[_GEAR[field][0]]
    return table.named(sheet[field]) if field in sheet and table.label(sheet[field]) else None


def _at_skill(ratings: tuple[int, ...], skill: int) -> int:
    return ratings[min(max(skill, 0), len(ratings) - 1)]


def _row_for(rules: Rulebook, arm: Arm) -> str | None:
    table = rules.tables[_GEAR[arm.place][0] if arm.place in _GEAR else "armour"]
    return table.label(arm.name) or table.label(arm.sort)


def unrated(rules: Rulebook, sheet: Sheet, arm: Arm) -> str:
    if arm.on_the_sheet or arm.place not in SHEET_PLACES or _row_for(rules, arm):
        return ""
    return f"no house table rates {arm.name}, so the ratings on the sheet stand until you change them."


def _as_equipped(rules: Rulebook, sheet: Sheet) -> Sheet:
    """With the arms in use. One that no house table rates goes by the ratings on the sheet."""
    equipment, values = traits_of(rules, sheet).equipment, dict(sheet)
    for own in (arm for arm in equipment.arms if arm.on_the_sheet and not equipment.at(arm.place)):
        for name in (own.place, *_GEAR.get(own.place, ("", ()))[1]):
            values.pop(name, None)
    for arm in (arm for arm in equipment.in_use if not arm.on_the_sheet and arm.place in SHEET_PLACES):
        ratings = _GEAR.get(arm.place, ("", ()))[1]
        if row := _row_for(rules, arm):
            values = {name: value for name, value in values.items() if name not in ratings} | {arm.place: row}
    return values


def _with_gear(rules: Rulebook, sheet: Sheet) -> dict[str, Any]:
    """The sheet, with named gear supplying the ratings that it leaves out."""
    values = rules.game.with_defaults(sheet)
    if row := _house_row(rules, sheet, "weapon"):
        values["damage_rating"], values["weapon_defense"] = (
            _at_skill(r, values["weapon_skill"]) for r in row[:2]
        )
    if row := _house_row(rules, sheet, "missile") or row:
        values["missile_damage"] = row[2]
    if row := _house_row(rules, sheet, "shield"):
        values["shield_defense"] = _at_skill(row[0], values["shield_skill"])
    values |= sheet
    if isinstance(name := values["armour"], str):
        table = rules.tables["armour"]
        if not table.label(name):
            advice = (
                suggestion(name, table.rows) if table.rows else "Name armours in a house table to use them."
            )
            raise AffrayError(f"armour: {in_quotes(name)} is not a rating or a house armour. {advice}")
        (values["armour"],) = table.named(name)
    return values


@per_sheet
def profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    values = _with_gear(rules, _as_equipped(rules, sheet))
    burden = max(0, values["armour"] - values["strength"])
    attributes = {name: values[name] for name in ATTRIBUTES} | {"agility": values["agility"] - burden}
    shared = attributes["strength"] + attributes["agility"]
    attack_number, defense_number = shared + attributes["dexterity"], shared + attributes["constitution"]
    armour, skill = Term(values["armour"], "armour"), Term(values["weapon_skill"], "skill")
    number = Term(defense_number, "Defense Number")
    arms = traits_of(rules, sheet).equipment
    worn = (armour, Term(rules.tables["helms"].named(values["helm"])[0], "helm"), *arms.defence_terms())
    weapon = (Term(values["weapon_defense"], "weapon"), skill)
    shield = (Term(values["shield_defense"], "shield"), Term(values["shield_skill"], "skill"))
    better = max(weapon, shield, key=lambda terms: terms[0].value + terms[1].value)
    return Profile(
        attributes=attributes,
        burden=burden,
        attack_number=attack_number,
        defense_number=defense_number,
        armour=armour,
        attack=(
            Term(attack_number, "Attack Number"),
            *_counting(Term(values["damage_rating"], "weapon"), skill, *arms.attack_terms(shot=False)),
        ),
        passive=(number, *_counting(*worn)),
        active=(number, *_counting(*better, *worn)),
        active_with_weapon=(number, *_counting(*weapon, *worn)),
        active_unarmed=(number, *_counting(*shield, *worn)),
        helpless=(Term(attributes["constitution"], "Constitution"), armour),
        missile_damage=tuple(values["missile_damage"]),
        missile_plus=arms.attack_terms(shot=True),
        double_defense=values["double_defense"],
    )


def survival_terms(rules: Rulebook, sheet: Sheet) -> Sum:
    """How a new character's Survival Points add up."""
    values = rules.game.with_defaults(sheet)
    return (
        Term(values["strength"], "Strength"),
        Term(values["constitution"], "Constitution"),
        Term(POINTS_A_DEGREE * max(0, sheet.get("degree", 1) - 1), "degrees"),
    )


@per_sheet
def power_terms(rules: Rulebook, sheet: Sheet) -> Sum:
    """How their full Power Points add up. It is empty for someone who casts no spells."""
    if FULL_POWER.name in sheet:
        return (Term(sheet[FULL_POWER.name], "as given"),)
    table, profession = rules.tables["professions"], sheet.get("profession", "")
    times = table.named(profession)[0] if table.label(profession) else 0
    if not times:
        return ()
    values = rules.game.with_defaults(sheet)
    return (
        Term(values["constitution"], "Constitution"),
        Term(values["dexterity"], "Dexterity"),
        Term(times * values["intelligence"], f"for Intelligence {values['intelligence']} × {times}"),
    )


def _counting(*terms: Term) -> Sum:
    return tuple(term for term in terms if term.value)


def warnings_about(rules: Rulebook, sheet: Sheet) -> list[str]:
    found = []
    professions = rules.tables["professions"]
    if "profession" in sheet and not professions.label(sheet["profession"]) and FULL_POWER.name not in sheet:
        advice = suggestion(sheet["profession"], professions.rows)
        if advice.startswith("Did"):
            found.append(f"the profession {in_quotes(sheet['profession'])} has no Power Points. {advice}")
    for field, (name, ratings) in _GEAR.items():
        table, given = rules.tables[name], [rating for rating in ratings if rating in sheet]
        if _house_row(rules, sheet, field):
            found += [f"{rating} is given, so the {sheet[field]}'s own is not used." for rating in given]
        elif field in sheet and table.rows and not given:
            advice = suggestion(sheet[field], table.rows)
            found.append(
                f"{field} {in_quotes(sheet[field])} is in no house table, so it has no ratings. {advice}"
            )
    return found
