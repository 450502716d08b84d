"""Petal Throne's morale."""

from affray.rules.games.ept.sheet import profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import Check, Term
from affray.rules.model.rulebook import Rulebook


def _percent(left: int, size: int) -> int:
    return -(-100 * left // size)


class PetalThroneMorale:
    def applies(self, rules: Rulebook, combatant: Combatant) -> bool:
        return profile_of(rules, combatant.sheet).checks_morale

    def mark(self, rules: Rulebook, left: int, size: int, helpless: int) -> int:
        table, percent = rules.tables["morale"], _percent(left, size)
        return len(table.cells) - table.index(percent) if percent <= table.top else 0

    def first_mark(self, rules: Rulebook) -> str:
        return f"from {rules.tables['morale'].top}%"

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check:
        (number,) = rules.tables["morale"].at(_percent(left, size))
        return Check((Term(number, "table"), Term(-profile_of(rules, combatant.sheet).column, "hit dice")))
