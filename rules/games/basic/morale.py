"""The Basic game's morale."""

from affray.rules.games.attack_table.dnd import USUAL_MORALE, figures_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import Check, Term
from affray.rules.model.rulebook import Rulebook

_FEARLESS = 12


class BasicMorale:
    """A group checks at its first loss and when half are out or helpless, so never more than twice."""

    def applies(self, rules: Rulebook, combatant: Combatant) -> bool:
        return 0 < figures_of(rules, combatant).morale < _FEARLESS

    def mark(self, rules: Rulebook, left: int, size: int, helpless: int) -> int:
        return (left < size) + (2 * (left - helpless) <= size)

    def first_mark(self, rules: Rulebook) -> str:
        return "once one is lost, or half are helpless"

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check:
        return Check((Term(figures_of(rules, combatant).morale or USUAL_MORALE, "morale"),), under=True)
