"""One combatant, and the effects on them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, TypedDict, Unpack, get_args

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.model.durations import Duration, turns_text
from affray.rules.text import keyword, plural

Status = Literal["active", "down", "dead", "fled", "surrendered", "captured"]
STATUSES: tuple[Status, ...] = get_args(Status)
FELLED: tuple[Status, ...] = ("down", "dead")

Sheet = Mapping[str, Any]
"""The game's fields of one combatant, holding only those that were given. Rules read its profile."""

Modifier = Literal["attack", "defense", "damage", "saves"]
HELPLESS = ("asleep", "paralysed", "held", "petrified")
LIGHTS = ("torch", "lantern", "light", "candle")  # the effects that are lights


class Effect(Struct, frozen=True, array_like=True):
    """An effect on a combatant. Sessions store these by position: add fields last, with defaults."""

    name: str
    rounds: int = 0  # left; 0 is open-ended
    attack: int = 0
    defense: int = 0
    damage: int = 0
    mid_turn: bool = False  # placed during the bearer's turn, which therefore doesn't count
    saves: int = 0
    blows: float = 0  # times their blows a round, if given
    each_round: str = ""  # dice of damage
    type: str = ""  # of that damage
    then: Status | Literal[""] = ""
    secret: bool = False
    immune: tuple[str, ...] = ()
    escape: int = 0  # the percentage chance to shake it off at each round's end
    sustained: bool = False  # it ends when its source is out of the fight
    idle: bool = False  # they make no attacks, but keep their turn
    source: int = 0  # who placed it
    side: str = ""  # whom the controlled fight for
    lasts: Duration | Literal[""] = ""  # until it is placed, when this becomes its rounds
    until_attack: bool = False  # it ends when its bearer attacks
    drain: int = 0  # levels lost at each round's end
    ends_as: str = ""  # what a power must name to end it, if not its label
    ac: tuple[int, ...] = ()  # the class that it gives, if that is better; a second is against missiles
    resists: tuple[str, ...] = ()  # types of harm
    wards: tuple[str, ...] = ()  # the tags of those who can't touch them, until they strike one
    extra_damage: str = ""  # dice added to their hits
    weapon_type: tuple[str, ...] = ()  # what their blows and shots count as
    images: str = ""  # how many attacks it still takes in their place; dice until it is placed
    until_spell: bool = False  # it ends when its bearer casts a spell
    blade_kills: bool = False
    rest_heals: str = ""  # the fraction of a day's rest that counts, if not all of it

    def modifiers(self) -> dict[str, Any]:
        """Return whatever it has besides a name and a duration."""
        timing = ("name", "rounds", "mid_turn", "lasts")
        values = {name: getattr(self, name) for name in self.__struct_fields__ if name not in timing}
        return {name: value for name, value in values.items() if value}

    def is_a(self, *conditions: str) -> bool:
        """Whether it is one of these conditions."""
        return keyword(self.name) in conditions

    def is_ended_by(self, names: Iterable[str]) -> bool:
        """Whether a power that ends effects of these names ends this one."""
        return keyword(self.ends_as or self.name) in map(keyword, names)

    def time_left(self, round_word: str, rounds_per_turn: int = 0) -> str:
        """Say how long it has left: in turns or hours given `rounds_per_turn`, or else in rounds."""
        if rounds_per_turn:
            return turns_text(self.rounds, rounds_per_turn, round_word)
        return plural(self.rounds, round_word)

    def described(self, round_word: str = "round", rounds_per_turn: int = 0) -> str:
        """Describe it in a few words, with its modifiers and its duration."""
        numbers = {"attack": self.attack, "defense": self.defense, "damage": self.damage, "saves": self.saves}
        parts = [f"{name} {value:+}" for name, value in numbers.items() if value]
        others = (
            (self.ac, "AC " + ", or against missiles ".join(map(str, self.ac))),
            (self.extra_damage, f"damage +{self.extra_damage}"),
            (self.weapon_type, f"{' and '.join(self.weapon_type)} weapon"),
            (self.images, f"{self.images} left"),
            (self.idle, "no attacks"),
            (self.blows, f"blows ×{self.blows:g}"),
            (self.each_round, f"{self.each_round} a {round_word}"),
            (self.drain, f"drains {plural(self.drain, 'level')} a {round_word}"),
            (self.immune, f"immune to {', '.join(self.immune)}"),
            (self.resists, f"resists {', '.join(self.resists)}"),
            (self.wards, f"keeps off {', '.join(self.wards)}"),
            (self.rest_heals, f"healing by rest ×{self.rest_heals}"),
            (self.blade_kills, "a blade kills"),
            (self.escape, f"{self.escape}% to break free"),
            (self.side, f"for {self.side}"),
            (self.rounds, self.time_left(round_word, rounds_per_turn)),
            (self.lasts, str(self.lasts)),
            (self.until_attack, "until they attack"),
            (self.until_spell, "until they cast"),
            (self.then, f"then {'up again' if self.then == 'active' else self.then}"),
            (self.secret, "secret"),
        )
        parts += [text for given, text in others if given]
        return f"{self.name} ({', '.join(parts)})" if parts else self.name

    def __str__(self) -> str:
        return self.described()


class Combatant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One character or monster, as they stand now."""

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
    home_side: str = ""  # while they are controlled by another
    uses: Mapping[str, int] = {}  # left of each power, where that is not the full number
    tally: Mapping[str, int] = {}  # the game's counts for this round
    counters: Mapping[str, int] = {}  # and for the whole fight
    last_target: int = 0
    last_round: int = 0  # the latest round in which their place in the order came up
    felled_by: int | None = None  # who felled them in this fight, or 0 if they fell to nobody
    felled_by_item: bool = False

    def has(self, name: str) -> bool:
        """Whether they bear an effect of exactly this name."""
        return bool(self.effects) and any(effect.name == name for effect in self.effects)

    @property
    def true_side(self) -> str:
        """The side that they belong to, even while they fight for another."""
        return self.home_side or self.side

    def helpless(self) -> str:
        """Return the name of the effect that makes them helpless, or ""."""
        for effect in self.effects:
            if keyword(effect.name) in HELPLESS:
                return effect.name
        return ""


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
    home_side: str
    uses: Mapping[str, int]
    tally: Mapping[str, int]
    counters: Mapping[str, int]
    last_target: int
    last_round: int
    felled_by: int | None
    felled_by_item: bool


class _Changer(Protocol):
    def __call__(self, combatant: Combatant, /, **fields: Unpack[CombatantFields]) -> Combatant: ...


changed: _Changer = replace
"""A copy with some fields changed. Unlike a bare `replace`, mypy checks them."""


def is_animal(sheet: Sheet) -> bool:
    return "animal" in sheet.get("tags", ())
