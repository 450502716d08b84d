"""The Basic game of 1981. Its classes and saving throws are data, so that a GM's game can have its own."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from affray.rules.combat.action import Action
from affray.rules.combat.morale import MORALE_ACTION
from affray.rules.combat.saving_throws import save_action
from affray.rules.combat.surprise import SURPRISE_ACTION
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import DiceSum, HitDice, parse_dice
from affray.rules.errors import AffrayError
from affray.rules.game import Column
from affray.rules.games import attack_table
from affray.rules.games.attack_table import ASCENDING_FROM, WORST_CLASS, blows, turning
from affray.rules.games.attack_table.dnd import ABILITIES, DnDGame, ability_bonus
from affray.rules.games.basic.classes import CharacterClass, Classes, level_problems, read_classes
from affray.rules.games.basic.morale import BasicMorale
from affray.rules.games.basic.options import OPTIONS
from affray.rules.games.basic.sheet import Profile, asterisks_of, fields_for, hit_point_dice, work_out_profile
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Check, Sum, Term, total
from affray.rules.model.fields import Field
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.model.tables import Table
from affray.rules.text import as_typed, keyword

_MATRIX = (2, 20)  # the least and the most that its cells need
_TURNING_ROWS = {2: "2 HD", 3: "3 HD", 4: "4 HD", 5: "5 HD", 6: "6 HD", 7: "7-9 HD", 8: "7-9 HD", 9: "7-9 HD"}
_ARMOUR_CLASS = re.compile(r"(?i)\bAC ?([0-9]{2})\b")
_SHORT_RANK = re.compile(r"\b([A-Z]{1,2})([0-9]{1,2})\b")


@per_sheet
def _profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    assert isinstance(rules.game, Basic)
    return work_out_profile(rules, rules.game.classes, sheet)


def _ascends(rules: Rulebook) -> bool:
    return bool(rules.options["armour_class"] == "ascending")


class Basic(DnDGame[Profile]):
    """Whatever follows from classes.toml is worked out when it is first wanted."""

    id = "basic"
    title = "Basic (1981)"
    folder = Path(__file__).parent
    options = OPTIONS
    own_kinds = attack_table.KINDS | turning.KINDS
    columns = (Column("AC", 3), Column("Rank", 5), Column("Att", 3, of_the_round=True))
    character_form = (
        "profession",
        "level",
        "hp",
        "armour",
        "shield",
        "weapon",
        "powers",
        "gear",
    )
    character_more = (*DnDGame.character_more, *ABILITIES)
    options_form = (*DnDGame.options_form, "armour_class", "weapon_damage")
    usual_charges = "2d10"
    scroll_level = 5
    displaces: ClassVar = {
        **attack_table.DISPLACES,
        "ac": ("aac", "armour", "shield"),
        "aac": ("ac", "armour", "shield"),
        "armour": ("ac", "aac"),
        "saves_as": ("saves",),
        "weapon": ("damage", "routine"),
    }
    morale = BasicMorale()
    rounds_to_revive: ClassVar[Mapping[str, int]] = {"poison": 10}
    part_shares_count_whole = True
    talk_takes_a_turn = True
    aim = staticmethod(blows.aim)

    @cached_property
    def classes(self) -> Classes:
        try:
            return read_classes(self.data("classes.toml"))
        except AffrayError as error:
            raise AffrayError(error.at(str(self.folder / "classes.toml"))) from None

    @cached_property
    def fields(self) -> tuple[Field, ...]:  # type: ignore[override]
        return fields_for(self.classes)

    @cached_property
    def saves(self) -> Field:  # type: ignore[override]
        """A single saving throw answers to every name that the game which it is based on has."""
        saves = self.classes.saves
        synonyms = {word: save.name for save in saves for word in save.also}
        if len(saves) == 1 and self.based_on and (inherited := self.based_on.saves):
            synonyms |= dict.fromkeys((*inherited.choices, *inherited.synonyms), saves[0].name)
        return Field(
            "kind", "choice", "against what", choices=tuple(save.name for save in saves), synonyms=synonyms
        )

    @cached_property
    def actions(self) -> tuple[Action, ...]:  # type: ignore[override]
        striking = blows.blow_actions(blows.BACKSTAB)
        return (*striking, turning.TURN, save_action(self.saves), MORALE_ACTION, SURPRISE_ACTION)

    @cached_property
    def character_example(self) -> str:  # type: ignore[override]
        return f"Borin: {next(iter(self.classes.by_name))} 1; chain; sword; hp 8; Str 16; gear 6 torches"

    def class_tables(self) -> dict[str, Table]:
        return self.classes.tables

    def class_spellings(self) -> dict[str, tuple[str, ...]]:
        return {name: (name, *one.also) for name, one in self.classes.by_name.items()}

    def table_problems(self, rules: Rulebook) -> list[str]:
        names = (one.table("levels") for one in self.classes.by_name.values())
        return [
            f"table {name}: {problem}" for name in names for problem in level_problems(rules.tables[name])
        ]

    def profile(self, rules: Rulebook, sheet: Sheet) -> Profile:
        return _profile_of(rules, sheet)

    def _class_of(self, sheet: Sheet) -> CharacterClass | None:
        return self.classes.by_name[sheet["profession"]] if sheet.get("level") else None

    def _casts_as_a_magic_user(self, one: CharacterClass) -> bool:
        return one.table("spells") in self.classes.tables and not one.turns_undead

    def natural_tags(self, sheet: Sheet) -> tuple[str, ...]:
        one = self._class_of(sheet)
        arcane = ["arcane"] if one and self._casts_as_a_magic_user(one) else []
        return (*super().natural_tags(sheet), *filter(None, [sheet.get("profession")]), *arcane)

    def power_barred(self, rules: Rulebook, combatant: Combatant, power: Power) -> str | None:
        """A character can use a wand, or read a spell from a scroll, only if their class has such magic."""
        one = self._class_of(combatant.sheet)
        if one is None or power.kind != "item":
            return None
        if "wand" in power.name.lower().split() and not self._casts_as_a_magic_user(one):
            return f"is of a class ({one.name}) that can't use a wand"
        spell = rules.find_power(power.spell) if power.spell else None
        if spell and spell.levels and not spell.level_for(one.spell_list or one.name):
            return f"is of a class ({one.name}) that can't cast {spell.name}"
        return None

    def warnings(self, rules: Rulebook, sheet: Sheet) -> list[str]:
        found = attack_table.sheet_warnings(sheet, attack_table.worn_class(rules, self.with_defaults(sheet)))
        if one := self._class_of(sheet):
            found += self.spell_warnings(rules, sheet, one.name)
            if sheet["level"] > (highest := rules.tables[one.table("levels")].top):
                found.append(f"the highest level for any {one.name} is {highest}.")
        return found

    def hp_dice(self, rules: Rulebook, sheet: Sheet) -> DiceSum:
        return hit_point_dice(rules, sheet, self._class_of(sheet))

    def drained(self, sheet: Sheet) -> Sheet:
        less = super().drained(sheet)
        return {**less, "hd": less["hd"] + "*" * asterisks_of(sheet)} if "hd" in sheet else less

    def spelt_out(self, rules: Rulebook, part: str) -> str:
        def either_way(found: re.Match[str]) -> str:
            return f"aac {found[1]}" if _ascends(rules) or int(found[1]) > WORST_CLASS + 1 else found[0]

        return _SHORT_RANK.sub(r"\1 \2", _ARMOUR_CLASS.sub(either_way, part))

    def form_fields(self, rules: Rulebook, character: bool) -> tuple[str, ...]:
        names = super().form_fields(rules, character)
        return tuple("aac" if name == "ac" and _ascends(rules) else name for name in names)

    def form_values(self, rules: Rulebook, sheet: Sheet) -> Sheet:
        if (given := attack_table.given_class(sheet)) is None:
            return sheet
        others = {name: value for name, value in sheet.items() if name not in ("ac", "aac")}
        return others | {"aac" if _ascends(rules) else "ac": self.shown_class(rules, given)}

    def shown_class(self, rules: Rulebook, descending: int) -> int:
        return ASCENDING_FROM - descending if _ascends(rules) else descending

    def class_text(self, descending: int) -> str:
        return f"AC {descending} [{ASCENDING_FROM - descending}]"

    def stat_line(self, sheet: Sheet) -> list[str]:
        printed = {"thac0": "THAC0", "saves": "saves", "worth": "XP"}
        own = (f"{label} {as_typed(sheet[name])}" for name, label in printed.items() if name in sheet)
        return [*super().stat_line(sheet), *own]

    def to_hit(
        self, rules: Rulebook, attacker: Combatant, target: Combatant, armour_class: int
    ) -> tuple[Sum, Check]:
        thac0, victim = _profile_of(rules, attacker.sheet).thac0, _profile_of(rules, target.sheet)
        bonus: Sum = ()
        needed: Sum = (Term(thac0, "THAC0"), Term(-armour_class, "armour class"))
        if _ascends(rules):
            bonus = (Term(ASCENDING_FROM - thac0, "attack bonus"),)
            needed = (Term(ASCENDING_FROM - armour_class, "armour class"),)
        if (small := victim.character_class) and "large" in traits_of(rules, attacker.sheet).tags:
            needed += (Term(small.armour_against_large, small.name),)
        if rules.options["attack_matrix"]:
            face = total(needed) - total(bonus)
            needed += (Term(min(max(face, _MATRIX[0]), _MATRIX[1]) - face, "the matrix's limit"),)
        return bonus, Check(needed)

    def attack_working(self, rules: Rulebook, sheet: Sheet) -> tuple[str, str]:
        thac0 = _profile_of(rules, sheet).thac0
        return ("Attack bonus", f"{ASCENDING_FROM - thac0:+}") if _ascends(rules) else ("THAC0", str(thac0))

    def saving_throw(self, rules: Rulebook, combatant: Combatant, kind: str) -> Check:
        index = self.saves.choices.index(kind)
        ability, sheet = self.classes.saves[index].ability, combatant.sheet
        number = Term(_profile_of(rules, sheet).saves[index], "printed" if "saves" in sheet else "table")
        return Check(
            (number, Term(-ability_bonus(rules, sheet, ability, "modifier"), ability.title())), label=kind
        )

    def save_bonus(self, rules: Rulebook, combatant: Combatant, power: Power, kind: str) -> Sum:
        ability = next((save.against_magic for save in self.classes.saves if save.name == kind), "")
        is_magic = power.is_a_spell or (power.kind == "item" and keyword(power.type) != "poison")
        if not (ability and is_magic):
            return ()
        return (Term(ability_bonus(rules, combatant.sheet, ability, "modifier"), ability.title()),)

    def initiative_bonus(self, rules: Rulebook, combatant: Combatant) -> Sum:
        return (Term(ability_bonus(rules, combatant.sheet, "dexterity", "initiative"), "Dexterity"),)

    def out_of_order(self, rules: Rulebook, roster: Mapping[int, Combatant]) -> dict[int, int]:
        return {who: place for who, one in roster.items() if (place := _profile_of(rules, one.sheet).place)}

    def tags(self, rules: Rulebook, combatant: Combatant) -> list[str]:
        slow = _profile_of(rules, combatant.sheet).place > 0
        return super().tags(rules, combatant) + (["slow"] if slow else [])

    def turning_row(self, rules: Rulebook, target: Combatant) -> tuple[str, bool] | None:
        traits = traits_of(rules, target.sheet)
        if "undead" not in traits.tags:
            return None
        if (whole := traits.hit_dice.whole) == 2 and asterisks_of(target.sheet):
            return "special 2 HD", False
        return _TURNING_ROWS.get(whole, "1 HD" if whole < 2 else "10 HD or more"), whole > 9

    def spell_slots(self, rules: Rulebook, sheet: Sheet) -> tuple[str, tuple[int, ...]]:
        if (one := self._class_of(sheet)) is None:
            return "", ()
        table = rules.tables.get(one.table("spells"))
        return one.spell_list or one.name, table.at(sheet["level"]) if table else ()

    def worth(self, rules: Rulebook, victim: Combatant, earner: Combatant) -> Fraction:
        sheet, table = victim.sheet, rules.tables["monster_experience"]
        if "worth" in sheet or ("xp" in sheet and self.is_creature(sheet)):
            return Fraction(sheet.get("worth", sheet.get("xp")))
        dice = HitDice(0) if sheet.get("level") == 0 else self.hit_dice(sheet)
        size = dice.whole if dice >= HitDice(1) else 0
        base, asterisk, base_with_plus, asterisk_with_plus, each_further_die = table.at(size)
        if dice.plus > 0:
            base, asterisk = base_with_plus, asterisk_with_plus
        further = each_further_die * (size - table.ranges()[table.index(size)][0])
        return Fraction(base + further + asterisks_of(sheet) * (asterisk + further))

    def experience_bonus(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        if (one := self._class_of(sheet := combatant.sheet)) is None:
            return Fraction(1)
        earned = (
            bonus["percent"]
            for bonus in one.experience_bonus
            if all(sheet.get(ability, 0) >= bonus.get(ability, 0) for ability in ABILITIES)
        )
        return Fraction(100 + max(earned, default=ability_bonus(rules, sheet, one.prime, "experience")), 100)

    def experience_for(self, rules: Rulebook, combatant: Combatant, level: int) -> int | None:
        if (one := self._class_of(combatant.sheet)) is None:
            return None
        table = rules.tables[one.table("levels")]
        return int(table.at(level)[0]) if level <= table.top else None

    def most_experience(self, rules: Rulebook, combatant: Combatant) -> int | None:
        second = self.experience_for(rules, combatant, (self.level(combatant.sheet) or 0) + 2)
        return second - 1 if second and rules.options["one_level_at_a_time"] else None

    def daily_healing(self, rules: Rulebook) -> DiceSum:
        return parse_dice(rules.options["daily_healing"])

    def new_level(
        self, rules: Rulebook, combatant: Combatant, roll: Callable[[DiceSum], int]
    ) -> tuple[Sheet, int]:
        """Whatever the new level adds to their hit dice is rolled, and a die gives at least 1."""
        sheet = {"profession": next(iter(self.classes.by_name)), **self.promoted(combatant)}
        old = self.hp_dice(rules, combatant.sheet) if self.level(combatant.sheet) else DiceSum()
        new = self.hp_dice(rules, sheet)
        gained = DiceSum(new.pool[len(old.pool) :], new.plus - old.plus)
        return sheet, combatant.max_hp + (max(1, roll(gained)) if gained.pool else gained.plus)


GAME = Basic()
