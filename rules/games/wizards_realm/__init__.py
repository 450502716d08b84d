"""Wizards' Realm (1981)."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.power_points import POWER_RECOVERY
from affray.rules.combat.readiness import defenceless, effect_terms
from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DiceSum
from affray.rules.game import Column, Game, common_options
from affray.rules.games.wizards_realm import attrition, melee, other_attacks, saving_rolls
from affray.rules.games.wizards_realm.kinds import KINDS
from affray.rules.games.wizards_realm.sheet import (
    ATTRIBUTES,
    FIELDS,
    POINTS_A_DEGREE,
    Profile,
    power_terms,
    profile_of,
    survival_terms,
    unrated,
    warnings_about,
)
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Sum, Term, total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.things.arms import Arm

_SECONDS_A_TURN = 6
_OPTIONS = (
    *common_options(
        "individual",
        reroll=True,
        origins={"at_zero": "article"},
        defaults={"rounds_per_turn": 600 // _SECONDS_A_TURN},
    ),
    Field("fatigue", "flag", "long exertion costs Survival Points", True, origin="article"),
    Field("wound_shock", "flag", "heavy wounds cost the attack and call for a roll", True, origin="article"),
    Field(
        "wound_span",
        "choice",
        "total a turn's wounds, or take its worst",
        "turn",
        choices=("turn", "blow"),
        origin="article",
    ),
    Field(
        "wound_base",
        "choice",
        "the points that a loss is measured against",
        "full",
        choices=("full", "current"),
    ),
    Field("wound_die", "number", "the sides of the die for the wound tables", 6, 2, 100),
    POWER_RECOVERY,
)


class WizardsRealm(Game[Profile]):
    id = "wizards-realm"
    title = "Wizards' Realm"
    folder = Path(__file__).parent
    fields = FIELDS
    options = _OPTIONS
    actions = (melee.ATTACK, *other_attacks.ACTIONS, melee.PICKUP, saving_rolls.SAVE)
    columns = (
        Column("AN", 2),
        Column("DN", 2),
        Column("Fat", 5, of_the_round=True),
        Column("Def", 3, of_the_round=True),
    )
    monster_form = (
        "hp",
        "strength",
        "dexterity",
        "agility",
        "constitution",
        "armour",
        "weapon",
        "damage_rating",
    )
    character_form = (
        "profession",
        "race",
        *ATTRIBUTES,
        "hp",
        "power_points",
        "armour",
        "weapon",
        "damage_rating",
    )
    character_more = ("weapon_skill", "shield", "gear", *Game.character_more)
    options_form = (*Game.options_form, "fatigue", "wound_shock")
    normal_man: ClassVar[Mapping[str, str]] = {"degree": "0"}
    character_example = "Mab: elf wizard; Str 9; Con 10; Dex 12; Int 16; gear 6 torches"
    counters = (Field("fatigue", "number", "combat-turns of exertion so far", 0, 0, 100_000),)
    own_kinds = KINDS
    saves = saving_rolls.ATTRIBUTE
    melee_verbs = ("attack", "pickup")
    rear_verbs = ("shoot", "pickup")
    power_rolls = (NamedRoll("constitution", 100, each=True),)  # never made, but scripts may give it
    round_rolls = (NamedRoll("wound", each=True), NamedRoll("turns", each=True))
    effects = (*Game.effects, "disarmed", "lost initiative")
    round_word = "Combat-turn"
    duration_word = "combat-turn"
    hp_word = "SP"
    has_power_points = True
    has_experience_rule = False
    races_with_any_arms = ()
    level_field = "degree"
    top_level = 20
    blows_tally = "attacked"
    attack_spent = staticmethod(melee.attack_spent)
    usual_blows = staticmethod(melee.usual_blows)
    aim = staticmethod(other_attacks.aim_power)
    saving_throw = staticmethod(saving_rolls.saving_roll)

    def profile(self, rules: Rulebook, sheet: Sheet) -> Profile:
        return profile_of(rules, sheet)

    def hp_dice(self, rules: Rulebook, sheet: Sheet) -> DiceSum | None:
        if sheet.keys().isdisjoint(("strength", "constitution", "profession")):
            return None  # the points were more likely forgotten than meant to be the average
        return DiceSum(plus=max(1, total(survival_terms(rules, sheet))))

    def full_power_points(self, rules: Rulebook, sheet: Sheet) -> int:
        return total(power_terms(rules, sheet))

    def casts_spells(self, rules: Rulebook, sheet: Sheet) -> bool:
        return self.full_power_points(rules, sheet) > 0

    def warnings(self, rules: Rulebook, sheet: Sheet) -> list[str]:
        return warnings_about(rules, sheet)

    def table_problems(self, rules: Rulebook) -> list[str]:
        sides = rules.options["wound_die"]
        return [
            f"table {name}: its rows end at {rules.tables[name].top}, but wound_die is {sides}. "
            "Fill the gap, drop the extra rows, or change that option."
            for name in attrition.WOUND_TABLES
            if rules.tables[name].top != sides
        ]

    def cells(self, rules: Rulebook, combatant: Combatant) -> tuple[str, ...]:
        own = profile_of(rules, combatant.sheet)
        fatigue = f"{combatant.counters.get('fatigue', 0)}/{own.attributes['constitution']}"
        dazed = combatant.has("stunned") or defenceless(combatant)
        left = 0 if dazed else max(0, melee.DEFENCES - combatant.tally.get("defended", 0))
        return (
            str(own.attack_number),
            str(own.defense_number),
            fatigue if rules.options["fatigue"] else "",
            str(left),
        )

    def out_of_order(self, rules: Rulebook, roster: Mapping[int, Combatant]) -> dict[int, int]:
        return {who: 1 for who, one in roster.items() if one.effects and one.has("lost initiative")}

    def armour_text(self, rules: Rulebook, combatant: Combatant) -> str:
        own = profile_of(rules, combatant.sheet)
        return f"Armor Rating {own.armour.value}, Defense Number {own.defense_number}"

    def tags(self, rules: Rulebook, combatant: Combatant) -> list[str]:
        tags = super().tags(rules, combatant)
        tags += ["danger of death"] if 0 < combatant.hp <= attrition.DANGER else []
        return tags + (["attack lost"] if {"shocked", "yielded"} & combatant.tally.keys() else [])

    def what_is_not_counted(self, rules: Rulebook, sheet: Sheet, arm: Arm) -> str:
        return unrated(rules, sheet, arm)

    def workings(self, rules: Rulebook, combatant: Combatant) -> list[tuple[str, str | Sum]]:
        own = profile_of(rules, combatant.sheet)
        strength, dexterity, agility, constitution = (
            Term(own.attributes[name], name.title())
            for name in ("strength", "dexterity", "agility", "constitution")
        )
        guard = effect_terms(combatant, "defense")
        return [
            ("Full power", power_terms(rules, combatant.sheet)),
            ("Agility", (Term(agility.value + own.burden), Term(-own.burden, "armour over Strength"))),
            ("Attack Number", (strength, dexterity, agility)),
            ("Defense Number", (strength, constitution, agility)),
            ("Attack, d20 +", own.attack + effect_terms(combatant, "attack")),
            ("Active, d20 +", (own.active_unarmed if combatant.has("disarmed") else own.active) + guard),
            ("Passive", own.passive + guard),
            ("Helpless", own.helpless + guard),
        ]

    def clock(self, round_number: int) -> str:
        minutes, seconds = divmod(_SECONDS_A_TURN * max(0, round_number - 1), 60)
        return f"{minutes}:{seconds:02}"

    def initiative_bonus(self, rules: Rulebook, combatant: Combatant) -> Sum:
        return (Term(profile_of(rules, combatant.sheet).attributes["agility"], "Agility"),)

    def level(self, sheet: Sheet) -> int | None:
        return sheet.get("degree")

    def drained(self, sheet: Sheet) -> Sheet:
        return {**sheet, "degree": sheet["degree"] - 1}

    def new_level(
        self, rules: Rulebook, combatant: Combatant, roll: Callable[[DiceSum], int]
    ) -> tuple[Sheet, int]:
        degree = self.hit_dice(combatant.sheet).whole + 1
        return {**combatant.sheet, "degree": degree}, combatant.max_hp + POINTS_A_DEGREE

    def natural_tags(self, sheet: Sheet) -> tuple[str, ...]:
        person = () if "tags" in sheet and "degree" not in sheet else ("person",)
        return (*person, *(sheet[name] for name in ("race", "profession") if name in sheet))

    def hp_changed(self, scene: Scene, before: Combatant, wound: int) -> None:
        attrition.note_change(scene, before, wound)

    def end_round(self, scene: Scene) -> None:
        if scene.rules.options["wound_shock"]:
            attrition.roll_wounds(scene)
        if scene.rules.options["fatigue"]:
            attrition.tire(scene)


GAME = WizardsRealm()
