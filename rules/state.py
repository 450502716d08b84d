"""The immutable state of a fight. The mappings in it are never changed in place."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    from affray.rules.rulebook import Rulebook

STATUSES = ("active", "down", "dead", "fled", "surrendered", "captured")
FELLED = ("down", "dead")

Sheet = Mapping[str, Any]
"""The game's own fields of one combatant, holding only those that were given."""


class Effect(Struct, frozen=True, array_like=True):
    name: str
    turns: int = 0  # 0 is open-ended
    attack: int = 0
    defense: int = 0
    damage: int = 0
    mid_turn: bool = False  # placed during the bearer's turn, which therefore doesn't count

    def modifiers(self) -> dict[str, int]:
        named = {"attack": self.attack, "defense": self.defense, "damage": self.damage}
        return {name: value for name, value in named.items() if value}

    def __str__(self) -> str:
        parts = [f"{name} {value:+}" for name, value in self.modifiers().items()]
        parts += [f"{self.turns} turn{'s' if self.turns > 1 else ''}"] if self.turns else []
        return f"{self.name} ({', '.join(parts)})" if parts else self.name


class Combatant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: int
    name: str
    side: str
    kind: str
    hp: int
    max_hp: int
    sheet: Sheet = {}
    status: str = "active"
    hidden: bool = False
    real_dice: bool = False
    notes: str = ""
    effects: tuple[Effect, ...] = ()
    hp_dice: str = ""  # what the hit points were rolled on, if they were
    former_names: tuple[str, ...] = ()  # so that a number is never reused
    tally: Mapping[str, int] = {}  # the game's counts for this round
    counters: Mapping[str, int] = {}  # and for the whole fight
    last_target: int = 0
    last_round: int = 0  # the latest round in which their place in the order came up

    def has(self, name: str) -> bool:
        return bool(self.effects) and any(effect.name == name for effect in self.effects)


class State(Struct, frozen=True):
    rules: "Rulebook"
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
        return [c for c in in_order if c.status == "active" and c.last_round < max(1, self.round)]

    def sides(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values()))

    def sides_standing(self) -> list[str]:
        return list(dict.fromkeys(c.side for c in self.combatants.values() if c.status == "active"))
