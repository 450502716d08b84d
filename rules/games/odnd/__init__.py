"""Original D&D (1974)."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.morale import MORALE_ACTION
from affray.rules.combat.saving_throws import save_action
from affray.rules.combat.surprise import SURPRISE_ACTION
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import D6, DiceSum
from affray.rules.english import singular
from affray.rules.game import common_options
from affray.rules.games import attack_table
from affray.rules.games.attack_table import TableGame, blows
from affray.rules.games.attack_table.dnd import ABILITIES, DnDGame, ability_bonus, dnd_options
from affray.rules.games.attack_table.turning import TURN
from affray.rules.games.odnd import checks, elves
from affray.rules.games.odnd.kinds import KINDS
from affray.rules.games.odnd.sheet import (
    FIELDS,
    PRIME_ABILITIES,
    Profile,
    advancement,
    level_warnings,
    profile_of,
    spells_a_day,
)
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Check, Sum, Term
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook, per_sheet

_POINTS_A_DIE = 100
_TRANSCRIBED = ("rounds_per_turn", "check_every", "check_die", "check_chance", "large_party", "rest_every")
_BOTH = re.compile(r"(?i)(fighter) ?/ ?(?:magic[ -]user|mu)\b|(magic[ -]user|\bmu) ?/ ?fighter")
_SHORT_RANK = re.compile(r"\b(F|C|T|MU?) ?([0-9]{1,2})\b")
_INITIALS = {"F": "fighter", "C": "cleric", "T": "thief", "M": "magic user"}


@per_sheet
def _turning_row(rules: Rulebook, sheet: Sheet) -> tuple[str, bool] | None:
    table, traits = rules.tables["turning"], traits_of(rules, sheet)
    if row := next(filter(None, map(table.label, sorted(traits.tags))), None):
        return row, False
    rows = list(table.rows)
    return (rows[min(traits.hit_dice.whole, len(rows) - 1)], True) if "undead" in traits.tags else None


class OriginalDnD(DnDGame[Profile]):
    id = "odnd"
    title = "Original D&D"
    folder = Path(__file__).parent
    fields = FIELDS
    options = (
        *common_options(
            "side",
            reroll=True,
            origins=dict.fromkeys(_TRANSCRIBED, "transcribed"),
            rest_every=6,
            large_party=3,
        ),
        *attack_table.OPTIONS,
        *dnd_options(naturals=False, least_damage=0, turning_counts="creatures", origin="stand-in"),
        Field(
            "scaled_experience",
            "flag",
            "a foe below a character's level is worth less to them",
            False,
            origin="transcribed",
        ),
    )
    actions = (
        *blows.blow_actions(),
        TURN,
        elves.SWITCH,
        save_action(checks.SAVE_KINDS),
        MORALE_ACTION,
        SURPRISE_ACTION,
    )
    own_kinds = KINDS
    power_rolls = (NamedRoll("constitution", 100, each=True),)  # never made, but scripts may give it
    character_more = (*TableGame.character_more, "race", *ABILITIES)
    plus_to_hit_only = ("sword", "longsword", "shortsword", "broadsword", "greatsword")
    feet_a_move = 20
    character_example = "Borin: dwarf fighter 1; AC 4; hp 8; Str 16; gear 6 torches"
    usual_charges = "100"
    scroll_level = 6
    days_a_point = 2
    displaces = attack_table.DISPLACES
    saves = checks.SAVE_KINDS
    morale = checks.ScoreMorale()
    saving_throw = staticmethod(checks.saving_throw)
    aim = staticmethod(blows.aim)

    def profile(self, rules: Rulebook, sheet: Sheet) -> Profile:
        return profile_of(rules, sheet)

    def natural_tags(self, sheet: Sheet) -> tuple[str, ...]:
        return (*super().natural_tags(sheet), *filter(None, (sheet.get("race"), sheet.get("profession"))))

    def warnings(self, rules: Rulebook, sheet: Sheet) -> list[str]:
        worn = attack_table.worn_class(rules, self.with_defaults(sheet))
        return (
            attack_table.sheet_warnings(sheet, worn)
            + self.spell_warnings(rules, sheet, profile_of(rules, sheet).caster[0])
            + level_warnings(rules, sheet)
        )

    def hp_dice(self, rules: Rulebook, sheet: Sheet) -> DiceSum:
        dice = profile_of(rules, sheet).hit_dice
        bonus = ability_bonus(rules, sheet, "constitution", "hit_die")
        return DiceSum(dice.hit_points().pool, dice.hit_points().plus + bonus * dice.whole)

    def spelt_out(self, rules: Rulebook, part: str) -> str:
        part = _BOTH.sub(lambda found: found[1] or found[2], part)
        return _SHORT_RANK.sub(lambda found: f"{_INITIALS[found[1][0].upper()]} {found[2]}", part)

    def spell_slots(self, rules: Rulebook, sheet: Sheet) -> tuple[str, tuple[int, ...]]:
        own = profile_of(rules, sheet)
        return own.caster[0], spells_a_day(rules, own)

    def caster_level(self, rules: Rulebook, sheet: Sheet) -> int:
        return profile_of(rules, sheet).caster[1] or super().caster_level(rules, sheet)

    def to_hit(
        self, rules: Rulebook, attacker: Combatant, target: Combatant, armour_class: int
    ) -> tuple[Sum, Check]:
        rank = profile_of(rules, attacker.sheet).rank
        number = attack_table.number_needed(rules, rank, armour_class)
        shifts = tuple(
            attack_table.number_needed(rules, rank, armour_class, rows) - number for rows in rank.rivals
        )
        return (), Check((Term(number, "table"),), shifts=shifts)

    def attack_working(self, rules: Rulebook, sheet: Sheet) -> tuple[str, str]:
        return "Needs", attack_table.numbers_by_class(rules, profile_of(rules, sheet).rank)

    def turning_row(self, rules: Rulebook, target: Combatant) -> tuple[str, bool] | None:
        """By kind, by tag or else by hit dice."""
        table = rules.tables["turning"]
        row = table.label(target.kind) or table.label(singular(target.kind))
        return (row, False) if row else _turning_row(rules, target.sheet)

    def worth(self, rules: Rulebook, victim: Combatant, earner: Combatant) -> Fraction:
        dice = profile_of(rules, victim.sheet).hit_dice
        size = max(1, dice.whole + (dice.plus > 0))
        level = (self.level(earner.sheet) or 1) if rules.options["scaled_experience"] else 1
        return _POINTS_A_DIE * size * min(Fraction(1), Fraction(size, level))

    def experience_bonus(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        prime = PRIME_ABILITIES.get(combatant.sheet.get("profession", ""), "")
        return Fraction(100 + ability_bonus(rules, combatant.sheet, prime, "experience"), 100)

    def experience_for(self, rules: Rulebook, combatant: Combatant, level: int) -> int | None:
        table = advancement(rules, profile_of(rules, combatant.sheet).profession or "fighter")
        step = table.at(table.top)[0] - table.at(table.top - 1)[0]
        return int(table.at(level)[0] + step * max(0, level - table.top))

    def new_level(
        self, rules: Rulebook, combatant: Combatant, roll: Callable[[DiceSum], int]
    ) -> tuple[Sheet, int]:
        """Whatever the new hit dice add to the old is rolled, and gives at least 1."""
        sheet = {"profession": "fighter", **self.promoted(combatant)}
        old, new = (profile_of(rules, one).hit_dice for one in (combatant.sheet, sheet))
        more = new.whole - old.whole
        bonus = more * ability_bonus(rules, sheet, "constitution", "hit_die")
        return sheet, combatant.max_hp + max(1, roll(DiceSum(D6 * more, new.plus - old.plus + bonus)))


GAME = OriginalDnD()
