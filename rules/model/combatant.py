"""One combatant, and the effects on them."""

from collections.abc import Mapping
from typing import Any, Literal, Protocol, TypedDict, Unpack, get_args

from msgspec import Struct
from msgspec.structs import replace

Status = Literal["active", "down", "dead", "fled", "surrendered", "captured"]
STATUSES: tuple[Status, ...] = get_args(Status)
FELLED: tuple[Status, ...] = ("down", "dead")

Sheet = Mapping[str, Any]
"""The game's fields of one combatant, holding only those that were given. Rules read its profile."""

Modifier = Literal["attack", "defense", "damage"]


class Effect(Struct, frozen=True, array_like=True):
    """Sessions store these by position: add fields only at the end, with defaults."""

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


class Combatant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: int
    name: str
    side: str
    kind: str
    hp: int
    max_hp: int
    sheet: Sheet = {}
    status: Status = "active"
    hidden: bool = False
    real_dice: bool = False
    notes: str = ""
    effects: tuple[Effect, ...] = ()
    hp_dice: str = ""  # what the hit points were rolled on, if they were
    former_names: tuple[str, ...] = ()  # so that a number is never reused
    known_as: str = ""  # the players' name for them, where their number would betray someone hidden
    tally: Mapping[str, int] = {}  # the game's counts for this round
    counters: Mapping[str, int] = {}  # and for the whole fight
    last_target: int = 0
    last_round: int = 0  # the latest round in which their place in the order came up

    def has(self, name: str) -> bool:
        return bool(self.effects) and any(effect.name == name for effect in self.effects)


class CombatantFields(TypedDict, total=False):
    id: int
    name: str
    side: str
    kind: str
    hp: int
    max_hp: int
    sheet: Sheet
    status: Status
    hidden: bool
    real_dice: bool
    notes: str
    effects: tuple[Effect, ...]
    hp_dice: str
    former_names: tuple[str, ...]
    known_as: str
    tally: Mapping[str, int]
    counters: Mapping[str, int]
    last_target: int
    last_round: int


class _Changer(Protocol):
    def __call__(self, combatant: Combatant, /, **fields: Unpack[CombatantFields]) -> Combatant: ...


changed: _Changer = replace
"""A copy with some fields changed. Unlike a bare `replace`, mypy checks them."""
