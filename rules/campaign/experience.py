"""Awards and levels."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from affray.rules import limits
from affray.rules.dice.notation import DiceSum
from affray.rules.dice.sources import Dice
from affray.rules.engine import fight_from
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.game import game_of
from affray.rules.log.narration import sum_text
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.events import total
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State


def xp_of(member: Combatant) -> int:
    return int(member.sheet.get("xp", 0))


def with_xp(member: Combatant, xp: int) -> Combatant:
    return (
        member
        if xp == xp_of(member)
        else changed(member, sheet={**member.sheet, "xp": max(0, min(xp, limits.EXPERIENCE))})
    )


def awards(
    rules: Rulebook, members: Sequence[Combatant], earned: Mapping[int, Fraction], treasure: int
) -> dict[int, int]:
    """For each of the living, what they `earned` in the fight and their part of the treasure."""
    game, living = game_of(rules), [one for one in members if one.status != "dead"]
    part = Fraction(treasure * game.treasure_is_experience, max(1, len(living)))
    return {
        one.id: int(
            (earned.get(one.id, 0) + part) * game.experience_bonus(rules, one) * game.kept_share(rules, one)
        )
        for one in living
    }


def next_level_at(rules: Rulebook, member: Combatant) -> int | None:
    game = game_of(rules)
    level = game.level(member.sheet)
    return game.experience_for(rules, member, level + 1) if level else None


def is_due(rules: Rulebook, member: Combatant) -> bool:
    needed = next_level_at(rules, member)
    return needed is not None and xp_of(member) >= needed and member.status != "dead"


def after_drain(rules: Rulebook, member: Combatant) -> Combatant:
    """A drained level has to be earned again, so their experience falls to where the present one starts."""
    game = game_of(rules)
    start = game.experience_for(rules, member, game.level(member.sheet) or 1)
    return with_xp(member, start or 0) if is_due(rules, member) else member


def advanced(
    rules: Rulebook, member: Combatant, dice: Dice, max_hp: int | None, force: bool
) -> tuple[Combatant, str]:
    """A level on, and the arithmetic of their hit points. `max_hp` overrules the game's rule."""
    needed, rolled = next_level_at(rules, member), []
    if member.status == "dead":
        raise AffrayError(f"{member.name} is dead.")
    if needed is not None and xp_of(member) < needed and not force:
        raise Forbidden(
            f"{member.name} has {xp_of(member):,} experience, and the next level takes {needed:,}"
        )

    def roll(sum_of: DiceSum) -> int:
        terms = fight_from(State(rules), dice).throw_sum("hp", sum_of)
        rolled.append(sum_text((terms[0], *(term for term in terms[1:] if term.value))))
        return total(terms)

    sheet, by_rule = game_of(rules).new_level(rules, member, roll)
    new = min(limits.HIT_POINTS, max_hp or by_rule)
    hp = max(min(1, member.hp), member.hp + new - member.max_hp) if member.hp else 0
    told = f"{member.max_hp} to {new} {rules.game.hp_word}" + (
        f", rolling {rolled[0]}" if rolled and not max_hp else ""
    )
    return changed(member, sheet=sheet, hp=hp, max_hp=new), told
