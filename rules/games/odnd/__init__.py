"""Original D&D (1974)."""

from pathlib import Path

from msgspec import Struct

from affray.rules.combat.action import MOD, RANGE, NamedRoll
from affray.rules.combat.attacks import attack_modifiers, effect_terms, strike_action
from affray.rules.combat.fight import Fight
from affray.rules.dice.notation import DiceSum, parse_dice, parse_hit_dice
from affray.rules.game import Column, Game, common_options
from affray.rules.games import attack_table
from affray.rules.games.attack_table import Rank, blows_made
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term
from affray.rules.model.rulebook import Rulebook, per_sheet

PROFESSIONS = ("fighter", "cleric", "magic user")
_SYNONYMS = {"fighting man": "fighter", "warrior": "fighter", "priest": "cleric", "mu": "magic user"}
_ROLLS = (NamedRoll("hit", 20), NamedRoll("damage"))


class Profile(Struct, frozen=True):
    rank: Rank
    armour_class: int  # with magic armour counted in
    hit_bonus: Term
    damage: DiceSum
    damage_bonus: Term
    attacks: int


@per_sheet
def profile_of(rules: Rulebook, sheet: Sheet) -> Profile:
    attack_table.check_rank(sheet)
    values = rules.game.with_defaults(sheet)
    if "hd" in sheet:
        rank = attack_table.creature_rank(rules, parse_hit_dice(sheet["hd"]))
    else:
        (levels,) = rules.tables["levels_per_step"].named(sheet["profession"])
        step = (sheet["level"] - 1) // levels + 1
        rank = Rank("character_attack", rules.tables["character_attack"].index(step))
    return Profile(
        rank,
        sheet.get("ac", attack_table.worn_class(rules, values)) - values["armour_bonus"],
        Term(values["hit_bonus"], "hit bonus"),
        parse_dice(values["damage"] or "d6"),
        Term(values["damage_bonus"], "damage bonus"),
        values["attacks"],
    )


def _barred(rules: Rulebook, combatant: Combatant) -> str | None:
    return attack_table.out_of_blows(combatant, profile_of(rules, combatant.sheet).attacks)


def _blow(fight: Fight, attacker: Combatant, target: Combatant, command: Command) -> None:
    rules = fight.rules
    own = profile_of(rules, attacker.sheet)
    fight.tally(attacker.id, blows=blows_made(attacker) + 1)
    shot_range = command.args.get("range", RANGE.default) if command.verb == "shoot" else ""
    bonuses = (own.hit_bonus, *attack_modifiers(attacker, command))
    if shot_range:
        bonuses += (Term(rules.tables["range"].named(shot_range)[0], "range"),)
    number = attack_table.number_needed(rules, own.rank, profile_of(rules, target.sheet).armour_class)
    needed = (Term(number, "table"), *effect_terms(target, "defense"))
    if attack_table.roll_to_hit(
        fight, attacker, target, bonuses, needed, shot_range=shot_range, stand_in=own.rank.stand_in
    ):
        terms = (*fight.throw_sum("damage", own.damage, attacker.id), own.damage_bonus)
        damage = attack_table.report_damage(fight, terms + effect_terms(attacker, "damage"), 0)
        fight.harm(target.id, damage, attacker.id)


class OriginalDnD(Game[Profile]):
    id = "odnd"
    title = "Original D&D"
    folder = Path(__file__).parent
    fields = (*attack_table.rank_fields(PROFESSIONS, _SYNONYMS, 2), *attack_table.BONUS_FIELDS)
    options = common_options("side", reroll=True)
    actions = (
        strike_action("attack", "Attack", "a", _blow, _barred, (MOD,), _ROLLS),
        strike_action("shoot", "Shoot", "s", _blow, _barred, (RANGE, MOD), _ROLLS),
    )
    columns = (Column("AC", 2), Column("Rank", 4), Column("Att", 3))
    own_kinds = attack_table.KINDS
    displaces = attack_table.DISPLACES

    def profile(self, rules: Rulebook, sheet: Sheet) -> Profile:
        return profile_of(rules, sheet)

    def warnings(self, rules: Rulebook, sheet: Sheet) -> list[str]:
        return attack_table.sheet_warnings(sheet, attack_table.worn_class(rules, self.with_defaults(sheet)))

    def hp_dice(self, rules: Rulebook, sheet: Sheet) -> DiceSum | None:
        return parse_hit_dice(sheet["hd"]).hit_points() if "hd" in sheet else None

    def cells(self, rules: Rulebook, combatant: Combatant) -> tuple[str, ...]:
        own = profile_of(rules, combatant.sheet)
        left = max(0, own.attacks - blows_made(combatant))
        return str(own.armour_class), attack_table.rank_label(combatant.sheet), str(left)

    def workings(self, rules: Rulebook, combatant: Combatant) -> list[tuple[str, str | Sum]]:
        own = profile_of(rules, combatant.sheet)
        magic = combatant.sheet.get("armour_bonus", 0)
        return [
            ("Needs", attack_table.numbers_by_class(rules, own.rank)),
            ("To hit", (own.hit_bonus, *effect_terms(combatant, "attack"))),
            ("Damage", str(DiceSum(own.damage.pool, own.damage.plus + own.damage_bonus.value))),
            ("Armour class", (Term(own.armour_class + magic, "worn"), Term(-magic, "magic"))),
        ]


GAME = OriginalDnD()
