"""The immutable state of a fight. The mappings in it are never changed in place."""

from collections.abc import Mapping

from msgspec import Struct

from affray.rules.model.combatant import Combatant
from affray.rules.model.rulebook import Rulebook


class State(Struct, frozen=True):
    rules: Rulebook
    combatants: Mapping[int, Combatant] = {}  # by id, in roster order
    removed: Mapping[int, Combatant] = {}  # the log and the recap still name them
    order: tuple[int, ...] = ()
    usual_order: tuple[int, ...] = ()  # set only while someone is acting late
    round: int = 0
    turn: int = 0  # whose turn it is, or 0
    counters: Mapping[str, int] = {}

    def anyone(self, who: int) -> Combatant:
        return self.combatants.get(who) or self.removed[who]

    def waiting(self) -> list[Combatant]:
        """Those whose turn is still to come this round, in order."""
        in_order = (self.combatants[who] for who in self.order)
        return [
            c
            for c in in_order
            if c.status == "active" and c.last_round < max(1, self.round) and not c.helpless()
        ]

    def sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values()))

    def sides_standing(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values() if c.status == "active"))

    def round_title(self) -> str:
        game = self.rules.game
        if not self.round:
            return "Not started"
        clock = game.clock(self.round)
        return f"{game.round_word} {self.round}" + (f" ({clock})" if clock else "")
