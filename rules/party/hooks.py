"""What the commands between fights ask of a game."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import ClassVar

from affray.rules.combat.kills import Kill
from affray.rules.combat.scene import Referee, Scene
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.rulebook import Rulebook


class CampaignRules(Referee):
    days_a_point: ClassVar[int] = 1  # of healing, at rest
    top_level: ClassVar[int] = 0  # if the game has one
    has_experience_rule: ClassVar[bool] = True  # or else a settlement asks the GM
    treasure_is_experience: ClassVar[bool] = False
    part_shares_count_whole: ClassVar[bool] = False  # what a hireling forgoes goes to nobody else
    talk_takes_a_turn: ClassVar[bool] = False
    shared_spell_list: ClassVar[str] = ""  # that every caster may choose from, besides their own

    def daily_healing(self, rules: Rulebook) -> DiceSum:
        """What a member regains for every `days_a_point` days of rest."""
        return DiceSum(plus=1)

    def experience(
        self, rules: Rulebook, everyone: Sequence[Combatant], kills: Sequence[Kill]
    ) -> dict[int, Fraction]:
        """What each who can earn any has earned for the fallen, before any bonus or share."""
        return {}

    def most_experience(self, rules: Rulebook, combatant: Combatant) -> int | None:
        """The total that an award can bring them to, if the game limits it."""
        return None

    def kept_share(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        """How much of their experience they keep."""
        return Fraction(1)

    def experience_bonus(self, rules: Rulebook, combatant: Combatant) -> Fraction:
        """What their talents multiply an award by."""
        return Fraction(1)

    def experience_for(self, rules: Rulebook, combatant: Combatant, level: int) -> int | None:
        """What that level takes them, or None in a game where the GM says when."""
        return None

    def casts_spells(self, rules: Rulebook, sheet: Sheet) -> bool:
        """Whether their profession has spells to choose, at their level."""
        return any(self.spell_slots(rules, sheet)[1])

    def new_level(
        self, rules: Rulebook, combatant: Combatant, roll: Callable[[DiceSum], int]
    ) -> tuple[Sheet, int]:
        """Their sheet a level on, and their new maximum hit points."""
        raise AffrayError(f"{self.title} has no levels.")


def campaign_rules(rules: Rulebook) -> CampaignRules:
    assert isinstance(rules.game, CampaignRules)
    return rules.game


def campaign_of(scene: Scene) -> Campaign:
    assert scene.campaign  # the engine refuses these commands in a lone fight
    return scene.campaign
