"""What Petal Throne rolls for a whole side or kind: surprise and morale."""

from affray.rules.combat.action import Action, NamedRoll
from affray.rules.combat.fight import Fight
from affray.rules.combat.initiative import side_rollers
from affray.rules.combat.morale import MORALE_ACTION
from affray.rules.dice.notation import D6
from affray.rules.errors import AffrayError
from affray.rules.games.ept import kinds
from affray.rules.games.ept.sheet import profile_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.events import Check, Term
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import listed

_SURPRISES_ON = 2


def _surprise(fight: Fight, _: Command) -> None:
    rollers = side_rollers(fight)
    if len(rollers) < 2:
        raise AffrayError("Surprise takes two sides.")
    slow = []
    for index, (side, who) in enumerate(rollers.items()):
        roll = fight.roll("surprise", D6, who, "1 or 2 surprises the other side", each=True, side=side)
        fight.emit(kinds.SURPRISE_MORE if index else kinds.SURPRISE, numbers=(roll,), words=(side,))
        slow += [side] if roll > _SURPRISES_ON else []
    surprised = slow if len(slow) < len(rollers) else []
    for combatant in list(fight.active()):
        if combatant.side in surprised or "surprised" in combatant.tally:
            fight.tally(combatant.id, surprised=int(combatant.side in surprised))
    fight.emit(kinds.SURPRISED if surprised else kinds.NO_SURPRISE, words=(listed(surprised),))


def _percent(left: int, size: int) -> int:
    return -(-100 * left // size)


class PetalThroneMorale:
    def applies(self, rules: Rulebook, combatant: Combatant) -> bool:
        return profile_of(rules, combatant.sheet).checks_morale

    def mark(self, rules: Rulebook, left: int, size: int) -> int:
        table, percent = rules.tables["morale"], _percent(left, size)
        return len(table.cells) - table.index(percent) if percent <= table.top else 0

    def first_mark(self, rules: Rulebook) -> str:
        return f"from {rules.tables['morale'].top}%"

    def check(self, rules: Rulebook, combatant: Combatant, left: int, size: int) -> Check:
        (number,) = rules.tables["morale"].at(_percent(left, size))
        return Check((Term(number, "table"), Term(-profile_of(rules, combatant.sheet).column, "hit dice")))


ACTIONS = (
    MORALE_ACTION,
    Action("surprise", "Surprise", "S", _surprise, rolls=(NamedRoll("surprise", 6, each=True),)),
)
