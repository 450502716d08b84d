"""Empire of the Petal Throne (1975)."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.kills import Kill
from affray.rules.combat.morale import MORALE_ACTION
from affray.rules.combat.readiness import effect_terms
from affray.rules.combat.surprise import SURPRISE_ACTION
from affray.rules.combat.traits import keywords, routine_of
from affray.rules.dice.notation import DiceSum
from affray.rules.game import common_options
from affray.rules.games import attack_table
from affray.rules.games.attack_table import TableGame
from affray.rules.games.ept import blows, checks, magic, straying
from affray.rules.games.ept.intervention import PRAY
from affray.rules.games.ept.kinds import KINDS
from affray.rules.games.ept.morale import PetalThroneMorale
from affray.rules.games.ept.sheet import (
    FIELDS,
    TALENTS,
    Profile,
    Weapon,
    profile_of,
    talent_terms,
    warnings_about,
    why_not_wield,
)
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.command import Entry
from affray.rules.model.events import Sum, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import share_of

_PRIME_TALENTS = {"warrior": "strength", "priest": "intelligence", "magic user": "psychic"}
_POINTS_A_HIGH_LEVEL = 10_000
_OPTIONS = (
    *common_options("side", reroll=False, origins={"initiative": "transcribed"}),
    Field("metal_improves_ac", "flag", "any metal armour is one class better", False, origin="transcribed"),
    Field(
        "extra_dice", "choice", "the die for two or more", "d6", choices=("d6", "weapon"), origin="article"
    ),
    Field("minimum_damage", "number", "the least that a hit does", 1, low=0),
    *attack_table.OPTIONS,
    Field("missile_spill", "flag", "a shot's excess damage spills over too", False),
    Field("double_weapon_plus", "flag", "a natural 20 doubles the weapon's plus too", False),
    Field(
        "capture_save",
        "choice",
        "when a captive may save",
        "near_limit",
        choices=("near_limit", "never", "always"),
    ),
)


def _damage_text(rules: Rulebook, sheet: Sheet, weapon: Weapon, bonus: int) -> str:
    """The weapon's damage against the weakest foes and, if it differs, the strongest."""
    own = profile_of(rules, sheet)
    plus = weapon.dice.plus + own.damage_bonus.value + bonus
    most, least = (DiceSum(blows.damage_pool(rules, own, weapon, column), plus) for column in (0, 7))
    name = f"{weapon.name} for " if "level" in sheet or sheet.keys() & {"weapon", "missile"} else ""
    return f"{name}{most}" + (
        f" against the weakest foes, {least} against the strongest" if least != most else ""
    )


