"""What the games that descend from D&D share: classes with spells a day, morale scores and experience."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from msgspec import Struct

from affray.rules.combat.kills import Kill
from affray.rules.combat.readiness import effect_terms
from affray.rules.combat.traits import Blow, blows_text, traits_of
from affray.rules.dice.notation import DiceSum, HitDice
from affray.rules.errors import AffrayError
from affray.rules.games.attack_table import TableGame, class_against, rank_label
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Check, Sum, Term, total
from affray.rules.model.fields import Field, Origin
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import share_of, shares_experience, shares_in_all
from affray.rules.text import in_quotes, plural

USUAL_MORALE = 8
ABILITIES = ("strength", "intelligence", "wisdom", "constitution", "dexterity", "charisma")
ABILITY_FIELDS = tuple(
    Field(name, "number", "3 to 18", low=1, high=25, aliases=(name[:3],)) for name in ABILITIES
)
_SCORE, _FLAG = Field("score", "number", low=2, high=12), Field("flag", "flag")


def _read_morale(raw: object) -> int | bool:
    wordy = isinstance(raw, bool) or (isinstance(raw, str) and raw.strip().isalpha())
    try:
        return (_FLAG.read(raw) and USUAL_MORALE) if wordy else int(_SCORE.read(raw))
    except AffrayError:
        raise AffrayError(
            f"{in_quotes(raw)} is no morale. Give a score of 2 to 12, or false for never."
        ) from None


MORALE = Field(
    "morale",
    "own",
    "2 to 12, or no for those who never check",
    USUAL_MORALE,
    aliases=("ml",),
    reader=_read_morale,
)
HEAD_HP = Field("head_hp", "number", "each time that it loses so many points, it loses a blow", low=1)
MOVE = Field("move", "name", "a label", aliases=("movement", "mv"))


def dnd_options(naturals: bool, least_damage: int, turning_counts: str, origin: Origin) -> tuple[Field, ...]:
    return (
        Field(
            "naturals",
            "flag",
            "a natural 20 always hits, and a natural 1 always misses",
            naturals,
            origin=origin,
        ),
        Field("least_damage", "number", "the least that a hit does", least_damage, low=0, origin=origin),
        Field(
            "turning_counts",
            "choice",
            "what the second roll of turning undead counts",
            turning_counts,
            choices=("creatures", "hit dice"),
            origin="transcribed",
        ),
    )


def ability_bonus(rules: Rulebook, sheet: Sheet, ability: str, column: str) -> int:
    if ability not in sheet:
        return 0
    table = rules.tables["abilities"]
    index = [one.name for one in table.shape.columns].index(column)
    return int(table.at(sheet[ability])[index])


def _with_bonus(dice: DiceSum, bonus: int) -> DiceSum:
    return DiceSum(dice.pool, dice.plus + bonus)


class Figures(Struct, frozen=True):
    """The part of a profile that blows, turning and morale read."""

    level: int  # 0 for a creature
    profession: str
    hit_dice: HitDice
    armour_class: int  # descending, with `armour_terms` counted in
    armour_terms: Sum  # what betters the armour that they wear
    melee_plus: Sum  # to hit
    melee_damage_plus: Sum
    missile_plus: Sum
    missile_damage_plus: Sum
    missile_aim: Sum  # which counts for an aimed power too
    hit_bonus: Term
    damage: DiceSum
    missile_damage: DiceSum
    damage_bonus: Term
    blows: int
    morale: int  # 0 for those who never check
    turns_undead: bool
    backstabs: bool


Profile = TypeVar("Profile", bound=Figures, covariant=True)


class DnDGame(TableGame[Profile]):
    low_roll_surprises = "its own side"
    light_spoils_surprise = True

    def to_hit(
        self, rules: Rulebook, attacker: Combatant, target: Combatant, armour_class: int
    ) -> tuple[Sum, Check]:
        """What the attacker's rank adds to the d20, and what that has to reach against that class."""
        raise NotImplementedError

    def turning_row(self, rules: Rulebook, target: Combatant) -> tuple[str, bool] | None:
        """Their row of the turning table, and whether that choice is a stand-in. None unless undead."""
        raise NotImplementedError

    def worth(self, rules: Rulebook, victim: Combatant, earner: Combatant) -> Fraction:
        """The experience for a fallen foe, before it is shared."""
        raise NotImplementedError

    def attack_working(self, rules: Rulebook, sheet: Sheet) -> tuple[str, str]:
        raise NotImplementedError

    def shown_class(self, rules: Rulebook, descending: int) -> int:
        return descending

    def usual_blows(self, rules: Rulebook, combatant: Combatant) -> int:
        blows = self.profile(rules, combatant.sheet).blows
        if "head_hp" in combatant.sheet:
            heads_lost: int = (combatant.max_hp - combatant.hp) // combatant.sheet["head_hp"]
            return max(1, blows - heads_lost)
        return blows

    def cells(self, rules: Rulebook, combatant: Combatant) -> tuple[str, ...]:
        armour_class = class_against(combatant, self.profile(rules, combatant.sheet).armour_class, shot=False)
        return (
            str(self.shown_class(rules, armour_class)),
            rank_label(combatant.sheet),
            str(self.blows_left(rules, combatant)),
        )

    def _armour_working(self, rules: Rulebook, own: Figures) -> Sum:
        worn = own.armour_class + total(own.armour_terms)
        start = self.shown_class(rules, worn)
        changes = (
            Term(self.shown_class(rules, worn - one.value) - start, one.label) for one in own.armour_terms
        )
        return (Term(start), *changes)

    def workings(self, rules: Rulebook, combatant: Combatant) -> list[tuple[str, str | Sum]]:
        own, sheet = self.profile(rules, combatant.sheet), combatant.sheet
        kinds = self.saves.choices if self.saves else ()
        saves = (f"{kind} {total(self.saving_throw(rules, combatant, kind).needed)}" for kind in kinds)
        slots = enumerate(self.spell_slots(rules, sheet)[1], 1)
        spells = ", ".join(f"{count} of level {level}" for level, count in slots if count)
        scores = [f"{name[:3].title()} {sheet[name]}" for name in ABILITIES if name in sheet]
        traits = traits_of(rules, sheet)
        by_effects = effect_terms(combatant, "attack")
        damage_bonus = total((own.damage_bonus, *effect_terms(combatant, "damage")))
        melee_bonus = damage_bonus + total(own.melee_damage_plus)
        blows = (
            blow._replace(dice=_with_bonus(blow.dice or own.damage, melee_bonus))
            for blow in traits.routine or [Blow("", None, ())]
        )
        shots: list[tuple[str, str | Sum]] = []
        missile = traits.equipment.at("missile")
        if missile or total(own.missile_aim):
            shots.append(("With missiles", (own.hit_bonus, *own.missile_aim, *own.missile_plus, *by_effects)))
        if missile:
            shot = _with_bonus(own.missile_damage, damage_bonus + total(own.missile_damage_plus))
            shots.append(("Missile", f"{missile.name} for {shot}"))
        return [
            self.attack_working(rules, sheet),
            ("To hit", (own.hit_bonus, *own.melee_plus, *by_effects)),
            ("Damage", blows_text(blows)),
            *shots,
            ("Armour class", self._armour_working(rules, own)),
            ("Saves", ", ".join(saves)),
            *([("Spells a day", spells)] if spells else []),
            *([("Abilities", ", ".join(scores))] if scores else []),
        ]

    def spell_warnings(self, rules: Rulebook, sheet: Sheet, caster: str) -> list[str]:
        """`caster` is the profession that their spells a day go by."""
        if not self.level(sheet):
            return []
        (spell_list, allowed), held, found = self.spell_slots(rules, sheet), Counter[int](), []
        for name, count in traits_of(rules, sheet).powers.items():
            power = rules.power(name)
            if power.kind == "spell" and (level := power.level_for(spell_list)):
                held[level] += count or 0
            elif power.kind == "spell" and power.levels:
                found.append(f"{name} is not {_a(caster)}'s spell.")
        for level, count in sorted(held.items()):
            if count > (most := allowed[level - 1] if level <= len(allowed) else 0):
                limit = f"{_a(caster)} of level {self.caster_level(rules, sheet)} has {most or 'none'} a day"
                found.append(f"they hold {plural(count, 'spell')} of level {level}, and {limit}.")
        return found

    def experience(
        self, rules: Rulebook, everyone: Sequence[Combatant], kills: Sequence[Kill]
    ) -> dict[int, Fraction]:
        """Each side with a character in it shares the worth of the others' fallen among its living."""
        earned: dict[int, Fraction] = {}
        for side in {one.true_side for one in everyone if not self.is_creature(one.sheet)}:
            slain = [kill.victim for kill in kills if kill.victim.true_side != side]
            sharing = [one for one in everyone if one.true_side == side and shares_experience(rules, one)]
            shares = shares_in_all(rules, sharing)
            for one in sharing:
                points = sum((self.worth(rules, victim, one) for victim in slain), Fraction())
                earned[one.id] = points * share_of(rules, one) / shares
        return earned


def _a(profession: str) -> str:
    return f"{'an' if re.match('[aeiou]', profession) else 'a'} {profession}"


def dnd_game(rules: Rulebook) -> DnDGame[Figures]:
    assert isinstance(rules.game, DnDGame)
    return rules.game


def figures_of(rules: Rulebook, combatant: Combatant) -> Figures:
    return dnd_game(rules).profile(rules, combatant.sheet)
