"""Awards and levels."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from affray.rules import limits
from affray.rules.combat.entries import entry_fields, sheet_of
from affray.rules.combat.scene import SUMMONED
from affray.rules.combat.traits import check_sheet, is_absent
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.fields import read_all
from affray.rules.model.money import figure
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_rules


def xp_of(member: Combatant) -> int:
    return int(member.sheet.get("xp", 0))


def with_xp(member: Combatant, xp: int) -> Combatant:
    return (
        member
        if xp == xp_of(member)
        else changed(member, sheet={**member.sheet, "xp": max(0, min(xp, limits.EXPERIENCE))})
    )


def share_of(rules: Rulebook, one: Combatant) -> Fraction:
    """Their standing part of the experience. A mule has none, unless it is given one."""
    return Fraction(str(one.sheet.get("share", 0 if rules.game.is_creature(one.sheet) else 1)))


def shares_experience(rules: Rulebook, one: Combatant) -> bool:
    present = one.status != "dead" and SUMMONED not in one.counters and not is_absent(one)
    return present and share_of(rules, one) > 0


def shares_in_all(rules: Rulebook, sharing: Iterable[Combatant]) -> Fraction:
    """The number of shares into which their experience is divided."""
    least = Fraction(1 if campaign_rules(rules).part_shares_count_whole else 0)
    return sum((max(least, share_of(rules, one)) for one in sharing), Fraction())


class Award(NamedTuple):
    foes: Fraction
    treasure: Fraction
    bonus: Fraction = Fraction(1)  # for their talents
    kept: Fraction = Fraction(1)  # at their level
    most: int = limits.EXPERIENCE  # that they may gain at once
    given: Fraction = Fraction()  # by the GM

    @property
    def earned(self) -> int:
        return int((self.foes + self.treasure + self.given) * self.bonus * self.kept)

    @property
    def points(self) -> int:
        return min(self.earned, self.most)

    def __str__(self) -> str:
        """How it adds up."""
        parts = [
            f"{figure(part, 2)} {what}"
            for part, what in (
                (self.foes, "for foes"),
                (self.treasure, "for treasure"),
                (self.given, "awarded"),
            )
            if part
        ]
        text = " + ".join(parts)
        if parts and self.bonus != 1:
            text += f", {float(self.bonus - 1):+.0%}"
        if parts and self.kept != 1:
            text += f", ×{self.kept} at this level"
        if self.earned > self.most:
            text += ", stopping 1 short of a second level"
        return text


def _most_at_once(rules: Rulebook, one: Combatant) -> int:
    most = campaign_rules(rules).most_experience(rules, one)
    return limits.EXPERIENCE if most is None else max(0, most - xp_of(one))


def awards(rules: Rulebook, earned: Sequence[tuple[Combatant, Fraction]], treasure: int) -> dict[int, Award]:
    """For each who shares in it, what they `earned` in the fight and their part of the treasure."""
    game = campaign_rules(rules)
    sharing = [(one, points) for one, points in earned if shares_experience(rules, one)]
    shares = shares_in_all(rules, (one for one, _ in sharing))
    worth = treasure if game.treasure_is_experience else 0
    return {
        one.id: Award(
            points,
            worth * share_of(rules, one) / shares,
            game.experience_bonus(rules, one),
            game.kept_share(rules, one),
            _most_at_once(rules, one),
        )
        for one, points in sharing
    }


def shared_awards(rules: Rulebook, members: Iterable[Combatant], points: int) -> dict[int, Award]:
    """Each member's part of an award of the GM's own. No limit on a single award applies to it."""
    game = campaign_rules(rules)
    sharing = [one for one in members if shares_experience(rules, one)]
    if not sharing:
        raise AffrayError("Nobody is here to share it.")
    each = points / shares_in_all(rules, sharing)
    return {
        one.id: Award(
            Fraction(),
            Fraction(),
            game.experience_bonus(rules, one),
            game.kept_share(rules, one),
            given=each * share_of(rules, one),
        )
        for one in sharing
    }


def next_level_at(rules: Rulebook, member: Combatant) -> int | None:
    game = campaign_rules(rules)
    level = game.level(member.sheet)
    return game.experience_for(rules, member, level + 1) if level else None  # level 0 rises when the GM says


def starting_experience(rules: Rulebook, given: Mapping[str, object]) -> dict[str, str]:
    """The least that a new character's level takes, as a field, if they are given none."""
    game = campaign_rules(rules)
    try:
        sheet = sheet_of(game, read_all(entry_fields(game), given))
        check_sheet(rules, sheet)
    except AffrayError:  # adding them will say what is wrong
        return {}
    level = game.level(sheet) or 0
    if level < 2 or "xp" in sheet:
        return {}
    least = game.experience_for(rules, Combatant(0, "", "", "", 1, 1, sheet=sheet), level)
    return {"xp": str(least)} if least else {}


def is_due(rules: Rulebook, member: Combatant) -> bool:
    needed = next_level_at(rules, member)
    return needed is not None and xp_of(member) >= needed and member.status != "dead"


def after_drain(rules: Rulebook, member: Combatant, halfway: bool) -> Combatant:
    """A drained level has to be earned again, from the start of the present one or from `halfway`."""
    game = campaign_rules(rules)
    start = game.experience_for(rules, member, game.level(member.sheet) or 1) or 0
    if halfway:
        start = (start + (next_level_at(rules, member) or start)) // 2
    return with_xp(member, start) if is_due(rules, member) else member