class PetalThrone(TableGame[Profile]):
    id = "ept"
    title = "Empire of the Petal Throne"
    shared_spell_list = "group"
    folder = Path(__file__).parent
    fields = FIELDS
    character_form = (
        "profession",
        "level",
        "hp",
        "armour",
        "shield",
        "weapon",
        "strength",
        "dexterity",
        "powers",
        "gear",
    )
    plus_to_hit_only = ("weapon", "missile")
    slings_the_shield = False
    normal_man: ClassVar[Mapping[str, str]] = {
        "profession": "warrior",
        "level": "1",
    }  # the game has no lower rank
    feet_a_move = 10
    character_example = "Arjái: warrior 1; chain; shield; hp 7; Str 85; gear 6 torches"
    low_roll_surprises = "the other side"
    usual_charges = "d100"
    options = _OPTIONS
    actions = (*blows.ACTIONS, *checks.ACTIONS, MORALE_ACTION, SURPRISE_ACTION, PRAY)
    own_kinds = KINDS
    power_rolls = (
        NamedRoll("constitution", 100, each=True),
        NamedRoll("toll", 100, each=True),
        straying.STRAY_ROLL,
    )
    saves = checks.SAVE_KINDS
    rounds_to_revive: ClassVar[Mapping[str, int]] = {"poison": 2}
    morale = PetalThroneMorale()
    displaces = attack_table.DISPLACES | {"weapon": ("damage",)}

    def profile(self, rules: Rulebook, sheet: Sheet) -> Profile:
        return profile_of(rules, sheet)

    def natural_tags(self, sheet: Sheet) -> tuple[str, ...]:
        armoured = sheet.get("armour", "none") != "none" or sheet.get("ac", 9) < 8
        nonhuman = "nonhuman" in keywords(sheet.get("tags", ()))  # with a level or not, they are no person
        return (*(() if nonhuman else super().natural_tags(sheet)), *(["armoured"] if armoured else []))

    def warnings(self, rules: Rulebook, sheet: Sheet) -> list[str]:
        return warnings_about(rules, sheet)

    def import_doubts(self, entries: Sequence[Entry]) -> list[str]:
        scores = [entry[name] for entry in entries for name in TALENTS if name in entry]
        doubt = "The talents look like 3-18 scores. Petal Throne's run from 1 to 100, and 50 is average."
        return [doubt] if scores and max(scores) <= 20 else []

    def table_problems(self, rules: Rulebook) -> list[str]:
        usual = (field.default for field in FIELDS if field.table)
        missing = [name for name in usual if not rules.tables["weapons"].label(name)]
        return [f"table weapons: there is no row for {name}, which is a default. Add it." for name in missing]

    def hp_dice(self, rules: Rulebook, sheet: Sheet) -> DiceSum:
        return profile_of(rules, sheet).hit_dice.hit_points()

    def cells(self, rules: Rulebook, combatant: Combatant) -> tuple[str, ...]:
        own = profile_of(rules, combatant.sheet)
        magic = f"{total(own.armour_bonus):+}" if total(own.armour_bonus) else ""
        left = self.blows_left(rules, combatant)
        armour_class = attack_table.class_against(combatant, own.armour_class, shot=False)
        return f"{armour_class}{magic}", attack_table.rank_label(combatant.sheet), str(left)

    def usual_blows(self, rules: Rulebook, combatant: Combatant) -> int:
        return profile_of(rules, combatant.sheet).blows

    why_not_wield = staticmethod(why_not_wield)
    power_barred = staticmethod(magic.power_barred)
    working_roll = staticmethod(magic.working_roll)
    healing_bonus = staticmethod(magic.healing_bonus)
    one_who_is_struck = staticmethod(straying.one_who_is_struck)
    aim = staticmethod(blows.aim)
    saving_throw = staticmethod(checks.saving_throw)

    def workings(self, rules: Rulebook, combatant: Combatant) -> list[tuple[str, str | Sum]]:
        own = profile_of(rules, combatant.sheet)
        sheet, values = combatant.sheet, self.with_defaults(combatant.sheet)
        talents = talent_terms(rules, values, "damage") + own.melee_damage_plus
        melee = (own.weapon, own.off_hand) if own.off_hand else (own.weapon,)
        saves = ", ".join(
            f"{kind} {total(self.saving_throw(rules, combatant, kind).needed)}" for kind in checks.SAVES
        )
        hit = (
            *talent_terms(rules, values, "hit"),
            own.hit_terms[1],
            *own.melee_plus,
            *effect_terms(combatant, "attack"),
        )
        lines: list[tuple[str, str | Sum]] = [
            ("Needs", attack_table.numbers_by_class(rules, own.rank)),
            ("To hit", hit),
            ("Damage bonus", (*talents, own.damage_bonus, *effect_terms(combatant, "damage"))),
        ]
        if not (routine := routine_of(sheet)) or not all(blow.dice for blow in routine):
            damage = (_damage_text(rules, sheet, one, total(talents)) for one in melee)
            lines.append(("Melee", "; ".join(damage)))
        if "level" in sheet or "missile" in sheet:
            lines.append(("Missile", _damage_text(rules, sheet, own.missile, total(own.missile_damage_plus))))
        if "level" in sheet:
            lines.append(("Hit dice", str(own.hit_dice)))
        return [*lines, ("Saves", saves), ("Feats", f"under {checks.average_text(own.feat_total)}")]

    def experience(
        self, rules: Rulebook, everyone: Sequence[Combatant], kills: Sequence[Kill]
    ) -> dict[int, Fraction]:
        levels = {one.id: level for one in everyone if (level := self.level(one.sheet))}
        earned = dict.fromkeys(levels, Fraction())
        for victim, victor, by_item in kills:
            if victor in earned:
                dice = profile_of(rules, victim.sheet).hit_dice.whole
                if by_item:
                    dice = (dice + 1) // 2
                earned[victor] += rules.tables["experience"].at(levels[victor])[0] * dice
        shares = {one.id: share_of(rules, one) for one in everyone}
        return {who: points * shares[who] for who, points in earned.items()}

    def casts_spells(self, rules: Rulebook, sheet: Sheet) -> bool:
        return sheet.get("profession") in ("priest", "magic user")

    def kept_share(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        return Fraction(1, rules.tables["experience"].at(self.level(combatant.sheet) or 1)[1])

    def experience_bonus(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        values, table = self.with_defaults(combatant.sheet), rules.tables["experience_bonus"]
        prime = table.at(values[_PRIME_TALENTS[values["profession"]]])[0] if values["profession"] else 0
        return Fraction(100 + prime + table.at(values["constitution"])[1], 100)

    def experience_for(self, rules: Rulebook, combatant: Combatant, level: int) -> int | None:
        table, own = rules.tables["levels"], profile_of(rules, combatant.sheet)
        return int(table.at(level)[own.profession == "magic user"]) + _POINTS_A_HIGH_LEVEL * max(
            0, level - table.top
        )

    def new_level(
        self, rules: Rulebook, combatant: Combatant, roll: Callable[[DiceSum], int]
    ) -> tuple[Sheet, int]:
        """All the dice are rolled again, and the higher total stands."""
        sheet = self.promoted(combatant)
        return sheet, max(combatant.max_hp, roll(self.hp_dice(rules, sheet)))


GAME = PetalThrone()
